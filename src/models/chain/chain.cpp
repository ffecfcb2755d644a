#include "onegin/chain.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/value_type.hpp"
#include "models/chain/belief.hpp"
#include "models/chain/context_table.hpp"
#include "models/chain/states.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

constexpr std::size_t rows_per_task = 1 << 16;

std::vector<Context> contexts_of(std::span<const double> start, const Transitions& transitions) {
  if (start.size() != transitions.states()) {
    fail("the start has {} states, but the transitions have {}", start.size(),
         transitions.states());
  }
  const Graph graph(transitions);
  std::vector<Context> contexts(1 + start.size());
  for (State state = 0; state < graph.size(); ++state) {
    contexts[0].successors.push_back({state, start[state]});
    Context& row = contexts[1 + state];
    row.history = {state};
    for (const Edge& edge : graph.from(state)) row.successors.push_back({edge.state, edge.weight});
  }
  return contexts;
}

Schema checked(Schema schema, std::size_t states) {
  if (schema.columns.size() > 1) fail("a chain has 1 column, not {}", schema.columns.size());
  schema.columns.resize(1);
  const std::vector<std::string>& names = schema.columns[0].symbols;
  if (!names.empty() && names.size() != states) {
    fail("there are {} names for {} states", names.size(), states);
  }
  if (std::set<std::string_view>(names.begin(), names.end()).size() != names.size()) {
    fail("two states have the same name");
  }
  return schema;
}

State context_after(const ContextTable& table, std::span<const State> history) {
  for (std::size_t row = 0; row < history.size(); ++row) {
    state_at(history.data(), row, table.states());
  }
  return table.find(history);
}

struct Score {
  double log_likelihood = 0;
  std::size_t end = 0;  ///< The row after the last that was scored.
};

/// Scores the missing states from `score.end`, and those after them until the context is known.
template <class Value>
State cross_gap(const ContextTable& table, const Value* values, std::size_t end, State context,
                Score& score) {
  Belief belief(table, context);
  std::size_t gap = 0;
  while (score.end < end) {
    const State state = state_at(values, score.end++, table.states());
    if (state == missing_state) {
      ++gap;
      continue;
    }
    belief.skip(std::exchange(gap, 0));
    score.log_likelihood += belief.observe(state);
    if (belief.logs().size() <= 1) break;
  }
  return belief.logs().empty() ? context : belief.logs().begin()->first;
}

/// Stops after a row that is impossible.
template <class Value>
Score score_rows(const ContextTable& table, const Value* values, std::size_t first,
                 std::size_t end) {
  Score score{.end = first};
  for (State context = 0; score.end < end && score.log_likelihood > -infinity;) {
    const State state = state_at(values, score.end, table.states());
    if (state == missing_state) {
      context = cross_gap(table, values, end, context, score);
      continue;
    }
    const ContextTable::Step step = table.step(context, state);
    score = {score.log_likelihood + step.log_probability, score.end + 1};
    context = step.context;
  }
  for (std::size_t row = score.end; row < end; ++row) state_at(values, row, table.states());
  return score;
}

Score score_sequence(const ContextTable& table, const Sequences& data, std::size_t sequence) {
  return with_typed(data.values(), data.type(), [&](const auto* values) {
    return score_rows(table, values, data.offsets()[sequence], data.offsets()[sequence + 1]);
  });
}

double weight_of(const Sequences& data, std::size_t sequence) {
  return data.weights().empty() ? 1 : data.weights()[sequence];
}

State draw(const Context& context, State states, Random& random) {
  double point = random.uniform() - context.others * states;
  if (point < 0 || context.successors.empty()) {
    return std::min(static_cast<State>(random.uniform() * states), states - 1);
  }
  for (const auto& [state, probability] : context.successors) {
    point -= probability - context.others;
    if (point < 0) return state;
  }
  return context.successors.back().state;
}

}  // namespace

MarkovChain::MarkovChain(std::span<const double> start, const Transitions& transitions,
                         Schema schema)
    : MarkovChain(start.size(), contexts_of(start, transitions), std::move(schema)) {}

MarkovChain::MarkovChain(std::size_t states, std::vector<Context> contexts, Schema schema)
    : table_(std::make_shared<const ContextTable>(states, std::move(contexts))),
      schema_(std::make_shared<const Schema>(checked(std::move(schema), states))) {}

std::size_t MarkovChain::states() const { return table_->states(); }
std::size_t MarkovChain::order() const { return table_->order(); }
std::span<const Context> MarkovChain::contexts() const { return table_->contexts(); }

std::string MarkovChain::name(State state) const {
  const std::vector<std::string>& names = schema_->columns[0].symbols;
  return names.empty() ? std::to_string(state) : names.at(state);
}

std::string MarkovChain::name(std::span<const State> history) const {
  std::string text;
  for (const State& state : history) text += (&state == history.data() ? "" : " ") + name(state);
  return text;
}

std::vector<double> MarkovChain::log_likelihoods(const Sequences& data, Execution execution) const {
  check_one_column(data);
  std::vector<double> result(data.count());
  const std::size_t tasks = std::min(result.size(), 1 + data.rows() / rows_per_task);
  parallel_for(tasks, execution.threads, [&](std::size_t task) {
    const std::size_t end = result.size() * (task + 1) / tasks;
    for (std::size_t sequence = result.size() * task / tasks; sequence < end; ++sequence) {
      result[sequence] = score_sequence(*table_, data, sequence).log_likelihood;
    }
  });
  return result;
}

double MarkovChain::log_likelihood(const Sequences& data, Execution execution) const {
  const std::vector<double> each = log_likelihoods(data, execution);
  double total = 0;
  for (std::size_t sequence = 0; sequence < each.size(); ++sequence) {
    if (const double weight = weight_of(data, sequence); weight > 0)
      total += weight * each[sequence];
  }
  return total;
}

void MarkovChain::require_possible(const Sequences& data) const {
  check_one_column(data);
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const Score score = score_sequence(*table_, data, sequence);
    if (score.log_likelihood > -infinity || weight_of(data, sequence) == 0) continue;
    throw ImpossibleSequence(sequence, score.end - 1 - data.offsets()[sequence]);
  }
}

Buffer<State> MarkovChain::sample(std::size_t steps, std::uint64_t seed,
                                  std::span<const State> history) const {
  State context = context_after(*table_, history);
  Random random(seed);
  Buffer<State> result(steps);
  for (State& state : result) {
    state = draw(contexts()[context], table_->states(), random);
    context = table_->step(context, state).context;
  }
  return result;
}

std::vector<double> MarkovChain::distribution(std::span<const State> history,
                                              std::size_t steps) const {
  if (steps == 0) fail("the steps ahead count from 1");
  Belief belief(*table_, context_after(*table_, history));
  belief.skip(steps - 1);
  return belief.distribution();
}

}  // namespace onegin
