#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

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

  /// `explain` throws ImpossibleSequence to say where a sequence of probability zero fails.
  template <class Model, class Explain>
  void report(const Model& model, Explain explain) const {
    const Dataset data = input.read();
    const Sequences sequences = data.sequences();
    const double total =
        data.explaining([&] { return model.log_likelihood(sequences, input.execution()); });
    const std::vector<double> each =
        per_sequence ? model.log_likelihoods(sequences, input.execution()) : std::vector<double>();
    std::vector<std::string> warnings = data.warnings();
    try {
      if (std::isinf(total)) data.explaining([&] { explain(sequences); });
    } catch (const ImpossibleSequence& error) {
      warnings.emplace_back(error.what());
    }
    write(data, total, each, warnings);
  }

  void write(const Dataset& data, double total, std::span<const double> each,
             std::span<const std::string> warnings) const;
};

}  // namespace onegin::cli
