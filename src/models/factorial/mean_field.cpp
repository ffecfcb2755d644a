#include "models/factorial/mean_field.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"
#include "models/factorial/beam.hpp"
#include "models/factorial/jumps.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

constexpr int most_sweeps = 20;
constexpr double settled_change = 1e-4;  ///< Of a probability, on average.
/// The weight of a jump that no three switches explain.
constexpr double stray_jump = 1e-6;

}  // namespace

bool MeanField::needed(const Structure& structure, const Emissions& emissions) {
  const auto* chains = dynamic_cast<const Chains*>(&structure);
  const auto* additive = dynamic_cast<const Additive*>(&emissions);
  if (chains == nullptr || additive == nullptr) return false;
  if (chains->sizes() != additive->sizes()) fail("the emissions are for chains of other sizes");
  return chains->nodes() > max_states && chains->factorial();
}

MeanField::MeanField(const Hmm& model, const Sequences& data, Execution execution)
    : chains_(dynamic_cast<const Chains&>(*model.structure())),
      emissions_(dynamic_cast<const Additive&>(*model.emissions())),
      data_(data),
      execution_(execution),
      standardised_(emissions_, data),
      residuals_(standardised_.rows) {
  for (const std::size_t size : chains_.sizes()) {
    const std::size_t chain = members_.size();
    members_.push_back({Hmm(chains_.start(chain), Matrix(size, size, chains_.transitions(chain)),
                            precomputed(size)),
                        standardised_.effects[chain], Matrix::filled(data.rows(), size, 0),
                        Matrix::unset(data.rows(), size)});
  }
}

void MeanField::explain(const Member& member, double sign) {
  for (std::size_t row = 0; row < residuals_.rows(); ++row) {
    for (std::size_t state = 1; state < member.effects.rows(); ++state) {
      for (std::size_t column = 0; column < residuals_.columns(); ++column) {
        residuals_(row, column) -= sign * member.belief(row, state) * member.effects(state, column);
      }
    }
  }
}

Sequences MeanField::weigh(Member& member) {
  explain(member, -1);
  for (std::size_t state = 0; state < member.effects.rows(); ++state) {
    const std::span<const double> effect = member.effects.row(state);
    const double cost = dot(effect, effect) / 2;
    for (std::size_t row = 0; row < residuals_.rows(); ++row) {
      member.evidence(row, state) =
          standardised_.missing(row) ? 0 : dot(residuals_.row(row), effect) - cost;
    }
  }
  return evidence_of(member);
}

/// Sharp evidence all but freezes the first guess, so that comes from a search of its own.
void MeanField::settle() {
  const Explanations explanations(chains_, standardised_);
  const std::vector<Matrix> hints =
      beliefs_from_jumps(chains_, standardised_, explanations, stray_jump);
  commit_all(beam_path(chains_, standardised_, explanations, hints));
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    double change = 0;
    for (Member& member : members_) {
      const Matrix before =
          std::exchange(member.belief, member.chain.posteriors(weigh(member), execution_));
      explain(member, 1);
      for (std::size_t index = 0; index < before.values().size(); ++index) {
        change += std::abs(before.values()[index] - member.belief.values()[index]);
      }
    }
    if (change <= settled_change * static_cast<double>(data_.rows())) return;
  }
}

double MeanField::expected_log_density(std::size_t row) const {
  if (standardised_.missing(row)) return 0;
  const std::size_t columns = data_.columns();
  double squares = dot(residuals_.row(row), residuals_.row(row));
  for (const Member& member : members_) {
    for (std::size_t state = 0; state < member.effects.rows(); ++state) {
      for (std::size_t other = 0; other < state; ++other) {
        for (std::size_t column = 0; column < columns; ++column) {
          const double gap = member.effects(state, column) - member.effects(other, column);
          squares += member.belief(row, state) * member.belief(row, other) * gap * gap;
        }
      }
    }
  }
  return -(squares + static_cast<double>(columns) * log_two_pi +
           log_determinant(columns, standardised_.factor.data())) /
         2;
}

