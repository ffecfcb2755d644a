#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace onegin::kernels {

/// The trellis of a shift register with S states. States 2j and 2j + 1 both lead to j and to
/// j + S / 2: a butterfly. A group of successive butterflies takes each of those four edges as one.
struct Butterflies {
  static constexpr std::size_t group = 8;

  std::size_t states = 0;   ///< A power of two, and at least two groups.
  std::size_t outputs = 0;  ///< The bits that an edge sends.
  /// [group][to the upper half][from the odd state]: the pattern that the edge sends.
  std::vector<std::uint32_t> edges;
  /// [pattern][output][butterfly of the group]: 1 where it sends a one, and -1 for a zero.
  std::vector<double> signs;
};

/// Viterbi's recursion over `values`, which has `outputs` for each step. A value that is above zero
/// where an edge sends a one, or below where it sends a zero, costs its size; NaN costs nothing.
///
/// It updates the least cost of each state, up to a constant, and writes a bit for each step and
/// state to `decisions`: whether it is cheaper from the odd state.
void add_compare_select(const Butterflies& trellis, std::span<const double> values, double* costs,
                        std::uint8_t* decisions);

}  // namespace onegin::kernels
