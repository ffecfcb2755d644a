#include "io/views/subject.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/fail.hpp"
#include "emissions/composite/combinations.hpp"
#include "io/text.hpp"
#include "models/live/column_kind.hpp"

namespace onegin::views {
namespace {

constexpr std::size_t usual_columns = 6;
constexpr std::size_t usual_sequences = 4;

/// The positions of the wanted names, or else the first few.
std::vector<std::size_t> choose(std::span<const std::string> wanted, std::size_t count,
                                std::size_t usual, std::string_view kind,
                                const std::function<std::string(std::size_t)>& name) {
  std::vector<std::size_t> chosen(wanted.empty() ? std::min(count, usual) : 0);
  std::iota(chosen.begin(), chosen.end(), 0);
  if (wanted.empty()) return chosen;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < count; ++index) names.push_back(name(index));
  for (const std::string& one : wanted) {
    chosen.push_back(std::find(names.begin(), names.end(), one) - names.begin());
    if (chosen.back() == count)
      fail("there is no {} {} to draw; there are {}", kind, io::in_quotes(one), io::listed(names));
  }
  return chosen;
}

}  // namespace

Subject::Subject(Hmm model, Sequences data, const Selection& selection, Execution execution)
    : model(std::move(model)), data(std::move(data)), execution(execution) {
  decode(selection);
}

Subject::Subject(Hmm model, const Dataset& dataset, const Selection& selection, Execution execution)
    : model(std::move(model)), data(dataset.sequences()), dataset(&dataset), execution(execution) {
  dataset.explaining([&] { decode(selection); });
}

void Subject::decode(const Selection& selection) {
  if (data.rows() == 0) fail("there are no data to draw");
  if (data.columns() != model.columns())
    fail("the model has {}, but the data have {}", io::counted(model.columns(), "column"),
         data.columns());
  schema = full_schema(model);
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    std::string& name = schema.columns[column].name;
    if (name.empty() && dataset != nullptr) name = dataset->schema().columns[column].name;
    if (name.empty()) name = fmt::format("column{}", column + 1);
  }
  columns = choose(selection.columns, schema.columns.size(), usual_columns, "column",
                   [&](std::size_t column) { return schema.columns[column].name; });
  sequences = choose(selection.sequences, data.count(), usual_sequences, "sequence",
                     [&](std::size_t sequence) { return sequence_id(*this, sequence); });
  if (!model.chain_sizes().empty()) chain_posteriors = model.chain_posteriors(data, execution);
  if (!model.exact()) return;
  if (!model.chain_sizes().empty() && model.schema().states.empty())
    schema.states = combination_names(model.chain_sizes());
  path = model.viterbi(data, execution).states;
  posteriors = model.posteriors(data, execution);
  shares.resize(model.states());
  for (std::size_t step = 0; step < data.rows(); ++step) {
    for (std::size_t state = 0; state < shares.size(); ++state)
      shares[state] += posteriors(step, state);
  }
  for (double& share : shares) share /= static_cast<double>(data.rows());
  coloured = heaviest(shares, palette.size());
  std::sort(coloured.begin(), coloured.end());
}

Variable::Variable(const Subject& subject, std::size_t column)
    : column(column),
      name(io::printable(subject.schema.columns[column].name)),
      emitted(column < subject.model.columns() - subject.model.given_columns()),
      subject_(subject) {
  if (!emitted) return;
  const ColumnKind own = column_kinds(subject.model)[column];
  if (!subject.schema.columns[column].symbols.empty() || own.symbols > 0) {
    kind = Kind::symbol;
  } else if (own.angle) {
    kind = Kind::angle;
  } else if (!subject.model.emissions()->objection(column, 0.5).empty()) {
    kind = Kind::count;
  }
}

double Variable::operator()(std::size_t step) const {
  const double value = subject_.data.value(step, column);
  return kind == Kind::angle ? std::remainder(value, 2 * std::numbers::pi) : value;
}

std::vector<std::size_t> Variable::common_symbols(std::size_t most) const {
  std::vector<double> counts(
      std::max<std::size_t>(1, subject_.schema.columns[column].symbols.size()));
  for (std::size_t step = 0; step < subject_.data.rows(); ++step) {
    if (std::isnan((*this)(step))) continue;
    const auto symbol = static_cast<std::size_t>((*this)(step));
    if (symbol >= counts.size()) counts.resize(symbol + 1);
    ++counts[symbol];
  }
  return heaviest(counts, most);
}

std::string Variable::symbol_name(std::size_t symbol) const {
  const std::vector<std::string>& names = subject_.schema.columns[column].symbols;
  return symbol < names.size() ? names[symbol] : std::to_string(symbol);
}

std::vector<Variable> emitted_variables(const Subject& subject) {
  std::vector<Variable> variables;
  for (const std::size_t column : subject.columns) {
    if (Variable variable(subject, column); variable.emitted)
      variables.push_back(std::move(variable));
  }
  return variables;
}

int colour_of(const Subject& subject, std::size_t state) {
  const auto found = std::find(subject.coloured.begin(), subject.coloured.end(), state);
  return found == subject.coloured.end() ? grey
                                         : static_cast<int>(found - subject.coloured.begin());
}

std::string state_label(const Subject& subject, std::size_t state) {
  const std::string& name = subject.schema.states[state];
  return std::all_of(name.begin(), name.end(), io::is_digit) ? "state " + name
                                                             : io::printable(name);
}

std::vector<std::string> combination_names(std::span<const std::size_t> sizes,
                                           std::span<const std::string> names) {
  std::vector<std::string> combined(count_combinations(sizes));
  for (std::size_t index = 0; index < combined.size(); ++index) {
    for (const std::size_t state : split_combination(sizes, index))
      combined[index] += ',' + (names.empty() ? std::to_string(state) : names[state]);
    combined[index].erase(0, 1);
  }
  return combined;
}

std::string sequence_id(const Subject& subject, std::size_t sequence) {
  return subject.dataset == nullptr ? std::to_string(sequence) : subject.dataset->ids()[sequence];
}

std::vector<std::size_t> heaviest(std::span<const double> weights, std::size_t most) {
  std::vector<std::size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() <= most) return order;
  std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return weights[left] > weights[right];
  });
  order.resize(most);
  return order;
}

Figure omitted(std::string title, std::string cause) {
  return {.title = std::move(title), .omissions = {std::move(cause)}};
}

}  // namespace onegin::views
