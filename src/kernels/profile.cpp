#include "kernels/profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/profile.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

/// One row of the forward recursion at a time.
template <class Number>
class StripedRows {
  using Striped = StripedProfile<Number>;
  using Full = hn::ScalableTag<Number>;
  using Values = hn::Vec<Full>;
  static constexpr Full full{};
  static constexpr std::size_t width = hn::MaxLanes(full);

 public:
  explicit StripedRows(const Striped& profile)
      : profile_(profile), cells_(2 * profile.depth * width) {
    std::fill_n(cells_.data(), cells_.size(), 0);
    for (std::size_t at = 0; at < 4 * width; ++at) {
      sources_[at] = (at - (std::size_t{1} << (at / width))) % width;
    }
  }

  /// Takes a residue and the weight of beginning a domain at it. Returns that of ending one there,
  /// which `by_node` receives node by node if `Itemised`.
  template <bool Itemised>
  HWY_INLINE Number step(std::uint8_t code, Number begin, Values& carry, Number* by_node) {
    const std::size_t depth = profile_.depth;
    const Number* odds = &profile_.odds[code * depth * width];
    const Number* row = profile_.table.data();
    Number* cell = cells_.data();
    const Values begun = hn::Set(full, begin);
    // Nothing leads on from the last node, so what wraps round to the first lane is zero.
    Values arriving =
        rotate(hn::MulAdd(carry, field(row, (depth - 1) * Striped::fields + Striped::reach),
                          field(cell, 2 * (depth - 1))),
               0);
    Values deleted = hn::Zero(full);
    Values ended = hn::Zero(full);
    for (std::size_t at = 0; at < depth; ++at, row += Striped::fields * width, cell += 2 * width) {
      const Values matched =
          hn::Mul(field(odds, at), hn::MulAdd(begun, field(row, Striped::entry), arriving));
      const Values inserted = field(cell, 1);
      arriving = hn::MulAdd(carry, field(row, Striped::reach), field(cell, 0));
      Values leaving = hn::Mul(inserted, field(row, Striped::insert));
      leaving = hn::MulAdd(deleted, field(row, Striped::close), leaving);
      hn::Store(hn::MulAdd(matched, field(row, Striped::match), leaving), full, cell);
      hn::Store(hn::MulAdd(inserted, field(row, Striped::extend), matched), full, cell + width);
      deleted = hn::MulAdd(deleted, field(row, Striped::pass),
                           hn::Mul(matched, field(row, Striped::open)));
      ended = hn::MulAdd(matched, field(row, Striped::exit), ended);
      if (Itemised)
        hn::Store(hn::Mul(matched, field(row, Striped::exit)), full, by_node + at * width);
    }
    carry = rotate(deleted, 0);
    for (std::size_t leap = 0; leap * width < profile_.leaps.size(); ++leap) {
      carry = hn::MulAdd(rotate(carry, leap), field(profile_.leaps.data(), leap), carry);
    }
    return hn::GetLane(hn::SumOfLanes(full, ended));
  }

  void scale(Number factor, Values& carry) {
    const Values by = hn::Set(full, factor);
    carry = hn::Mul(carry, by);
    for (std::size_t at = 0; at < cells_.size(); at += width) {
      hn::Store(hn::Mul(field(&cells_[at], 0), by), full, &cells_[at]);
    }
  }

 private:
  static HWY_INLINE Values field(const Number* from, std::size_t index) {
    return hn::Load(full, from + index * width);
  }

  /// Upwards, by 2^power lanes.
  HWY_INLINE Values rotate(Values values, std::size_t power) const {
    return hn::TableLookupLanes(values, hn::SetTableIndices(full, sources_ + power * width));
  }

  const Striped& profile_;
  /// For each row: what leaves for the next match state, less the deletions that `carry` brings
  /// from other lanes; and what the insert state will hold.
  Scratch<Number> cells_;
  hwy::MakeSigned<Number> sources_[4 * width];
};

template <class Number>
ProfileSum sum_striped(const StripedProfile<Number>& profile, const ProfileSweep& sweep) {
  constexpr double rescaling = 0x1p24;
  StripedRows<Number> rows(profile);
  const Scratch<Number> by_node(profile.depth * profile.lanes);
  auto carry = hn::Zero(hn::ScalableTag<Number>());
  const double stay = 1 - sweep.leave;
  double before = 1;  // In the flank before any domain.
  double after = 0;
  double rescalings = 0;
  for (std::size_t at = 0; at < sweep.codes.size(); ++at) {
    const auto begin = static_cast<Number>((before + after) * sweep.leave);
    const double ended =
        0.5 * (at + 1 < sweep.codes.size()
                   ? rows.template step<false>(sweep.codes[at], begin, carry, nullptr)
                   : rows.template step<true>(sweep.codes[at], begin, carry, by_node.data()));
    before *= stay;
    after *= stay;
    if (sweep.growth != nullptr) {
      sweep.growth[at] = static_cast<float>(std::log1p(ended / (before + after)));
    }
    for (after += ended; after > rescaling; after /= rescaling, ++rescalings) {
      rows.scale(1 / rescaling, carry);
      before = before > 1e-200 ? before / rescaling : 0;
    }
  }
  ProfileSum result{std::log(after) + rescalings * std::log(rescaling)};
  if (!sweep.codes.empty()) {
    const std::size_t best =
        std::max_element(by_node.data(), by_node.data() + by_node.size()) - by_node.data();
    result.last_node = best % profile.lanes * profile.depth + best / profile.lanes;
  }
  return result;
}

