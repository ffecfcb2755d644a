#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/classifier_io.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

std::string name_of(Topology topology) {
  return topology == Topology::ergodic ? "ergodic" : "left-right";
}

std::string name_of(Covariance covariance) {
  constexpr std::array names = {"full", "diagonal", "tied", "spherical"};
  return names[static_cast<std::size_t>(covariance)];
}

json::Members shape_members(const ClassShape& shape) {
  return {{"topology", json::text(name_of(shape.topology))},
          {"states", std::to_string(shape.states)},
          {"covariance", json::text(name_of(shape.covariance))},
          {"mixtures", std::to_string(shape.mixtures)},
          {"deltas", std::to_string(shape.deltas)},
          {"floor", json::number(shape.floor)},
          {"lags", std::to_string(shape.lags)}};
}

std::string percent(double share) { return fmt::format("{:.2f}%", 100 * share); }

}  // namespace

std::string summary(const Classifier& classifier) {
  const auto& [column, deltas, front_end] = classifier.input();
  std::string text = fmt::format("Classifier of {} classes{}\n", classifier.classes().size(),
                                 column.empty() ? "" : " of " + io::in_quotes(column));
  text += "Columns: " + io::listed(classifier.schema().column_names());
  text += deltas.added() == 0 ? "\n" : fmt::format(", with deltas to order {}\n", deltas.order);
  if (classifier.takes_audio()) {
    text +=
        fmt::format("Audio: {} filters up to {} Hz, on {:g} ms every {:g} ms\n", front_end.filters,
                    front_end.rate / 2, 1000 * front_end.window, 1000 * front_end.step);
  }
  io::Grid grid;
  grid.add({"Class", "prior", "states"});
  for (const auto& [name, prior, model] : classifier.classes()) {
    grid.add({io::printable(name), io::rounded_probability(prior), std::to_string(model.states())});
  }
  return text + '\n' + grid.text();
}

std::string summary(const ClassifierFit& fit) {
  std::string text = summary(fit.classifier);
  if (fit.trials.empty()) return text;
  const std::vector<Column>& columns = fit.classifier.schema().columns;
  const bool numbers = std::ranges::any_of(columns, [](auto& one) { return one.symbols.empty(); });
  io::Grid grid;
  const auto add = [&](std::vector<std::string> cells) {
    // The covariance, the deltas and the floor are for numbers, and the lags are for symbols.
    cells.erase(cells.begin() + (numbers ? 6 : 3), cells.begin() + (numbers ? 7 : 6));
    grid.add(std::move(cells));
  };
  add({"Topology", "states", "mixtures", "covariance", "deltas", "floor", "lags", "errors",
       "soft error", ""});
  for (const auto& [shape, errors, soft_error] : fit.trials) {
    add({name_of(shape.topology), std::to_string(shape.states), std::to_string(shape.mixtures),
         name_of(shape.covariance), std::to_string(shape.deltas), json::number(shape.floor),
         std::to_string(shape.lags), std::to_string(errors), percent(soft_error),
         shape == fit.shape ? "chosen" : ""});
  }
  return fmt::format("{}\nTried on {} held out:\n{}", text, fit.held_out, grid.text());
}

std::string to_json(const ClassifierFit& fit) {
  json::Members members = shape_members(fit.shape);
  std::vector<std::string> trials;
  for (const auto& [shape, errors, soft_error] : fit.trials) {
    json::Members trial = shape_members(shape);
    trial.emplace_back("errors", std::to_string(errors));
    trial.emplace_back("soft_error", json::number(soft_error));
    trials.push_back(json::object(trial, json::Layout::one_line));
  }
  members.emplace_back("classes", json::texts(fit.classifier.names()));
  members.emplace_back("columns", json::texts(fit.classifier.schema().column_names()));
  members.emplace_back("held_out", std::to_string(fit.held_out));
  members.emplace_back("trials", json::list(trials));
  members.emplace_back("warnings", json::texts(fit.warnings));
  return json::object(members) + '\n';
}

std::string summary(const Confusion& confusion) {
  const Matrix& counts = confusion.counts;
  io::Grid grid;
  std::vector<std::string> cells = {"True \\ predicted"};
  for (std::size_t column = 0; column < counts.columns(); ++column) {
    cells.push_back(io::printable(confusion.names[column]));
  }
  grid.add(cells);
  for (std::size_t row = 0; row < counts.rows(); ++row) {
    cells = {io::printable(confusion.names[row])};
    for (const double count : counts.row(row)) cells.push_back(fmt::format("{:.0f}", count));
    grid.add(cells);
  }
  return fmt::format("Accuracy {}: {} of {}\n\n{}", percent(confusion.accuracy()),
                     confusion.correct, io::counted(confusion.sequences, "sequence"), grid.text());
}

std::string to_json(const Confusion& confusion) {
  const std::array shape = {confusion.counts.rows(), confusion.counts.columns()};
  return json::object({{"accuracy", json::number(confusion.accuracy())},
                       {"correct", std::to_string(confusion.correct)},
                       {"sequences", std::to_string(confusion.sequences)},
                       {"classes", json::texts(confusion.names)},
                       {"confusion", json::array(confusion.counts.values(), shape)}}) +
         '\n';
}

}  // namespace onegin
