#include "models/factorial/jumps.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "models/factorial/explanations.hpp"

namespace onegin {
namespace {

constexpr int propagation_sweeps = 6;
/// Lets a chain do what its probabilities forbid, so that no evidence is ever impossible.
constexpr double least_chance = 1e-12;

void normalise(std::span<double> weights) {
  const double total = sum(weights);
  for (double& weight : weights) weight /= total;
}

class Propagation {
 public:
  Propagation(const Chains& chains, const Standardised& data, const Explanations& explanations,
              double stray)
      : chains_(chains),
        lengths_(data.lengths),
        stray_(stray),
        explanations_(explanations),
        switches_(explanations_.switches()),
        odds_(Matrix::unset(data.rows.rows(), switches_.size())) {
    for (std::size_t index = 0; index < switches_.size(); ++index) {
      const double odds = std::exp(switches_[index].log_odds);
      for (std::size_t row = 0; row < odds_.rows(); ++row) odds_(row, index) = odds;
    }
  }

  /// Solves one chain against what the others last told the rows, and tells them anew.
  Matrix update(std::size_t chain) {
    const std::size_t size = chains_.sizes()[chain];
    chain_ = chain;
    own_.clear();
    for (std::size_t index = 0; index < switches_.size(); ++index) {
      if (switches_[index].chain == chain) own_.push_back(index);
    }
    moves_ = Matrix(size, size, chains_.transitions(chain));
    for (double& move : moves_.values()) move += least_chance;
    evidence_ = moves_;
    Matrix beliefs = Matrix::filled(odds_.rows(), size, least_chance);
    std::size_t first = 0;
    for (const std::size_t length : lengths_) {
      if (length == 0) continue;
      filter(first, first + length, beliefs);
      smooth(first, first + length, beliefs);
      first += length;
    }
    return beliefs;
  }

 private:
  /// Adds each explanation, at the other chains' odds, to the evidence for this one's part in it.
  void listen(std::size_t row) {
    std::ranges::fill(evidence_.values(), stray_);
    double still = 0;
    for (const Explanation& explanation : explanations_.of(row)) {
      double weight = explanation.density;
      double* part = &still;
      for (const std::size_t index : std::span(explanation.switches).first(explanation.count)) {
        if (switches_[index].chain == chain_) {
          part = &evidence_.values()[switches_[index].entry];
        } else {
          weight *= odds_(row, index);
        }
      }
      *part += weight;
    }
    for (std::size_t state = 0; state < moves_.rows(); ++state) {
      evidence_(state, state) += still;
    }
  }

  void filter(std::size_t first, std::size_t end, Matrix& beliefs) {
    const std::size_t size = moves_.rows();
    for (std::size_t state = 0; state < size; ++state) {
      beliefs(first, state) += chains_.start(chain_)[state];
    }
    for (std::size_t row = first + 1; row < end; ++row) {
      listen(row);
      for (std::size_t to = 0; to < size; ++to) {
        beliefs(row, to) = 0;
        for (std::size_t from = 0; from < size; ++from) {
          beliefs(row, to) += beliefs(row - 1, from) * moves_(from, to) * evidence_(from, to);
        }
      }
      normalise(beliefs.row(row));
    }
  }

  /// A row hears the odds that the other rows give to a switch, without its own evidence.
  void smooth(std::size_t first, std::size_t end, Matrix& beliefs) {
    const std::size_t size = moves_.rows();
    std::vector<double> ahead(size, 1);
    std::vector<double> earlier(size);
    Matrix chances = moves_;
    for (std::size_t row = end - 1; row > first; --row) {
      listen(row);
      double still = 0;
      for (std::size_t from = 0; from < size; ++from) {
        earlier[from] = 0;
        for (std::size_t to = 0; to < size; ++to) {
          chances(from, to) = beliefs(row - 1, from) * moves_(from, to) * ahead[to];
          earlier[from] += moves_(from, to) * evidence_(from, to) * ahead[to];
        }
        still += chances(from, from);
        beliefs(row, from) *= ahead[from];
      }
      for (const std::size_t index : own_) {
        odds_(row, index) = chances.values()[switches_[index].entry] / (still + least_chance);
      }
      normalise(beliefs.row(row));
      normalise(earlier);
      ahead.swap(earlier);
    }
    for (std::size_t state = 0; state < size; ++state) beliefs(first, state) *= ahead[state];
    normalise(beliefs.row(first));
  }

  const Chains& chains_;
  std::span<const std::size_t> lengths_;
  double stray_;
  const Explanations& explanations_;
  std::span<const Switch> switches_;
  Matrix odds_;  ///< T x switches: of each against its chain's staying.

  // Of the chain that is being solved.
  std::size_t chain_ = 0;
  std::vector<std::size_t> own_;  ///< Among the switches.
  Matrix moves_;
  Matrix evidence_;  ///< For each move into the row last listened to.
};

}  // namespace

std::vector<Matrix> beliefs_from_jumps(const Chains& chains, const Standardised& data,
                                       const Explanations& explanations, double stray) {
  Propagation propagation(chains, data, explanations, stray);
  std::vector<Matrix> beliefs(chains.sizes().size());
  for (int sweep = 0; sweep < propagation_sweeps; ++sweep) {
    for (std::size_t chain = 0; chain < beliefs.size(); ++chain) {
      beliefs[chain] = propagation.update(chain);
    }
  }
  return beliefs;
}

}  // namespace onegin
