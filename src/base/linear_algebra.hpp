#pragma once

#include <cstddef>
#include <span>

// Small dense matrices: square, of the given size, and stored row by row.

namespace onegin {

/// Replaces a symmetric matrix by its lower Cholesky factor. Returns false, leaving rubbish, if it
/// is not positive definite.
bool cholesky(std::size_t size, double* matrix);

/// The log determinant of the matrix that has this Cholesky factor.
double log_determinant(std::size_t size, const double* factor);

void invert_lower(std::size_t size, const double* factor, double* inverse);

/// Sets `product` to A B'.
void multiply_by_transpose(std::size_t size, const double* left, const double* right,
                           double* product);

/// Replaces `vector` by the solution of the system that has this Cholesky factor.
void solve_cholesky(std::size_t size, const double* factor, double* vector);

/// The trace of A^-1 B, from A's Cholesky factor and the symmetric B.
double trace_of_quotient(std::size_t size, const double* factor, const double* matrix);

/// Raises a symmetric matrix's eigenvalues to 1, in coordinates in which each of the positive
/// `floors` is 1.
void raise_eigenvalues(std::span<const double> floors, double* matrix);

}  // namespace onegin
