#include "onegin/streams.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/model_parts.hpp"
#include "onegin/json.hpp"

namespace onegin {
namespace {

using io::Json;

constexpr std::size_t state_version = 1;

/// A number, or the text that json::number writes for one that is not finite.
double any_number(const Json& value) {
  if (!value.is<std::string>()) return value.number();
  if (value.text() == "inf" || value.text() == "-inf") return std::stod(value.text());
  return value.text().ends_with("nan") ? not_a_number : value.number();
}

std::vector<double> any_numbers(const Json& list) {
  std::vector<double> values;
  for (const Json& item : list.items()) values.push_back(any_number(item));
  return values;
}

std::string entry_value(const Streams::Entry& entry) {
  const StreamState& state = entry.stream.state();
  return json::object({{"steps", std::to_string(state.steps)},
                       {"log_likelihood", json::number(state.log_likelihood)},
                       {"filtered", json::numbers(state.filtered)},
                       {"predicted", json::numbers(state.predicted)},
                       {"total", json::number(state.total)},
                       {"recent", json::numbers(state.recent)},
                       {"time", json::number(entry.time)}},
                      json::Layout::one_line);
}

Streams::Entry read_entry(const Hmm& model, const Json& value) {
  constexpr std::size_t most_steps = std::size_t{1} << 53;
  return {Stream(model, {.steps = value.at("steps").count(most_steps),
                         .log_likelihood = any_number(value.at("log_likelihood")),
                         .filtered = any_numbers(value.at("filtered")),
                         .predicted = any_numbers(value.at("predicted")),
                         .total = value.at("total").number(),
                         .recent = any_numbers(value.at("recent"))}),
          any_number(value.at("time"))};
}

}  // namespace

Streams::Entry& Streams::operator[](const std::string& id) {
  const auto found = entries_.find(id);
  return (found == entries_.end() ? entries_.emplace(id, Entry{fresh_}).first : found)->second;
}

Filtered Streams::push(const Sequences& data, std::span<const std::string> ids) {
  if (ids.size() != data.count())
    fail("there are {} ids for {} sequences", ids.size(), data.count());
  Filtered all{Matrix::unset(data.rows(), model().states())};
  std::map<std::string, Stream> advanced;
  for (std::size_t sequence = 0; sequence < ids.size(); ++sequence) {
    const auto known = entries_.find(ids[sequence]);
    const Stream& before = known == entries_.end() ? fresh_ : known->second.stream;
    const Filtered own =
        advanced.try_emplace(ids[sequence], before).first->second.push(data, sequence);
    std::copy(own.probabilities.values().begin(), own.probabilities.values().end(),
              all.probabilities.values().data() + data.offsets()[sequence] * model().states());
    all.log_likelihoods.insert(all.log_likelihoods.end(), own.log_likelihoods.begin(),
                               own.log_likelihoods.end());
  }
  for (auto& [id, stream] : advanced) (*this)[id].stream = std::move(stream);
  return all;
}

std::string Streams::to_json() const {
  json::Members members;
  for (const auto& [id, entry] : entries_) members.emplace_back(id, entry_value(entry));
  return json::object(
             {{"version", std::to_string(state_version)}, {"streams", json::object(members)}}) +
         '\n';
}

void Streams::resume(std::string_view text, const std::string& name) {
  entries_ = io::read_json(text, name, [&](const Json& root) {
    const Json& streams = root.at("streams");
    root.at("version").count(state_version);
    std::map<std::string, Entry> entries;
    for (const Json::Member& member : streams.members()) {
      entries.emplace(member.key.text(), read_entry(model(), member.value));
    }
    return entries;
  });
}

void Streams::load(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  resume(file.text, file.name);
}

}  // namespace onegin
