#pragma once

#include <cstddef>

#include "onegin/tiles.hpp"

// Normal log densities. Each subtracts the mean first, which keeps the digits of data far from 0.

namespace onegin::kernels {

struct Normals {
  std::size_t states;
  const double* means;  ///< [state][column].
  /// Inverse standard deviations, [state][column], or inverse Cholesky factors,
  /// [state][row][column].
  const double* whiteners;
  /// The log densities at the means: [state][column], or [state].
  const double* peaks;
};

/// `out` is [tile][state][lane]. Missing cells are skipped.
void diagonal_gaussian(const Tiles& rows, const Normals& normals, double* out);

/// `out` is [tile][state][lane], and rubbish for a row with a missing cell.
void full_gaussian(const Tiles& rows, const Normals& normals, double* out);

}  // namespace onegin::kernels
