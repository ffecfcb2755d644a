#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "io/table/decimal.hpp"
#include "io/text.hpp"

namespace onegin::io {

/// The delimiter of a table whose lines are not divided.
inline constexpr char no_delimiter = '\n';

/// Walks over the records and cells of delimited text, which must end in "\n".
class Scanner {
 public:
  Scanner(std::string_view text, char delimiter, std::size_t line = 1)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter), line_(line) {}

  bool done() const { return at_ == end_; }
  const char* position() const { return at_; }
  /// The line that the scanner is on.
  std::size_t line() const { return line_; }
  /// Whether the cell that was just read ended its record.
  bool record_ended() const { return at_[-1] == '\n'; }

  enum class Line { blank, delimiters, filled };
  /// What the line that starts here holds.
  Line look() const { return *at_ > ' ' && *at_ != delimiter_ ? Line::filled : look_closely(); }
  void skip_line();

  /// Without its quotes or padding; valid until the next call. Throws Error for an open quote.
  std::string_view cell() {
    if (static_cast<unsigned char>(*at_) <= '"' || delimiter_ == ' ') return any_cell();
    const char* first = at_;
    const char* stop = find_end(first);
    pass(stop);
    while (stop > first && is_space(stop[-1])) --stop;
    return {first, stop};
  }

  /// Reads the cell if it holds just a plain number with this decimal mark, which is no delimiter.
  bool number(double& value, char mark) {
    const char* first = delimiter_ == ' ' ? skip_padding(at_) : at_;
    const char* stop = end_ - first >= decimal_reach ? read_decimal(first, value, mark) : nullptr;
    if (stop == nullptr) {
      if (mark != '.') return false;
      const auto [end, error] = std::from_chars(first, end_, value);
      if (error != std::errc()) return false;
      stop = end;
    }
    if (*stop == '\r') ++stop;
    if (*stop != '\n' && *stop != delimiter_) return false;
    pass(delimiter_ == ' ' ? terminator_among_spaces(stop) : stop);
    return true;
  }

 private:
  std::string_view any_cell();
  Line look_closely() const;
  bool is_padding(char letter) const;
  const char* skip_padding(const char* from) const;
  const char* terminator_among_spaces(const char* stop) const;
  std::string_view quoted_cell();
  const char* find_space(const char* from) const;

  void pass(const char* terminator) {
    line_ += *terminator == '\n' ? 1 : 0;
    at_ = terminator + 1;
  }

  /// The next delimiter or line end, looking at eight bytes at a time.
  const char* find_end(const char* from) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto lowest_zero = [](std::uint64_t word) { return (word - ones) & ~word & ones << 7; };
    const std::uint64_t delimiters = ones * static_cast<unsigned char>(delimiter_);
    for (; std::endian::native == std::endian::little && end_ - from >= 8; from += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, from, sizeof word);
      const std::uint64_t found = lowest_zero(word ^ delimiters) | lowest_zero(word ^ ones * '\n');
      if (found != 0) return from + std::countr_zero(found) / 8;
    }
    while (*from != delimiter_ && *from != '\n') ++from;
    return from;
  }

  const char* at_;
  const char* end_;
  char delimiter_;
  std::size_t line_;
  std::string unquoted_;
};

/// The size of the text up to its last whole record with anything in it.
std::size_t whole_records(std::string_view text, char delimiter);

/// The size of a text that ends in "\n" without its last lines, if those hold only delimiters.
std::size_t without_empty_end(std::string_view text, char delimiter);

/// Adds a cell to a row of CSV, in quotes if it needs them.
void append_cell(std::string& row, std::string_view cell);

}  // namespace onegin::io
