#include "applications/profile/domains.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/numbers.hpp"

namespace onegin::profile {
namespace {

/// Posterior probabilities for each residue.
struct Borders {
  std::vector<float> begins;
  std::vector<float> ends;
  std::vector<float> breaks;  ///< That no domain has both this residue and the next.

  float inside(std::size_t at) const { return 1 - breaks[at] + ends[at]; }
};

/// The probability of a break is the product of the two sweeps' flank weights, so from one residue
/// to the next it changes by the ratio of their growths.
Borders borders_from(std::vector<float> forward, std::vector<float> backward) {
  std::reverse(backward.begin(), backward.end());
  // The totals differ only by rounding, which would add up along megabases of repeats.
  const double total = std::accumulate(backward.begin(), backward.end(), 0.0);
  const double balance =
      total > 0 ? std::accumulate(forward.begin(), forward.end(), 0.0) / total : 1;
  std::vector<float> breaks(forward.size());
  double log_break = 0;
  for (std::size_t at = 0; at < breaks.size(); ++at) {
    log_break += forward[at] - balance * backward[at];
    breaks[at] = std::exp(static_cast<float>(log_break));
    forward[at] = breaks[at] * (1 - std::exp(-forward[at]));
    backward[at] = (at > 0 ? breaks[at - 1] : 1) * (1 - std::exp(-backward[at]));
  }
  return {std::move(backward), std::move(forward), std::move(breaks)};
}

/// Whether one domain ends at this residue of a run and another follows at once. The exact place is
/// seldom certain, so the probabilities within `reach` are pooled at their peak.
bool is_junction(const Borders& borders, std::size_t at, std::size_t first, std::size_t last,
                 std::size_t reach) {
  if (borders.breaks[at] * static_cast<float>(2 * reach + 1) < 0.5) return false;
  float ends = 0;
  float begins = 0;
  for (std::size_t near = at - std::min(reach, at - first); near <= at + reach && near < last;
       ++near) {
    if (borders.breaks[near] > borders.breaks[at]) return false;
    ends += borders.ends[near];
    begins += borders.begins[near + 1];
  }
  return std::min(ends, begins) >= 0.5;
}

/// The runs of residues that are probably in a domain, cut at their junctions.
std::vector<ProfileDomain> stretches(const Borders& borders, std::size_t nodes) {
  const std::size_t length = borders.breaks.size();
  const std::size_t reach = std::min<std::size_t>(nodes / 4, 25);
  float level = 0;
  for (std::size_t at = 0; at < length; ++at) level = std::max(level, borders.inside(at) / 2);
  std::vector<ProfileDomain> found;
  for (std::size_t first = 0; first < length; ++first) {
    if (borders.inside(first) <= level) continue;
    std::size_t last = first;
    while (last + 1 < length && borders.inside(last + 1) > level) ++last;
    for (std::size_t at = first; at <= last; ++at) {
      if (at < last && !is_junction(borders, at, first, last, reach)) continue;
      found.push_back({{}, first + 1, at + 1});
      first = at + 1;
    }
    first = last;
  }
  return found;
}

/// The bits that a score loses if the null model is, once in 256 times, of the domains'
/// composition.
double bias_bits(double log_odds) {
  return log_sum_exp(std::array{0.0, log_odds - std::log(256.0)}) / std::numbers::ln2;
}

}  // namespace

DomainFinder::DomainFinder(const ProfileParameters& profile, SearchMode mode)
    : mode_(mode),
      weights_(search_weights(profile, mode)),
      forward_(make_sweeper(weights_)),
      backward_(make_sweeper(reversed(weights_))) {}

Decoding DomainFinder::decode(Codes codes) const {
  const std::size_t nodes = weights_.links.size();
  const Flanks flanks(codes.size());
  const std::vector<Code> turned(codes.rbegin(), codes.rend());
  std::vector<float> ahead(codes.size());
  std::vector<float> behind(codes.size());
  forward_({codes, flanks.leave(), ahead.data()});
  backward_({turned, flanks.leave(), behind.data()});
  Decoding result{stretches(borders_from(std::move(ahead), std::move(behind)), nodes)};
  double composition = 0;
  for (ProfileDomain& domain : result.domains) {
    const std::size_t size = domain.end + 1 - domain.start;
    const Codes own = codes.subspan(domain.start - 1, size);
    const ProfileSum sum = forward_({own, flanks.leave()});
    domain.bits = flanks.bits(sum.log_weight, size);
    domain.profile_start = 1;
    domain.profile_end = nodes;
    if (mode_ == SearchMode::local) {
      const Codes back = Codes(turned).subspan(codes.size() - domain.end, size);
      const std::size_t from = nodes - backward_({back, flanks.leave()}).last_node;
      domain.profile_start = std::min(from, sum.last_node + 1);
      domain.profile_end = std::max(from, sum.last_node + 1);
    }
    const double log_odds = composition_log_odds(own, domain);
    domain.bias = bias_bits(log_odds);
    composition += log_odds;
  }
  result.bias = result.domains.empty() ? 0 : bias_bits(composition);
  return result;
}

/// Under the mean emissions of the domain's nodes, and of any inserts that its length calls for.
double DomainFinder::composition_log_odds(Codes codes, const ProfileDomain& domain) const {
  const std::size_t nodes = domain.profile_end + 1 - domain.profile_start;
  const auto states = static_cast<double>(std::max(nodes, codes.size()));
  std::vector<double> counts(weights_.odds.rows());
  for (const Code code : codes) ++counts[code];
  double log_odds = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    const double matched = sum(weights_.odds.row(code).subspan(domain.profile_start - 1, nodes));
    if (matched > 0)
      log_odds += counts[code] * std::log1p((matched - static_cast<double>(nodes)) / states);
  }
  return log_odds;
}

}  // namespace onegin::profile
