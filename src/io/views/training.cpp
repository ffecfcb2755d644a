#include <fmt/core.h>

#include "io/summary/model_grid.hpp"
#include "io/views/shapes.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {

Figure training(const FitRecord& record) {
  Figure figure{"Training",
                "The objective of the winning start: its log-likelihood, with any prior."};
  if (record.history.size() < 2)
    return omitted(figure.title, "The fit has no curve of iterations.");
  if (record.iterations > record.history.size())
    figure.caption += " Each accelerated step counts once.";
  Layer line{Mark::line, ink, "", 1.5};
  for (const double objective : record.history)
    line.add(static_cast<double>(line.x.size() + 1), objective);
  figure.charts = {{"",
                    count_axis("iteration", range_of(line.x).padded()),
                    number_axis("objective", range_of(line.y).padded()),
                    {line}}};
  if (record.history.size() == FitRecord::most_history)
    figure.omissions = {
        fmt::format("Only the first {} iterations were recorded.", FitRecord::most_history)};
  return figure;
}

Figure selection(const FitRecord& record, std::size_t chosen) {
  Figure figure{
      "Choice of states",
      "Lower is better, but a fit that collapsed onto repeated values loses to any sound one."};
  if (record.candidates.size() < 2)
    return omitted(figure.title, "Only one number of states was tried.");
  Chart chart;
  Range across;
  Range up;
  const auto add = [&](Mark mark, const char* name, double Candidate::*criterion) {
    Layer line{mark, ink, name, 1.5};
    for (const Candidate& tried : record.candidates) {
      line.add(static_cast<double>(tried.states), tried.*criterion);
      across.add(line.x.back());
      up.add(line.y.back());
    }
    chart.layers.push_back(line);
    chart.layers.push_back({Mark::points, ink, "", 5, line.x, line.y});
  };
  add(Mark::line, "BIC", &Candidate::bic);
  add(Mark::guide, "AIC", &Candidate::aic);
  if (io::has_other_criterion(record.candidates)) {
    add(Mark::line, "the fit's criterion", &Candidate::score);
    chart.layers[chart.layers.size() - 2].colour = grey;
  }
  chart.x = count_axis("states", {across.low - 0.5, across.high + 0.5});
  chart.y = number_axis("criterion", up.padded());
  Layer choice{Mark::area, grey, "chosen", 0.3};
  add_box(choice, {static_cast<double>(chosen) - 0.25, static_cast<double>(chosen) + 0.25},
          up.padded());
  chart.layers.insert(chart.layers.begin(), std::move(choice));
  figure.charts = {std::move(chart)};
  return figure;
}

}  // namespace onegin::views
