#include "io/report/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/report/html.hpp"
#include "io/report/svg_path.hpp"
#include "io/text.hpp"
#include "io/views/axes.hpp"

namespace onegin::io {
namespace {

using views::Chart;
using views::Layer;
using views::Mark;
using views::Scale;

/// In pixels, and generous for most fonts.
constexpr double character_width = 7;

std::string colour_value(int colour) {
  if (colour >= 0) return std::string(views::palette[colour]);
  return colour == views::ink ? "currentColor" : "#8a8f98";
}

/// The attributes that draw a path as the layer asks.
std::string paint(const Layer& layer) {
  const std::string colour = colour_value(layer.colour);
  if (layer.mark == Mark::shade && layer.colour >= 0)
    return fmt::format(R"svg(fill="url(#hatch{})")svg", layer.colour);
  if (layer.mark == Mark::shade || layer.mark == Mark::area)
    return fmt::format(R"(fill="{}" opacity="{}")", colour,
                       layer.mark == Mark::area ? layer.size : 0.2);
  std::string dashes = layer.mark == Mark::guide ? "4 3" : "";
  if (layer.mark == Mark::curve) {
    for (const double length : views::dash_patterns[layer.colour])
      dashes += fmt::format("{} ", length * layer.size);
  }
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{:.2g}" {})", colour, layer.size,
                     dashes.empty() ? R"(stroke-linecap="round")"
                                    : fmt::format(R"(stroke-dasharray="{}")", dashes));
}

std::string text_at_percent(std::string_view kind, double across, double down,
                            std::string_view text) {
  return fmt::format(R"(<text class="{}" x="{:.2f}%" y="{:.2f}%">{}</text>)", kind, 100 * across,
                     100 * down, escaped(text));
}

double widest_tick(const views::Axis& axis) {
  std::size_t most = 0;
  for (const views::Tick& tick : axis.ticks) most = std::max(most, count_characters(tick.label));
  return character_width * static_cast<double>(most);
}

double left_margin(const Chart& chart) { return std::max(widest_tick(chart.y), 28.0) + 26; }

std::string horizontal_axis(const views::Axis& axis) {
  constexpr double narrow = 230;
  const double wanted = (widest_tick(axis) + 5) * static_cast<double>(axis.ticks.size());
  const auto stride = static_cast<std::size_t>(std::ceil(wanted / narrow));
  std::string svg;
  for (std::size_t index = 0; index < axis.ticks.size(); ++index) {
    const double at = fraction_of(axis, axis.ticks[index].at);
    svg +=
        fmt::format(R"(<rect class="tick" x="{:.2f}%" y="100%" width="1" height="4"/>)", 100 * at);
    const std::string& label = axis.ticks[index].label;
    std::string kind = index % stride == 0 ? "x" : "x crowded";
    if (at > 0.95 && label.size() > 6) kind += " last";
    svg += text_at_percent(kind, at, 1, label);
  }
  return svg + text_at_percent("x name", 0.5, 1, axis.label);
}

std::string vertical_axis(const views::Axis& axis, double height, double left) {
  std::string svg;
  for (const views::Tick& tick : axis.ticks)
    svg += text_at_percent("y", 0, 1 - fraction_of(axis, tick.at), tick.label);
  const auto room = static_cast<std::size_t>(height / character_width) + 2;
  return svg + fmt::format(
                   R"svg(<text class="name" transform="translate({},{}) rotate(-90)">{}</text>)svg",
                   12 - left, height / 2, escaped(views::abridged(axis.label, room)));
}

std::string grid_lines(const views::Axis& axis) {
  std::string svg;
  for (const views::Tick& tick : axis.ticks) {
    const double at = axis.scale == Scale::names ? tick.at + 0.5 : tick.at;
    svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)",
                       100 * (1 - fraction_of(axis, at)));
  }
  return svg;
}

double height_of(const Chart& chart, double usual, double lane) {
  if (chart.x.scale == Scale::names) return std::min(30 * chart.y.from, 400.0);
  if (chart.y.scale != Scale::names) return usual;
  return std::max(lane * chart.y.from, 72.0);
}

}  // namespace

std::string svg_patterns() {
  constexpr std::array<std::string_view, views::palette.size()> strokes = {
      "", "M0 4h8", "M0 4h8", "M3 4h2", "M0 4h8M4 0v8", "M0 4h8", "M0 4h8M4 0v8", "M1 4h5"};
  constexpr std::array<int, views::palette.size()> angles = {0, -45, 45, 45, 45, 0, 0, 20};
  std::string patterns;
  for (std::size_t colour = 0; colour < strokes.size(); ++colour) {
    patterns += fmt::format(
        R"svg(<pattern id="hatch{0}" width="8" height="8" patternUnits="userSpaceOnUse" )svg"
        R"svg(patternTransform="rotate({1})"><rect width="8" height="8" fill="{2}"/>)svg"
        R"svg(<path d="{3}" stroke="{2}"/></pattern>)svg",
        colour, angles[colour], views::palette[colour], strokes[colour]);
  }
  return element(R"(svg class="patterns" aria-hidden="true")", patterns);
}

