#include "kernels/mixture.hpp"

#include <algorithm>
#include <limits>

#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mixture.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

/// Finite, so that subtracting it from an impossible component gives no NaN.
constexpr double lowest = std::numeric_limits<double>::lowest();

/// Adds their log weights to `count` components of a vector of rows, and returns the largest.
HWY_INLINE Vector add_weights(double* logs, const double* log_weights, std::size_t count) {
  Vector top = splat(lowest);
  for (std::size_t part = 0; part < count; ++part, logs += lanes) {
    const Vector weighted = load(logs) + splat(log_weights[part]);
    store(weighted, logs);
    top = hn::Max(top, weighted);
  }
  return top;
}

/// Replaces logs by likelihoods relative to `top`, and returns their sum. One that is not zero is
/// at least e^-300: too small to show above `likelihood_floor`, yet safe to multiply by a weight.
HWY_INLINE Vector exponentiate_parts(double* logs, std::size_t count, Vector top) {
  Vector total = splat(0);
  for (std::size_t part = 0; part < count; ++part, logs += lanes) {
    const Vector value = load(logs);
    const Vector relative = hn::IfThenZeroElse(value == splat(-infinity),
                                               exp_in_range(hn::Max(value - top, splat(-300))));
    store(relative, logs);
    total += relative;
  }
  return total;
}

}  // namespace

void mix_logs(const Components& components, double* out) {
  const std::size_t size = components.size;
  const std::size_t count = components.tiles * components.states;
  const Scratch totals(count * lanes);
  for (std::size_t index = 0; index < count; ++index) {
    const double* log_weights = components.log_weights + index % components.states * size;
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      double* logs = components.logs + index * size * lanes + lane;
      const Vector top = add_weights(logs, log_weights, size);
      store(top, out + index * lanes + lane);
      store(exponentiate_parts(logs, size, top), &totals[index * lanes + lane]);
    }
  }
  for (std::size_t index = 0; index < totals.size(); index += vector_size) {
    store(load(out + index) + log(load(&totals[index])), out + index);
  }
}

void mix(const Components& components, double* out, double* offsets) {
  const std::size_t states = components.states;
  const std::size_t size = components.size;
  for (std::size_t row = 0; row < components.tiles * lanes; row += vector_size) {
    double* logs = components.logs + row / lanes * states * size * lanes + row % lanes;
    double* to = out + row / lanes * states * lanes + row % lanes;
    const Vector top = add_weights(logs, components.log_weights, states * size);
    Vector largest = splat(1);
    for (std::size_t state = 0; state < states; ++state) {
      const Vector total = exponentiate_parts(logs + state * size * lanes, size, top);
      store(total, to + state * lanes);
      largest = hn::Max(largest, total);
    }
    const Vector scale = splat(1) / largest;
    for (std::size_t state = 0; state < states; ++state, to += lanes) {
      const Vector total = load(to);
      store(hn::IfThenZeroElse(total == splat(0), hn::Max(total * scale, splat(likelihood_floor))),
            to);
    }
    store(top + log(largest), offsets + row);
  }
}

void apportion(const Components& components, const double* weights, double* shares) {
  const std::size_t size = components.size;
  for (std::size_t index = 0; index < components.tiles * components.states; ++index) {
    const double* log_weights = components.log_weights + index % components.states * size;
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < lanes; lane += vector_size) {
      const std::size_t first = index * size * lanes + lane;
      double* logs = components.logs + first;
      const Vector total = exponentiate_parts(logs, size, add_weights(logs, log_weights, size));
      const Vector scale = load(weights + index * lanes + lane) / hn::Max(total, splat(1));
      for (std::size_t part = 0; part < size; ++part) {
        store(load(logs + part * lanes) * scale, shares + first + part * lanes);
      }
    }
  }
}

void add_observed_weights(const Tiles& rows, const double* weights, std::size_t states,
                          double* totals) {
  const Scratch<Vector> sums(states);
  for (Vector& total : sums.span()) total = splat(0);
  for (std::size_t row = 0; row < rows.count * lanes; row += vector_size) {
    auto observed = hn::FirstN(tag, rows.missing ? 0 : vector_size);
    for (std::size_t column = 0; rows.missing && column < rows.columns; ++column) {
      const Vector x = load(rows.at(row / lanes, column) + row % lanes);
      observed = hn::Or(observed, x == x);
    }
    const double* from = weights + row / lanes * states * lanes + row % lanes;
    for (Vector& total : sums.span()) {
      total += hn::IfThenElseZero(observed, load(from));
      from += lanes;
    }
  }
  for (const Vector& total : sums.span()) *totals++ += sum_lanes(total);
}

void copy_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out) {
  for (std::size_t tile = 0; tile < tiles; ++tile, values += shared * lanes) {
    for (const std::size_t source : sources) {
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < lanes; lane += vector_size, out += vector_size) {
        store(load(values + source * lanes + lane), out);
      }
    }
  }
}

void add(std::span<const double> values, double* totals) {
  for (std::size_t index = 0; index < values.size(); index += vector_size) {
    store(load(totals + index) + load(&values[index]), totals + index);
  }
}

void pool_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out) {
  std::fill_n(out, tiles * shared * lanes, 0.0);
  for (std::size_t tile = 0; tile < tiles; ++tile, out += shared * lanes) {
    for (const std::size_t source : sources) {
      add({values, lanes}, out + source * lanes);
      values += lanes;
    }
  }
}

void add_to_state(std::span<const double> amounts, double factor, std::size_t state,
                  std::size_t states, double* totals) {
  for (std::size_t row = 0; row < amounts.size(); row += vector_size) {
    double* total = totals + (row / lanes * states + state) * lanes + row % lanes;
    store(hn::MulAdd(load(&amounts[row]), splat(factor), load(total)), total);
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(mix_logs);
HWY_EXPORT(mix);
HWY_EXPORT(apportion);
HWY_EXPORT(add_observed_weights);
HWY_EXPORT(copy_states);
HWY_EXPORT(pool_states);
HWY_EXPORT(add);
HWY_EXPORT(add_to_state);

void mix_logs(const Components& components, double* out) {
  ONEGIN_DISPATCH(mix_logs)(components, out);
}

void mix(const Components& components, double* out, double* offsets) {
  ONEGIN_DISPATCH(mix)(components, out, offsets);
}

void apportion(const Components& components, const double* weights, double* shares) {
  ONEGIN_DISPATCH(apportion)(components, weights, shares);
}

void add_observed_weights(const Tiles& rows, const double* weights, std::size_t states,
                          double* totals) {
  ONEGIN_DISPATCH(add_observed_weights)(rows, weights, states, totals);
}

void copy_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out) {
  ONEGIN_DISPATCH(copy_states)(values, tiles, shared, sources, out);
}

void pool_states(const double* values, std::size_t tiles, std::size_t shared,
                 std::span<const std::size_t> sources, double* out) {
  ONEGIN_DISPATCH(pool_states)(values, tiles, shared, sources, out);
}

void add(std::span<const double> values, double* totals) { ONEGIN_DISPATCH(add)(values, totals); }

void add_to_state(std::span<const double> amounts, double factor, std::size_t state,
                  std::size_t states, double* totals) {
  ONEGIN_DISPATCH(add_to_state)(amounts, factor, state, states, totals);
}

}  // namespace onegin::kernels
#endif
