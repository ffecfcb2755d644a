#include "onegin/streams.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace onegin {

Streams::Entry& Streams::operator[](const std::string& id) {
  const auto found = entries.find(id);
  return (found == entries.end() ? entries.emplace(id, Entry{fresh_}).first : found)->second;
}

std::size_t Streams::waiting_rows() const {
  std::size_t rows = 0;
  for (const auto& [id, entry] : entries) {
    rows += std::count_if(entry.waiting.begin(), entry.waiting.end(),
                          [](const Waiting& row) { return !row.before.empty(); });
  }
  return rows;
}

Filtered Streams::push(const Sequences& data, std::span<const std::string> ids) {
  if (ids.size() != data.count())
    fail("there are {} ids for {} sequences", ids.size(), data.count());
  Filtered all{Matrix::unset(data.rows(), model().states())};
  std::map<std::string, Stream> advanced;
  for (std::size_t sequence = 0; sequence < ids.size(); ++sequence) {
    const auto known = entries.find(ids[sequence]);
    if (known != entries.end() && !known->second.waiting.empty())
      fail("earlier rows still wait for their answers; run onegin filter with --finish first");
    const Stream& before = known == entries.end() ? fresh_ : stream_of(known->second.follower);
    const Filtered own =
        advanced.try_emplace(ids[sequence], before).first->second.push(data, sequence);
    std::copy(own.probabilities.values().begin(), own.probabilities.values().end(),
              all.probabilities.values().data() + data.offsets()[sequence] * model().states());
    all.log_likelihoods.insert(all.log_likelihoods.end(), own.log_likelihoods.begin(),
                               own.log_likelihoods.end());
  }
  for (auto& [id, stream] : advanced) (*this)[id].follower = std::move(stream);
  return all;
}

}  // namespace onegin
