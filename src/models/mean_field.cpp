#include "models/mean_field.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/moments.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"
#include "emissions/combinations.hpp"
#include "models/beam.hpp"
#include "models/structures/registry.hpp"
#include "onegin/families.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

constexpr int most_sweeps = 20;
constexpr double settled_change = 1e-4;  ///< Of a probability, on average.

const Chains& chains_of(const Hmm& model) {
  return dynamic_cast<const Chains&>(*model.structure());
}

const Additive& additive_of(const Hmm& model) {
  return dynamic_cast<const Additive&>(*model.emissions());
}

void whiten(std::span<const double> factor, std::span<double> values) {
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double* weights = &factor[row * values.size()];
    values[row] -= std::inner_product(weights, weights + row, values.data(), 0.0);
    values[row] /= weights[row];
  }
}

double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// Adds the scatter of the indicators within rows to that of the indicators and the residuals,
/// which move against them by their effects.
void add_spread(const Matrix& spread, const Matrix& effects, double* scatter) {
  const std::size_t count = effects.rows();
  const std::size_t size = count + effects.columns();
  const auto response = [&](std::size_t value, std::size_t effect) {
    if (value >= count) return -effects(effect, value - count);
    return value == effect ? 1.0 : 0.0;
  };
  for (std::size_t pair = 0; pair < count * count; ++pair) {
    const double amount = spread.values()[pair];
    for (std::size_t index = 0; index < size * size && amount != 0; ++index) {
      scatter[index] +=
          amount * response(index / size, pair / count) * response(index % size, pair % count);
    }
  }
}

Matrix departures(const Sequences& data, const Additive& emissions) {
  if (data.columns() != emissions.columns()) {
    fail("the data have {} columns, but the model has {}", data.columns(), emissions.columns());
  }
  if (!data.labels().empty()) fail("a factorial model of this size takes no labels");
  Matrix values = Matrix::unset(data.rows(), data.columns());
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (std::size_t column = 0; column < data.columns(); ++column) {
      const double value = data.value(row, column);
      if (std::isinf(value)) throw DataError(row, column, emissions.objection(column, value));
      if (std::isnan(value) != std::isnan(data.value(row, 0))) {
        throw DataError(row, column,
                        "a factorial model of this size takes only whole missing rows");
      }
      values(row, column) = value - emissions.baseline()[column];
    }
  }
  return values;
}

}  // namespace

bool MeanField::needed(const Structure& structure, const Emissions& emissions) {
  const auto* chains = dynamic_cast<const Chains*>(&structure);
  const auto* additive = dynamic_cast<const Additive*>(&emissions);
  if (chains == nullptr || additive == nullptr) return false;
  if (chains->sizes() != additive->sizes()) fail("the emissions are for chains of other sizes");
  return chains->nodes() > max_states && chains->factorial();
}

MeanField::MeanField(const Hmm& model, const Sequences& data, Execution execution)
    : chains_(chains_of(model)),
      emissions_(additive_of(model)),
      data_(data),
      execution_(execution),
      lengths_(data.count()),
      factor_(emissions_.covariance()),
      residuals_(departures(data, emissions_)) {
  std::transform(data.offsets().begin() + 1, data.offsets().end(), data.offsets().begin(),
                 lengths_.begin(), std::minus());
  const std::size_t columns = data.columns();
  cholesky(columns, factor_.data());
  for (std::size_t row = 0; row < data.rows(); ++row) whiten(factor_, residuals_.row(row));
  const double* effect = emissions_.effects().data();
  for (const std::size_t size : chains_.sizes()) {
    const std::size_t chain = members_.size();
    Matrix effects = Matrix::filled(size, columns, 0);
    for (std::size_t state = 1; state < size; ++state, effect += columns) {
      std::copy_n(effect, columns, effects.row(state).begin());
      whiten(factor_, effects.row(state));
    }
    members_.push_back({Hmm(chains_.start(chain), Matrix(size, size, chains_.transitions(chain)),
                            precomputed(size)),
                        std::move(effects), Matrix::filled(data.rows(), size, 0),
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
      member.evidence(row, state) = missing(row) ? 0 : dot(residuals_.row(row), effect) - cost;
    }
  }
  return {member.evidence, lengths_};
}

/// Sharp evidence all but freezes the first guess, so that comes from a search of its own.
void MeanField::settle() {
  std::vector<Matrix> effects;
  for (const Member& member : members_) effects.push_back(member.effects);
  std::vector<State> guess;
  for (std::size_t sequence = 0; sequence < data_.count(); ++sequence) {
    const std::size_t columns = data_.columns();
    const auto rows = residuals_.values().subspan(data_.offsets()[sequence] * columns,
                                                  lengths_[sequence] * columns);
    for (const State state : beam_path(chains_, effects, rows)) guess.push_back(state);
  }
  commit_all(guess);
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
  if (missing(row)) return 0;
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
           log_determinant(columns, factor_.data())) /
         2;
}

