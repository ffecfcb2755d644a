#include "onegin/hmm.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "base/numbers.hpp"
#include "emissions/composite/combinations.hpp"
#include "emissions/estimation.hpp"
#include "models/factorial/mean_field.hpp"
#include "models/posed.hpp"
#include "models/silent.hpp"

namespace onegin {
namespace {

void check_chain(std::span<const double> start, const Transitions& transitions,
                 const Schema& schema) {
  if (start.size() != transitions.nodes()) {
    fail("the start has {} states, but the transitions have {}", start.size(), transitions.nodes());
  }
  const std::span<const std::size_t> offsets = transitions.offsets();
  for (std::size_t node = 0; node < start.size(); ++node) {
    if (start[node] < 0 || std::isnan(start[node])) {
      fail("start[{}] is {}, which is not a probability", node, start[node]);
    }
    const auto row =
        transitions.weights().subspan(offsets[node], offsets[node + 1] - offsets[node]);
    const bool end = row.empty() && node >= transitions.states();
    if (end || std::abs(sum(row) - 1) <= sum_tolerance) continue;
    if (schema.states.empty()) fail("transitions[{}] sums to {}, not to 1", node, sum(row));
    fail("the transitions from \"{}\" sum to {}, not to 1",
         node_names(schema, transitions.states(), start.size())[node], sum(row));
  }
  if (std::abs(sum(start) - 1) > sum_tolerance) fail("start sums to {}, not to 1", sum(start));
}

Hmm reestimate_chain(const Hmm& model, const Statistics& statistics, const Estimation& estimation) {
  const Transitions& transitions = model.transitions();
  const std::span<const double> weights = transitions.weights();
  const std::size_t nodes = transitions.nodes();
  Parameter start{"start", {nodes}, {model.start().begin(), model.start().end()}};
  estimate_distributions(statistics.start, estimation, start);
  // Sparse rows do not fill this shape, so a prior is either one number or one for each entry.
  const std::size_t rows = weights.size() == nodes * nodes ? nodes : 1;
  Parameter moves{"transitions", {rows, nodes}, {weights.begin(), weights.end()}};
  estimate_distributions(statistics.transitions, estimation, moves, transitions.offsets());
  return model.with(std::move(start.values), transitions.with_weights(std::move(moves.values)),
                    model.emissions()->reestimate(statistics.emissions, estimation));
}

}  // namespace

Hmm::Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions, Schema schema)
    : Hmm(std::move(start), std::move(transitions), std::move(emissions),
          std::make_shared<const Schema>(std::move(schema))) {}

Hmm::Hmm(StructurePtr structure, EmissionsPtr emissions, Schema schema)
    : Hmm(std::move(structure), std::move(emissions),
          std::make_shared<const Schema>(std::move(schema))) {}

Hmm::Hmm(std::vector<double> start, Transitions transitions, EmissionsPtr emissions,
         std::shared_ptr<const Schema> schema)
    : states_(transitions.states()),
      chain_(std::make_shared<const Expansion>(
          Expansion{std::move(start), std::move(transitions), emissions})),
      expansion_(chain_),
      emissions_(std::move(emissions)),
      schema_(std::move(schema)) {
  check_chain(chain_->start, chain_->transitions, *schema_);
  check_parts();
  if (chain_->start.size() == states_) return;
  expansion_ = std::make_shared<const Expansion>(close_over_silence(*chain_, Routes::all));
  if (sum(expansion_->start) == 0) fail("no state that emits can be reached from the start");
}

Hmm::Hmm(StructurePtr structure, EmissionsPtr emissions, std::shared_ptr<const Schema> schema)
    : states_(structure ? structure->states() : 0),
      structure_(std::move(structure)),
      emissions_(std::move(emissions)),
      schema_(std::move(schema)) {
  if (structure_ == nullptr) fail("a model needs a structure, or a start and transitions");
  check_parts();
  if (MeanField::needed(*structure_, *emissions_)) return;
  expansion_ = std::make_shared<const Expansion>(structure_->expand(emissions_));
}

void Hmm::check_parts() const {
  if (emissions_ == nullptr) fail("a model needs emissions");
  if (emissions_->states() != states_) {
    fail("the emissions have {} states, but the transitions have {}", emissions_->states(),
         states_);
  }
  const auto check_names = [](std::size_t names, std::size_t count, std::string_view things) {
    if (names != 0 && names != count) fail("there are {} names for {} {}", names, count, things);
  };
  check_names(schema_->states.size(), states_, "states");
  check_names(schema_->silent.size(), chain_ ? chain_->start.size() - states_ : 0, "silent states");
  check_names(schema_->columns.size(), columns(), "columns");
}

std::size_t Hmm::columns() const {
  return emissions_->columns() + (structure_ ? structure_->covariates() : 0);
}

std::size_t Hmm::given_columns() const {
  return columns() - emissions_->columns() + emissions_->regressors();
}

const Expansion& Hmm::expansion() const {
  if (expansion_ == nullptr) {
    fail("this needs exact inference, and {} combinations of states are too many for that",
         states_);
  }
  return *expansion_;
}

std::vector<std::size_t> Hmm::chain_sizes() const {
  const auto* chains = dynamic_cast<const Chains*>(structure_.get());
  return chains == nullptr ? std::vector<std::size_t>() : chains->sizes();
}

