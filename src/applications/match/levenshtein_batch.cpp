#include <algorithm>
#include <array>
#include <numeric>

#include "applications/match/levenshtein.hpp"
#include "kernels/edit_distance.hpp"

namespace onegin::match {
namespace {

using kernels::longest_short_text;
using kernels::not_seven_bit;

/// Takes each byte for a symbol, and skips the pairs that are too long. Sorting by length lets the
/// lanes end together.
void measure_short(std::span<const TextPair> pairs, double* distances) {
  const auto length = [](const TextPair& pair) {
    return std::min(std::max(pair.first.size(), pair.second.size()), longest_short_text + 1);
  };
  std::array<std::uint16_t, longest_short_text + 3> starts{};
  for (const TextPair& pair : pairs) ++starts[length(pair) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint16_t> order(pairs.size());
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    order[starts[length(pairs[pair])]++] = pair;
  }
  order.resize(starts[longest_short_text]);
  kernels::short_distances(pairs.data(), order, distances);
}

}  // namespace

void levenshtein_distances(std::span<const TextPair> pairs, Tokens tokens, double* distances) {
  std::fill_n(distances, pairs.size(), not_seven_bit);
  if (tokens == Tokens::characters) measure_short(pairs, distances);

  // Other short pairs are spelt again with a byte for each symbol.
  Encoder encoder(tokens);
  std::string bytes;
  std::vector<std::size_t> ends = {0};
  std::vector<double*> results;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (distances[pair] != not_seven_bit) continue;
    const CodedPair& coded = encoder.encode(pairs[pair]);
    if (std::max(coded.first.size(), coded.second.size()) > longest_short_text ||
        coded.symbols.size() > 128) {
      distances[pair] = static_cast<double>(levenshtein_distance(coded));
      continue;
    }
    for (const std::vector<Code>* codes : {&coded.first, &coded.second}) {
      bytes.resize(bytes.size() + codes->size());
      std::copy_backward(codes->begin(), codes->end(), bytes.end());
      ends.push_back(bytes.size());
    }
    results.push_back(distances + pair);
  }
  const auto text = [&](std::size_t index) {
    return std::string_view(bytes).substr(ends[index], ends[index + 1] - ends[index]);
  };
  std::vector<TextPair> spelt;
  for (std::size_t pair = 0; pair < results.size(); ++pair) {
    spelt.emplace_back(text(2 * pair), text(2 * pair + 1));
  }
  std::vector<double> found(spelt.size());
  measure_short(spelt, found.data());
  for (std::size_t pair = 0; pair < results.size(); ++pair) *results[pair] = found[pair];
}

}  // namespace onegin::match
