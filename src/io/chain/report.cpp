#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <optional>

#include "io/chain/file.hpp"
#include "io/summary/dot.hpp"
#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

using io::Grid;

/// The answers for a chain as one of order 1.
struct Analysis {
  Analysis(const MarkovChain& original, const ChainQuestions& questions)
      : chain(original.first_order()), classes(chain.classes()) {
    for (const CommunicatingClass& one : classes) {
      if (one.closed) closed.push_back(&one);
    }
    stationary = original.stationary_distributions();
    if (closed.size() == 1) entropy_rate = chain.entropy_rate();
    if (closed.size() < classes.size()) absorption = chain.absorption();
    if (!questions.targets.empty()) hitting = original.hitting(questions.targets);
    if (questions.steps > 0) ahead = original.transitions(questions.steps);
    if (questions.durations > 0) durations = original.durations(questions.durations);
    if (original.order() <= 1) expected_durations = original.expected_durations();
  }
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  bool ergodic() const { return classes.size() == 1 && classes[0].period == 1; }

  MarkovChain chain;
  std::vector<CommunicatingClass> classes;
  std::vector<const CommunicatingClass*> closed;
  Matrix stationary;  ///< In the original states.
  std::optional<double> entropy_rate;
  std::optional<Absorption> absorption;
  std::optional<Hitting> hitting;
  Matrix ahead;
  Matrix durations;
  std::vector<double> expected_durations;
};

std::string matrix_value(const Matrix& matrix) {
  return json::array(matrix.values(), std::array{matrix.rows(), matrix.columns()});
}

std::vector<double> column_of(const Matrix& matrix, std::size_t column) {
  std::vector<double> values;
  for (std::size_t row = 0; row < matrix.rows(); ++row) values.push_back(matrix(row, column));
  return values;
}

std::string all_states(const MarkovChain& chain) {
  std::vector<State> states(chain.states());
  std::iota(states.begin(), states.end(), 0);
  return io::state_list(chain, states);
}

/// Rows with a cell for each state of a chain.
class StateGrid {
 public:
  explicit StateGrid(const MarkovChain& chain) : chain_(chain) {}

  void add_heading(std::string label) {
    grid_.add({});
    grid_.add(std::move(label), chain_.states(), [&](std::size_t state) {
      return io::printable(chain_.name(static_cast<State>(state)));
    });
  }
  void add_probabilities(std::string label, std::span<const double> values) {
    grid_.add(std::move(label), values.size(),
              [&](std::size_t state) { return io::rounded_probability(values[state]); });
  }
  void add_times(std::string label, std::span<const double> values) {
    grid_.add(std::move(label), values.size(),
              [&](std::size_t state) { return io::rounded_duration(values[state]); });
  }
  /// Calls `add(row)` for the first few of `count` rows.
  template <class Add>
  void add_some(std::size_t count, Add add) {
    for (std::size_t row = 0; row < std::min(count, most_rows); ++row) add(row);
    if (count > most_rows) grid_.add({fmt::format("... {} more", count - most_rows)});
  }

  std::string text() const { return grid_.text(); }

 private:
  static constexpr std::size_t most_rows = 20;

  const MarkovChain& chain_;
  Grid grid_;
};

void add_transitions(StateGrid& grid, const MarkovChain& chain) {
  const std::span<const Context> all = chain.contexts();
  const auto is_short = [&](const Context& context) {
    return context.history.size() < chain.order();
  };
  const auto full = all.subspan(std::count_if(all.begin(), all.end(), is_short));
  grid.add_heading("Transitions to");
  grid.add_some(full.size(), [&](std::size_t row) {
    const std::string name = chain.order() == 0 ? "any" : chain.name(full[row].history);
    grid.add_probabilities("from " + io::printable(name), chain.distribution(full[row].history));
  });
}

std::string states_text(const MarkovChain& chain, const Analysis& analysis,
                        const ChainQuestions& questions) {
  StateGrid grid(chain);
  grid.add_heading("State");
  grid.add_probabilities("start", chain.start());
  grid.add_some(analysis.closed.size(), [&](std::size_t row) {
    const std::string label = fmt::format("stationary in class {}", row + 1);
    grid.add_probabilities(analysis.closed.size() == 1 ? "stationary" : label,
                           analysis.stationary.row(row));
  });
  if (chain.order() <= 1) grid.add_times("duration", analysis.expected_durations);
  grid.add_some(questions.durations, [&](std::size_t length) {
    grid.add_probabilities(fmt::format("lasts {}", length + 1),
                           column_of(analysis.durations, length));
  });
  if (analysis.hitting) {
    grid.add_probabilities("reaches target", analysis.hitting->probabilities);
    grid.add_times("steps to target", analysis.hitting->times);
  }
  if (analysis.absorption && chain.order() <= 1) {
    grid.add_some(analysis.closed.size(), [&](std::size_t index) {
      grid.add_probabilities(fmt::format("ends in class {}", index + 1),
                             column_of(analysis.absorption->probabilities, index));
    });
    grid.add_times("steps to a closed class", analysis.absorption->times);
  }
  add_transitions(grid, chain);
  if (questions.steps > 0) grid.add_heading("After " + io::counted(questions.steps, "step"));
  grid.add_some(analysis.ahead.rows(), [&](std::size_t from) {
    grid.add_probabilities("from " + io::printable(chain.name(static_cast<State>(from))),
                           analysis.ahead.row(from));
  });
  return grid.text();
}

