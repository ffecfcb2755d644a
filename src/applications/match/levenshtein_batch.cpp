#include <algorithm>
#include <array>
#include <numeric>

#include "applications/match/levenshtein.hpp"
#include "base/scratch.hpp"
#include "kernels/edit_lanes.hpp"

namespace onegin::match {
namespace {

using kernels::longest_short_text;

/// Fewer pairs than this leave too many lanes empty.
constexpr std::size_t least_for_lanes = 16;

std::size_t longer_size(const TextPair& pair) {
  return std::max(pair.first.size(), pair.second.size());
}

/// A counting sort, which lets the lanes end together.
std::vector<std::uint16_t> by_length(std::span<const std::uint16_t> chosen, const TextPair* pairs) {
  std::array<std::uint16_t, longest_short_text + 2> starts{};
  for (const std::size_t pair : chosen) ++starts[longer_size(pairs[pair]) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint16_t> order(chosen.size());
  for (const std::size_t pair : chosen) order[starts[longer_size(pairs[pair])]++] = pair;
  return order;
}

/// As a pair on its own does, so that ties fall alike.
void keep_shared_start(TextPair& pair, std::string& edits) {
  auto& [first, second] = pair;
  const std::size_t shared =
      std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first - first.begin();
  first.remove_prefix(shared);
  second.remove_prefix(shared);
  edits.append(shared, '=');
}

}  // namespace

void levenshtein_distances(std::span<const TextPair> pairs, Tokens tokens, double* distances,
                           std::string* edits) {
  Encoder encoder(tokens);
  const Scratch<char> room(pairs.size() * 2 * longest_short_text);
  char* spare = room.data();
  const Scratch<TextPair> spelt(pairs.size());
  std::vector<std::uint16_t> chosen;
  chosen.reserve(pairs.size());
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    spelt[pair] = pairs[pair];
    if (pairs.size() >= least_for_lanes && encoder.spell(spelt[pair], longest_short_text, spare)) {
      if (edits != nullptr) keep_shared_start(spelt[pair], edits[pair]);
      chosen.push_back(pair);
      continue;
    }
    const CodedPair& coded = encoder.encode(pairs[pair]);
    distances[pair] = static_cast<double>(
        edits == nullptr ? levenshtein_distance(coded) : levenshtein_distance(coded, edits[pair]));
  }
  kernels::match_short(spelt.data(), by_length(chosen, spelt.data()), distances, edits);
}

}  // namespace onegin::match
