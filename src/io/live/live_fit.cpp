#include <algorithm>

#include "base/numbers.hpp"
#include "io/live/reader.hpp"
#include "io/live/rows.hpp"

namespace onegin {

void LiveFit::push(const Dataset& data, const Choices& choices) {
  std::vector<double*> last_times;
  for (const std::string& id : data.ids())
    last_times.push_back(&times.try_emplace(id, not_a_number).first->second);
  io::for_each_live_row(data, last_times, choices, [&](const io::LiveRow& row) {
    // A gap and the row after it are taken together, or not at all.
    Matrix steps = Matrix::filled(row.gap + 1, row.values.size(), not_a_number);
    std::copy(row.values.begin(), row.values.end(), steps.row(row.gap).begin());
    fit.push(steps, 0, data.ids()[row.sequence]);
  });
}

void learn_table(LiveFit& live, const LiveInput& input, const std::function<void()>& taken) {
  io::read_live(input, {[](const std::vector<std::string>& /*names*/) {},
                        [&](const io::Arrival& arrival) {
                          live.push(arrival.data, input.choices);
                          taken();
                        }});
}

}  // namespace onegin
