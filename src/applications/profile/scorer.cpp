#include "applications/profile/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "applications/profile/wide.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"

namespace onegin::profile {
namespace {

using Move = ProfileParameters::Move;

/// An ambiguous letter scores the mean of what it stands for, and "*" matches nothing.
Matrix match_odds(const ProfileParameters& profile) {
  const Alphabet& alphabet = Alphabet::of(profile.molecule);
  Matrix odds = Matrix::unset(alphabet.codes(), profile.match.rows());
  for (std::size_t code = 0; code < odds.rows(); ++code) {
    const std::span<const double> shares = alphabet.shares(code);
    const bool residue = code < alphabet.size();
    for (std::size_t node = 0; node < odds.columns(); ++node) {
      double mean = !residue && sum(shares) == 0 ? -infinity : 0;
      for (std::size_t at = 0; !residue && at < shares.size(); ++at) {
        mean += times_log(shares[at], odds(at, node));
      }
      odds(code, node) =
          residue ? profile.match(node, code) / alphabet.background()[code] : std::exp(mean);
    }
  }
  return odds;
}

/// Each stretch of the profile is as likely as its first match state is to be used.
void open_everywhere(const Matrix& moves, ProfileWeights& weights) {
  const std::size_t nodes = weights.links.size();
  double used = 1;
  double total = 0;
  for (std::size_t node = 0; node < nodes; ++node) {
    used =
        used * (1 - moves(node, Move::match_delete)) + (1 - used) * moves(node, Move::delete_match);
    weights.log_entries[node] = std::log(used);
    total += used * static_cast<double>(nodes - node);
  }
  for (double& entry : weights.log_entries) entry -= total > 0 ? std::log(total) : 0;
  double onwards = 1;  // From the next delete state, since a domain may end in those too.
  for (std::size_t node = nodes; node-- > 0;) {
    weights.log_exits[node] = std::log1p(weights.links[node].open * onwards);
    onwards = 1 + weights.links[node].pass * onwards;
  }
}

/// A match state is reached, or left, by deleting all the nodes between it and the end.
void open_at_ends(const Matrix& moves, ProfileWeights& weights) {
  const std::size_t nodes = weights.links.size();
  weights.log_entries.front() =
      std::log(moves(0, Move::match_match) + moves(0, Move::match_insert));
  weights.log_exits.back() = 0;
  double before = std::log(moves(0, Move::match_delete));
  double after = 0;
  for (std::size_t node = 1; node < nodes; ++node) {
    weights.log_entries[node] = before + std::log(weights.links[node - 1].close);
    before += std::log(weights.links[node - 1].pass);
    const std::size_t back = nodes - 1 - node;
    weights.log_exits[back] = after + std::log(weights.links[back].open);
    after += std::log(weights.links[back].pass);
  }
}

double bits_below_one(std::span<const double> logs) {
  return std::max(0.0, -*std::min_element(logs.begin(), logs.end()) / std::numbers::ln2);
}

template <class Number>
Sweeper striped_sweeper(const ProfileWeights& weights) {
  using Striped = kernels::StripedProfile<Number>;
  return [both = std::array{Striped(weights), Striped(reversed(weights))}](auto sweeps) {
    return kernels::sum_paths(both, sweeps);
  };
}

}  // namespace

ProfileWeights search_weights(const ProfileParameters& profile, SearchMode mode) {
  const std::size_t nodes = profile.match.rows();
  ProfileWeights weights{
      match_odds(profile), {}, std::vector<double>(nodes), std::vector<double>(nodes)};
  for (std::size_t node = 1; node < nodes; ++node) {
    const std::span<const double> moves = profile.transitions.row(node);
    weights.links.push_back({.match = moves[Move::match_match],
                             .insert = moves[Move::match_insert] * moves[Move::insert_match],
                             .extend = moves[Move::insert_insert],
                             .open = moves[Move::match_delete],
                             .pass = moves[Move::delete_delete],
                             .close = moves[Move::delete_match]});
  }
  weights.links.emplace_back();
  (mode == SearchMode::local ? open_everywhere : open_at_ends)(profile.transitions, weights);
  return weights;
}

ProfileWeights reversed(const ProfileWeights& weights) {
  ProfileWeights result{weights.odds,
                        weights.links,
                        {weights.log_exits.rbegin(), weights.log_exits.rend()},
                        {weights.log_entries.rbegin(), weights.log_entries.rend()}};
  for (std::size_t code = 0; code < result.odds.rows(); ++code) {
    std::reverse(result.odds.row(code).begin(), result.odds.row(code).end());
  }
  std::reverse(result.links.begin(), result.links.end() - 1);
  for (kernels::ProfileLink& link : result.links) std::swap(link.open, link.close);
  return result;
}

/// Take the weight of being in a flank as the unit. A new domain may begin at each residue, so
/// what arrives at a match state is at least its entry; and the state's weight joins the flank's,
/// so it is at most one over its exit. That bounds the range whatever the sequence.
Sweeper make_sweeper(const ProfileWeights& weights) {
  double least_odds = 1;
  for (const double odds : weights.odds.values()) {
    if (odds > 0) least_odds = std::min(least_odds, odds);
  }
  const double below = bits_below_one(weights.log_entries);
  const double above = bits_below_one(weights.log_exits);
  if (below + above - std::log2(least_odds) <= 64) return striped_sweeper<float>(weights);
  if (std::max(below, above) - std::log2(least_odds) <= 900)
    return striped_sweeper<double>(weights);
  return wide_sweeper(weights);
}

double Flanks::bits(double log_weight, std::size_t swept) const {
  const double rest = (length_ - static_cast<double>(swept)) * std::log1p(-leave());
  const double null = -length_ * std::log1p(1 / length_) - std::log(length_ + 1);
  return (log_weight + rest + std::log(leave()) - null) / std::numbers::ln2;
}

std::vector<double> forward_bits(const Sweeper& sweeper, std::span<const Codes> sequences) {
  std::vector<ProfileSweep> sweeps;
  for (const Codes codes : sequences) sweeps.push_back({codes, Flanks(codes.size()).leave()});
  std::vector<double> bits;
  for (const ProfileSum& sum : sweeper(sweeps)) {
    const std::size_t length = sequences[bits.size()].size();
    bits.push_back(Flanks(length).bits(sum.log_weight, length));
  }
  return bits;
}

double ungapped_bits(const kernels::UngappedProfile& profile, Codes codes) {
  const double best = profile.best(codes);
  if (best >= kernels::UngappedProfile::ceiling) return infinity;
  const Flanks flanks(codes.size());
  const auto nodes = static_cast<double>(profile.period - 1);
  const double path = flanks.leave() * (1 - flanks.leave()) / (nodes * (nodes + 1));
  return best + flanks.bits(std::log(path), 1);
}

}  // namespace onegin::profile
