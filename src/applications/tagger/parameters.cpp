#include "applications/tagger/parameters.hpp"

namespace onegin::tagging {

std::span<const TagWeight> TagTable::find(std::string_view key) const {
  const std::int32_t code = keys.find(key);
  return code < 0 ? std::span<const TagWeight>() : rows[code];
}

std::vector<TagWeight>& TagTable::row(std::string_view key) {
  const std::int32_t code = keys.add(key);
  rows.resize(keys.texts().size());
  return rows[code];
}

void TagTable::add(std::string_view key, TagWeight weight) {
  std::vector<TagWeight>& entries = row(key);
  for (TagWeight& entry : entries) {
    if (entry.tag != weight.tag) continue;
    entry.weight += weight.weight;
    return;
  }
  entries.push_back(weight);
}

double total_weight(std::span<const TagWeight> row) {
  double total = 0;
  for (const TagWeight& entry : row) total += entry.weight;
  return total;
}

double weight_of(std::span<const TagWeight> row, Tag tag) {
  for (const TagWeight& entry : row) {
    if (entry.tag == tag) return entry.weight;
  }
  return 0;
}

}  // namespace onegin::tagging
