#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/source.hpp"
#include "onegin/code_io.hpp"

namespace onegin::io {

/// Reads a file of bits or soft values, in lines of any length. A 0 bit is read as the soft value
/// 1, and a 1 as -1.
class SignalReader {
 public:
  explicit SignalReader(const Signal& signal)
      : source_(signal.path, signal.encoding), soft_(signal.soft) {}

  const std::string& name() const { return source_.name(); }
  bool ended();
  /// At least one value unless the file has ended, and at most `most`. Valid until the next call.
  std::span<const double> take(std::size_t most);

 private:
  void parse(std::string_view text);
  double soft_value(std::string_view token) const;
  [[noreturn]] void refuse(std::string_view token, std::string_view cause) const;

  Source source_;
  bool soft_;
  Chunk chunk_;
  std::vector<double> values_;
  std::size_t taken_ = 0;
};

}  // namespace onegin::io
