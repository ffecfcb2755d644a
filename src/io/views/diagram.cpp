#include "io/views/diagram.hpp"

#include <fmt/core.h>

#include <complex>
#include <numbers>

#include "io/views/shapes.hpp"

namespace onegin::views {
namespace {

using Point = std::complex<double>;

constexpr double turn = 2 * std::numbers::pi;
constexpr double node_radius = 0.26;
constexpr int points_per_curve = 48;

/// With enough digits to tell it from 1.
std::string probability_text(double probability) {
  if (probability < 0.1 || probability >= 1) return fmt::format("{:.2g}", probability);
  const double decimals = std::clamp(std::ceil(-std::log10(1 - probability) - 1e-9), 2.0, 6.0);
  return fmt::format("{:.{}f}", probability, static_cast<int>(decimals));
}

Layer through(Layer layer, std::span<const Point> points) {
  for (const Point point : points) layer.add(point.real(), point.imag());
  return layer;
}

std::vector<Point> circle(Point centre, double radius, double first_angle) {
  std::vector<Point> points;
  for (int point = 0; point <= points_per_curve; ++point)
    points.push_back(centre + std::polar(radius, first_angle + turn * point / points_per_curve));
  return points;
}

/// It bends to its left, so the move back has room on the other side.
std::vector<Point> arc(Point from, Point to) {
  const Point control = (from + to) / 2.0 + (to - from) * Point(0, 0.2);
  std::vector<Point> points;
  for (int point = 0; point <= points_per_curve; ++point) {
    const double t = static_cast<double>(point) / points_per_curve;
    points.push_back((1 - t) * (1 - t) * from + 2 * t * (1 - t) * control + t * t * to);
  }
  return points;
}

Layer text_at(Point place, std::string text) {
  return {Mark::text, ink, std::move(text), 1, {place.real()}, {place.imag()}};
}

/// Along the part of the course that lies outside the two nodes.
void add_arrow(Chart& chart, std::vector<Point> course, Point from, Point to, double probability) {
  const double head = 0.09 + 0.05 * std::sqrt(probability);
  const auto remove_near = [&](Point place, double distance) {
    std::erase_if(course, [&](Point point) { return std::abs(point - place) < distance; });
  };
  remove_near(from, node_radius);
  remove_near(to, node_radius);
  const Point tip = course.back();
  remove_near(tip, 0.7 * head);
  const Point back = std::polar(head, std::arg(course.back() - tip));
  const std::array corners = {tip, tip + back * Point(1, 0.42), tip + back * Point(1, -0.42)};
  chart.layers.push_back(
      through({Mark::line, grey, "", 0.8 + 2.4 * std::sqrt(probability)}, course));
  chart.layers.push_back(through({Mark::area, grey}, corners));
}

void fit_axes(Chart& chart) {
  Range across;
  Range up;
  for (const Layer& layer : chart.layers) {
    for (const double x : layer.x) across.add(x);
    for (const double y : layer.y) up.add(y);
  }
  const double middle = std::midpoint(across.low, across.high);
  const double reach = std::max(1.9, across.width() / 2 + 0.25);
  chart.x = {"", middle - reach, middle + reach};
  chart.y = {"", up.low - 0.15, up.high + 0.15};
}

}  // namespace

bool Graph::matters(std::size_t from, std::size_t to) const {
  const double leaving = sum(moves.row(from)) - moves(from, from);
  return from != to && moves(from, to) > 0 && moves(from, to) >= leaving / 100;
}

Chart diagram(const Graph& graph) {
  const std::size_t count = graph.names.size();
  const double radius = count <= 2 ? 0.8 : std::max(1.0, 0.21 * static_cast<double>(count));
  const auto place = [&](std::size_t node) {
    const double first = count == 2 ? turn / 2 : count == 4 ? 3 * turn / 8 : turn / 4;
    return std::polar(radius,
                      first - turn * static_cast<double>(node) / static_cast<double>(count));
  };
  Chart chart{graph.title};
  std::vector<Layer> texts;
  for (std::size_t from = 0; from < count; ++from) {
    const Point here = place(from);
    for (std::size_t to = 0; to < count; ++to) {
      if (!graph.matters(from, to)) continue;
      const std::vector<Point> course = arc(here, place(to));
      add_arrow(chart, course, here, place(to), graph.moves(from, to));
      const Point along = course[points_per_curve * (count <= 3 ? 5 : 4) / 10];
      texts.push_back(
          text_at(count == 2 ? 1.85 * along : along, probability_text(graph.moves(from, to))));
    }
    if (const double stay = graph.moves(from, from); stay >= 1e-4) {
      const Point outwards = here / radius;
      add_arrow(chart, circle(here + 0.35 * outwards, 0.19, std::arg(-outwards)), here, here, stay);
      texts.push_back(text_at(here + (0.68 + 0.12 * std::abs(outwards.real())) * outwards,
                              probability_text(stay)));
    }
  }
  for (std::size_t node = 0; node < count; ++node) {
    const int colour = node < graph.coloured ? static_cast<int>(node) : grey;
    const std::vector<Point> outline = circle(place(node), node_radius, 0);
    chart.layers.push_back(through({Mark::shade, colour}, outline));
    chart.layers.push_back(through({Mark::line, colour, "", 2}, outline));
    texts.push_back(text_at(place(node), abridged(graph.names[node], 10)));
  }
  chart.layers.insert(chart.layers.end(), texts.begin(), texts.end());
  fit_axes(chart);
  return chart;
}

}  // namespace onegin::views
