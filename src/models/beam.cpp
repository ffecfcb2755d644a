#include "models/beam.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"

namespace onegin {
namespace {

constexpr std::size_t width = 48;
/// An impossible move is merely very unlikely, so that a way out of it can be scored.
constexpr double least_log = -1e4;

struct Guess {
  std::size_t state = 0;
  std::size_t parent = 0;  ///< Among the guesses of the row before.
  double prior = 0;        ///< The parent's score and the move from it.
  double score = 0;
  bool varied = false;
};

struct Step {
  State state;
  std::uint32_t parent;
};

class Beam {
 public:
  Beam(const Chains& chains, std::span<const Matrix> effects)
      : sizes_(chains.sizes()), effects_(effects), residual_(effects[0].columns()) {
    std::size_t stride = chains.states();
    for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
      strides_.push_back(stride /= sizes_[chain]);
      logs_.push_back(chains.transitions(chain));
      logs_.back().insert(logs_.back().end(), chains.start(chain).begin(),
                          chains.start(chain).end());
      for (double& value : logs_.back()) value = std::max(std::log(value), least_log);
    }
  }

  /// Best first.
  const std::vector<Guess>& advance(std::span<const double> row) {
    before_ = std::move(guesses_);
    guesses_.assign(std::max<std::size_t>(before_.size(), 1), {});
    for (std::size_t index = 0; index < guesses_.size(); ++index) {
      Guess& guess = guesses_[index];
      if (!before_.empty()) guess = {before_[index].state, index, before_[index].score};
      for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
        guess.prior += moves(guess, chain)[own(guess.state, chain)];
      }
      find_residual(guess, row);
      guess.score =
          guess.prior -
          std::inner_product(residual_.begin(), residual_.end(), residual_.begin(), 0.0) / 2;
    }
    prune();
    for (std::size_t round = 0; round < sizes_.size() && (round < 2 || !guesses_[0].varied);
         ++round) {
      const double worst = guesses_.size() < width ? -infinity : guesses_.back().score;
      for (std::size_t index = guesses_.size(); index-- > 0;) {
        if (!std::exchange(guesses_[index].varied, true)) vary(guesses_[index], row, worst);
      }
      prune();
    }
    return guesses_;
  }

 private:
  std::size_t own(std::size_t state, std::size_t chain) const {
    return state / strides_[chain] % sizes_[chain];
  }

  /// The log probability of each state of a chain, after the guess's parent.
  const double* moves(const Guess& guess, std::size_t chain) const {
    const std::size_t from =
        before_.empty() ? sizes_[chain] : own(before_[guess.parent].state, chain);
    return &logs_[chain][from * sizes_[chain]];
  }

  void find_residual(const Guess& guess, std::span<const double> row) {
    if (std::isnan(row[0])) return std::fill(residual_.begin(), residual_.end(), 0);
    std::copy(row.begin(), row.end(), residual_.begin());
    for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
      const std::span<const double> effect = effects_[chain].row(own(guess.state, chain));
      for (std::size_t column = 0; column < row.size(); ++column)
        residual_[column] -= effect[column];
    }
  }

  /// Adds the guesses that differ from this one in one chain and beat `worst`.
  void vary(Guess guess, std::span<const double> row, double worst) {
    find_residual(guess, row);
    for (std::size_t chain = 0; chain < sizes_.size(); ++chain) {
      const std::size_t now = own(guess.state, chain);
      const double* logs = moves(guess, chain);
      for (std::size_t next = 0; next < sizes_[chain]; ++next) {
        const double prior = guess.prior - logs[now] + logs[next];
        double score = prior;
        for (std::size_t column = 0; column < row.size() && !std::isnan(row[0]); ++column) {
          const double gap =
              residual_[column] + effects_[chain](now, column) - effects_[chain](next, column);
          score -= gap * gap / 2;
        }
        if (next == now || !(score > worst)) continue;
        guesses_.push_back({guess.state - now * strides_[chain] + next * strides_[chain],
                            guess.parent, prior, score});
      }
    }
  }

  /// Keeps the best guess of each combination, and the best of those.
  void prune() {
    const auto better = [](const Guess& left, const Guess& right) {
      return left.score > right.score;
    };
    std::sort(guesses_.begin(), guesses_.end(), [&](const Guess& left, const Guess& right) {
      return left.state == right.state ? better(left, right) : left.state < right.state;
    });
    const auto alike = [](const Guess& left, const Guess& right) {
      return left.state == right.state;
    };
    guesses_.erase(std::unique(guesses_.begin(), guesses_.end(), alike), guesses_.end());
    std::sort(guesses_.begin(), guesses_.end(), better);
    guesses_.resize(std::min(guesses_.size(), width));
  }

  std::span<const std::size_t> sizes_;
  std::span<const Matrix> effects_;
  std::vector<std::size_t> strides_;
  std::vector<std::vector<double>> logs_;  ///< Of each chain's transitions, and then of its start.
  std::vector<double> residual_;
  std::vector<Guess> before_;
  std::vector<Guess> guesses_;
};

}  // namespace

std::vector<State> beam_path(const Chains& chains, std::span<const Matrix> effects,
                             std::span<const double> rows) {
  const std::size_t columns = effects[0].columns();
  std::vector<State> path(rows.size() / columns);
  std::vector<Step> steps(path.size() * width);
  Beam beam(chains, effects);
  for (std::size_t row = 0; row < path.size(); ++row) {
    Step* step = &steps[row * width];
    for (const Guess& guess : beam.advance(rows.subspan(row * columns, columns))) {
      *step++ = {static_cast<State>(guess.state), static_cast<std::uint32_t>(guess.parent)};
    }
  }
  for (std::size_t row = path.size(), index = 0; row-- > 0;
       index = steps[row * width + index].parent) {
    path[row] = steps[row * width + index].state;
  }
  return path;
}

}  // namespace onegin
