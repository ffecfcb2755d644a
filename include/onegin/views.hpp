#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onegin/chart.hpp"
#include "onegin/dataset.hpp"
#include "onegin/record.hpp"

// The views of a model and its data (docs/report.md). Their size does not grow with the rows.

namespace onegin::views {

/// What to draw of data that have more than a page can hold.
struct Selection {
  std::vector<std::string> columns;    ///< By name; by default the first six.
  std::vector<std::string> sequences;  ///< By id; by default the first four.
};

/// A model and its decoded data, which it borrows. The constructors throw Error for an unknown name
/// in the selection, and whatever Hmm::viterbi throws.
struct Subject {
  Subject(Hmm model, Sequences data, const Selection& selection = {}, Execution execution = {});
  /// With the dataset's ids, and its times if Choices::keep_times was set.
  Subject(Hmm model, const Dataset& dataset, const Selection& selection = {},
          Execution execution = {});

  Hmm model;
  Sequences data;
  const Dataset* dataset = nullptr;
  Execution execution;
  Schema schema;  ///< With a name for every column and, if the model is exact, for every state.
  std::vector<std::size_t> columns;    ///< Those to draw.
  std::vector<std::size_t> sequences;  ///< Those to draw.
  Matrix chain_posteriors;             ///< Of a model with several hidden chains.

  // These are empty if the model is not exact.
  Buffer<State> path;  ///< The most probable one.
  Matrix posteriors;
  std::vector<double> shares;  ///< The part of the steps that each state explains.
  /// The state that has each colour of the palette: of too many, those with the largest shares.
  std::vector<std::size_t> coloured;

 private:
  void decode(const Selection& selection);
};

/// For each sequence, a chart of each column shaded by the path, and last one of the posteriors.
/// A close-up follows if the first sequence changes state too often to see.
std::vector<Figure> series(const Subject& subject);

/// For each column, its histogram under the states' densities; for one of symbols, a chart for each
/// state.
Figure distributions(const Subject& subject);

/// The first two columns of numbers against each other, by state.
Figure scatter(const Subject& subject);

/// For each state, how long its stays last in the data and under the model.
Figure durations(const Subject& subject);

/// For each column three charts of its pseudo-residuals: histogram, quantiles and autocorrelation.
Figure residuals(const Subject& subject);

/// A diagram of each hidden chain, or a map of its matrix if it is large.
Figure transitions(const Hmm& model);

/// The objective at each iteration.
Figure training(const FitRecord& record);

/// The criteria for each number of states that was tried, among which `chosen` won.
Figure selection(const FitRecord& record, std::size_t chosen);

}  // namespace onegin::views
