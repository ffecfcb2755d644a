#include "training/additive_starts.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "onegin/random.hpp"

namespace onegin::training {
namespace {

using Point = std::vector<double>;

constexpr std::size_t most_rows = 1 << 15;
constexpr int refinements = 6;

double distance(const Point& left, const Point& right, const Point& scales) {
  double total = 0;
  for (std::size_t column = 0; column < left.size(); ++column) {
    total += std::pow(left[column] - right[column], 2) / scales[column];
  }
  return total;
}

void negate(Point& point) {
  for (double& value : point) value = -value;
}

class Jumps {
 public:
  Jumps(const Sequences& data, const Emissions& whole) {
    for (std::size_t column = 0; column < data.columns(); ++column) {
      mean_.push_back(whole.moments(0, column).mean);
      variances_.push_back(whole.moments(0, column).variance);
    }
    const std::size_t stride = divide_up(data.rows(), most_rows);
    for (std::size_t row = 1; row < data.rows(); row += stride) {
      Point level;
      Point jump;
      for (std::size_t column = 0; column < data.columns(); ++column) {
        level.push_back(data.value(row, column));
        jump.push_back(level.back() - data.value(row - 1, column));
      }
      if (!std::isfinite(sum(jump))) continue;
      if (jump[0] < 0) negate(jump);
      levels_.push_back(std::move(level));
      jumps_.push_back(std::move(jump));
    }
    if (jumps_.empty()) fail("factorial chains need some successive rows with no missing value");
    std::sort(levels_.begin(), levels_.end());
    drop_noise();
  }

  /// The centres of `count` common kinds of jump. Spare clusters take up the rarer double jumps.
  std::vector<Point> cluster(std::size_t count, Random& random) const {
    std::vector<Point> centres{Point(mean_.size())};
    std::vector<double> weights(jumps_.size());
    for (const std::size_t all = count + random() % (count + 1); centres.size() <= all;) {
      for (std::size_t index = 0; index < jumps_.size(); ++index) {
        weights[index] = nearest(jumps_[index], centres).distance;
      }
      centres.push_back(jumps_[random.choose(weights, sum(weights))]);
    }
    for (int round = 0; round < refinements; ++round) refine(centres);
    std::vector<double> members(centres.size());
    for (const Point& jump : jumps_) members[nearest(jump, centres).centre] += 1;
    std::vector<Point> common;
    for (std::size_t taken = 0; common.size() < count;) {
      members[taken] = -1;
      common.push_back(centres[taken = argmax(members)]);
    }
    return common;
  }

  /// A row that is low in the first column, or the mean less half of all the effects.
  Point baseline(const std::vector<Point>& effects, std::size_t states, bool low) const {
    if (low) return levels_[levels_.size() / 100];
    Point level = mean_;
    for (const Point& effect : effects) {
      for (std::size_t column = 0; column < level.size(); ++column) {
        level[column] -= effect[column] / static_cast<double>(states);
      }
    }
    return level;
  }

  const Point& variances() const { return variances_; }

 private:
  struct Match {
    std::size_t centre = 0;
    double distance = infinity;
    double sign = 1;
  };

  /// Most rows have no switch, so the median jump measures the noise. If few jumps stand out from
  /// it, the largest tenth are kept.
  void drop_noise() {
    constexpr double clear_of_noise = 25;
    constexpr std::ptrdiff_t enough = 20;
    const auto size = [&](const Point& jump) {
      return distance(jump, Point(jump.size()), variances_);
    };
    std::sort(jumps_.begin(), jumps_.end(),
              [&](const Point& left, const Point& right) { return size(left) > size(right); });
    const double noise = size(jumps_[jumps_.size() / 2]);
    const auto clear = std::count_if(jumps_.begin(), jumps_.end(), [&](const Point& jump) {
      return size(jump) > clear_of_noise * noise;
    });
    jumps_.resize(clear >= enough ? clear : divide_up(jumps_.size(), 10));
  }

