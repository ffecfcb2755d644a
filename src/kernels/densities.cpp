#include "kernels/densities.hpp"

#include <algorithm>
#include <memory>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/densities.cpp"
#include <hwy/foreach_target.h>

#include "kernels/density_formulas.hpp"
#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Puts 1 for a missing value, so that no formula meets a NaN.
HWY_INLINE Vector filled(Vector x) { return hn::IfThenElse(x == x, x, splat(1)); }

struct Evaluation {
  const Tiles& rows;
  const Densities& densities;
  double* out;

  template <class Formula>
  void run() const {
    const std::size_t states = densities.states;
    const std::size_t columns = rows.columns;
    for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
      for (std::size_t column = 0; column < columns; ++column) {
        const Vector x = load(rows.at(row / lanes, column) + row % lanes);
        const Formula formula{filled(x)};
        const Coefficients* coefficients = densities.coefficients + column;
        double* to = out + row / lanes * states * lanes + row % lanes;
        for (std::size_t state = 0; state < states; ++state, to += lanes, coefficients += columns) {
          const Vector term = hn::IfThenElseZero(x == x, formula.log_density(*coefficients));
          store(column == 0 ? term : term + load(to), to);
        }
      }
    }
  }
};

struct Summation {
  const Tiles& rows;
  const Densities& densities;
  const double* weights;
  double* sums;

  template <class Formula>
  void run() const {
    const Scratch<Formula> formulas(rows.count * vectors_per_tile);
    for (std::size_t column = 0; column < rows.columns; ++column) {
      for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
        const Vector x = load(rows.at(row / lanes, column) + row % lanes);
        ::new (&formulas[row / vector_size]) Formula{filled(x)};
      }
      for (std::size_t state = 0; state < densities.states; ++state) {
        add_cell(formulas.data(), state, column);
      }
    }
  }

  template <class Formula>
  void add_cell(const Formula* formula, std::size_t state, std::size_t column) const {
    const std::size_t cell = state * rows.columns + column;
    const Coefficients coefficients = densities.coefficients[cell];
    constexpr std::size_t count = std::tuple_size_v<decltype(formula->features(coefficients))>;
    Vector totals[1 + count];
    ONEGIN_UNROLL
    for (Vector& total : totals) total = splat(0);
    for (std::size_t row = 0; row < rows.count * lanes; row += vector_size, ++formula) {
      const Vector x = load(rows.at(row / lanes, column) + row % lanes);
      const Vector weight = hn::IfThenElseZero(
          x == x, load(weights + (row / lanes * densities.states + state) * lanes + row % lanes));
      const Features<count> features = formula->features(coefficients);
      totals[0] += weight;
      ONEGIN_UNROLL
      for (std::size_t index = 0; index < count; ++index) {
        totals[1 + index] = hn::MulAdd(weight, features[index], totals[1 + index]);
      }
    }
    ONEGIN_UNROLL
    for (std::size_t index = 0; index <= count; ++index) {
      sums[cell * sums_per_cell + index] += sum_lanes(totals[index]);
    }
  }
};

}  // namespace

bool all_within(const Tiles& rows, double least, double most, bool whole) {
  auto outside = hn::FirstN(tag, 0);
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    for (std::size_t index = 0; index < rows.columns * lanes; index += vector_size) {
      const Vector x = load(rows.at(tile, 0) + index);
      outside = hn::Or(outside, hn::Or(x<splat(least), x> splat(most)));
      if (whole) outside = hn::Or(outside, hn::Floor(x) < x);
    }
  }
  return hn::AllFalse(tag, outside);
}

void log_densities(const Tiles& rows, const Densities& densities, double* out) {
  with_formula(densities.density, Evaluation{rows, densities, out});
}

void feature_sums(const Tiles& rows, const Densities& densities, const double* weights,
                  double* sums) {
  with_formula(densities.density, Summation{rows, densities, weights, sums});
}

void student_weights(const Tiles& rows, const Densities& densities, std::size_t column,
                     const double* weights, double* out) {
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    const StudentFormula formula{filled(load(rows.at(row / lanes, column) + row % lanes))};
    for (std::size_t state = 0; state < densities.states; ++state) {
      const std::size_t place = (row / lanes * densities.states + state) * lanes + row % lanes;
      store(load(weights + place) *
                formula.nearness(densities.coefficients[state * rows.columns + column]),
            out + place);
    }
  }
}

void take_logs(const Tiles& rows, double* logs, double* totals) {
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    Vector total = splat(0);
    for (std::size_t column = 0; column < rows.columns; ++column) {
      const Vector x = load(rows.at(row / lanes, column) + row % lanes);
      const Vector log_x = log(filled(x));
      store(hn::IfThenElse(x == x, log_x, x),
            logs + (row / lanes * rows.columns + column) * lanes + row % lanes);
      total += log_x;
    }
    store(total, totals + row);
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(all_within);
HWY_EXPORT(log_densities);
HWY_EXPORT(feature_sums);
HWY_EXPORT(student_weights);
HWY_EXPORT(take_logs);

bool all_within(const Tiles& rows, double least, double most, bool whole) {
  return ONEGIN_DISPATCH(all_within)(rows, least, most, whole);
}

void log_densities(const Tiles& rows, const Densities& densities, double* out) {
  ONEGIN_DISPATCH(log_densities)(rows, densities, out);
}

void feature_sums(const Tiles& rows, const Densities& densities, const double* weights,
                  double* sums) {
  ONEGIN_DISPATCH(feature_sums)(rows, densities, weights, sums);
}

void student_weights(const Tiles& rows, const Densities& densities, std::size_t column,
                     const double* weights, double* out) {
  ONEGIN_DISPATCH(student_weights)(rows, densities, column, weights, out);
}

void take_logs(const Tiles& rows, double* logs, double* totals) {
  ONEGIN_DISPATCH(take_logs)(rows, logs, totals);
}

}  // namespace onegin::kernels
#endif
