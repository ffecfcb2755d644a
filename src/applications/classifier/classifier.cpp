#include "onegin/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "applications/classifier/deltas.hpp"
#include "applications/classifier/scores.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin {
namespace {

void check_classes(std::span<const ClassModel> classes) {
  if (classes.empty()) fail("a classifier needs at least one class");
  const ClassModel& first = classes.front();
  std::set<std::string> names;
  double total = 0;
  for (const auto& [name, prior, model] : classes) {
    if (!names.insert(name).second) fail("there are two classes named \"{}\"", name);
    if (!(prior > 0)) fail("the prior of class \"{}\" is {}; it must be above 0", name, prior);
    if (model.columns() != first.model.columns() ||
        model.schema().columns != first.model.schema().columns) {
      fail(R"(the classes "{}" and "{}" have different columns or symbols)", first.name, name);
    }
    total += prior;
  }
  if (std::abs(total - 1) > sum_tolerance) fail("the priors sum to {:.6g}, not 1", total);
}

}  // namespace

Classifier::Classifier(std::vector<ClassModel> classes, ClassifierInput input)
    : classes_(std::move(classes)), input_(std::move(input)) {
  check_classes(classes_);
  input_.front_end.check();
  const Hmm& model = classes_.front().model;
  const Deltas& deltas = input_.deltas;
  const auto absent = [&](std::size_t column) {
    return column + deltas.added() >= model.columns();
  };
  if (deltas.order > Deltas::most || std::ranges::any_of(deltas.columns, absent)) {
    fail("the deltas do not fit models of {} columns", model.columns());
  }
  schema_ = model.schema();
  schema_.states.clear();
  schema_.silent.clear();
  schema_.columns.resize(model.columns() - deltas.added());
}

std::vector<std::string> Classifier::names() const {
  std::vector<std::string> names;
  for (const ClassModel& one : classes_) names.push_back(one.name);
  return names;
}

bool Classifier::takes_audio() const {
  const std::vector<std::string> given = input_.front_end.names();
  return std::ranges::all_of(schema_.columns, [&](const Column& column) {
    return std::ranges::count(given, column.name) > 0;
  });
}

Predictions Classifier::predict(const Sequences& data, Execution execution) const {
  classification::check_columns(*this, data);
  const classification::Extended extended(data, input_.deltas);
  Predictions result{classification::log_likelihoods(classes_, extended.sequences(), execution)};
  result.posteriors = classification::with_priors(result.log_likelihoods, classes_);
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::span<double> odds = result.posteriors.row(sequence);
    if (subtract_largest(odds) == -infinity) {
      fail("sequence {}, counted from 0, is impossible in every class", sequence);
    }
    result.classes.push_back(static_cast<State>(argmax(odds)));
    const double total = log_sum_exp(odds);
    for (double& odd : odds) odd = std::exp(odd - total);
  }
  return result;
}

Confusion::Confusion(const Classifier& classifier, const Classes& truth,
                     std::span<const State> predicted)
    : names(classifier.names()) {
  classification::check_labels(truth, predicted.size());
  std::map<std::string, std::size_t> rows;
  for (const std::string& name : names) rows.emplace(name, rows.size());
  for (const std::string& name : truth.names) {
    if (rows.emplace(name, names.size()).second) names.push_back(name);
  }
  counts = Matrix::filled(names.size(), classifier.classes().size(), 0);
  for (std::size_t sequence = 0; sequence < predicted.size(); ++sequence) {
    if (truth.of[sequence] == unlabelled) continue;
    const std::size_t row = rows[truth.names[truth.of[sequence]]];
    const auto column = static_cast<std::size_t>(predicted[sequence]);
    if (column >= counts.columns()) fail("{} is predicted, but is no class", predicted[sequence]);
    ++counts(row, column);
    ++sequences;
    correct += row == column ? 1 : 0;
  }
}

}  // namespace onegin
