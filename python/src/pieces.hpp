#pragma once

#include <string>
#include <vector>

#include "bindings.hpp"
#include "onegin/pieces.hpp"

namespace onegin::python {

/// Data whose passes a Python object makes, with its methods `log_likelihood` and `statistics`.
struct RemoteCorpus final : Corpus {
  double rows() const override { return weighted_rows; }
  std::uint64_t fingerprint() const override { return hash; }
  double log_likelihood(const Hmm& model, Execution execution) const override;
  Statistics statistics(const Hmm& model, Execution execution) const override;

  /// Call it without the GIL.
  Fit train(const FitOptions& options) const;

  nb::object passes;
  double weighted_rows = 0;
  std::uint64_t hash = 0;
  Schema schema;
  std::vector<std::string> families;
  std::vector<std::string> warnings;
  CorpusExcerpt excerpt;
};

}  // namespace onegin::python
