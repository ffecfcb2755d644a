#include <fmt/core.h>

#include "io/views/axes.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {

Figure scatter(const Subject& subject) {
  constexpr std::size_t most_points = 2000;
  std::vector<const Variable*> pair;
  const std::vector<Variable> variables = emitted_variables(subject);
  for (const Variable& variable : variables) {
    if (variable.kind != Variable::Kind::symbol) pair.push_back(&variable);
  }
  Figure figure{"Scatter"};
  if (pair.size() < 2) return omitted(figure.title, "There are not two columns of numbers.");
  if (!subject.model.exact()) return omitted(figure.title, inexact_cause);
  Chart chart;
  for (const std::size_t state : subject.coloured)
    chart.layers.push_back({Mark::points, colour_of(subject, state), "", 4});
  Range across;
  Range up;
  const std::size_t stride = divide_up(subject.data.rows(), most_points);
  for (std::size_t step = 0; step < subject.data.rows(); step += stride) {
    const int colour = colour_of(subject, subject.path[step]);
    const double x = (*pair[0])(step);
    const double y = (*pair[1])(step);
    if (colour < 0 || !std::isfinite(x + y)) continue;
    chart.layers[colour].add(x, y);
    across.add(x);
    up.add(y);
  }
  for (const std::size_t state : subject.coloured) {
    const Layer& points = chart.layers[colour_of(subject, state)];
    const auto count = static_cast<double>(points.x.size());
    if (count == 0) continue;
    chart.layers.push_back({Mark::text,
                            ink,
                            state_label(subject, state),
                            1,
                            {sum(points.x) / count},
                            {sum(points.y) / count}});
  }
  chart.x = number_axis(pair[0]->name, across.padded());
  chart.y = number_axis(pair[1]->name, up.padded());
  figure.charts = {std::move(chart)};
  figure.caption =
      "Points have the colour of the most probable path, and a state's name stands at their mean.";
  if (stride > 1) figure.omissions = {fmt::format("One step in {} is drawn as a point.", stride)};
  return figure;
}

}  // namespace onegin::views
