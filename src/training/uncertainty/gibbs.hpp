#pragma once

#include <cstddef>

#include "training/estimator.hpp"

namespace onegin::training {

/// Draws of the flat parameters from their posterior, a row each, chain after chain. The chains
/// begin scattered about `best`, and each draw's states are numbered like its.
Matrix sample_posterior(const Estimator& estimator, const Hmm& best);

/// Of one column of `draws`: the square root of its variance over that within the halves of chains.
double split_r_hat(const Matrix& draws, std::size_t column, std::size_t chains);

}  // namespace onegin::training
