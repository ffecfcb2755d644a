#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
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

/// Saves the model with the record under the key "training", which `load` passes over.
void save(const Hmm& model, const FitRecord& record, const std::string& path);

struct RecordedModel {
  Hmm model;
  std::optional<FitRecord> record;
};

/// Like `load`, with the record if the file has one.
RecordedModel load_recorded(const std::string& path);
std::string to_json(const RecordedModel& recorded);

}  // namespace onegin
