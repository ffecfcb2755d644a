#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/layout.hpp"

// The one recursion behind the forward, backward and Viterbi algorithms.
//
// It runs `width` recursions side by side, either `lanes` of them or one. A vector of weights is
// laid out [plane][node][lane], and emissions [plane][state][lane]. Only filtered vectors use the
// places of the silent nodes.

namespace onegin::kernels {

enum class Arithmetic {
  scaled,  ///< Sums and products, with one power of two for each vector.
  wide,    ///< Sums and products, with one for each weight, kept in a second plane.
  best,    ///< Maxima and sums of logarithms.
};

constexpr std::size_t planes(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::wide ? 2 : 1;
}

/// Scaled arithmetic is exact while every predicted weight is zero or at least this, since what
/// `likelihood_floor` adds is then 2^-58 of it.
inline constexpr double least_exact_weight = 0x1p-280;

inline constexpr std::size_t panel_size = 8;

/// Where a weight stands in Layout::panels.
constexpr std::size_t panel_index(std::size_t states, std::size_t source, std::size_t target) {
  return (target / panel_size * states + source) * panel_size + target % panel_size;
}

enum class Layout {
  lists,      ///< The weights that are not zero, target by target.
  panels,     ///< All of them, [panel of targets][source][target in panel], and 3 spare sources.
  diagonals,  ///< [diagonal][target, padded to whole panels]; for a width of 1 only.
};

/// The weights that lead into each state, in the numbers of one Arithmetic.
struct Operator {
  Layout layout = Layout::lists;
  std::size_t states = 0;
  std::size_t nodes = 0;        ///< The states and, in lists, the silent nodes after them.
  bool silent_falling = false;  ///< Whether a silent node's sources are higher than itself.
  Buffer<double> weights;
  Buffer<double> exponents;
  Buffer<std::ptrdiff_t> shifts;  ///< Source minus target on each diagonal, rising.
  /// The list of target j runs from offsets[j] up to offsets[j + 1], by rising source.
  Buffer<std::uint32_t> offsets;
  Buffer<std::uint32_t> sources;
  Buffer<std::uint32_t> entries;  ///< Where each weight stands among the model's transitions.
};

/// What has been divided out of each lane's vector, and how low its weights have been.
struct Totals {
  PerLane<double> scale{};   ///< A logarithm: to base 2, but natural for Arithmetic::best.
  PerLane<double> offset{};  ///< The sum of the emissions' offsets.
  PerLane<double> lowest{};  ///< The least predicted weight but zero; Arithmetic::scaled only.
};

/// An array with an element for each step. A stride of 0 keeps only the latest.
template <class T>
struct PerStep {
  T* first = nullptr;
  std::ptrdiff_t stride = 0;

  T* operator[](std::size_t step) const {
    return first + static_cast<std::ptrdiff_t>(step) * stride;
  }
  PerStep from(std::size_t step) const { return {(*this)[step], stride}; }
  PerStep back_from(std::size_t step) const { return {(*this)[step], -stride}; }
};

struct Steps {
  std::size_t count = 0;
  PerStep<double> emissions;
  PerStep<double> offsets;    ///< [lane]. Arithmetic::best takes plain logs and needs none.
  PerStep<double> predicted;  ///< Receives the vector with which each step began, unless null.
  PerStep<double> filtered;   ///< Receives it multiplied by the emissions.
  PerStep<std::uint16_t> pointers;  ///< Receives each target's best source, unless null.
};

/// At each step, multiplies `predicted` by the emissions and then applies `move`. Both `predicted`
/// and the pointers need room for `panel_size` elements beyond their end.
void sweep(Arithmetic arithmetic, std::size_t width, const Operator& move, const Steps& steps,
           double* predicted, Totals& totals);

}  // namespace onegin::kernels
