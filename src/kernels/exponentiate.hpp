#pragma once

#include <cstddef>

// Turns log-likelihoods, [tile][state][lane], into likelihoods relative to each row's largest,
// whose log goes to `offsets`, [tile][lane].

namespace onegin::kernels {

/// In place. Zero stays zero, and anything else is at least `likelihood_floor`.
void exponentiate(double* values, std::size_t tiles, std::size_t states, double* offsets);

/// The same for one lane of one tile, with its states across a vector. `out` needs room for a whole
/// number of vectors. Returns the offset.
double exponentiate_lane(const double* logs, std::size_t states, double* out);

/// Without loss of range: `out` is [tile][mantissas, exponents][state][lane].
void exponentiate_wide(const double* logs, std::size_t tiles, std::size_t states, double* out,
                       double* offsets);

}  // namespace onegin::kernels
