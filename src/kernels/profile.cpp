#include "kernels/profile.hpp"

#include <algorithm>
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

/// One sweep in progress.
template <class Number>
class StripedSweep {
  using Striped = StripedProfile<Number>;
  using Full = hn::ScalableTag<Number>;
  using Values = hn::Vec<Full>;
  static constexpr Full full{};
  static constexpr std::size_t width = hn::MaxLanes(full);
  static constexpr double rescaling = 0x1p24;

 public:
  StripedSweep(const StripedPair<Number>& both, const ProfileSweep& sweep)
      : profile_(both[sweep.backward ? 1 : 0]),
        sweep_(sweep),
        cells_(2 * profile_.depth * width),
        carry_(hn::Zero(full)) {
    std::fill_n(cells_.data(), cells_.size(), 0);
    for (std::size_t at = 0; at < 4 * width; ++at) {
      sources_[at] = (at - (std::size_t{1} << (at / width))) % width;
    }
  }

  /// Takes a residue. If `Itemised`, `by_node` receives the weight of finishing a domain at each.
  template <bool Itemised = false>
  HWY_INLINE void advance(Number* by_node = nullptr) {
    const std::size_t position = sweep_.position(steps_++);
    const auto begin = static_cast<Number>((before_ + after_) * sweep_.leave);
    const double ended = 0.5 * next_row<Itemised>(sweep_.codes[position], begin, by_node);
    before_ *= 1 - sweep_.leave;
    after_ *= 1 - sweep_.leave;
    if (sweep_.log_ratios != nullptr) {
      sweep_.log_ratios[position] = static_cast<float>(std::log(ended / (before_ + after_)));
    }
    for (after_ += ended; after_ > rescaling;) rescale();
  }

  /// At least one residue must be left.
  ProfileSum finish() {
    while (steps_ + 1 < sweep_.codes.size()) advance();
    const Scratch<Number> by_node(profile_.depth * width);
    advance<true>(by_node.data());
    const std::size_t best =
        std::max_element(by_node.data(), by_node.data() + by_node.size()) - by_node.data();
    return {std::log(after_) + rescalings_ * std::log(rescaling),
            best % width * profile_.depth + best / width};
  }

 private:
  /// From the weight of beginning a domain at this residue, that of finishing one there.
  template <bool Itemised>
  HWY_INLINE Number next_row(std::uint8_t code, Number begin, Number* by_node) {
    const std::size_t depth = profile_.depth;
    const Number* odds = &profile_.odds[code * depth * width];
    const Number* row = profile_.table.data();
    Number* cell = cells_.data();
    const Values begun = hn::Set(full, begin);
    Values carry = carry_;
    // Nothing leads on from the last node, so what wraps round to the first lane is zero.
    const Values last_reach = field(row, (depth - 1) * Striped::fields + Striped::reach);
    Values arriving = rotate(hn::MulAdd(carry, last_reach, field(cell, 2 * (depth - 1))), 0);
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
      const Values exit = field(row, Striped::exit);
      ended = hn::MulAdd(matched, exit, ended);
      if (Itemised) hn::Store(hn::Mul(matched, exit), full, by_node + at * width);
    }
    carry = rotate(deleted, 0);
    for (std::size_t leap = 0; leap * width < profile_.leaps.size(); ++leap) {
      carry = hn::MulAdd(rotate(carry, leap), field(profile_.leaps.data(), leap), carry);
    }
    carry_ = carry;
    return hn::GetLane(hn::SumOfLanes(full, ended));
  }

  HWY_INLINE void rescale() {
    const Values factor = hn::Set(full, 1 / rescaling);
    carry_ = hn::Mul(carry_, factor);
    for (std::size_t at = 0; at < cells_.size(); at += width) {
      hn::Store(hn::Mul(field(&cells_[at], 0), factor), full, &cells_[at]);
    }
    before_ = before_ > 1e-200 ? before_ / rescaling : 0;
    after_ /= rescaling;
    ++rescalings_;
  }

  static HWY_INLINE Values field(const Number* from, std::size_t index) {
    return hn::Load(full, from + index * width);
  }

  /// Upwards, by 2^power lanes.
  HWY_INLINE Values rotate(Values values, std::size_t power) const {
    return hn::TableLookupLanes(values, hn::SetTableIndices(full, sources_ + power * width));
  }

  const Striped& profile_;
  ProfileSweep sweep_;
  /// For each row: what leaves for the next match state, less the deletions that `carry_` brings
  /// from other lanes; and what the insert state will hold.
  Scratch<Number> cells_;
  Values carry_;
  hwy::MakeSigned<Number> sources_[4 * width];
  double before_ = 1;  ///< The weight of the flank before any domain.
  double after_ = 0;
  double rescalings_ = 0;
  std::size_t steps_ = 0;
};

/// Each row waits for the scan and the sum of the one before, so two sweeps take turns.
template <class Number>
void sum_striped(const StripedPair<Number>& profile, std::span<const ProfileSweep> sweeps,
                 ProfileSum* sums) {
  std::vector<std::pair<std::size_t, std::size_t>> by_length;
  for (std::size_t at = 0; at < sweeps.size(); ++at)
    by_length.emplace_back(sweeps[at].codes.size(), at);
  std::sort(by_length.rbegin(), by_length.rend());
  for (std::size_t at = 0; at < sweeps.size(); at += 2) {
    StripedSweep<Number> longer(profile, sweeps[by_length[at].second]);
    if (at + 1 < sweeps.size()) {
      StripedSweep<Number> shorter(profile, sweeps[by_length[at + 1].second]);
      for (std::size_t step = 1; step < by_length[at + 1].first; ++step) {
        longer.advance();
        shorter.advance();
      }
      sums[by_length[at + 1].second] = shorter.finish();
    }
    sums[by_length[at].second] = longer.finish();
  }
}

void sum_floats(const StripedPair<float>& profile, std::span<const ProfileSweep> sweeps,
                ProfileSum* sums) {
  sum_striped(profile, sweeps, sums);
}

void sum_doubles(const StripedPair<double>& profile, std::span<const ProfileSweep> sweeps,
                 ProfileSum* sums) {
  sum_striped(profile, sweeps, sums);
}

std::size_t vector_bytes() { return hn::MaxLanes(hn::ScalableTag<std::uint8_t>()); }

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(sum_floats);
HWY_EXPORT(sum_doubles);
HWY_EXPORT(vector_bytes);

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

template struct StripedProfile<float>;
template struct StripedProfile<double>;

std::vector<ProfileSum> sum_paths(const StripedPair<float>& profile,
                                  std::span<const ProfileSweep> sweeps) {
  std::vector<ProfileSum> sums(sweeps.size());
  ONEGIN_DISPATCH(sum_floats)(profile, sweeps, sums.data());
  return sums;
}

std::vector<ProfileSum> sum_paths(const StripedPair<double>& profile,
                                  std::span<const ProfileSweep> sweeps) {
  std::vector<ProfileSum> sums(sweeps.size());
  ONEGIN_DISPATCH(sum_doubles)(profile, sweeps, sums.data());
  return sums;
}

}  // namespace onegin::kernels
#endif
