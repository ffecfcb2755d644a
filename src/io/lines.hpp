#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "io/source.hpp"

namespace onegin::io {

/// The lines of a source, one at a time, for formats that are read by the line.
class Lines {
 public:
  explicit Lines(Source& source) : source_(source) {}

  /// The next line without its end, valid until the next call. False when none is left.
  bool next(std::string_view& line);

  /// Of the line last given, from 1.
  std::size_t number() const { return number_; }
  const std::string& name() const { return source_.name(); }

  /// Throws Error with the file and the line before the cause.
  template <class... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    fail("{}, line {}: {}", name(), number_,
         fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

 private:
  Source& source_;
  Chunk chunk_;
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace onegin::io
