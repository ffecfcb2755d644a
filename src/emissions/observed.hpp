#pragma once

#include "base/scratch.hpp"
#include "inference/inference.hpp"
#include "onegin/emissions.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// Data seen through emissions, with any labels applied. Borrows both.
class Observed final : public inference::Evidence {
 public:
  /// Throws Error unless the data have the columns of the emissions, and labels among their states.
  /// With `reported`, a label allows all the states that are reported as it.
  Observed(const Emissions& emissions, const Sequences& data,
           std::span<const std::size_t> reported = {});

  /// These data under a chain, which is borrowed too.
  inference::Problem problem(std::span<const double> start, const Transitions& transitions,
                             unsigned threads) const {
    return {start,           transitions, {},        *this,       data_.offsets(),
            data_.weights(), threads,     reported_, data_.cuts()};
  }

  std::size_t columns() const override { return data_.columns(); }
  void log_likelihoods(const kernels::Block& block, double* out) const override;
  void likelihoods(const kernels::Block& block, double* out, double* offsets) const override;
  std::vector<Section> statistics_layout() const override;
  void accumulate(const kernels::Block& block, const double* weights,
                  std::span<double> statistics) const override;

 private:
  template <class Use>
  void with_tiles(const kernels::Block& block, Use use) const;
  void apply_labels(const kernels::Block& block, double* logs) const;
  /// Throws DataError at the first value that the emissions cannot take.
  [[noreturn]] void refuse() const;

  const Emissions& emissions_;
  const Sequences& data_;
  std::span<const std::size_t> reported_;
};

}  // namespace onegin
