#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "onegin/hmm.hpp"
#include "onegin/uncertainty.hpp"

// Here the parameters of a model are the flat vector of ParameterSpace.

namespace onegin::training {

/// A parameter, and where it stands in the flat vector.
struct Placed {
  Parameter parameter;  ///< Its name has the numbers of its parts in front.
  std::size_t first = 0;
  /// Whether it divides into equal runs, each of which concerns the emissions of one state alone.
  bool by_state = false;
};

std::vector<Placed> place_parameters(const Hmm& model);

Margin fixed_margin(double value);

/// From the quantiles of one column of `draws`, with their mean as the estimate; fixed if they are
/// all the same.
Margin sampled_margin(const Matrix& draws, std::size_t column, double level, Basis basis);

/// Divides the flat `margins`, and the columns of `draws` if there are any, among the parameters.
std::vector<Intervals> by_parameter(const Hmm& model, std::span<const Margin> margins,
                                    const Matrix& draws);

/// A row for each of `count` draws of `size` values. Throws Error if that is too much to hold.
Matrix room_for_draws(double count, std::size_t size);

}  // namespace onegin::training