/// A chain's divergence from its prior is its expected evidence less the log of its total weight.
std::vector<double> MeanField::settled_bounds() const {
  std::vector<double> totals(data_.count());
  for (const Member& member : members_) {
    const std::vector<double> own = member.chain.log_likelihoods(evidence_of(member), execution_);
    std::transform(totals.begin(), totals.end(), own.begin(), totals.begin(), std::plus());
  }
  for (std::size_t sequence = 0; sequence < totals.size(); ++sequence) {
    for (auto row = data_.offsets()[sequence]; row < data_.offsets()[sequence + 1]; ++row) {
      totals[sequence] += expected_log_density(row);
      for (const Member& member : members_) {
        totals[sequence] -= dot(member.belief.row(row), member.evidence.row(row));
      }
    }
  }
  return totals;
}

double MeanField::total_bound() const {
  const std::vector<double> totals = settled_bounds();
  return data_.weights().empty() ? sum(totals) : dot(totals, data_.weights());
}

double MeanField::bound() && {
  settle();
  return total_bound();
}

std::vector<double> MeanField::bounds() && {
  settle();
  return settled_bounds();
}

Matrix MeanField::chain_posteriors() && {
  settle();
  const std::vector<std::size_t>& sizes = emissions_.sizes();
  Matrix all = Matrix::unset(data_.rows(), std::accumulate(sizes.begin(), sizes.end(), 0UL));
  double* next = all.values().data();
  for (std::size_t row = 0; row < all.rows(); ++row) {
    for (const Member& member : members_)
      next = std::ranges::copy(member.belief.row(row), next).out;
  }
  return all;
}

void MeanField::commit(Member& member, std::span<const State> states) {
  std::ranges::fill(member.belief.values(), 0);
  for (std::size_t row = 0; row < states.size(); ++row) member.belief(row, states[row]) = 1;
  explain(member, 1);
}

Path MeanField::path() && {
  settle();
  std::vector<Buffer<State>> paths(members_.size());
  for (int sweep = 0, changes = 1; sweep < most_sweeps && std::exchange(changes, 0) > 0; ++sweep) {
    for (std::size_t chain = 0; chain < paths.size(); ++chain) {
      Member& member = members_[chain];
      const Buffer<State> before =
          std::exchange(paths[chain], member.chain.viterbi(weigh(member), execution_).states);
      commit(member, paths[chain]);
      changes += before == paths[chain] ? 0 : 1;
    }
  }
  Path joint{Buffer<State>(data_.rows(), 0)};
  for (std::size_t chain = 0; chain < paths.size(); ++chain) {
    const auto size = static_cast<State>(emissions_.sizes()[chain]);
    for (std::size_t row = 0; row < data_.rows(); ++row) {
      joint.states[row] = joint.states[row] * size + paths[chain][row];
    }
  }
  joint.log_probability = std::move(*this).log_probability(joint.states);
  return joint;
}

double MeanField::commit_all(std::span<const State> states) {
  std::vector<State> rest(states.begin(), states.end());
  std::vector<State> own(rest.size());
  double log_prior = 0;
  for (std::size_t chain = members_.size(); chain-- > 0;) {
    Member& member = members_[chain];
    const auto size = static_cast<State>(member.effects.rows());
    for (std::size_t row = 0; row < rest.size(); rest[row++] /= size) own[row] = rest[row] % size;
    explain(member, -1);
    commit(member, own);
    std::ranges::fill(member.evidence.values(), 0);
    log_prior += member.chain.log_probability(evidence_of(member), own);
  }
  return log_prior;
}

double MeanField::log_probability(std::span<const State> states) && {
  for (std::size_t row = 0; row < states.size(); ++row) {
    if (states[row] >= 0 && std::cmp_less(states[row], chains_.states())) continue;
    fail("row {} has state {}, but the states are 0 to {}", row, states[row], chains_.states() - 1);
  }
  double total = commit_all(states);
  for (std::size_t row = 0; row < states.size(); ++row) total += expected_log_density(row);
  return total;
}

}  // namespace onegin
