#pragma once

#include <cstddef>
#include <vector>

#include "onegin/matrix.hpp"
#include "onegin/random.hpp"
#include "onegin/sequences.hpp"

// Points and centres are the rows of a matrix.

namespace onegin::training {

/// Points drawn evenly, and distinct as far as the points allow.
Matrix random_centres(const Matrix& points, std::size_t count, Random& random);

/// A few rounds of Lloyd's method on a sample of the points, seeded as k-means++ does.
Matrix k_means(const Matrix& points, std::size_t count, Random& random);

std::vector<State> nearest_centres(const Matrix& points, const Matrix& centres);

}  // namespace onegin::training
