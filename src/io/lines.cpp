#include "io/lines.hpp"

#include <algorithm>

namespace onegin::io {

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) {
    if (!source_.next(chunk_, [](std::string_view text) { return text.rfind('\n') + 1; }))
      return false;
    rest_ = chunk_.text;
  }
  line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  ++number_;
  return true;
}

}  // namespace onegin::io
