#include "onegin/dataset.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "io/dataset/annotations.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/named_fit.hpp"
#include "io/dataset/observations.hpp"
#include "io/dataset/roles.hpp"
#include "io/dataset/timeline.hpp"
#include "io/table/convert.hpp"
#include "io/table/dates.hpp"
#include "io/text.hpp"

namespace onegin {
namespace {

void check_shape(const Table& table) {
  for (const TableColumn& column : table.columns) {
    if (column.size() != table.rows()) {
      fail("column {} has {} rows, but the first has {}", io::in_quotes(column.name), column.size(),
           table.rows());
    }
  }
  if (table.rows() == 0 && table.unread.empty()) fail("{} has no rows of data", table.name);
}

/// The first column without a use that indexes the rows; one of dates if there is one.
const TableColumn* find_index(const Table& table, const io::Roles& roles,
                              std::span<TableColumn* const> modelled, const io::Order& order) {
  if (roles.time != nullptr) return roles.time;
  const TableColumn* index = nullptr;
  for (const TableColumn& column : table.columns) {
    if (roles.has(column) ||
        std::find(modelled.begin(), modelled.end(), &column) != modelled.end() ||
        !io::is_index(table, column, order)) {
      continue;
    }
    if (column.dates || io::is_name_of_time(column.name) || io::runs_backwards(column, order))
      return &column;
    if (index == nullptr) index = &column;
  }
  return index;
}

TableColumn as_times(const Table& table, TableColumn index, const Choices& choices) {
  try {
    io::to_times(table, index, choices);
    return index;
  } catch (const Error&) {
    return {};  // An index may as well hold names.
  }
}

void put_oldest_first(Table& table, const TableColumn& index, io::Order& order) {
  std::vector<double> times(table.rows());
  std::iota(times.rbegin(), times.rend(), 0.0);
  io::sort_by_time(order, times);
  table.warnings.push_back(fmt::format(
      "column {} runs newest first, so the rows are taken in reverse", io::in_quotes(index.name)));
}

/// Returns whether it warned. `unsteady` are the table's times if they repeat or fall.
bool warn_of_ids(Table& table, std::span<TableColumn* const> modelled,
                 std::span<const double> unsteady, const Choices& choices) {
  if (!choices.columns.empty() || !choices.by.empty() || modelled.size() < 2) return false;
  for (const TableColumn* column : modelled) {
    const bool divides = !unsteady.empty() && io::divides_into_series(*column, unsteady);
    if (!divides && !io::looks_like_ids(*column)) continue;
    table.warnings.push_back(
        fmt::format("column {} is modelled; if it names the sequences, give {}",
                    io::in_quotes(column->name), choices.spell("by", column->name)));
    return true;
  }
  return false;
}

/// For a `by` or a `time` that the user may have forgotten.
void warn_of_order(Table& table, std::span<TableColumn* const> modelled, const TableColumn* index,
                   const io::Order& order, const Choices& choices) {
  const bool parses = index != nullptr && index->numbers() == nullptr;
  const TableColumn parsed = parses ? as_times(table, *index, choices) : TableColumn();
  const TableColumn& column = parses || index == nullptr ? parsed : *index;
  const std::span<const double> times = *column.numbers();
  const bool steady = times.empty() || order.all_pairs([&](std::size_t from, std::size_t to) {
    return !(times[to] <= times[from]);
  });
  if (warn_of_ids(table, modelled, times.first(steady ? 0 : times.size()), choices)) return;
  if (steady || !column.dates) return;
  order.all_pairs([&](std::size_t from, std::size_t to) {
    // Times of day may well start again.
    if (!(times[to] < times[from] && times[from] > io::seconds_per_day)) return true;
    table.warnings.push_back(fmt::format(
        "{}: the date goes back, but the rows keep their order; {} sorts them, and {} parts "
        "sequences",
        table.where(to, column.name), choices.spell("time", column.name), choices.spell("by")));
    return false;
  });
}

/// The columns of numbers, which the regressors explain, go just before them.
void add_given(const Table& table, std::span<TableColumn* const> given,
               std::vector<io::Observed>& observed) {
  if (given.empty()) return;
  std::stable_partition(observed.begin(), observed.end(),
                        [](const io::Observed& one) { return !one.column.symbols.empty(); });
  for (TableColumn* column : given) {
    io::to_numbers(table, *column, "; give a regressor or covariate of text as columns of 0 and 1");
    observed.push_back({column, {column->name}, "gaussian"});
  }
}

/// That of a first row is never used.
void warn_of_missing_covariates(Table& table, std::span<TableColumn* const> covariates) {
  for (const TableColumn* column : covariates) {
    const auto& values = *column->numbers();
    if (std::none_of(values.begin() + 1, values.end(),
                     [](double value) { return std::isnan(value); }))
      continue;
    table.warnings.push_back(fmt::format("covariate {} has missing values, which count as its mean",
                                         io::in_quotes(column->name)));
  }
}

/// The step of each row, or nothing if each is its own. Adds the gaps to the order's lengths.
Buffer<std::size_t> number_steps(io::Order& order, std::span<const io::Gap> gaps,
                                 std::size_t rows) {
  if (order.rows.empty() && gaps.empty()) return {};
  Buffer<std::size_t> steps(rows);
  std::size_t position = 0;
  std::size_t step = 0;
  for (std::size_t& length : order.lengths) {
    for (const std::size_t end = position + length; position < end; ++position) {
      const std::size_t row = order.row(position);
      if (!gaps.empty() && gaps[0].row == row) {
        step += gaps[0].steps;
        length += gaps[0].steps;
        gaps = gaps.subspan(1);
      }
      steps[row] = step++;
    }
  }
  return steps;
}

Buffer<State> spread(Buffer<State> labels, std::span<const std::size_t> steps, std::size_t total) {
  if (steps.empty()) return labels;
  Buffer<State> spread(total, unlabelled);
  for (std::size_t row = 0; row < steps.size(); ++row) spread[steps[row]] = labels[row];
  return spread;
}

/// Names the states beyond those that the labels name with the lowest numbers still free.
Hmm with_state_names(const Hmm& model, std::vector<std::string> names) {
  const std::vector<std::string> labels = names;
  for (std::size_t number = 0; names.size() < model.states(); ++number) {
    const std::string name = std::to_string(number);
    if (std::find(labels.begin(), labels.end(), name) == labels.end()) names.push_back(name);
  }
  Schema schema = model.schema();
  schema.states = std::move(names);
  return model.named(std::move(schema));
}

}  // namespace

std::string Choices::spell(std::string_view option, std::string_view value) const {
  if (value.empty()) return command_line ? fmt::format("--{}", option) : fmt::format("{}=", option);
  const std::string shown = io::printable(value);
  if (command_line) return fmt::format("--{} {}", option, shown);
  const std::size_t equals = option == "family" ? shown.rfind('=') : std::string::npos;
  if (equals == std::string::npos) return fmt::format(R"({}="{}")", option, shown);
  return fmt::format(R"({}={{"{}": "{}"}})", option, shown.substr(0, equals),
                     shown.substr(equals + 1));
}

Schema full_schema(const Hmm& model) {
  Schema schema = model.schema();
  schema.columns.resize(model.columns());
  for (std::size_t state = schema.states.size(); model.exact() && state < model.states(); ++state) {
    schema.states.push_back(std::to_string(state));
  }
  return schema;
}

Dataset::Dataset(Table table, const Choices& choices)
    : source_(std::move(table)), rows_(source_.rows()) {
  check_shape(source_);
  const io::Roles roles(source_, choices);
  io::Order order = io::group_rows(source_, roles.by);
  io::Timeline timeline;
  if (roles.time != nullptr) {
    io::to_times(source_, *roles.time, choices);
    io::sort_by_time(order, *roles.time->numbers());
    timeline = io::find_gaps(source_, *roles.time, order, choices);
  }
  const std::vector<TableColumn*> modelled = io::modelled_columns(source_, choices, roles, order);
  const TableColumn* index = find_index(source_, roles, modelled, order);
  if (index != nullptr) {
    index_ = index->name;
    if (choices.keep_times) times_ = as_times(source_, *index, choices);
    if (roles.time == nullptr && io::runs_backwards(*index, order))
      put_oldest_first(source_, *index, order);
  }
  if (!choices.model) warn_of_order(source_, modelled, index, order, choices);
  if (roles.weights != nullptr) weights_ = io::read_weights(source_, *roles.weights, order);
  steps_ = number_steps(order, timeline.gaps, rows_);
  lengths_ = std::move(order.lengths);
  ids_ = std::move(order.ids);
  const std::size_t total = std::reduce(lengths_.begin(), lengths_.end());
  if (!position().first && step_of(0) != 0) io::refuse_disorder(place(0), choices);
  if (!position().last && step_of(rows_ - 1) != total - 1)
    io::refuse_disorder(source_.where(rows_ - 1), choices);

  schema_ = {.states = choices.model ? choices.model->states : std::vector<std::string>(),
             .by = roles.by == nullptr ? source_.divided_by : roles.by->name,
             .time = roles.time == nullptr ? "" : roles.time->name,
             .format = source_.format,
             .interval = timeline.interval};
  if (roles.labels != nullptr) {
    labels_ = spread(io::read_labels(source_, *roles.labels, schema_.states), steps_, total);
  }
  std::vector<io::Observed> observed = io::observe(source_, modelled, choices);
  add_given(source_, roles.given, observed);
  regressors_ = choices.model ? 0 : choices.regressors.size();
  covariates_ = roles.given.size() - regressors_;
  warn_of_missing_covariates(source_, std::span(roles.given).last(covariates_));
  for (const io::Observed& column : observed) {
    schema_.columns.push_back(column.column);
    families_.push_back(column.family);
  }
  values_ = io::interleave(observed, steps_, total);
  source_.columns = {};
}

Sequences Dataset::sequences() const {
  constexpr std::array types = {ValueType::float64, ValueType::float32, ValueType::uint8};
  const std::size_t columns = schema_.columns.size();
  const auto view = [&](const auto& values) {
    return Sequences(values.data(), types[values_.index()], values.size() / columns, columns,
                     lengths_);
  };
  return std::visit(view, values_).with_labels(labels_).with_weights(weights_);
}

Matrix Dataset::in_input_order(Matrix results) const {
  if (steps_.empty()) return results;
  Matrix ordered = Matrix::unset(rows_, results.columns());
  for (std::size_t row = 0; row < rows_; ++row) {
    std::copy_n(results.row(steps_[row]).data(), results.columns(), ordered.row(row).data());
  }
  return ordered;
}

Buffer<State> Dataset::in_input_order(Buffer<State> states) const {
  if (steps_.empty()) return states;
  Buffer<State> ordered(rows_);
  for (std::size_t row = 0; row < rows_; ++row) ordered[row] = states[steps_[row]];
  return ordered;
}

std::size_t Dataset::row_at(std::size_t step) const {
  if (steps_.empty()) return step;
  // The unsigned difference wraps for earlier steps, which puts them last.
  const auto sooner = [&](std::size_t left, std::size_t right) {
    return left - step < right - step;
  };
  return std::min_element(steps_.begin(), steps_.end(), sooner) - steps_.begin();
}

std::string Dataset::place(std::size_t step) const {
  const std::size_t row = row_at(step);
  return (step_of(row) == step ? "" : "the gap before ") + source_.where(row);
}

void Dataset::restate(Error& error) const {
  if (const auto* bad = dynamic_cast<const DataError*>(&error)) {
    const std::string name =
        bad->column < schema_.columns.size() ? schema_.columns[bad->column].name : "";
    error = Error(fmt::format("{}: {}", source_.where(row_at(bad->row), name), bad->cause));
  } else if (const auto* impossible = dynamic_cast<const ImpossibleSequence*>(&error)) {
    const std::size_t step = sequences().offsets()[impossible->sequence] + impossible->step;
    error = Error(fmt::format(
        "{}: sequence {} is impossible under the model{}: no path survives this row, its step {}",
        place(step), io::in_quotes(ids_[impossible->sequence]),
        labels_.empty() ? "" : " and the labels",
        (impossible->sequence == 0 ? position().earlier_steps : 0) + impossible->step + 1));
  }
}

Fit io::named_fit(const Schema& schema, const std::vector<std::string>& families,
                  std::span<const std::string> warnings, FitOptions options,
                  const std::function<Fit(const FitOptions&)>& train) {
  const std::vector<std::string> labels = options.init ? std::vector<std::string>() : schema.states;
  options.schema = schema;
  options.schema.states = options.init ? options.init->schema().states : std::vector<std::string>();
  if (!options.init) options.emissions.families = families;
  if (options.states.most == 0) options.states = labels.size();
  if (options.states.most < labels.size()) {
    fail("the labels name {} states ({}), more than the {} asked for", labels.size(),
         io::listed(labels), options.states.most);
  }
  options.states.least = std::max(options.states.least, labels.size());
  Fit result = train(options);
  if (!labels.empty()) result.model = with_state_names(result.model, labels);
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

Fit fit(const Dataset& data, FitOptions options) {
  options.place = [&](std::size_t step) { return data.place(step); };
  if (data.regressors() > 0) options.emissions.regressors = data.regressors();
  if (data.covariates() > 0) options.structure.covariates = data.covariates();
  const auto train = [&](const FitOptions& named) {
    return data.explaining([&] { return fit(data.sequences(), named); });
  };
  return io::named_fit(data.schema(), data.families(), data.warnings(), std::move(options), train);
}

}  // namespace onegin
