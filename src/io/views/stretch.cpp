#include "io/views/stretch.hpp"

#include <algorithm>
#include <numeric>

#include "io/text.hpp"
#include "io/views/axes.hpp"

namespace onegin::views {
namespace {

/// Steps in a gap are spread evenly over it. There are none unless they rise.
std::vector<double> times_of_steps(const Dataset* dataset, Window steps) {
  if (dataset == nullptr || dataset->times().size() == 0) return {};
  std::vector<double> times(steps.size(), not_a_number);
  for (std::size_t row = 0; row < dataset->rows(); ++row) {
    const std::size_t step = dataset->step_of(row);
    if (step >= steps.first && step < steps.end)
      times[step - steps.first] = (*dataset->times().numbers())[row];
  }
  for (std::size_t known = 0, next = 1; next < times.size(); ++next) {
    if (std::isnan(times[next])) continue;
    const double pace = (times[next] - times[known]) / static_cast<double>(next - known);
    while (++known < next) times[known] = times[known - 1] + pace;
  }
  if (!std::is_sorted(times.begin(), times.end()) || times.front() == times.back()) return {};
  return times;
}

}  // namespace

Stretch::Stretch(const Subject& subject, std::size_t sequence, std::size_t most)
    : steps_{subject.data.offsets()[sequence], subject.data.offsets()[sequence + 1]},
      places_(times_of_steps(subject.dataset, steps_)) {
  steps_.end = steps_.first + std::min(most, steps_.size());
  const bool timed = !places_.empty();
  places_.resize(steps_.size());
  if (!timed) std::iota(places_.begin(), places_.end(), 1.0);
  const Range range{edge(steps_.first), edge(steps_.end)};
  if (!timed) {
    axis_ = count_axis(subject.schema.format == Format::table ? "time step" : "position", range);
    return;
  }
  const std::string name = io::printable(subject.dataset->index());
  constexpr double within_calendar = 6e10;
  const bool dates = subject.dataset->times().dates && range.low > -within_calendar &&
                     range.high < within_calendar;
  const bool whole = std::all_of(places_.begin(), places_.end(),
                                 [](double place) { return place == std::floor(place); });
  axis_ = (dates ? date_axis : whole ? count_axis : number_axis)(name, range);
}

double Stretch::edge(std::size_t step) const {
  const std::size_t index = step - steps_.first;
  const std::size_t last = places_.size() - 1;
  if (index > 0 && index <= last) return std::midpoint(places_[index - 1], places_[index]);
  const double half =
      last == 0 ? 0.5 : (places_[last] - places_[0]) / static_cast<double>(2 * last);
  return index == 0 ? places_[0] - half : places_[last] + half;
}

double Stretch::middle(Window window) const {
  return std::midpoint(places_[window.first - steps_.first],
                       places_[window.end - 1 - steps_.first]);
}

std::vector<Window> Stretch::windows(std::size_t most) const {
  const std::size_t count = std::min(most, steps_.size());
  std::vector<Window> windows;
  for (std::size_t index = 0; index < count; ++index) {
    windows.push_back({steps_.first + index * steps_.size() / count,
                       steps_.first + (index + 1) * steps_.size() / count});
  }
  return windows;
}

std::vector<double> Stretch::edges(std::span<const Window> windows) const {
  std::vector<double> edges{edge(windows.front().first)};
  for (const Window& window : windows) edges.push_back(edge(window.end));
  return edges;
}

}  // namespace onegin::views
