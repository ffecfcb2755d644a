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

/// It bends to its left, so that a move back has room on the other side.
std::vector<Point> arc(Point from, Point to, double bend) {
  const Point control = (from + to) / 2.0 + (to - from) * Point(0, bend);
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

/// With the loop by which it stays, on the side away from the centre.
void add_node(Chart& chart, const Graph& graph, std::size_t node, Point place) {
  if (const double stay = graph.moves(node, node); stay >= 1e-4) {
    const Point outwards = place / std::abs(place);
    add_arrow(chart, circle(place + 0.35 * outwards, 0.19, std::arg(-outwards)), place, place,
              stay);
    const std::string text = probability_text(stay);
    const double half_width = 0.035 * static_cast<double>(text.size());
    chart.layers.push_back(
        text_at(place + (0.68 + half_width * std::abs(outwards.real())) * outwards, text));
  }
  const int colour = node < graph.coloured ? static_cast<int>(node) : grey;
  const std::vector<Point> outline = circle(place, node_radius, 0);
  chart.layers.push_back(through({Mark::shade, colour}, outline));
  chart.layers.push_back(through({Mark::line, colour, "", 2}, outline));
  chart.layers.push_back(text_at(place, abridged(graph.names[node], 10)));
}

struct Arrow {
  std::vector<Point> course;
  double probability = 0;
};

/// The point of an arrow's middle stretch that is clearest of the other arrows and of the `labels`.
Point clearest_point(const Arrow& arrow, std::span<const Arrow> arrows,
                     std::span<const Point> labels) {
  // A label is wider than it is high.
  const auto distance = [](Point apart) { return std::hypot(apart.real() / 2, apart.imag()); };
  constexpr int middle = points_per_curve / 2;
  std::vector<double> clearances(points_per_curve, -infinity);
  for (int index = middle - 10; index <= middle + 10; ++index) {
    const Point here = arrow.course[index];
    double room = 0.2;
    for (const Point label : labels) room = std::min(room, distance(label - here) - 0.1);
    for (const Arrow& other : arrows) {
      for (const Point point : other.course) {
        if (&other != &arrow) room = std::min(room, distance(point - here));
      }
    }
    clearances[index] = room - 0.002 * std::abs(index - middle);
  }
  return arrow.course[argmax(clearances)];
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

std::string probability_text(double probability) {
  if (probability < 0.1 || probability > 1 - 1e-6) return fmt::format("{:.2g}", probability);
  const double decimals = std::clamp(std::ceil(-std::log10(1 - probability) - 1e-9), 2.0, 6.0);
  return fmt::format("{:.{}f}", probability, static_cast<int>(decimals));
}

bool Graph::matters(std::size_t from, std::size_t to) const {
  const double leaving = sum(moves.row(from)) - moves(from, from);
  return from != to && moves(from, to) > 0 && moves(from, to) >= leaving / 100;
}

Chart diagram(const Graph& graph) {
  const std::size_t count = graph.names.size();
  const double radius = count <= 2 ? 0.8 : std::min(0.34 * static_cast<double>(count), 1.9);
  const double first = count == 2 ? turn / 2 : count == 4 ? 3 * turn / 8 : turn / 4;
  const auto place = [&](std::size_t node) {
    return std::polar(radius,
                      first - turn * static_cast<double>(node) / static_cast<double>(count));
  };
  Chart chart{graph.title};
  std::vector<Arrow> arrows;
  for (std::size_t cell = 0; cell < count * count; ++cell) {
    const std::size_t from = cell / count;
    const std::size_t to = cell % count;
    if (!graph.matters(from, to)) continue;
    const double bend = graph.matters(to, from) ? 0.32 / std::abs(place(to) - place(from)) : 0;
    arrows.push_back({arc(place(from), place(to), bend), graph.moves(from, to)});
    add_arrow(chart, arrows.back().course, place(from), place(to), arrows.back().probability);
  }
  std::vector<Point> labels;
  for (std::size_t node = 0; node < count; ++node) {
    add_node(chart, graph, node, place(node));
    labels.push_back(place(node));
  }
  for (const Arrow& arrow : arrows) {
    labels.push_back(count == 2 && arrows.size() > 1 ? arrow.course[points_per_curve / 2] * 1.9
                                                     : clearest_point(arrow, arrows, labels));
    chart.layers.push_back(text_at(labels.back(), probability_text(arrow.probability)));
  }
  fit_axes(chart);
  return chart;
}

}  // namespace onegin::views
