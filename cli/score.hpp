#pragma once

#include <cmath>
#include <string>

#include "common.hpp"

namespace onegin::cli {

/// `score` for any kind of model.
struct Score {
  std::string model_path;
  std::string output_path;
  Input input;
  bool per_sequence = false;
  bool as_json = false;

  Options options();

  /// For a model that takes its data whole. `explain` throws ImpossibleSequence to say where a
  /// sequence of probability zero fails.
  template <class Model, class Explain>
  void report(const Model& model, Explain explain) const {
    const Dataset data = input.read();
    const Sequences sequences = data.sequences();
    FileScore result{
        data.explaining([&] { return model.log_likelihood(sequences, input.execution()); })};
    result.census.add(data);
    if (per_sequence)
      result.add_sequences(data, model.log_likelihoods(sequences, input.execution()));
    try {
      if (std::isinf(result.log_likelihood)) data.explaining([&] { explain(sequences); });
    } catch (const ImpossibleSequence& error) {
      result.census.warnings.emplace_back(error.what());
    }
    write(result);
  }

  void write(const FileScore& result) const;
};

}  // namespace onegin::cli
