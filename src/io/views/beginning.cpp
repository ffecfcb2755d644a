#include "io/views/beginning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/views/subject.hpp"

namespace onegin::views {

Beginning::Beginning(const Subject& subject, std::size_t most) : subject_(subject) {
  constexpr std::size_t most_numbers = 20000000;
  constexpr std::size_t enough_steps = 1000;
  const Sequences& data = subject.data;
  const std::size_t width = subject.model.expansion().start.size() + data.columns();
  most = std::max(std::min(most, most_numbers / width), enough_steps);
  const std::span<const std::size_t> offsets = data.offsets();
  const std::size_t whole = *(std::upper_bound(offsets.begin(), offsets.end(), most) - 1);
  const std::size_t steps = 2 * whole >= most ? whole : std::min(most, data.rows());
  for (std::size_t sequence = 0; offsets[sequence] < steps; ++sequence)
    lengths_.push_back(std::min(steps, offsets[sequence + 1]) - offsets[sequence]);
  values_ = Matrix::unset(steps, data.columns());
  for (std::size_t cell = 0; cell < steps * data.columns(); ++cell)
    values_.values()[cell] = data.value(cell / data.columns(), cell % data.columns());
  for (const Variable& variable : emitted_variables(subject)) {
    for (std::size_t step = 0; step < steps; ++step)
      values_(step, variable.column) = variable(step);
  }
}

Sequences Beginning::sequences() const {
  const std::span<const State> labels = subject_.data.labels();
  return Sequences(values_, lengths_)
      .with_labels(labels.first(std::min(labels.size(), values_.rows())));
}

void Beginning::note_in(Figure& figure) const {
  if (values_.rows() == subject_.data.rows()) return;
  figure.omissions.push_back(
      fmt::format("To save time, only the first {} steps are checked.", values_.rows()));
}

}  // namespace onegin::views
