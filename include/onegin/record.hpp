#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/fit.hpp"

// What a model file remembers of the fit that made it, for reports (docs/report.md).

namespace onegin {

/// The ends of the interval of each element of a parameter. They meet where it has none.
struct Bounds {
  std::vector<double> lower;
  std::vector<double> upper;
};

/// By parameter, under the names of Intervals.
using NamedBounds = std::map<std::string, Bounds>;

/// The members are those of Fit.
struct FitRecord {
  static constexpr std::size_t most_history = 200;

  double log_likelihood = 0;
  std::size_t parameters = 0;
  double aic = 0;
  double bic = 0;
  bool converged = false;
  std::size_t iterations = 0;
  std::size_t starts = 0;
  std::size_t agreeing_starts = 0;
  std::vector<double> history;  ///< The first `most_history` values.
  std::vector<Candidate> candidates;
  double level = 0;
  NamedBounds intervals;
};

FitRecord record_of(const Fit& fit);

/// In a file the record stands under the key "training", which `load` passes over.
struct RecordedModel {
  Hmm model;
  std::optional<FitRecord> record;
};

void save(const RecordedModel& recorded, const std::string& path);
RecordedModel load_recorded(const std::string& path);
std::string to_json(const RecordedModel& recorded);
/// `name` stands for the file in messages.
RecordedModel recorded_from_json(std::string_view text, const std::string& name = "model");
/// That of the model.
std::string summary(const RecordedModel& recorded);

}  // namespace onegin
