#include "applications/match/total.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "base/numbers.hpp"

namespace onegin::match {
namespace {

/// The share of the total below which the crossings at the ends of a seam are dropped. Those of a
/// million seams of a million columns would still be lost in rounding.
constexpr double negligible_share = 1e-30;

/// For a whole exponent up to 1023, and 0 where that would be subnormal.
double two_to_the(double exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(std::max(exponent + 1023, 0.0)) << 52);
}

struct WideNumber {
  explicit WideNumber(const Crossing& crossing) {
    int shift = 0;
    mantissa = std::frexp(crossing.factors[0] * crossing.factors[1] * crossing.factors[2], &shift);
    exponent = crossing.exponent + shift;
  }
  WideNumber() = default;

  void add(const WideNumber& term) {
    const double top = std::max(exponent, term.exponent);
    mantissa =
        mantissa * two_to_the(exponent - top) + term.mantissa * two_to_the(term.exponent - top);
    exponent = top;
  }
  double share_of(const WideNumber& total) const {
    return mantissa / total.mantissa * two_to_the(exponent - total.exponent);
  }
  double log() const { return std::log(mantissa) + exponent * std::numbers::ln2; }

  double mantissa = 0;
  double exponent = -infinity;
};

WideNumber total_across(const Lattice& lattice, const Region& seam) {
  WideNumber total;
  lattice.for_each_crossing(seam,
                            [&](const Crossing& crossing) { total.add(WideNumber(crossing)); });
  return total;
}

/// For each move, the weight of the paths that reach a cell by it, on that cell's scale.
std::array<double, 3> arrivals(const KeptCells& kept, std::size_t row, std::size_t column,
                               std::array<double, 3> weights) {
  for (std::size_t move = 0; move < 3; ++move) {
    const double shift = kept.before(row, column, move, 3) - kept.exponent(row, column);
    weights[move] *= kept.before(row, column, move, move) * two_to_the(shift);
  }
  return weights;
}

class Smoothing {
 public:
  Smoothing(const Lattice& lattice, double least, const std::function<void(const Passing&)>& visit)
      : lattice_(lattice), least_(least), visit_(visit) {}

  /// Halves the rows as Hirschberg does, but keeps every crossing that is not negligible.
  WideNumber cover(Region region) const {
    if (lattice_.is_small(region)) return cover_small(region);
    Region seam = lattice_.meet(region);
    const WideNumber total = total_across(lattice_, seam);
    std::size_t from = seam.right;
    std::size_t to = seam.left;
    lattice_.for_each_crossing(seam, [&](const Crossing& crossing) {
      if (WideNumber(crossing).share_of(total) < negligible_share) return;
      from = std::min(from, crossing.column);
      to = crossing.column;
    });
    auto [upper, lower] = split(std::move(region), std::move(seam), from, to);
    cover(std::move(upper));
    cover(std::move(lower));
    return total;
  }

 private:
  WideNumber cover_small(const Region& region) const {
    const KeptCells forward = lattice_.keep(region, Direction::forward);
    const KeptCells backward = lattice_.keep(region, Direction::backward);
    const WideNumber total = total_across(lattice_, forward.seam_below(region));
    for (std::size_t row = region.top; row <= region.bottom; ++row) {
      for (std::size_t column = region.left; column <= region.right; ++column) {
        const std::size_t down = row - region.top;
        const std::size_t along = column - region.left;
        const std::size_t up = region.bottom - row;
        const std::size_t back = region.right - column;
        const double exponent = forward.exponent(down, along) + backward.exponent(up, back);
        const double scale = two_to_the(exponent - total.exponent) / total.mantissa;
        if (4 * scale < least_) continue;  // The arrivals of a cell sum to less than 2.
        const auto in = arrivals(forward, down, along, lattice_.emissions(row, column));
        const auto out = arrivals(backward, up, back, lattice_.emissions(row + 1, column + 1));
        Passing passing{row, column, lattice_.scores().moves};
        for (std::size_t from = 0; from < 3; ++from) {
          for (std::size_t to = 0; to < 3; ++to)
            passing.moves[from][to] *= scale * in[from] * out[to];
        }
        visit_(passing);
      }
    }
    return total;
  }

  const Lattice& lattice_;
  double least_;
  const std::function<void(const Passing&)>& visit_;
};

}  // namespace

double log_total(const Lattice& lattice) {
  return total_across(lattice, lattice.meet(lattice.whole())).log();
}

double for_each_passing(const Lattice& lattice, double least,
                        const std::function<void(const Passing&)>& visit) {
  return Smoothing(lattice, least, visit).cover(lattice.whole()).log();
}

}  // namespace onegin::match
