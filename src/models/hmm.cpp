#include "onegin/hmm.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "base/numbers.hpp"
#include "emissions/estimation.hpp"
#include "emissions/observed.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

std::span<const double> row_weights(const Transitions& transitions, std::size_t from) {
  const std::size_t first = transitions.offsets()[from];
  return transitions.weights().subspan(first, transitions.offsets()[from + 1] - first);
}

void check_chain(std::span<const double> start, const Transitions& transitions) {
  if (start.size() != transitions.states()) {
    fail("the start has {} states, but the transitions have {}", start.size(),
         transitions.states());
  }
  for (std::size_t state = 0; state < start.size(); ++state) {
    if (start[state] < 0 || std::isnan(start[state])) {
      fail("start[{}] is {}, which is not a probability", state, start[state]);
    }
    const double total = sum(row_weights(transitions, state));
    if (std::abs(total - 1) > sum_tolerance) {
      fail("transitions[{}] sums to {}, not to 1", state, total);
    }
  }
  if (std::abs(sum(start) - 1) > sum_tolerance) fail("start sums to {}, not to 1", sum(start));
}

void check_schema(const Schema& schema, const Emissions& emissions) {
  if (!schema.states.empty() && schema.states.size() != emissions.states()) {
    fail("there are {} names for {} states", schema.states.size(), emissions.states());
  }
  if (!schema.columns.empty() && schema.columns.size() != emissions.columns()) {
    fail("there are {} names for {} columns", schema.columns.size(), emissions.columns());
  }
}

/// A model and data, as a problem for the recursions.
struct Posed {
  Posed(const Hmm& model, const Sequences& data, Execution execution)
      : observed(*model.emissions(), data),
        problem(observed.problem(model.start(), model.transitions(), execution.threads)) {}

  /// For results per row, which the weights of the sequences do not concern.
  inference::Problem unweighted() const {
    inference::Problem plain = problem;
    plain.weights = {};
    return plain;
  }

  Observed observed;
  inference::Problem problem;
};

}  // namespace

Hmm::Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions, Schema schema)
    : Hmm(std::move(start), std::move(transitions), std::move(emissions),
          std::make_shared<const Schema>(std::move(schema))) {}

Hmm::Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions,
         std::shared_ptr<const Schema> schema)
    : start_(std::move(start)),
      transitions_(std::move(transitions)),
      emissions_(std::move(emissions)),
      schema_(std::move(schema)) {
  check_chain(start_, transitions_);
  if (emissions_ == nullptr) fail("a model needs emissions");
  if (emissions_->states() != states()) {
    fail("the emissions have {} states, but the transitions have {}", emissions_->states(),
         states());
  }
  check_schema(*schema_, *emissions_);
}

Hmm Hmm::with(std::vector<double> start, Transitions transitions, EmissionsPtr emissions) const {
  return {std::move(start), std::move(transitions), std::move(emissions), schema_};
}

double Hmm::log_likelihood(const Sequences& data, Execution execution) const {
  const Posed posed(*this, data, execution);
  return inference::weighted_total(posed.problem, inference::log_likelihoods(posed.problem));
}

std::vector<double> Hmm::log_likelihoods(const Sequences& data, Execution execution) const {
  return inference::log_likelihoods(Posed(*this, data, execution).problem);
}

Matrix Hmm::filter(const Sequences& data, Execution execution) const {
  Matrix result = Matrix::unset(data.rows(), states());
  inference::filter(Posed(*this, data, execution).unweighted(), result.values().data());
  return result;
}

Matrix Hmm::posteriors(const Sequences& data, Execution execution) const {
  Matrix result = Matrix::unset(data.rows(), states());
  inference::smooth(Posed(*this, data, execution).unweighted(),
                    {.posteriors = result.values().data()});
  return result;
}

Matrix Hmm::pair_posteriors(const Sequences& data, Execution execution) const {
  std::size_t pairs = data.rows();
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    if (data.offsets()[sequence] < data.offsets()[sequence + 1]) --pairs;
  }
  Matrix result = Matrix::unset(pairs, states() * states());
  inference::smooth(Posed(*this, data, execution).unweighted(), {.pairs = result.values().data()});
  return result;
}

Path Hmm::viterbi(const Sequences& data, Execution execution) const {
  Path path{Buffer<State>(data.rows())};
  path.log_probability =
      sum(inference::viterbi(Posed(*this, data, execution).unweighted(), path.states.data()));
  return path;
}

Path Hmm::posterior_path(const Sequences& data, Execution execution) const {
  const Matrix probabilities = posteriors(data, execution);
  Path path{Buffer<State>(data.rows())};
  for (std::size_t row = 0; row < data.rows(); ++row) {
    path.states[row] = static_cast<State>(argmax(probabilities.row(row)));
  }
  path.log_probability = log_probability(data, path.states);
  return path;
}

double Hmm::log_probability(const Sequences& data, std::span<const State> states) const {
  if (states.size() != data.rows()) {
    fail("the path has {} states, but the data have {} rows", states.size(), data.rows());
  }
  const auto unknown = std::find(states.begin(), states.end(), unlabelled);
  if (unknown != states.end()) fail("the path has no state for row {}", unknown - states.begin());
  return sum(log_likelihoods(data.with_labels(states)));
}

Sample Hmm::sample(std::size_t steps, std::uint64_t seed) const {
  Sample result{Matrix::unset(steps, emissions_->columns()), Buffer<State>(steps)};
  Random random(seed);
  std::size_t state = random.choose(start_);
  for (std::size_t step = 0; step < steps; ++step) {
    result.states[step] = static_cast<State>(state);
    emissions_->sample(state, random, result.observations.row(step));
    const std::size_t entry = random.choose(row_weights(transitions_, state));
    state = transitions_.destinations()[transitions_.offsets()[state] + entry];
  }
  return result;
}

Statistics Hmm::statistics(const Sequences& data, Execution execution) const {
  Statistics result;
  inference::smooth(Posed(*this, data, execution).problem, {.statistics = &result});
  return result;
}

Expectations Hmm::expectations(const Sequences& data, Execution execution) const {
  Expectations result{Matrix::unset(data.rows(), states())};
  inference::smooth(
      Posed(*this, data, execution).problem,
      {.posteriors = result.posteriors.values().data(), .statistics = &result.statistics});
  return result;
}

Hmm Hmm::reestimate(const Statistics& statistics, const Estimation& estimation) const {
  const std::span<const double> weights = transitions_.weights();
  if (statistics.start.size() != states() || statistics.transitions.size() != weights.size() ||
      statistics.layout != emissions_->statistics_layout() ||
      statistics.emissions.size() != layout_size(statistics.layout)) {
    fail("these statistics come from a model of another shape");
  }
  Parameter start{"start", {states()}, start_};
  estimate_distributions(statistics.start, estimation, start);
  // Sparse rows do not fill this shape, so a prior is either one number or one for each entry.
  const std::size_t rows = weights.size() == states() * states() ? states() : 1;
  Parameter moves{"transitions", {rows, states()}, {weights.begin(), weights.end()}};
  estimate_distributions(statistics.transitions, estimation, moves, transitions_.offsets());
  return with(std::move(start.values), transitions_.with_weights(std::move(moves.values)),
              emissions_->reestimate(statistics.emissions, estimation));
}

}  // namespace onegin