/// A chain's divergence from its prior is its expected evidence less the log of its total weight.
std::vector<double> MeanField::settled_bounds() const {
  std::vector<double> totals(data_.count());
  for (const Member& member : members_) {
    const std::vector<double> own =
        member.chain.log_likelihoods({member.evidence, lengths_}, execution_);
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

/// Given the row, each chain's indicators have the covariance of one draw.
std::vector<double> MeanField::moments() const {
  const std::size_t columns = data_.columns();
  const Matrix effects(emissions_.effects().size() / columns, columns, emissions_.effects());
  const std::size_t size = effects.rows() + columns;
  std::vector<double> total(Section{1, size}.size());
  std::vector<double> one(total.size());
  Matrix spread = Matrix::filled(effects.rows(), effects.rows(), 0);
  for (std::size_t row = 0, sequence = 0; row < data_.rows(); ++row) {
    while (row >= data_.offsets()[sequence + 1]) ++sequence;
    if (missing(row)) continue;
    one[0] = data_.weights().empty() ? 1 : data_.weights()[sequence];
    std::size_t first = 0;
    for (const Member& member : members_) {
      const std::span<const double> present = member.belief.row(row).subspan(1);
      for (std::size_t state = 0; state < present.size(); ++state) {
        one[1 + first + state] = present[state];
        for (std::size_t other = 0; other < present.size(); ++other) {
          spread(first + state, first + other) +=
              one[0] * present[state] * ((state == other ? 1 : 0) - present[other]);
        }
      }
      first += present.size();
    }
    for (std::size_t column = 0; column < columns; ++column) {
      one[1 + first + column] = dot({&factor_[column * columns], column + 1}, residuals_.row(row));
    }
    merge_moments(size, one.data(), total.data());
  }
  add_spread(spread, effects, &total[1 + size]);
  return total;
}

Statistics MeanField::statistics() && {
  settle();
  const std::size_t size = emissions_.effects().size() / data_.columns() + data_.columns();
  Statistics all{.layout = {{1, size}}, .emissions = moments()};
  all.log_likelihood = total_bound();
  for (const Member& member : members_) {
    const Statistics own = member.chain.statistics(
        Sequences(member.evidence, lengths_).with_weights(data_.weights()), execution_);
    all.start.insert(all.start.end(), own.start.begin(), own.start.end());
    all.end.insert(all.end.end(), own.end.begin(), own.end.end());
    all.transitions.insert(all.transitions.end(), own.transitions.begin(), own.transitions.end());
  }
  return all;
}

Hmm MeanField::reestimate(const Hmm& model, const Statistics& statistics,
                          const Estimation& estimation) {
  const std::vector<std::size_t>& sizes = chains_of(model).sizes();
  const std::size_t states = std::accumulate(sizes.begin(), sizes.end(), 0UL);
  if (statistics.start.size() != states ||
      statistics.transitions.size() !=
          std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0UL) ||
      statistics.emissions.size() != Section{1, states - sizes.size() + model.columns()}.size()) {
    fail("these statistics come from a model of another shape");
  }
  Description next = model.structure()->describe();
  Description counts = next;
  const auto take = [&](std::string_view name, const double* from) {
    for (Description& chain : counts.parts) {
      for (double& count : values_of(chain, name)) count = *from++;
    }
  };
  take("start", statistics.start.data());
  take("transitions", statistics.transitions.data());
  estimate_from_counts(counts, estimation, next);
  return model.with(make_structure(next),
                    additive_of(model).regress(statistics.emissions, estimation));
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
    log_prior += member.chain.log_probability({member.evidence, lengths_}, own);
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

Sample MeanField::sample(const Hmm& model, std::size_t steps, std::uint64_t seed) {
  const Chains& chains = chains_of(model);
  Sample result{Matrix::unset(steps, model.columns()), Buffer<State>(steps)};
  Random random(seed);
  std::vector<std::size_t> states(chains.sizes().size());
  for (std::size_t step = 0; step < steps; ++step) {
    std::size_t joint = 0;
    for (std::size_t chain = 0; chain < states.size(); ++chain) {
      const std::size_t size = chains.sizes()[chain];
      const double* row =
          step == 0 ? chains.start(chain).data() : &chains.transitions(chain)[states[chain] * size];
      states[chain] = random.choose({row, size});
      joint = joint * size + states[chain];
    }
    result.states[step] = static_cast<State>(joint);
    model.emissions()->sample(joint, random, result.observations.row(step));
  }
  return result;
}

}  // namespace onegin