std::string classes_text(const Analysis& analysis) {
  std::string text;
  if (analysis.classes.size() == 1) {
    const std::size_t period = analysis.classes[0].period;
    text = period == 1 ? "Ergodic: one class, of period 1\n"
                       : fmt::format("Not ergodic: one class, of period {}\n", period);
  } else {
    text = fmt::format("Not ergodic: {} classes, {} of them closed\n", analysis.classes.size(),
                       analysis.closed.size());
    for (std::size_t index = 0; index < std::min(analysis.closed.size(), Grid::most_cells);
         ++index) {
      std::vector<std::string> names;
      for (const State state : analysis.closed[index]->states) {
        names.push_back(analysis.chain.name(state));
      }
      text += fmt::format("Closed class {}, of period {}: {}\n", index + 1,
                          analysis.closed[index]->period, io::listed(names));
    }
  }
  if (!analysis.entropy_rate) return text;
  return text + fmt::format("Entropy rate {:.4f} nats ({:.4f} bits) a step\n",
                            *analysis.entropy_rate, *analysis.entropy_rate / std::numbers::ln2);
}

std::string classes_value(const Analysis& analysis) {
  std::vector<std::string> items;
  for (const CommunicatingClass& one : analysis.classes) {
    items.push_back(json::object({{"states", io::state_list(analysis.chain, one.states)},
                                  {"closed", json::boolean(one.closed)},
                                  {"period", std::to_string(one.period)}},
                                 json::Layout::one_line));
  }
  return json::list(items);
}

}  // namespace

std::string io::chain_heading(const MarkovChain& chain) {
  const std::string& column = chain.schema().columns[0].name;
  return fmt::format("Markov chain of order {} with {}{}\n", chain.order(),
                     io::counted(chain.states(), "state"),
                     column.empty() ? "" : ", of " + io::in_quotes(column));
}

std::string summary(const MarkovChain& chain, const ChainQuestions& questions) {
  const Analysis analysis(chain, questions);
  return io::chain_heading(chain) + states_text(chain, analysis, questions) + '\n' +
         classes_text(analysis);
}

std::string analysis_json(const MarkovChain& chain, const ChainQuestions& questions) {
  const Analysis analysis(chain, questions);
  json::Members members = {{"order", std::to_string(chain.order())},
                           {"states", all_states(chain)},
                           {"ergodic", json::boolean(analysis.ergodic())},
                           {"classes", classes_value(analysis)},
                           {"stationary_distributions", matrix_value(analysis.stationary)}};
  if (analysis.entropy_rate) {
    members.emplace_back("stationary", json::numbers(analysis.stationary.row(0)));
    members.emplace_back("period", std::to_string(analysis.closed[0]->period));
    members.emplace_back("entropy_rate", json::number(*analysis.entropy_rate));
  }
  if (chain.order() > 1) {
    members.emplace_back("contexts", all_states(analysis.chain));
  } else {
    members.emplace_back("expected_durations", json::numbers(analysis.expected_durations));
  }
  if (analysis.absorption) {
    members.emplace_back("absorption_probabilities",
                         matrix_value(analysis.absorption->probabilities));
    members.emplace_back("absorption_times", json::numbers(analysis.absorption->times));
  }
  if (analysis.hitting) {
    members.emplace_back("hitting_probabilities", json::numbers(analysis.hitting->probabilities));
    members.emplace_back("hitting_times", json::numbers(analysis.hitting->times));
  }
  if (questions.steps > 0) members.emplace_back("transitions", matrix_value(analysis.ahead));
  if (questions.durations > 0) members.emplace_back("durations", matrix_value(analysis.durations));
  return json::object(members) + '\n';
}

std::string to_dot(const MarkovChain& chain) {
  const MarkovChain plain = chain.first_order();
  std::string graph = "digraph chain {\n  rankdir=LR;\n";
  for (State from = 0; std::cmp_less(from, plain.states()); ++from) {
    graph += io::dot_node(from, plain.name(from));
    for (const auto& [to, probability] :
         plain.contexts()[plain.order() == 0 ? 0 : 1 + from].successors) {
      graph += io::dot_edge(from, to, probability);
    }
  }
  return graph + "}\n";
}

}  // namespace onegin
