#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "emissions/composite/additive.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// Additive emissions and their data, less the baseline and in units in which the noise is standard
/// normal. A row is then the sum of an effect of each chain, and that noise.
struct Standardised {
  /// Throws Error for labels and for rows that are partly missing.
  Standardised(const Additive& emissions, const Sequences& data);

  bool missing(std::size_t row) const { return std::isnan(rows(row, 0)); }

  std::vector<double> factor;   ///< Cholesky's, of the covariance.
  std::vector<Matrix> effects;  ///< K x D for each chain.
  Matrix rows;
  std::vector<std::size_t> lengths;  ///< Of the sequences.
};

inline double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace onegin
