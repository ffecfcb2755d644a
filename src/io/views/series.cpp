#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "io/text.hpp"
#include "io/views/shapes.hpp"
#include "io/views/stretch.hpp"
#include "io/views/subject.hpp"

namespace onegin::views {
namespace {

/// About as many as a chart is wide in pixels.
constexpr std::size_t most_windows = 800;
/// Of one column, over all the sequences that are drawn.
constexpr std::size_t most_values = 4000;
constexpr std::size_t most_stays = 500;
constexpr std::size_t most_lanes = 12;

std::vector<Window> stays_in(const Subject& subject, Window steps) {
  std::vector<Window> stays;
  for (std::size_t step = steps.first; step < steps.end && !subject.path.empty(); ++step) {
    if (stays.empty() || subject.path[step] != subject.path[step - 1]) stays.push_back({step});
    stays.back().end = step + 1;
  }
  return stays;
}

/// The charts of one stretch.
class SeriesCharts {
 public:
  SeriesCharts(const Subject& subject, std::size_t sequence, std::size_t most_steps)
      : subject_(subject),
        stretch_(subject, sequence, most_steps),
        stays_(stays_in(subject, stretch_.steps())) {}

  const std::vector<Window>& stays() const { return stays_; }

  Figure figure(std::string title) {
    figure_.title = std::move(title);
    if (!subject_.path.empty()) say("Shading marks the most probable path.");
    if (stays_.size() > most_stays)
      say("It changes too often to draw, so only windows that one state nearly fills are shaded.");
    for (const std::size_t column : subject_.columns) {
      const Variable variable(subject_, column);
      Chart chart = variable.kind == Variable::Kind::symbol ? symbols(variable) : values(variable);
      shade(chart);
      figure_.charts.push_back(std::move(chart));
    }
    figure_.charts.push_back(subject_.model.chain_sizes().empty() ? states() : chains());
    say("Each lane at the bottom is filled to the probability of its state, given the whole "
        "sequence.");
    return std::move(figure_);
  }

 private:
  void say(const std::string& sentence) {
    if (figure_.caption.find(sentence) != std::string::npos) return;
    figure_.caption += (figure_.caption.empty() ? "" : " ") + sentence;
  }

  /// The colour of the state that holds three quarters of the window, or else ink.
  int colour_in(Window window) const {
    std::array<std::size_t, palette.size()> counts{};
    for (std::size_t step = window.first; step < window.end; ++step) {
      if (const int colour = colour_of(subject_, subject_.path[step]); colour >= 0)
        ++counts[colour];
    }
    const auto* most = std::max_element(counts.begin(), counts.end());
    return 4 * *most >= 3 * window.size() ? static_cast<int>(most - counts.begin()) : ink;
  }

  void shade(Chart& chart) const {
    std::vector<Layer> layers;
    for (const std::size_t state : subject_.coloured)
      layers.push_back({Mark::shade, colour_of(subject_, state), state_label(subject_, state)});
    const std::vector<Window> windows =
        stays_.size() > most_stays ? stretch_.windows(most_windows) : stays_;
    for (std::size_t first = 0, end = 0; first < windows.size(); first = end) {
      const int colour = colour_in(windows[first]);
      for (end = first + 1; end < windows.size() && colour_in(windows[end]) == colour;) ++end;
      if (colour == ink) continue;
      add_box(layers[colour],
              {stretch_.edge(windows[first].first), stretch_.edge(windows[end - 1].end)},
              {chart.y.from, chart.y.to});
    }
    chart.layers.insert(chart.layers.begin(), layers.begin(), layers.end());
  }

  Chart values(const Variable& variable) {
    const bool each =
        stretch_.steps().size() <= std::max(most_windows, most_values / subject_.sequences.size());
    const bool angle = variable.kind == Variable::Kind::angle;
    Layer spread{Mark::area, ink, "", 0.25};
    Layer middle{angle ? Mark::points : Mark::line, ink, "", angle ? 2.5 : 1};
    for (const Window window : stretch_.windows(each ? most_values : most_windows)) {
      if (angle || each) {
        middle.add(stretch_.middle({window.first, window.first + 1}), variable(window.first));
      } else {
        add_summary(variable, window, spread, middle);
      }
    }
    if (!each) {
      say(angle ? "Angles are an even sample."
                : fmt::format("The line and the band are the mean and the range of about {} steps.",
                              divide_up(stretch_.steps().size(), most_windows)));
    }
    const Range range = range_of(spread.y.empty() ? middle.y : spread.y).padded();
    const bool count = variable.kind == Variable::Kind::count;
    Chart chart{"",
                stretch_.axis(),
                (count ? count_axis : number_axis)(variable.name, range),
                {std::move(spread), std::move(middle)}};
    if (each && stays_.size() <= most_stays && 3 * stays_.size() > stretch_.steps().size())
      add_dots(chart);
    return chart;
  }

  /// Shading alone is a blur where stays are brief, so each value also gets its state's colour.
  void add_dots(Chart& chart) {
    say("So do the colours of the dots.");
    chart.layers.back().colour = grey;
    const Layer line = chart.layers.back();
    for (const std::size_t state : subject_.coloured) {
      Layer dots{Mark::points, colour_of(subject_, state), "", 4.5};
      for (std::size_t index = 0; index < line.x.size(); ++index) {
        if (subject_.path[stretch_.steps().first + index] == static_cast<State>(state))
          dots.add(line.x[index], line.y[index]);
      }
      chart.layers.push_back(std::move(dots));
    }
  }

