#include <algorithm>

#include "base/numbers.hpp"
#include "io/live/reader.hpp"

namespace onegin {
namespace {

/// A gap and the row after it are taken together, or not at all.
void learn_row(OnlineFit& fit, const io::LiveRow& row, const std::string& id) {
  Matrix steps = Matrix::filled(row.gap + 1, row.values.size(), not_a_number);
  std::copy(row.values.begin(), row.values.end(), steps.row(row.gap).begin());
  fit.push(steps, 0, id);
}

}  // namespace

void learn_table(LiveFit& live, const LiveInput& input, const std::function<void()>& taken) {
  const auto take = [&](const io::Arrival& arrival) {
    std::vector<double*> times;
    for (const std::string& id : arrival.ids)
      times.push_back(&live.times.try_emplace(id, not_a_number).first->second);
    arrival.for_each_row(times, input.choices, [&](const io::LiveRow& row) {
      learn_row(live.fit, row, arrival.ids[row.sequence]);
    });
    taken();
  };
  io::read_live(input, {[](const std::vector<std::string>& /*names*/) {}, take});
}

}  // namespace onegin
