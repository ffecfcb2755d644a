#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "onegin/dataset.hpp"
#include "onegin/read.hpp"

// Fitting, scoring and decoding files of any size (docs/large-data.md).

namespace onegin {

/// Data that fit in `memory` are read whole. Larger ones are read in pieces, with the same results;
/// their rows must then come one sequence after another, in order of time.
struct Files {
  std::vector<std::string> paths;
  Choices choices;
  ReadOptions reading;
  std::size_t memory = 0;  ///< In bytes. By default all that the process may use.
};

/// What reading found.
struct Census {
  std::size_t rows = 0;
  std::size_t steps = 0;  ///< The rows, and the steps in gaps of time.
  std::size_t sequences = 0;
  std::size_t pieces = 0;
  std::vector<std::string> warnings;

  void add(const Dataset& piece);
};

struct FileFit {
  Fit fit;
  Census census;
};

FileFit fit(const Files& files, FitOptions options = {});

struct FileScore {
  double log_likelihood = 0;
  Census census;  ///< Its warnings also say where a sequence of probability zero fails.
  /// These have an element for each sequence, if that was asked for.
  std::vector<std::string> ids;
  std::vector<std::size_t> lengths;
  std::vector<double> log_likelihoods;

  /// Adds a piece's part of those three.
  void add_sequences(const Dataset& data, std::span<const double> values);
};

FileScore score(const Hmm& model, const Files& files, bool per_sequence = false);

/// The results that will be wanted of each piece.
struct Decoding {
  bool viterbi = true;
  bool posteriors = false;
  bool whole = false;  ///< For results that cannot be found in pieces.
};

/// One piece of some files, or all of them.
struct PieceToDecode {
  const Dataset& data;
  const RowTexts& rows;
  /// The steps, cut so that a model's results for them are their part of those for the whole.
  Sequences for_viterbi;
  Sequences for_posteriors;
};

/// Calls `use` with each piece in order. Data of several pieces are read twice, so they cannot come
/// from a pipe.
Census decode(const Hmm& model, const Files& files, Decoding decoding,
              const std::function<void(const PieceToDecode&)>& use);

}  // namespace onegin