  void add_summary(const Variable& variable, Window window, Layer& spread, Layer& middle) const {
    Range range;
    double total = 0;
    double count = 0;
    for (std::size_t step = window.first; step < window.end; ++step) {
      const double value = variable(step);
      if (std::isnan(value)) continue;
      range.add(value);
      total += value;
      ++count;
    }
    if (!range.empty())
      add_box(spread, {stretch_.edge(window.first), stretch_.edge(window.end)}, range);
    middle.add(stretch_.middle(window), total / count);
  }

  /// The mean of `value(step)` in each window.
  template <class Value>
  static std::vector<double> means(std::span<const Window> windows, Value value) {
    std::vector<double> result;
    for (const Window window : windows) {
      double total = 0;
      for (std::size_t step = window.first; step < window.end; ++step) total += value(step);
      result.push_back(total / static_cast<double>(window.size()));
    }
    return result;
  }

  /// Fills a lane from its bottom to `levels`, which run from 0 to 1.
  void add_lane(Layer& layer, std::size_t lane, std::span<const Window> windows,
                std::vector<double> levels) const {
    const auto bottom = static_cast<double>(lane + 1);
    for (double& level : levels) level = bottom - 0.85 * level;
    add_bars(layer, stretch_.edges(windows), levels, bottom);
  }

  Chart symbols(const Variable& variable) {
    constexpr std::size_t coarse_windows = 150;
    const bool each = stretch_.steps().size() <= most_windows;
    const std::vector<Window> windows = stretch_.windows(each ? most_windows : coarse_windows);
    Layer layer{Mark::area, ink, "", 0.6};
    std::vector<std::string> names;
    for (const std::size_t symbol : variable.common_symbols(most_lanes)) {
      std::vector<double> shares = means(
          windows, [&](std::size_t step) { return variable(step) == static_cast<double>(symbol); });
      const Range range = range_of(shares);
      for (double& share : shares)
        share = range.width() > 0 ? (share - range.low) / range.width() : share;
      add_lane(layer, names.size(), windows, std::move(shares));
      names.push_back(variable.symbol_name(symbol));
    }
    if (!each) {
      say(fmt::format(
          "A symbol's lane shows its share of about {} steps, from its least to its greatest.",
          divide_up(stretch_.steps().size(), coarse_windows)));
    }
    if (subject_.schema.columns[variable.column].symbols.size() > most_lanes)
      say(fmt::format("Only the {} commonest symbols have lanes.", most_lanes));
    return {"", stretch_.axis(), lane_axis(variable.name, names), {std::move(layer)}};
  }

  template <class Probability>
  void add_probabilities(Chart& chart, int colour, Probability probability) const {
    const std::vector<Window> windows = stretch_.windows(most_windows);
    Layer layer{Mark::area, colour};
    add_lane(layer, chart.layers.size(), windows, means(windows, probability));
    chart.layers.push_back(std::move(layer));
  }

  Chart states() const {
    Chart chart{"", stretch_.axis()};
    std::vector<std::string> names;
    for (const std::size_t state : subject_.coloured) {
      add_probabilities(chart, colour_of(subject_, state),
                        [&](std::size_t step) { return subject_.posteriors(step, state); });
      names.push_back(subject_.schema.states[state]);
    }
    if (names.size() < subject_.model.states()) {
      add_probabilities(chart, grey, [&](std::size_t step) {
        double rest = 1;
        for (const std::size_t state : subject_.coloured) rest -= subject_.posteriors(step, state);
        return rest;
      });
      names.emplace_back("others");
    }
    chart.y = lane_axis("P(state)", names);
    return chart;
  }

  Chart chains() {
    Chart chart{"", stretch_.axis()};
    std::vector<std::string> names;
    const std::vector<std::size_t> sizes = subject_.model.chain_sizes();
    for (std::size_t chain = 0, first = 0; chain < sizes.size(); first += sizes[chain++]) {
      // The other lane of a chain with two states would only mirror this one.
      for (std::size_t state = sizes[chain] == 2 ? 1 : 0; state < sizes[chain]; ++state) {
        if (names.size() == most_lanes) {
          say(fmt::format("Only the first {} states of the chains have lanes.", most_lanes));
          break;
        }
        add_probabilities(chart, grey, [&](std::size_t step) {
          return subject_.chain_posteriors(step, first + state);
        });
        names.push_back(fmt::format("chain {} in {}", chain, state));
      }
    }
    chart.y = lane_axis("", names);
    return chart;
  }

  const Subject& subject_;
  Stretch stretch_;
  std::vector<Window> stays_;
  Figure figure_;
};

}  // namespace

std::vector<Figure> series(const Subject& subject) {
  constexpr std::size_t stays_in_close_up = 60;
  std::vector<Figure> figures;
  std::vector<Figure> close_ups;
  for (const std::size_t sequence : subject.sequences) {
    const std::span<const std::size_t> offsets = subject.data.offsets();
    const std::string id = io::printable(sequence_id(subject, sequence));
    const std::string title = subject.data.count() == 1 ? "" : "Sequence " + id;
    if (offsets[sequence] == offsets[sequence + 1]) {
      figures.push_back(omitted(title, "It has no steps."));
      continue;
    }
    SeriesCharts whole(subject, sequence, std::numeric_limits<std::size_t>::max());
    figures.push_back(whole.figure(title));
    if (whole.stays().size() <= most_stays || !close_ups.empty()) continue;
    const std::size_t steps = whole.stays()[stays_in_close_up].first - offsets[sequence];
    close_ups.push_back(SeriesCharts(subject, sequence, steps)
                            .figure(fmt::format("The first {} steps{}", steps,
                                                title.empty() ? "" : " of sequence " + id)));
  }
  figures.insert(figures.end(), close_ups.begin(), close_ups.end());
  return figures;
}

}  // namespace onegin::views
