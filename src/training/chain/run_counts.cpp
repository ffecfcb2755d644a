#include "training/chain/run_counts.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/value_type.hpp"
#include "models/chain/states.hpp"

namespace onegin::training {

RunCounts::RunCounts(const Sequences& data, State states)
    : data_(data), states_(states), values_(data.rows()), before_(data.rows(), 0) {
  with_typed(data.values(), data.type(), [&](const auto* values) {
    for (std::size_t row = 0; row < values_.size(); ++row) {
      values_[row] = state_at(values, row, states);
    }
  });
}

double RunCounts::weight(std::size_t sequence) const {
  return data_.weights().empty() ? 1 : data_.weights()[sequence];
}

Tally RunCounts::starts() const {
  std::map<State, double> counts;
  double total = 0;
  for (std::size_t sequence = 0; sequence < data_.count(); ++sequence) {
    const std::size_t first = data_.offsets()[sequence];
    if (first == data_.offsets()[sequence + 1] || values_[first] == missing_state) continue;
    counts[values_[first]] += weight(sequence);
    total += weight(sequence);
  }
  return {{}, {counts.begin(), counts.end()}, total};
}

/// `numbers` maps a history and a state to 1 more than the number of their run, and at first to 0.
template <class Numbers>
std::vector<RunCounts::Run> RunCounts::extend(Numbers numbers) {
  std::vector<Run> runs;
  for (std::size_t sequence = 0; sequence < data_.count(); ++sequence) {
    const double count = weight(sequence);
    State ended = -1;
    for (auto row = data_.offsets()[sequence]; row < data_.offsets()[sequence + 1]; ++row) {
      const State history = std::exchange(before_[row], ended);
      ended = -1;
      if (history < 0 || values_[row] == missing_state || count == 0) continue;
      State& number = numbers[static_cast<std::uint64_t>(history) * states_ + values_[row]];
      if (number == 0) {
        runs.push_back({history, values_[row], 0});
        number = static_cast<State>(runs.size());
      }
      ended = number - 1;
      runs[ended].count += count;
    }
  }
  return runs;
}

std::vector<Tally> RunCounts::next() {
  const std::size_t possible = runs_.size() * states_;
  const std::vector<Run> runs = possible <= 16 * values_.size()
                                    ? extend(std::vector<State>(possible))
                                    : extend(std::unordered_map<std::uint64_t, State>());
  std::vector<Tally> tallies;
  for (std::vector<State>& history : std::exchange(runs_, {})) {
    tallies.push_back({std::move(history)});
  }
  for (const Run& run : runs) {
    Tally& tally = tallies[run.history];
    tally.counts.emplace_back(run.last, run.count);
    tally.total += run.count;
    runs_.emplace_back(tally.history).push_back(run.last);
  }
  std::erase_if(tallies, [](const Tally& tally) { return tally.counts.empty(); });
  for (Tally& tally : tallies) std::sort(tally.counts.begin(), tally.counts.end());
  std::sort(tallies.begin(), tallies.end(),
            [](const Tally& left, const Tally& right) { return left.history < right.history; });
  return tallies;
}

}  // namespace onegin::training
