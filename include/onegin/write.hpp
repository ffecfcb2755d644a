#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "onegin/files.hpp"
#include "onegin/output.hpp"

// Results as CSV. States appear by name, or by their number from 0.

namespace onegin {

/// Results for each step of a dataset, in its order.
struct StepResults {
  std::span<const State> states;
  const Matrix* probabilities = nullptr;  ///< If given, a column `p_<state>` for each state.
  // For several hidden chains they are Hmm::chain_posteriors, in columns `p_chain_<n>_<state>`.
  /// If there are any, columns `state_1`, `state_2` and so on take the place of `state`.
  std::span<const Path> paths;
  bool log_probabilities = false;  ///< Whether each path has a column `log_probability_<n>` too.
  const Matrix* residuals =
      nullptr;  ///< If given, a column `residual_<column>` for each of its own.
};

/// The input rows in their order, plus `state`; an input column of that name becomes `input_state`.
/// For FASTA and text the rows are `sequence,position,symbol`. Pieces are written in order.
void write_states(Output& output, const Hmm& model, const Dataset& data, const RowTexts& rows,
                  const StepResults& results, Execution execution = {});

/// A row for each run of one state: `sequence,state,start,end,length`, counting steps from 1 with
/// the end included. If the input has a column of times, `from` and `to` follow.
class SegmentWriter {
 public:
  SegmentWriter(Output& output, const Hmm& model);

  /// Takes the whole of the data, or each piece in order.
  void write(const Dataset& data, const RowTexts& rows, std::span<const State> states);

 private:
  /// The latest run, which may go on in the next piece.
  struct Run {
    std::string id;
    State state = 0;
    std::size_t start = 0;
    std::size_t end = 0;
    std::string from;  ///< These two are empty or end in a comma.
    std::string to;
  };

  void end_run();

  Output& output_;
  std::vector<std::string> names_;
  std::string text_;
  Run run_;
};

/// A row for each sequence: `sequence,steps,log_likelihood`.
void write_scores(Output& output, const FileScore& score);

struct SampleOptions {
  std::size_t steps = 100;  ///< Of each sequence.
  std::size_t sequences = 1;
  std::uint64_t seed = 0;
  Matrix given;  ///< As Hmm::sample takes it, the same for each sequence.
};

/// The model's columns, plus `state`. A column of ids comes first if there are several sequences.
void write_sample(Output& output, const Hmm& model, const SampleOptions& options);

}  // namespace onegin
