#include "base/linear_algebra.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/scratch.hpp"

// The triangular routines are plain loops: they run once per state and iteration on matrices of a
// few rows, where Eigen's blocked ones spend longer setting up than computing.

namespace onegin {
namespace {

double dot(const double* left, const double* right, std::size_t count) {
  return std::inner_product(left, left + count, right, 0.0);
}

}  // namespace

bool cholesky(std::size_t size, double* matrix) {
  for (std::size_t row = 0; row < size; ++row) {
    double* values = matrix + row * size;
    for (std::size_t column = 0; column < row; ++column) {
      const double* above = matrix + column * size;
      values[column] = (values[column] - dot(values, above, column)) / above[column];
    }
    const double pivot = values[row] - dot(values, values, row);
    if (!std::isfinite(pivot) || pivot <= 0) return false;
    values[row] = std::sqrt(pivot);
    std::fill(values + row + 1, values + size, 0.0);
  }
  return true;
}

double log_determinant(std::size_t size, const double* factor) {
  double total = 0;
  for (std::size_t row = 0; row < size; ++row) total += std::log(factor[row * size + row]);
  return 2 * total;
}

void invert_lower(std::size_t size, const double* factor, double* inverse) {
  std::fill_n(inverse, size * size, 0.0);
  for (std::size_t row = 0; row < size; ++row) {
    double* values = inverse + row * size;
    values[row] = 1;
    for (std::size_t above = 0; above < row; ++above) {
      for (std::size_t column = 0; column <= above; ++column) {
        values[column] -= factor[row * size + above] * inverse[above * size + column];
      }
    }
    for (std::size_t column = 0; column <= row; ++column) {
      values[column] /= factor[row * size + row];
    }
  }
}

void multiply_by_transpose(std::size_t size, const double* left, const double* right,
                           double* product) {
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column) {
      *product++ = dot(left + row * size, right + column * size, size);
    }
  }
}

void solve_cholesky(std::size_t size, const double* factor, double* vector) {
  for (std::size_t row = 0; row < size; ++row) {
    vector[row] = (vector[row] - dot(factor + row * size, vector, row)) / factor[row * size + row];
  }
  for (std::size_t row = size; row-- > 0;) {
    vector[row] /= factor[row * size + row];
    for (std::size_t above = 0; above < row; ++above) {
      vector[above] -= factor[row * size + above] * vector[row];
    }
  }
}

double trace_of_quotient(std::size_t size, const double* factor, const double* matrix) {
  const Scratch solution(size);
  double trace = 0;
  for (std::size_t row = 0; row < size; ++row) {
    std::copy_n(matrix + row * size, size, solution.data());
    solve_cholesky(size, factor, solution.data());
    trace += solution[row];
  }
  return trace;
}

void raise_eigenvalues(std::span<const double> floors, double* matrix) {
  const std::size_t size = floors.size();
  const Scratch excess(size * size);
  std::copy_n(matrix, size * size, excess.data());
  for (std::size_t row = 0; row < size; ++row) excess[row * size + row] -= floors[row];
  if (cholesky(size, excess.data())) return;

  const auto rows = static_cast<Eigen::Index>(size);
  Eigen::Map<Eigen::MatrixXd> values(matrix, rows, rows);
  const Eigen::VectorXd scales = Eigen::Map<const Eigen::VectorXd>(floors.data(), rows).cwiseSqrt();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      values.cwiseQuotient(scales.lazyProduct(scales.transpose())));
  for (Eigen::Index index = 0; index < rows && solver.eigenvalues()[index] < 1; ++index) {
    const Eigen::VectorXd lift = solver.eigenvectors().col(index).cwiseProduct(scales) *
                                 std::sqrt(1 - solver.eigenvalues()[index]);
    values += lift.lazyProduct(lift.transpose());
  }
}

}  // namespace onegin
