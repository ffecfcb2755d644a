#include "kernels/multinomial.hpp"

#include <limits>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/multinomial.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"
#include "kernels/special.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Up to this total, the terms of the textbook formula cancel fewer than five digits.
constexpr double modest_total = 16384;

/// A vector of rows.
struct Counts {
  const double* values;
  std::size_t columns;

  HWY_INLINE Vector at(std::size_t column) const {
    const Vector x = load(values + column * lanes);
    return hn::IfThenElseZero(x == x, x);
  }

  HWY_INLINE Vector if_observed(std::size_t column, Vector value) const {
    return hn::IfThenZeroElse(hn::IsNaN(load(values + column * lanes)), value);
  }

  HWY_INLINE Vector total() const {
    Vector sum = splat(0);
    for (std::size_t column = 0; column < columns; ++column) sum += at(column);
    return sum;
  }

  /// The probability of the observed columns; never 0.
  HWY_INLINE Vector coverage(const double* probabilities) const {
    Vector sum = splat(0);
    for (std::size_t column = 0; column < columns; ++column) {
      sum += if_observed(column, splat(probabilities[column]));
    }
    return hn::Max(sum, splat(1e-280));
  }
};

void evaluate_modest(const Counts& counts, Vector total, bool missing, const Multinomials& model,
                     double* out) {
  Vector arrangements = log_factorial(total);
  for (std::size_t column = 0; column < counts.columns; ++column) {
    arrangements -= log_factorial(counts.at(column));
  }
  for (std::size_t state = 0; state < model.states; ++state) {
    const std::size_t first = state * counts.columns;
    Vector sum = arrangements;
    if (missing) sum -= total * log(counts.coverage(model.probabilities + first));
    for (std::size_t column = 0; column < counts.columns; ++column) {
      sum += times(counts.at(column), splat(model.logs[first + column]));
    }
    store(sum, out + state * lanes);
  }
}

/// As independent Poisson counts, divided by the probability of their total.
void evaluate_large(const Counts& counts, Vector total, const Multinomials& model, double* out) {
  const Scratch<Vector> logs(counts.columns);
  const Vector log_total = log(total);
  Vector peak = hn::Neg(log_peak_of_count(total, log_total));
  for (std::size_t column = 0; column < counts.columns; ++column) {
    logs[column] = log(counts.at(column));
    peak += log_peak_of_count(counts.at(column), logs[column]);
  }
  for (std::size_t state = 0; state < model.states; ++state) {
    const std::size_t first = state * counts.columns;
    const Vector scale = total / counts.coverage(model.probabilities + first);
    const Vector log_scale = log(scale);
    Vector sum = peak;
    for (std::size_t column = 0; column < counts.columns; ++column) {
      const Vector log_ratio = logs[column] - log_scale - splat(model.logs[first + column]);
      sum -= counts.if_observed(
          column, deviance(counts.at(column), scale * splat(model.probabilities[first + column]),
                           log_ratio));
    }
    store(sum, out + state * lanes);
  }
}

}  // namespace

void multinomial(const Tiles& rows, const Multinomials& model, double* out) {
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    const Counts counts{rows.at(row / lanes, 0) + row % lanes, rows.columns};
    const Vector total = counts.total();
    double* to = out + row / lanes * model.states * lanes + row % lanes;
    if (hn::AllTrue(tag, total < splat(modest_total))) {
      evaluate_modest(counts, total, rows.missing, model, to);
    } else {
      evaluate_large(counts, total, model, to);
    }
  }
}

void multinomial_counts(const Tiles& rows, const Multinomials& model, const double* weights,
                        double* counts) {
  const Scratch<Vector> sums(rows.columns);
  for (std::size_t state = 0; state < model.states; ++state) {
    const double* probabilities = model.probabilities + state * rows.columns;
    for (Vector& sum : sums.span()) sum = splat(0);
    for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
      const Counts some{rows.at(row / lanes, 0) + row % lanes, rows.columns};
      const Vector weight =
          load(weights + (row / lanes * model.states + state) * lanes + row % lanes);
      const Vector trials = rows.missing ? some.total() / some.coverage(probabilities) : splat(0);
      for (std::size_t column = 0; column < rows.columns; ++column) {
        const Vector x = load(some.values + column * lanes);
        sums[column] = hn::MulAdd(
            weight, hn::IfThenElse(x == x, x, trials * splat(probabilities[column])), sums[column]);
      }
    }
    for (const Vector& sum : sums.span()) *counts++ += sum_lanes(sum);
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(multinomial);
HWY_EXPORT(multinomial_counts);

void multinomial(const Tiles& rows, const Multinomials& model, double* out) {
  ONEGIN_DISPATCH(multinomial)(rows, model, out);
}

void multinomial_counts(const Tiles& rows, const Multinomials& model, const double* weights,
                        double* counts) {
  ONEGIN_DISPATCH(multinomial_counts)(rows, model, weights, counts);
}

}  // namespace onegin::kernels
#endif
