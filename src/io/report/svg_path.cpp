#include "io/report/svg_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace onegin::io {
namespace {

/// Writes relative moves, and joins those that go on straight across or straight up.
class Pen {
 public:
  void go(long x, long y) {
    const long across = x - x_;
    const long up = y - y_;
    x_ = x;
    y_ = y;
    if (!down_) {
      text_ += fmt::format("m{} {}h0", across, up);
      down_ = true;
    } else if (across != 0 || up != 0) {
      const bool onwards = (up == 0 && up_ == 0 && across * across_ > 0) ||
                           (across == 0 && across_ == 0 && up * up_ > 0);
      if (!onwards) flush();
      across_ += across;
      up_ += up;
    }
  }

  void lift() {
    flush();
    down_ = false;
  }

  std::string finish() {
    flush();
    return std::move(text_);
  }

 private:
  void flush() {
    if (across_ != 0 && up_ != 0) {
      text_ += fmt::format("l{} {}", across_, up_);
    } else if (across_ != 0 || up_ != 0) {
      text_ += fmt::format("{}{}", up_ == 0 ? 'h' : 'v', across_ + up_);
    }
    across_ = up_ = 0;
  }

  std::string text_;
  bool down_ = false;
  long x_ = 0;
  long y_ = 0;
  long across_ = 0;  ///< With `up_`, the move that is not yet written.
  long up_ = 0;
};

}  // namespace

std::string svg_path(const views::Chart& chart, const views::Layer& layer) {
  const auto units = [](double fraction) {
    return std::lround(svg_units * std::clamp(fraction, -10.0, 10.0));
  };
  Pen pen;
  for (std::size_t point = 0; point < layer.x.size(); ++point) {
    const double across = fraction_of(chart.x, layer.x[point]);
    const double down = 1 - fraction_of(chart.y, layer.y[point]);
    const bool known = std::isfinite(across + down);
    if (!known || layer.mark == views::Mark::points) pen.lift();
    if (known) pen.go(units(across), units(down));
  }
  return pen.finish();
}

}  // namespace onegin::io
