#include <fmt/core.h>

#include <algorithm>

#include "io/views/beginning.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {
namespace {

/// Enough steps for a smooth curve.
constexpr std::size_t plenty_of_steps = 100000;

/// The stays in one state, counted by their length less one.
struct Stays {
  std::vector<double> all;
  std::vector<double> ended;  ///< Those that the end of a sequence did not cut short.

  void add(std::size_t length, bool cut) {
    all.resize(std::max(all.size(), length));
    ended.resize(all.size());
    ++all[length - 1];
    if (!cut) ++ended[length - 1];
  }

  /// The share that last at least 1, 2, ... steps, as Kaplan and Meier estimate it.
  std::vector<double> survival() const {
    std::vector<double> shares{1};
    double at_risk = sum(all);
    for (std::size_t index = 0; index < all.size(); ++index) {
      shares.push_back(shares.back() * (1 - ended[index] / at_risk));
      at_risk -= all[index];
    }
    return shares;
  }
};

/// Adds those of one sequence to those of each colour.
void count_stays(const Subject& subject, std::span<const State> path, std::span<Stays> stays) {
  for (std::size_t first = 0, end = 0; first < path.size(); first = end) {
    while (end < path.size() && path[end] == path[first]) ++end;
    if (const int colour = colour_of(subject, path[first]); colour >= 0)
      stays[colour].add(end - first, end == path.size());
  }
}

/// The most probable path has too few short stays, but drawn paths have the model's if it is right.
std::vector<Stays> drawn_stays(const Subject& subject, const Sequences& data) {
  const std::size_t draws = std::min<std::size_t>(divide_up(plenty_of_steps, data.rows()), 50);
  const std::span<const std::size_t> offsets = data.offsets();
  std::vector<Stays> stays(subject.coloured.size());
  for (const Path& path : subject.model.sample_paths(data, draws, 0, subject.execution)) {
    for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
      const std::size_t length = offsets[sequence + 1] - offsets[sequence];
      count_stays(subject, std::span(path.states).subspan(offsets[sequence], length), stays);
    }
  }
  return stays;
}

/// In sequences with the lengths, regressors and covariates of the data's.
std::vector<Stays> simulated_stays(const Subject& subject, const Sequences& data) {
  const std::size_t columns = subject.model.given_columns();
  std::vector<Stays> stays(subject.coloured.size());
  for (std::size_t draw = 0, steps = 0; steps < plenty_of_steps; ++draw) {
    const std::size_t first = data.offsets()[draw % data.count()];
    const std::size_t length = data.offsets()[draw % data.count() + 1] - first;
    Matrix given = Matrix::unset(length, columns);
    for (std::size_t cell = 0; cell < length * columns; ++cell)
      given.values()[cell] =
          data.value(first + cell / columns, data.columns() - columns + cell % columns);
    count_stays(subject, subject.model.sample(length, draw, given).states, stays);
    steps += length;
  }
  return stays;
}

template <class Survival>
Chart survival_chart(const Subject& subject, std::size_t state, std::span<const double> seen,
                     Survival expected) {
  constexpr std::size_t most_lengths = 150;
  constexpr double rare = 0.005;
  constexpr std::size_t few = 6;
  // The last share is that beyond the longest stay, which the data say nothing of.
  const auto share = [&](std::size_t beyond) {
    return beyond + 1 < seen.size() ? seen[beyond] : 0;
  };
  std::size_t longest = std::max(seen.size(), few);
  while (longest > few && std::max(share(longest - 1), expected(longest - 1)) < rare) --longest;
  const std::size_t stride = divide_up(longest, most_lengths);
  std::vector<double> edges{0.5};
  std::vector<double> tops;
  Layer model{Mark::line, ink, "model", 1.5};
  for (std::size_t beyond = 0; beyond < longest; beyond += stride) {
    edges.push_back(edges.back() + static_cast<double>(stride));
    tops.push_back(share(beyond));
    model.add(static_cast<double>(beyond + 1), expected(beyond));
  }
  Layer bars{Mark::area, colour_of(subject, state), "", 0.6};
  add_bars(bars, edges, tops);
  Chart chart{state_label(subject, state),
              count_axis("steps", {0.5, edges.back()}),
              number_axis("share lasting so long", {0, 1.04}),
              {std::move(bars), model}};
  if (longest <= 3 * few) chart.layers.push_back({Mark::points, ink, "", 5, model.x, model.y});
  return chart;
}

}  // namespace

Figure durations(const Subject& subject) {
  const Hmm& model = subject.model;
  Figure figure{
      "Durations",
      "The share of stays that last at least so many steps. Bars count them in paths drawn "
      "from the posterior, allowing for those that the end of a sequence cuts short."};
  if (!model.exact()) return omitted(figure.title, inexact_cause);
  if (model.states() == 1) return omitted(figure.title, "A single state lasts forever.");
  if (!model.plain()) figure.caption += " The model's line comes from simulation.";
  const Sequences data = beginning(subject, subject.data.rows(), figure);
  const std::vector<Stays> drawn = drawn_stays(subject, data);
  const std::vector<Stays> simulated =
      model.plain() ? std::vector<Stays>(drawn.size()) : simulated_stays(subject, data);
  for (std::size_t colour = 0; colour < drawn.size(); ++colour) {
    const std::size_t state = subject.coloured[colour];
    if (drawn[colour].all.empty()) {
      figure.omissions.push_back(
          fmt::format("No drawn path visits {}.", state_label(subject, state)));
      continue;
    }
    const std::vector<double> shares = simulated[colour].survival();
    figure.charts.push_back(
        survival_chart(subject, state, drawn[colour].survival(), [&](std::size_t beyond) {
          if (model.plain()) return std::pow(model.transitions()(state, state), beyond);
          if (beyond < shares.size()) return shares[beyond];
          return shares.back() == 0 ? 0 : not_a_number;
        }));
  }
  return figure;
}

}  // namespace onegin::views
