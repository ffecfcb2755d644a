#include "applications/profile/domains.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "base/numbers.hpp"

namespace onegin::profile {
namespace {

/// Posterior probabilities for each residue.
struct Borders {
  std::vector<float> begins;
  std::vector<float> ends;
  std::vector<float> goes_on;  ///< That one domain has both this residue and the next.

  float inside(std::size_t at) const { return goes_on[at] + ends[at]; }
};

/// The probability that no domain spans two residues is the product of the two sweeps' flank
/// weights between them, so from one place to the next it changes by the ratio of their growths.
Borders borders_from(std::vector<float> forward, std::vector<float> backward) {
  // Where a domain is very improbable only the proportions matter, and they must not underflow.
  const double lift = std::max(0.0F, -15 - *std::max_element(forward.begin(), forward.end()));
  // Returns the log of the growth, and leaves in place of the log ratio the domains' share.
  const auto growth = [&](float& value) {
    const double log_ratio = value + lift;
    const double factor = 1 + std::exp(std::min(log_ratio, 40.0));
    value = static_cast<float>(1 - 1 / factor);
    return std::max(log_ratio, std::log(factor));
  };
  std::vector<float> goes_on(forward.size());
  double log_apart = 0;
  double apart = 1;
  for (std::size_t at = 0; at < goes_on.size(); ++at) {
    log_apart = std::min(0.0, log_apart + growth(forward[at]) - growth(backward[at]));
    backward[at] *= static_cast<float>(apart);
    apart = std::exp(log_apart);
    forward[at] *= static_cast<float>(apart);
    goes_on[at] = static_cast<float>(1 - apart);
  }
  return {std::move(backward), std::move(forward), std::move(goes_on)};
}

/// Whether one domain ends at this residue of a run and another follows at once. The exact place is
/// seldom certain, so the probabilities within `reach` are pooled at their peak.
bool is_junction(const Borders& borders, std::size_t at, std::size_t first, std::size_t last,
                 std::size_t reach) {
  if ((1 - borders.goes_on[at]) * static_cast<float>(2 * reach + 1) < 0.5) return false;
  float ends = 0;
  float begins = 0;
  for (std::size_t near = at - std::min(reach, at - first); near <= at + reach && near < last;
       ++near) {
    if (borders.goes_on[near] < borders.goes_on[at]) return false;
    ends += borders.ends[near];
    begins += borders.begins[near + 1];
  }
  return std::min(ends, begins) >= 0.5;
}

/// The runs of residues that are probably in a domain, cut at their junctions.
std::vector<ProfileDomain> stretches(const Borders& borders, std::size_t nodes) {
  const std::size_t length = borders.ends.size();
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
    : mode_(mode), weights_(search_weights(profile, mode)), sweeper_(make_sweeper(weights_)) {}

Decoding DomainFinder::decode(Codes codes) const {
  const std::size_t nodes = weights_.links.size();
  const Flanks flanks(codes.size());
  std::vector<float> ahead(codes.size());
  std::vector<float> behind(codes.size());
  sweeper_(std::array<ProfileSweep, 2>{{{codes, flanks.leave(), false, ahead.data()},
                                        {codes, flanks.leave(), true, behind.data()}}});
  Decoding result{stretches(borders_from(std::move(ahead), std::move(behind)), nodes)};
  double composition = 0;
  for (ProfileDomain& domain : result.domains) {
    const Codes own = codes.subspan(domain.start - 1, domain.end + 1 - domain.start);
    const std::vector<ProfileSum> sums = sweeper_(
        std::array<ProfileSweep, 2>{{{own, flanks.leave(), false}, {own, flanks.leave(), true}}});
    domain.bits = flanks.bits(sums[0].log_weight, own.size());
    const std::size_t first = mode_ == SearchMode::local ? nodes - sums[1].last_node : 1;
    const std::size_t last = mode_ == SearchMode::local ? sums[0].last_node + 1 : nodes;
    std::tie(domain.profile_start, domain.profile_end) = std::minmax(first, last);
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