const Expansion& Hmm::own_chain() const {
  if (chain_ == nullptr) {
    fail("this needs a first-order chain, and the model has the structure \"{}\" instead",
         structure_->describe().family);
  }
  return *chain_;
}

Hmm Hmm::with(std::vector<double> start, Transitions transitions, EmissionsPtr emissions) const {
  return {std::move(start), std::move(transitions), std::move(emissions), schema_};
}

Hmm Hmm::with(StructurePtr structure, EmissionsPtr emissions) const {
  return {std::move(structure), std::move(emissions), schema_};
}

Hmm Hmm::with(EmissionsPtr emissions) const {
  if (structure_) return with(structure_, std::move(emissions));
  return with(chain_->start, chain_->transitions, std::move(emissions));
}

Hmm Hmm::named(Schema schema) const {
  Hmm model = *this;
  model.schema_ = std::make_shared<const Schema>(std::move(schema));
  model.check_parts();
  return model;
}

double Hmm::log_likelihood(const Sequences& data, Execution execution) const {
  if (!exact()) return MeanField(*this, data, execution).bound();
  const Posed posed(*this, data, execution);
  return inference::weighted_total(posed.problem, inference::log_likelihoods(posed.problem));
}

std::vector<double> Hmm::log_likelihoods(const Sequences& data, Execution execution) const {
  if (!exact()) return MeanField(*this, data, execution).bounds();
  return inference::log_likelihoods(Posed(*this, data, execution).problem);
}

Matrix Hmm::filter(const Sequences& data, Execution execution) const {
  const Posed posed(*this, data, execution);
  Matrix result = Matrix::unset(data.rows(), states());
  inference::Problem unfinished = posed.unweighted();
  unfinished.end = {};
  inference::filter(unfinished, result.values().data());
  return result;
}

Matrix Hmm::posteriors(const Sequences& data, Execution execution) const {
  const Posed posed(*this, data, execution);
  Matrix result = Matrix::unset(data.rows(), states());
  inference::smooth(posed.unweighted(), {.posteriors = result.values().data()});
  return result;
}

Matrix Hmm::chain_posteriors(const Sequences& data, Execution execution) const {
  const std::vector<std::size_t> sizes = chain_sizes();
  if (sizes.empty()) fail("this model has a single hidden chain; ask for its posteriors");
  if (!exact()) return MeanField(*this, data, execution).chain_posteriors();
  const Matrix joint = posteriors(data, execution);
  Matrix result = Matrix::filled(data.rows(), std::reduce(sizes.begin(), sizes.end()), 0);
  for (std::size_t chain = 0, first = 0; chain < sizes.size(); first += sizes[chain++]) {
    const std::vector<std::size_t> own = states_of_chain(sizes, chain);
    for (std::size_t row = 0; row < data.rows(); ++row) {
      for (std::size_t state = 0; state < states_; ++state)
        result(row, first + own[state]) += joint(row, state);
    }
  }
  return result;
}

Path Hmm::viterbi(const Sequences& data, Execution execution) const {
  if (!exact()) return MeanField(*this, data, execution).path();
  Path path{Buffer<State>(data.rows())};
  const auto run = [&](const Expansion& chain) {
    return sum(inference::viterbi(Posed(chain, data, execution).unweighted(), path.states.data()));
  };
  const bool silent = !plain() && structure_ == nullptr;
  path.log_probability = silent ? run(close_over_silence(*chain_, Routes::best)) : run(expansion());
  if (const std::vector<std::size_t>& reported = expansion().reported; !reported.empty()) {
    for (State& state : path.states) state = static_cast<State>(reported[state]);
  }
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
  if (!exact()) return MeanField(*this, data).log_probability(states);
  return sum(log_likelihoods(data.with_labels(states)));
}

Statistics Hmm::statistics(const Sequences& data, Execution execution) const {
  if (!exact()) return MeanField(*this, data, execution).statistics();
  Statistics result;
  inference::smooth(Posed(*this, data, execution).problem, {.statistics = &result});
  return result;
}

Expectations Hmm::expectations(const Sequences& data, Execution execution) const {
  const Posed posed(*this, data, execution);
  Expectations result{Matrix::unset(data.rows(), states())};
  inference::smooth(posed.problem, {.posteriors = result.posteriors.values().data(),
                                    .statistics = &result.statistics});
  return result;
}

Hmm Hmm::reestimate(const Statistics& statistics, const Estimation& estimation) const {
  if (!exact()) return MeanField::reestimate(*this, statistics, estimation);
  const Expansion& chain = expansion();
  if (statistics.start.size() != chain.start.size() ||
      statistics.end.size() != chain.start.size() ||
      statistics.transitions.size() != chain.transitions.weights().size() ||
      statistics.layout != chain.emissions->statistics_layout() ||
      statistics.emissions.size() != layout_size(statistics.layout)) {
    fail("these statistics come from a model of another shape");
  }
  if (structure_) return structure_->reestimate(*this, statistics, estimation);
  if (plain()) return reestimate_chain(*this, statistics, estimation);
  return reestimate_chain(*this, with_silent_routes(statistics, start(), transitions()),
                          estimation);
}

}  // namespace onegin
