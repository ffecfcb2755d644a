#include "io/views/beginning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace onegin::views {

Sequences beginning(const Subject& subject, std::size_t most, Figure& figure) {
  constexpr std::size_t most_numbers = 20000000;
  constexpr std::size_t enough_steps = 1000;
  const Sequences& data = subject.data;
  const std::size_t width = subject.model.expansion().start.size() + data.columns();
  most = std::max(std::min(most, most_numbers / width), enough_steps);
  const std::span<const std::size_t> offsets = data.offsets();
  const std::size_t whole = *(std::upper_bound(offsets.begin(), offsets.end(), most) - 1);
  const std::size_t steps = 2 * whole >= most ? whole : std::min(most, data.rows());
  std::vector<std::size_t> lengths;
  for (std::size_t sequence = 0; offsets[sequence] < steps; ++sequence)
    lengths.push_back(std::min(steps, offsets[sequence + 1]) - offsets[sequence]);
  if (steps < data.rows())
    figure.omissions.push_back(
        fmt::format("To save time, only the first {} steps are checked.", steps));
  return Sequences(data.values(), data.type(), steps, data.columns(), lengths)
      .with_labels(data.labels().first(std::min(data.labels().size(), steps)));
}

}  // namespace onegin::views
