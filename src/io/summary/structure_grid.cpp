#include "io/summary/structure_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/numbers.hpp"
#include "emissions/composite/combinations.hpp"
#include "io/summary/parameter_grid.hpp"
#include "io/text.hpp"
#include "models/structures/registry.hpp"

namespace onegin::io {
namespace {

using Label = std::function<std::string(std::size_t)>;

constexpr std::size_t most_table_rows = 40;

std::string number(std::size_t index) { return std::to_string(index); }

/// Shows the elements of `parameter` at `first` in its third axis, if it has one.
void add_table(Grid& grid, const std::string& title, const Parameter& parameter,
               const Label& row_label, const Label& column_label, const NamedBounds& intervals,
               std::size_t first = 0) {
  const std::size_t rows = parameter.shape[0];
  const std::size_t columns = parameter.shape[1];
  const std::size_t depth = parameter.values.size() / (rows * columns);
  grid.add({});
  grid.add(title, columns, column_label);
  for (std::size_t row = 0; row < std::min(rows, most_table_rows); ++row) {
    grid.add(row_label(row), columns, [&](std::size_t column) {
      return parameter_cell(
          parameter, (row * columns + column) * depth + first, intervals,
          parameter.domain == Domain::distribution ? rounded_probability : rounded);
    });
  }
  if (rows > most_table_rows) grid.add({fmt::format("... {} more", rows - most_table_rows)});
}

/// "from a b", for the rows of a table over the combinations of some states.
Label origins(std::vector<std::size_t> sizes, Label name) {
  return [sizes = std::move(sizes), name = std::move(name)](std::size_t row) {
    std::string text = "from";
    for (const std::size_t state : split_combination(sizes, row)) text += ' ' + name(state);
    return text;
  };
}

void add_covariate_moves(Grid& grid, const Structure& structure, const Schema& schema,
                         const Label& name, const NamedBounds& intervals) {
  const Description& description = structure.describe();
  const std::vector<double>& centres = values_of(description, "centres");
  const Label from = origins({structure.states()}, name);
  Parameter usual = to_parameter("", transitions_at(structure, centres));
  usual.domain = Domain::distribution;
  add_table(grid, "Transitions at the centres, to", usual, from, name, intervals);
  add_table(grid, "Log odds at the centres, to",
            *find_parameter(description, "transition_intercepts"), from, name, intervals);
  for (std::size_t index = 0; index < centres.size(); ++index) {
    const std::string& column = schema.columns[schema.columns.size() - centres.size() + index].name;
    // The mean of a standardised column is 0 but for rounding.
    const double centre = std::abs(centres[index]) < 1e-12 ? 0 : centres[index];
    add_table(grid,
              fmt::format("Per unit of {} above {}",
                          column.empty() ? "covariate " + number(index) : printable(column),
                          rounded(centre)),
              *find_parameter(description, "transition_slopes"), from, name, intervals, index);
  }
}

void add_additive(Grid& grid, const Description& description, const Schema& schema,
                  NamedBounds intervals) {
  const Label column = [&](std::size_t index) {
    return schema.columns[index].name.empty() ? number(index)
                                              : printable(schema.columns[index].name);
  };
  std::vector<std::string> labels{"baseline"};
  const std::vector<double>& sizes = values_of(description, "sizes");
  for (std::size_t chain = 0; chain < sizes.size(); ++chain) {
    for (int state = 1; state < sizes[chain]; ++state) {
      labels.push_back(fmt::format("chain {} in state {}", chain, state));
    }
  }
  Parameter table{
      "baseline", {labels.size(), schema.columns.size()}, values_of(description, "baseline")};
  for (const double effect : values_of(description, "effects")) table.values.push_back(effect);
  for (const auto end : {&Bounds::lower, &Bounds::upper}) {
    for (const double effect : intervals["effects"].*end)
      (intervals[table.name].*end).push_back(effect);
  }
  add_table(
      grid, "Adds to the mean of", table, [&](std::size_t row) { return labels[row]; }, column,
      intervals);
  add_table(grid, "Covariances", *find_parameter(description, "covariances"), column, column,
            intervals);
}

}  // namespace

std::size_t order_of(const Parameter& transitions) {
  std::size_t order = 1;
  for (std::size_t rows = transitions.shape[0]; rows > transitions.shape[1];
       rows /= transitions.shape[1])
    ++order;
  return order;
}

std::string structure_title(const Hmm& model) {
  const Description& description = model.structure()->describe();
  const auto has = [&](std::string_view name) {
    return find_parameter(description, name) != nullptr;
  };
  if (description.family == "order") {
    return fmt::format("a hidden chain of order {}",
                       order_of(*find_parameter(description, "transitions")));
  }
  if (description.family == "durations") {
    if (!has("duration_rates")) return "free-form durations";
    return has("duration_sizes") ? "durations of 1 + a negative binomial count"
                                 : "durations of 1 + a Poisson count";
  }
  if (description.family == "covariates") {
    return "transitions that depend on " + counted(model.structure()->covariates(), "covariate");
  }
  if (description.parts.empty()) return "a mean-adjusted autoregression";
  return counted(description.parts.size(), "hidden chain") +
         (model.exact() ? "" : ", too many for exact inference");
}

void add_structure_by_state(Grid& grid, const Structure& structure, const NamedBounds& intervals) {
  const std::size_t states = structure.states();
  const std::vector<double>& start = values_of(structure.describe(), "start");
  const std::size_t each = start.size() / states;
  grid.add("start", states, [&](std::size_t state) {
    return rounded_probability(sum({&start[state * each], each}));
  });
  for (const Parameter& parameter : structure.describe().parameters) {
    if (parameter.name == "duration_probabilities") {
      for (std::size_t age = 0; age < std::min(parameter.shape[1], most_table_rows); ++age) {
        grid.add(fmt::format("lasts {}", age + 1), states, [&](std::size_t state) {
          return parameter_cell(parameter, state * parameter.shape[1] + age, intervals,
                                rounded_probability);
        });
      }
    } else if (parameter.name.find("duration") != std::string::npos) {
      add_parameters(grid, {"", {parameter}}, states, {}, intervals);
    } else if (parameter.name.ends_with("autoregression")) {
      const std::size_t lags = parameter.shape.back();
      for (std::size_t lag = 0; lag < lags; ++lag) {
        grid.add(fmt::format("autoregression at lag {}", lag + 1), states, [&](std::size_t state) {
          return parameter_cell(parameter, (state * lags + lag) % parameter.values.size(),
                                intervals, rounded);
        });
      }
    }
  }
}

void add_structure_moves(Grid& grid, const Structure& structure, const Schema& schema,
                         const NamedBounds& intervals) {
  const Label name = [&](std::size_t state) { return printable(schema.states[state]); };
  if (structure.covariates() > 0)
    return add_covariate_moves(grid, structure, schema, name, intervals);
  const Parameter& table = *find_parameter(structure.describe(), "transitions");
  add_table(grid, "Transitions to", table,
            origins(std::vector(order_of(table), structure.states()), name), name, intervals);
}

void add_chains(Grid& grid, const Hmm& model, const Schema& schema, const NamedBounds& intervals) {
  const Description emissions = model.emissions()->describe();
  if (emissions.family == "additive") {
    add_additive(grid, emissions, schema, intervals);
  } else {
    Description shown = emissions;
    NamedBounds of_shown = intervals;
    for (std::size_t part = 0; part < shown.parts.size(); ++part) {
      if (shown.parts[part].family != "tied") continue;
      shown.parts[part] = emissions.parts[part].parts[0];
      for (const auto& [name, bounds] : bounds_of_part(bounds_of_part(intervals, part), 0))
        of_shown[fmt::format("{}.{}", part, name)] = bounds;
    }
    if (!shown.parameters.empty()) grid.add("State", model.states(), number);
    add_parameters(grid, shown, model.states(), schema.columns, of_shown);
  }
  const std::vector<std::size_t> sizes = model.chain_sizes();
  for (std::size_t chain = 0; chain < sizes.size(); ++chain) {
    const Description& own = model.structure()->describe().parts[chain];
    std::string title = fmt::format("Chain {}", chain);
    std::vector parents{sizes[chain]};
    if (const Parameter* given = find_parameter(own, "parents")) {
      parents.clear();
      title += ", after chains";
      for (const double parent : given->values) {
        parents.push_back(sizes[static_cast<std::size_t>(parent)]);
        title += fmt::format(" {}", parent);
      }
    }
    add_table(grid, title + ", to", *find_parameter(own, "transitions"), origins(parents, number),
              number, bounds_of_part(intervals, chain));
    grid.add("start", sizes[chain], [&](std::size_t state) {
      return rounded_probability(values_of(own, "start")[state]);
    });
  }
}

}  // namespace onegin::io
