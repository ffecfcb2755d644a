#include "applications/profile/significance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "applications/profile/wide.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "onegin/random.hpp"

namespace onegin::profile {
namespace {

/// Stands for the score of a sequence that has no path, so that the fits stay finite.
constexpr double lowest_bits = -1e6;

class RandomSequences {
 public:
  RandomSequences(Molecule molecule, std::size_t count, std::size_t length)
      : codes_(count * length) {
    // A table is several times as fast as Random::choose, which would cost more than the scoring.
    constexpr std::size_t draws = 1 << 14;
    std::vector<Code> table;
    double below = 0;
    Code next = 0;
    for (const double frequency : Alphabet::of(molecule).background()) {
      table.resize(std::lround((below += frequency) * draws), next++);
    }
    Random random(0, length);
    for (Code& code : codes_) code = table[random() % draws];
    for (std::size_t at = 0; at < count; ++at) each_.emplace_back(&codes_[at * length], length);
  }

  std::span<const Codes> each() const { return each_; }

 private:
  std::vector<Code> codes_;
  std::vector<Codes> each_;
};

/// From the highest down, and finite.
std::vector<double> ranked(std::vector<double> scores) {
  for (double& bits : scores) bits = std::clamp(bits, lowest_bits, -lowest_bits);
  std::sort(scores.rbegin(), scores.rend());
  return scores;
}

/// By maximum likelihood.
double gumbel_location(std::vector<double> scores, double slope) {
  for (double& score : scores) score *= -slope;
  return (std::log(static_cast<double>(scores.size())) - log_sum_exp(scores)) / slope;
}

}  // namespace

ProfileCalibration calibrate(const ProfileParameters& profile) {
  const double information = static_cast<double>(profile.match.rows()) *
                             mean_information(profile.match, Alphabet::of(profile.molecule));
  // In theory the slope is log 2. The term for short profiles is from Eddy (2008).
  const double slope = std::numbers::ln2 + 1.44 / std::max(information, 1.0);
  constexpr std::size_t length = 200;
  ProfileWeights weights = search_weights(profile, SearchMode::local);
  const RandomSequences random(profile.molecule, 2000, length);
  const double forward =
      ranked(forward_bits(make_sweeper(weights), random.each()))[40] + std::log(0.02) / slope;
  const kernels::UngappedProfile filter(weights.odds);
  std::vector<double> ungapped;
  for (const Codes codes : random.each()) ungapped.push_back(ungapped_bits(filter, codes));
  // This is for HMMER's second filter, which charges matched residues as it does those of a flank.
  std::fill(weights.log_exits.begin(), weights.log_exits.end(), 0);
  for (double& odds : weights.odds.values()) odds *= 1 - Flanks(length).leave();
  const std::vector<double> viterbi =
      forward_bits(best_path_sweeper(weights), random.each().first(200));
  return {slope, gumbel_location(ranked(ungapped), slope), gumbel_location(ranked(viterbi), slope),
          forward};
}

double ungapped_threshold(const ProfileCalibration& calibration, double part) {
  return calibration.ungapped - std::log(-std::log1p(-part)) / calibration.slope;
}

Significance::Significance(const Profile& profile, SearchMode mode, unsigned threads)
    : mode_(mode) {
  const ProfileParameters& parameters = profile.parameters();
  if (mode == SearchMode::local) {
    tails_.push_back({0, parameters.calibration->forward, 1 / parameters.calibration->slope});
    return;
  }
  const auto nodes = static_cast<double>(profile.length());
  for (const double part : {1e-9, 0.06, 0.12, 0.25, 0.4, 0.55, 0.7, 0.8, 0.9, 1.0, 1.2, 1.5, 2.5}) {
    const double length = std::ceil(part * nodes);
    if (tails_.empty() || length > tails_.back().length) tails_.push_back({length});
  }
  while (tails_.back().length < 1000) tails_.push_back({3 * tails_.back().length});
  const Sweeper sweeper = make_sweeper(search_weights(parameters, mode));
  parallel_for(tails_.size(), threads, [&](std::size_t task) {
    Tail& tail = tails_[tails_.size() - 1 - task];
    const auto count =
        static_cast<std::size_t>(std::clamp(4e7 / ((nodes + 50) * tail.length), 50.0, 2000.0));
    const std::size_t top = std::max<std::size_t>(count / 20, 15);
    const RandomSequences random(parameters.molecule, count, static_cast<std::size_t>(tail.length));
    const std::vector<double> scores = ranked(forward_bits(sweeper, random.each()));
    const double excess = sum({scores.data(), top}) / static_cast<double>(top) - scores[top];
    tail.scale = std::max(excess, 1 / std::numbers::ln2);
    tail.origin =
        scores[top] + tail.scale * std::log(static_cast<double>(top) / static_cast<double>(count));
  });
}

Significance::Tail Significance::tail_at(double length) const {
  const auto above = std::find_if(tails_.begin() + 1, tails_.end(),
                                  [&](const Tail& tail) { return tail.length >= length; });
  const Tail& below = *(above - 1);
  if (above != tails_.end()) {
    const double part = (length - below.length) / (above->length - below.length);
    return {length, std::lerp(below.origin, above->origin, part),
            std::lerp(below.scale, above->scale, part)};
  }
  // A longer sequence has more places for a domain, and its flanks charge more for each.
  const double domain = below.length / 4;
  const double places = (length - domain) / (below.length - domain);
  return {length, below.origin + below.scale * std::log(places) - std::log2(length / below.length),
          below.scale};
}

double Significance::log_probability(double bits, std::size_t length) const {
  if (length == 0) return 0;
  const Tail tail = mode_ == SearchMode::local ? tails_[0] : tail_at(static_cast<double>(length));
  const double fitted = std::min(0.0, (tail.origin - bits) / tail.scale);
  // No likelihood ratio exceeds x more often than 1 / x, which far out is the closer estimate.
  return mode_ == SearchMode::local ? fitted : std::min(fitted, -bits * std::numbers::ln2);
}

}  // namespace onegin::profile
