#include "onegin/streams.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "io/live/rows.hpp"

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

std::map<std::string, Streams::Entry> Streams::copies(std::span<const std::string> ids) const {
  std::map<std::string, Entry> copied;
  for (const std::string& id : ids) {
    const auto known = entries.find(id);
    if (known == entries.end()) {
      copied.emplace(id, Entry{fresh_});
    } else if (known->second.waiting.empty()) {
      copied.emplace(id, Entry{stream_of(known->second.follower), known->second.time});
    } else {
      fail("earlier rows still wait for their answers; run onegin filter with --finish first");
    }
  }
  return copied;
}

Filtered Streams::push(const Sequences& data, std::span<const std::string> ids) {
  if (ids.size() != data.count())
    fail("there are {} ids for {} sequences", ids.size(), data.count());
  Filtered all{Matrix::unset(data.rows(), model().states())};
  std::map<std::string, Entry> advanced = copies(ids);
  for (std::size_t sequence = 0; sequence < ids.size(); ++sequence) {
    const Filtered own = std::get<Stream>(advanced.at(ids[sequence]).follower).push(data, sequence);
    std::copy(own.probabilities.values().begin(), own.probabilities.values().end(),
              all.probabilities.values().data() + data.offsets()[sequence] * model().states());
    all.log_likelihoods.insert(all.log_likelihoods.end(), own.log_likelihoods.begin(),
                               own.log_likelihoods.end());
  }
  for (auto& [id, entry] : advanced) entries.insert_or_assign(id, std::move(entry));
  return all;
}

Filtered Streams::push(const Dataset& data, const Choices& choices) {
  Filtered all{Matrix::unset(data.rows(), model().states()), std::vector<double>(data.rows())};
  std::map<std::string, Entry> advanced = copies(data.ids());
  std::vector<Stream*> streams;
  std::vector<double*> times;
  for (const std::string& id : data.ids()) {
    streams.push_back(&std::get<Stream>(advanced.at(id).follower));
    times.push_back(&advanced.at(id).time);
  }
  io::for_each_live_row(data, times, choices, [&](const io::LiveRow& row) {
    Stream& stream = *streams[row.sequence];
    all.log_likelihoods[row.index] = io::step_across_gap(stream, row);
    std::copy_n(stream.probabilities().begin(), model().states(),
                all.probabilities.row(row.index).begin());
  });
  for (auto& [id, entry] : advanced) entries.insert_or_assign(id, std::move(entry));
  return all;
}

}  // namespace onegin
