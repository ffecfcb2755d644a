#include "kernels/ungapped.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ungapped.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

constexpr hn::ScalableTag<std::int8_t> byte_tag;
constexpr std::size_t byte_lanes = hn::MaxLanes(byte_tag);

/// Follows `Count` vectors of diagonals, from `first`. A score of zero is held as -128, so that
/// saturation is what lets a stretch begin afresh.
template <std::size_t Count>
int best_on_diagonals(const UngappedProfile& profile, std::span<const std::uint8_t> codes,
                      std::size_t first) {
  hn::Vec<decltype(byte_tag)> running[Count];
  hn::Vec<decltype(byte_tag)> best[Count];
  ONEGIN_UNROLL
  for (std::size_t part = 0; part < Count; ++part)
    best[part] = running[part] = hn::Set(byte_tag, -128);
  std::size_t node = first;
  for (const std::uint8_t code : codes) {
    const std::int8_t* scores = &profile.scores[code * profile.stride + node];
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < Count; ++part) {
      running[part] =
          hn::SaturatedAdd(running[part], hn::LoadU(byte_tag, scores + part * byte_lanes));
      best[part] = hn::Max(best[part], running[part]);
    }
    if (++node == profile.period) node = 0;
  }
  ONEGIN_UNROLL
  for (std::size_t part = 1; part < Count; ++part) best[0] = hn::Max(best[0], best[part]);
  std::int8_t each[byte_lanes];
  hn::StoreU(best[0], byte_tag, each);
  return *std::max_element(each, each + byte_lanes) + 128;
}

int best_ungapped(const UngappedProfile& profile, std::span<const std::uint8_t> codes) {
  constexpr std::array sweeps{best_on_diagonals<1>, best_on_diagonals<2>, best_on_diagonals<3>,
                              best_on_diagonals<4>, best_on_diagonals<5>};
  static_assert(sweeps.size() == UngappedProfile::most_vectors);
  static_assert(byte_lanes <= UngappedProfile::widest_vector);
  int best = 0;
  for (std::size_t first = 0; first < profile.period; first += sweeps.size() * byte_lanes) {
    const std::size_t left = divide_up(profile.period - first, byte_lanes);
    best = std::max(best, sweeps[std::min(left, sweeps.size()) - 1](profile, codes, first));
  }
  return best;
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(best_ungapped);

UngappedProfile::UngappedProfile(const Matrix& odds)
    : period(odds.columns() + 1),
      stride(period + most_vectors * widest_vector),
      scores(odds.rows() * stride, -128) {
  for (std::size_t code = 0; code < odds.rows(); ++code) {
    std::int8_t* row = &scores[code * stride];
    for (std::size_t node = 0; node < odds.columns(); ++node) {
      const double score = std::round(units_per_bit * std::log2(odds(code, node)));
      row[node] = static_cast<std::int8_t>(std::clamp(score, -128.0, 127.0));
    }
    for (std::size_t at = period; at < stride; ++at) row[at] = row[at - period];
  }
}

double UngappedProfile::best(std::span<const std::uint8_t> codes) const {
  return ONEGIN_DISPATCH(best_ungapped)(*this, codes) / units_per_bit;
}

}  // namespace onegin::kernels
#endif
