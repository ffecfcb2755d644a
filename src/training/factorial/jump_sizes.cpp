#include "training/factorial/jump_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers.hpp"
#include "models/factorial/standardised.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t most_sizes_to_try = 200;
constexpr int mixture_iterations = 20;
constexpr int candidate_iterations = 5;
/// Of log-likelihood, for one column. Chance clusters of double jumps gain less.
constexpr double least_gain = 6;

class JumpMixture {
 public:
  explicit JumpMixture(const Matrix& jumps)
      : jumps_(jumps), still_(jumps.rows()), stray_(jumps.rows()), totals_(jumps.rows()) {
    const auto columns = static_cast<double>(jumps.columns());
    const JumpSize none{std::vector<double>(jumps.columns()), 2};
    double scatter = 0;
    for (std::size_t row = 0; row < jumps.rows(); ++row) {
      still_[row] = share(none, row).weight;
      const double squares = dot(jumps.row(row), jumps.row(row));
      if (squares < columns + 4 * std::sqrt(columns)) continue;
      clear_.push_back(row);
      scatter += squares;
    }
    strays_ = static_cast<double>(clear_.size()) + 1;
    stills_ = static_cast<double>(jumps.rows() - clear_.size()) + 1;
    const double variance = 1 + scatter / strays_ / columns;
    // Nearly Student's density, whose tails leave no outlier in need of a size of its own.
    for (std::size_t row = 0; row < jumps.rows(); ++row) {
      const double distance = dot(jumps.row(row), jumps.row(row)) / variance;
      const double log = columns * std::log(variance) + (columns + 1) * std::log1p(distance);
      stray_[row] = std::exp(-std::min(log / 2, 600.0));
    }
    settle();
  }

  const std::vector<JumpSize>& sizes() const { return sizes_; }

  void add_size() {
    JumpSize best{std::vector<double>(jumps_.columns(), 1), 1};
    double gain = 0;
    const std::size_t stride = divide_up(clear_.size(), most_sizes_to_try);
    for (std::size_t index = 0; index < clear_.size(); index += stride) {
      const std::span<const double> jump = jumps_.row(clear_[index]);
      JumpSize size{{jump.begin(), jump.end()}, strays_ / 20};
      const double own = try_out(size);
      if (own > gain) std::tie(best, gain) = std::tuple(std::move(size), own);
    }
    if (gain < least_gain + static_cast<double>(jumps_.columns()) && !sizes_.empty()) {
      best = split();
    }
    sizes_.push_back(std::move(best));
    settle();
  }

 private:
  struct Share {
    double weight = 0;  ///< The size's count times its density at the jump.
    double sign = 1;
  };

  Share share(const JumpSize& size, std::size_t row) const {
    const std::span<const double> jump = jumps_.row(row);
    const double sign = dot(jump, size.size) < 0 ? -1 : 1;
    double squares = 0;
    for (std::size_t column = 0; column < jump.size(); ++column) {
      const double gap = sign * jump[column] - size.size[column];
      squares += gap * gap;
    }
    const bool far = squares > 50 + 2 * static_cast<double>(jump.size());
    return {far ? 0 : size.count * std::exp(-squares / 2) / 2, sign};
  }

  /// A step of EM for one size, which `totals_` include if it is `known`.
  JumpSize improved(const JumpSize& size, std::span<const std::size_t> rows, bool known) const {
    constexpr double inertia = 0.01;
    JumpSize next{size.size, inertia};
    for (const std::size_t row : rows) {
      const auto [weight, sign] = share(size, row);
      const double part = weight / (totals_[row] + (known ? 0 : weight));
      next.count += part;
      for (std::size_t column = 0; column < next.size.size(); ++column) {
        next.size[column] += part / next.count * (sign * jumps_(row, column) - next.size[column]);
      }
    }
    return next;
  }

  std::vector<std::size_t> rows_near(const JumpSize& size) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < jumps_.rows(); ++row) {
      if (share(size, row).weight > 0) rows.push_back(row);
    }
    return rows;
  }

  /// Fits a further size while the others stand still, and returns its gain.
  double try_out(JumpSize& size) const {
    const std::vector<std::size_t> rows = rows_near(size);
    for (int round = 0; round < candidate_iterations; ++round) size = improved(size, rows, false);
    double gain = -size.count;
    for (const std::size_t row : rows) gain += std::log1p(share(size, row).weight / totals_[row]);
    return gain;
  }

  /// Halves the size with the most jumps that go the same way as the one before, and returns the
  /// other half.
  JumpSize split() {
    std::vector<double> repeats;
    for (const JumpSize& size : sizes_) {
      double last = 0;
      repeats.push_back(0);
      for (const std::size_t row : clear_) {
        const auto [weight, sign] = share(size, row);
        if (weight > totals_[row] / 2 && std::exchange(last, sign) == sign) repeats.back() += 1;
      }
    }
    JumpSize& crowded = sizes_[argmax(repeats)];
    crowded.count /= 2;
    JumpSize half = crowded;
    crowded.size[0] -= 0.25;
    half.size[0] += 0.25;
    return half;
  }

  /// EM for the whole mixture.
  void settle() {
    std::vector<std::vector<std::size_t>> rows;
    for (const JumpSize& size : sizes_) rows.push_back(rows_near(size));
    for (int round = 0; round < mixture_iterations; ++round) {
      add_up(rows);
      stills_ = expected(still_, stills_);
      strays_ = expected(stray_, strays_);
      for (std::size_t index = 0; index < sizes_.size(); ++index) {
        sizes_[index] = improved(sizes_[index], rows[index], true);
      }
    }
    add_up(rows);
  }

  void add_up(std::span<const std::vector<std::size_t>> rows) {
    for (std::size_t row = 0; row < totals_.size(); ++row) {
      totals_[row] = stills_ * still_[row] + strays_ * stray_[row];
    }
    for (std::size_t index = 0; index < sizes_.size(); ++index) {
      for (const std::size_t row : rows[index]) totals_[row] += share(sizes_[index], row).weight;
    }
  }

  double expected(std::span<const double> densities, double count) const {
    double next = 1;
    for (std::size_t row = 0; row < totals_.size(); ++row)
      next += count * densities[row] / totals_[row];
    return next;
  }

  const Matrix& jumps_;
  std::vector<std::size_t> clear_;  ///< The jumps that stand out from the noise.
  std::vector<double> still_;       ///< Each one's density if nothing switches.
  std::vector<double> stray_;       ///< And if it is of no common size.
  double stills_ = 0;
  double strays_ = 0;
  std::vector<JumpSize> sizes_;
  std::vector<double> totals_;  ///< Of each jump's shares.
};

}  // namespace

std::vector<JumpSize> find_jump_sizes(const Matrix& jumps, std::size_t count) {
  JumpMixture mixture(jumps);
  while (mixture.sizes().size() < count) mixture.add_size();
  return mixture.sizes();
}

}  // namespace onegin::training
