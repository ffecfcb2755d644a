// Special functions on vectors, compiled once per instruction set like simd.hpp.
#if defined(ONEGIN_KERNELS_SPECIAL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEGIN_KERNELS_SPECIAL_HPP
#undef ONEGIN_KERNELS_SPECIAL_HPP
#else
#define ONEGIN_KERNELS_SPECIAL_HPP
#endif

#include <array>

#include "base/special.hpp"
#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

/// The polynomial with these coefficients, the constant first.
template <std::size_t Size>
HWY_INLINE Vector polynomial(Vector x, const std::array<double, Size>& coefficients) {
  Vector total = splat(coefficients[Size - 1]);
  ONEGIN_UNROLL
  for (std::size_t order = Size - 1; order > 0; --order) {
    total = hn::MulAdd(total, x, splat(coefficients[order - 1]));
  }
  return total;
}

/// x * y, taken as 0 where x is 0 even if y is infinite.
HWY_INLINE Vector times(Vector x, Vector y) { return hn::IfThenZeroElse(x == splat(0), x * y); }

/// x log(x / m) - x + m, from m and log(x / m), for x and m >= 0. Near m = x, where those terms
/// cancel, it is a series (Loader, "Fast and accurate computation of binomial probabilities").
HWY_INLINE Vector deviance(Vector x, Vector m, Vector log_ratio) {
  const Vector gap = x - m;
  const Vector v = gap / (x + m);
  const Vector square = v * v;
  const Vector series = polynomial(
      square, std::array{2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15});
  return hn::IfThenElse(square < splat(0.01), v * hn::MulAdd(x * square, series, gap),
                        times(x, log_ratio) - gap);
}

/// onegin::log_peak for large x, from log(x).
HWY_INLINE Vector log_peak_series(Vector x, Vector log_x) {
  const Vector inverse = splat(1) / x;
  const Vector series = polynomial(
      inverse * inverse,
      std::array{1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360});
  return hn::NegMulAdd(inverse, series, splat(-0.5) * (log_x + splat(log_two_pi)));
}

/// The series above and below are exact to rounding from here on; smaller arguments are shifted up.
inline constexpr int series_shift = 10;

/// onegin::log_peak for x > 0, from log(x).
HWY_INLINE Vector log_peak(Vector x, Vector log_x) {
  const auto large = x >= splat(series_shift);
  const Vector direct = log_peak_series(hn::Max(x, splat(series_shift)), log_x);
  if (hn::AllTrue(tag, large)) return direct;
  Vector product = splat(1);
  for (int step = 1; step <= series_shift; ++step) product *= x + splat(step);
  const Vector shifted = x + splat(series_shift);
  const Vector log_shifted = log(shifted);
  return hn::IfThenElse(large, direct,
                        log_peak_series(shifted, log_shifted) +
                            (x * log_x - shifted * log_shifted) + splat(series_shift) +
                            log(product));
}

/// The sums of v and of v^2 over v = r / (r + j), for the whole j below some count.
struct RatioSums {
  Vector first;
  Vector second;
};

/// They are differences of digamma and trigamma values, taken term by term so that they keep their
/// digits when r is large.
HWY_INLINE RatioSums ratio_sums(Vector r, Vector count) {
  const auto digamma_tail = [](Vector inverse) HWY_ATTR {
    const Vector y = inverse * inverse;
    return splat(0.5) * inverse +
           y * polynomial(y, std::array{1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132,
                                        -691.0 / 32760});
  };
  const auto trigamma_tail = [](Vector inverse) HWY_ATTR {
    const Vector y = inverse * inverse;
    return y *
           (splat(0.5) + inverse * polynomial(y, std::array{1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30,
                                                            5.0 / 66, -691.0 / 2730}));
  };
  const Vector near = splat(1) / (r + splat(series_shift));
  const Vector far = splat(1) / (r + count + splat(series_shift));
  RatioSums sums{r * (hn::Log1p(tag, count * near) + (digamma_tail(near) - digamma_tail(far))),
                 r * (r * near * far * count + r * (trigamma_tail(near) - trigamma_tail(far)))};
  for (int step = 0; step < series_shift; ++step) {
    const Vector low = r + splat(step);
    const Vector inverse = r / (low * (low + count));
    sums.first += count * inverse;
    sums.second += count * inverse * ((low + low + count) * inverse);
  }
  return sums;
}

/// Counts below this are looked up in tables.
inline constexpr std::size_t tabled_counts = 256;

struct CountTables {
  std::array<double, tabled_counts> log_factorials;
  std::array<double, tabled_counts> log_peaks;
};

inline const CountTables& count_tables() {
  static const CountTables tables = [] {
    CountTables made{};
    for (std::size_t count = 0; count < tabled_counts; ++count) {
      made.log_factorials[count] = log_gamma(static_cast<double>(count + 1));
      made.log_peaks[count] = onegin::log_peak(static_cast<double>(count));
    }
    return made;
  }();
  return tables;
}

/// Reads the table at each count; the result is rubbish for one beyond it.
HWY_INLINE Vector look_up_count(const std::array<double, tabled_counts>& table, Vector count) {
  const hn::RebindToSigned<Tag> whole;
  const auto bits = hn::BitCast(whole, count + splat(0x1p52));
  return hn::GatherIndex(tag, table.data(), hn::And(bits, hn::Set(whole, tabled_counts - 1)));
}

HWY_INLINE Vector log_peak_of_count(Vector count, Vector log_count) {
  return hn::IfThenElse(count < splat(tabled_counts),
                        look_up_count(count_tables().log_peaks, count),
                        log_peak_series(count, log_count));
}

HWY_INLINE Vector log_factorial(Vector count) {
  const Vector tabled = look_up_count(count_tables().log_factorials, count);
  const auto small = count < splat(tabled_counts);
  if (hn::AllTrue(tag, small)) return tabled;
  const Vector log_count = log(count);
  return hn::IfThenElse(small, tabled,
                        count * log_count - count - log_peak_series(count, log_count));
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