std::string svg_swatch(const Layer& layer) {
  const bool filled = layer.mark == Mark::area || layer.mark == Mark::shade;
  const char* path = filled ? "M0 0h26v14H0" : layer.mark == Mark::points ? "M13 7h0" : "M0 7h26";
  return fmt::format(R"(<svg class="swatch" aria-hidden="true"><path d="{}" {}/></svg>)", path,
                     paint(layer));
}

std::string svg_legend(std::span<const Chart> charts) {
  std::set<std::string> seen{""};
  std::string items;
  for (const Chart& chart : charts) {
    for (const Layer& layer : chart.layers) {
      if (layer.mark != Mark::text && seen.insert(layer.label).second)
        items += element("li", svg_swatch(layer) + escaped(layer.label));
    }
  }
  return items.empty() ? "" : element(R"(ul class="legend")", items) + '\n';
}

std::string SvgCharts::layer(const Chart& chart, const Layer& layer) {
  if (layer.mark == Mark::text) {
    return text_at_percent("note", fraction_of(chart.x, layer.x[0]),
                           1 - fraction_of(chart.y, layer.y[0]), layer.label);
  }
  const std::string path = svg_path(chart, layer);
  if (path.empty()) return "";
  if (layer.mark != Mark::shade) {
    return fmt::format(
        R"(<svg viewBox="0 0 {0} {0}" preserveAspectRatio="none"><path {1} d="{2}"/></svg>)",
        svg_units, paint(layer), path);
  }
  // A pattern would stretch with the path, so the path only cuts it out.
  return fmt::format(
      R"svg(<clipPath id="clip{0}" clipPathUnits="objectBoundingBox"><path transform="scale({1})" )svg"
      R"svg(d="{2}"/></clipPath><rect width="100%" height="100%" {3} clip-path="url(#clip{0})"/>)svg",
      ++clips_, 1.0 / svg_units, path, paint(layer));
}

std::string SvgCharts::layers(const Chart& chart) {
  std::string svg;
  for (const Layer& one : chart.layers) svg += layer(chart, one) + '\n';
  return svg;
}

std::string SvgCharts::framed(const Chart& chart, const Frame& frame) {
  std::string svg = chart.x.scale == Scale::names ? "" : grid_lines(chart.y);
  svg += layers(chart) + R"(<rect class="frame" width="100%" height="100%"/>)";
  svg += vertical_axis(chart.y, frame.height, frame.left);
  if (frame.bottom) svg += horizontal_axis(chart.x);
  const std::string opening =
      fmt::format(R"(svg role="img" aria-label="{} against {}" height="{:.0f}")",
                  escaped(chart.y.label), escaped(chart.x.label), frame.height);
  return element(fmt::format(R"(div class="chart{}" style="padding-left:{}px")",
                             frame.bottom ? "" : " upper", frame.left),
                 paragraph(chart.title, "h4") + element(opening, svg));
}

std::string SvgCharts::diagram(const Chart& chart) {
  constexpr double pixels_per_unit = 90;
  const double width = chart.x.to - chart.x.from;
  const std::string opening =
      fmt::format(R"(svg role="img" aria-label="diagram" style="aspect-ratio:{:.3f}")",
                  width / (chart.y.to - chart.y.from));
  return element(
      fmt::format(R"(div class="diagram" style="width:{:.0f}px")", pixels_per_unit * width),
      paragraph(chart.title, "h4") + element(opening, layers(chart)));
}

std::string SvgCharts::apart(std::span<const Chart> charts) {
  std::string html;
  for (const Chart& chart : charts) {
    html += chart.y.scale == Scale::hidden
                ? diagram(chart)
                : framed(chart, {height_of(chart, 190, 18), left_margin(chart)});
  }
  return element(R"(div class="apart")", html);
}

std::string SvgCharts::stacked(std::span<const Chart> charts) {
  double left = 0;
  for (const Chart& chart : charts) left = std::max(left, left_margin(chart));
  std::string html;
  for (const Chart& chart : charts)
    html += framed(chart, {height_of(chart, charts.size() > 2 ? 120 : 190, 25), left,
                           &chart == &charts.back()});
  return html;
}

}  // namespace onegin::io