  Match nearest(Point jump, const std::vector<Point>& centres) const {
    Match best;
    for (const double sign : {1, -1}) {
      for (std::size_t centre = 0; centre < centres.size(); ++centre) {
        const double gap = distance(jump, centres[centre], variances_);
        if (gap < best.distance) best = {centre, gap, sign};
      }
      negate(jump);
    }
    return best;
  }

  /// Moves each centre but the first to the median of its jumps, which double ones do not disturb.
  void refine(std::vector<Point>& centres) const {
    const std::size_t columns = mean_.size();
    std::vector<Point> members(centres.size() * columns);
    for (const Point& jump : jumps_) {
      const Match match = nearest(jump, centres);
      for (std::size_t column = 0; column < columns; ++column) {
        members[match.centre * columns + column].push_back(match.sign * jump[column]);
      }
    }
    for (std::size_t index = columns; index < members.size(); ++index) {
      Point& values = members[index];
      if (values.empty()) continue;
      const auto middle = values.begin() + std::ssize(values) / 2;
      std::nth_element(values.begin(), middle, values.end());
      centres[index / columns][index % columns] = *middle;
    }
  }

  Point mean_;
  Point variances_;
  std::vector<Point> levels_;
  std::vector<Point> jumps_;
};

HiddenChain sticky_chain(std::size_t states) {
  const double share = 1 / static_cast<double>(states);
  HiddenChain chain{std::vector(states, share), Matrix::filled(states, states, 0.1 * share)};
  for (std::size_t state = 0; state < states; ++state) chain.transitions(state, state) += 0.9;
  return chain;
}

EmissionsPtr draw_emissions(const Jumps& jumps, std::size_t chains, std::size_t states,
                            Random& random) {
  const std::size_t columns = jumps.variances().size();
  std::vector<Point> effects = jumps.cluster(chains * (states - 1), random);
  std::sort(effects.begin(), effects.end());
  if (states > 2) std::shuffle(effects.begin(), effects.end(), random);
  Point stacked;
  for (auto first = effects.begin(); first != effects.end();) {
    const auto end = first + static_cast<std::ptrdiff_t>(states - 1);
    for (std::sort(first, end); first != end; ++first) {
      stacked.insert(stacked.end(), first->begin(), first->end());
    }
  }
  const double width = 0.1 * std::pow(0.01, random.uniform());
  Point covariance(columns * columns);
  for (std::size_t column = 0; column < columns; ++column) {
    covariance[column * (columns + 1)] = width * jumps.variances()[column];
  }
  return make_emissions(
      {"additive",
       {{"sizes", {chains}, std::vector(chains, static_cast<double>(states))},
        {"baseline", {columns}, jumps.baseline(effects, states, random.uniform() < 0.5)},
        {"effects", {effects.size(), columns}, stacked},
        {"covariances", {columns, columns}, covariance}}});
}

double affordable_starts(const Hmm& model, const Sequences& data) {
  constexpr double fewest = 4;
  constexpr double most = 24;
  constexpr double affordable_entries = 5e7;
  if (!model.exact()) return fewest;
  const auto entries = static_cast<double>(model.expansion().transitions.weights().size());
  return std::clamp(affordable_entries / entries / static_cast<double>(data.rows()), fewest, most);
}

}  // namespace

std::vector<Hmm> additive_starts(const Sequences& data, const FitOptions& options,
                                 std::size_t states) {
  const std::size_t chains = options.structure.factorial;
  const Jumps jumps(data, *blank_emissions({{"gaussian"}, Covariance::diagonal}, 1, data));
  const StructurePtr structure = hidden_chains(std::vector(chains, sticky_chain(states)));
  std::vector<Hmm> starts;
  do {
    Random random(options.seed, starts.size());
    starts.emplace_back(structure, draw_emissions(jumps, chains, states, random), options.schema);
  } while (static_cast<double>(starts.size()) <
           affordable_starts(starts[0], data) * options.effort);
  return starts;
}

}  // namespace onegin::training