ProfileSum sum_floats(const StripedProfile<float>& profile, const ProfileSweep& sweep) {
  return sum_striped(profile, sweep);
}

ProfileSum sum_doubles(const StripedProfile<double>& profile, const ProfileSweep& sweep) {
  return sum_striped(profile, sweep);
}

std::size_t vector_bytes() { return hn::MaxLanes(hn::ScalableTag<std::uint8_t>()); }

/// Follows `Count` vectors of diagonals, from `first`. A score of zero is held as -128, so that
/// saturation is what lets a stretch begin afresh.
template <std::size_t Count>
int best_on_diagonals(const UngappedProfile& profile, std::span<const std::uint8_t> codes,
                      std::size_t first) {
  constexpr hn::ScalableTag<std::int8_t> bytes;
  constexpr std::size_t width = hn::MaxLanes(bytes);
  hn::Vec<decltype(bytes)> running[Count];
  hn::Vec<decltype(bytes)> best[Count];
  ONEGIN_UNROLL
  for (std::size_t part = 0; part < Count; ++part)
    best[part] = running[part] = hn::Set(bytes, -128);
  std::size_t node = first;
  for (const std::uint8_t code : codes) {
    const std::int8_t* scores = &profile.scores[code * profile.stride + node];
    ONEGIN_UNROLL
    for (std::size_t part = 0; part < Count; ++part) {
      running[part] = hn::SaturatedAdd(running[part], hn::LoadU(bytes, scores + part * width));
      best[part] = hn::Max(best[part], running[part]);
    }
    if (++node == profile.period) node = 0;
  }
  ONEGIN_UNROLL
  for (std::size_t part = 1; part < Count; ++part) best[0] = hn::Max(best[0], best[part]);
  std::int8_t each[width];
  hn::StoreU(best[0], bytes, each);
  return *std::max_element(each, each + width) + 128;
}

int best_ungapped(const UngappedProfile& profile, std::span<const std::uint8_t> codes) {
  constexpr std::array sweeps{best_on_diagonals<1>, best_on_diagonals<2>, best_on_diagonals<3>,
                              best_on_diagonals<4>, best_on_diagonals<5>};
  static_assert(sweeps.size() == UngappedProfile::most_vectors);
  int best = 0;
  for (std::size_t first = 0; first < profile.period; first += sweeps.size() * vector_bytes()) {
    const std::size_t left = divide_up(profile.period - first, vector_bytes());
    best = std::max(best, sweeps[std::min(left, sweeps.size()) - 1](profile, codes, first));
  }
  return best;
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sum_floats);
HWY_EXPORT(sum_doubles);
HWY_EXPORT(vector_bytes);
HWY_EXPORT(best_ungapped);

template <class Number>
StripedProfile<Number>::StripedProfile(const ProfileWeights& weights)
    : lanes(divide_up(ONEGIN_DISPATCH(vector_bytes)(), sizeof(Number))),
      depth(divide_up(weights.links.size(), lanes)),
      odds(weights.odds.rows() * depth * lanes, 0),
      table(depth * fields * lanes, 0) {
  // A deletion so long that its weight is nearly subnormal would cost time and change nothing.
  const auto narrowed = [](double weight) {
    return static_cast<Number>(weight < std::numeric_limits<Number>::min() * 0x1p26 ? 0 : weight);
  };
  std::vector<double> through(lanes, 1);
  for (std::size_t node = 0; node < weights.links.size(); ++node) {
    const std::size_t row = node % depth;
    const std::size_t lane = node / depth;
    const ProfileLink& link = weights.links[node];
    const double values[fields] = {std::exp(weights.log_entries[node]),
                                   std::exp(weights.log_exits[node]),
                                   link.match,
                                   link.insert,
                                   link.extend,
                                   link.open,
                                   link.pass,
                                   link.close,
                                   through[lane] * link.close};
    for (std::size_t field = 0; field < fields; ++field) {
      table[(row * fields + field) * lanes + lane] = narrowed(values[field]);
    }
    for (std::size_t code = 0; code < weights.odds.rows(); ++code) {
      odds[(code * depth + row) * lanes + lane] = static_cast<Number>(weights.odds(code, node));
    }
    through[lane] *= link.pass;
  }
  std::fill(through.begin() + (weights.links.size() - 1) / depth, through.end(), 0);
  for (std::size_t span = 1; span < lanes && narrowed(through[argmax(through)]) > 0; span *= 2) {
    // Here `through` is the weight of crossing a lane and the `span - 1` before it.
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      leaps.push_back(lane < span ? 0 : narrowed(through[lane - 1]));
    }
    for (std::size_t lane = lanes; lane-- > 0;)
      through[lane] *= lane < span ? 0 : through[lane - span];
  }
}

template <>
ProfileSum StripedProfile<float>::sum(const ProfileSweep& sweep) const {
  return ONEGIN_DISPATCH(sum_floats)(*this, sweep);
}

template <>
ProfileSum StripedProfile<double>::sum(const ProfileSweep& sweep) const {
  return ONEGIN_DISPATCH(sum_doubles)(*this, sweep);
}

template class StripedProfile<float>;
template class StripedProfile<double>;

UngappedProfile::UngappedProfile(const Matrix& odds)
    : period(odds.columns() + 1),
      stride(period + most_vectors * ONEGIN_DISPATCH(vector_bytes)()),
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
