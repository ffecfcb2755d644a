#include "io/table/scanner.hpp"

#include <algorithm>

#include "onegin/error.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The quote that closes the one at `open`, or npos. Two in a row stand for one.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t quote = text.find('"', open + 1);
  while (quote != npos && quote + 1 < text.size() && text[quote + 1] == '"') {
    quote = text.find('"', quote + 2);
  }
  return quote;
}

/// Between tabs, a quote that is alone in its cell is a punctuation mark.
bool opens_quote(const char* at, char delimiter) {
  return *at == '"' && !(delimiter == '\t' && is_space(at[1]) && at[1] != ' ');
}

bool starts_cell(std::string_view text, std::size_t at, char delimiter) {
  while (at > 0 && text[at - 1] != delimiter && text[at - 1] != '\n') {
    if (!is_space(text[--at])) return false;
    if (delimiter == ' ') break;
  }
  return true;
}

}  // namespace

bool Scanner::is_padding(char letter) const {
  return is_space(letter) && letter != '\n' && (letter != delimiter_ || letter == ' ');
}

const char* Scanner::skip_padding(const char* from) const {
  while (is_padding(*from)) ++from;
  return from;
}

/// Spaces after the last cell of a line belong to it.
const char* Scanner::terminator_among_spaces(const char* stop) const {
  const char* next = skip_padding(stop);
  return *next == '\n' ? next : stop;
}

Scanner::Line Scanner::look_closely() const {
  Line kind = Line::blank;
  for (const char* at = at_; *at != '\n'; ++at) {
    if (is_padding(*at)) continue;
    if (*at != delimiter_) return Line::filled;
    kind = Line::delimiters;
  }
  return kind;
}

void Scanner::skip_line() { pass(std::find(at_, end_, '\n')); }

/// The end of a cell among aligned columns.
const char* Scanner::find_space(const char* from) const {
  return std::find_if(from, end_, is_space);
}

std::string_view Scanner::any_cell() {
  at_ = skip_padding(at_);
  const bool quoted = opens_quote(at_, delimiter_);
  std::string_view text = quoted ? quoted_cell() : std::string_view();
  const char* stop = delimiter_ == ' ' ? find_space(at_) : find_end(at_);
  const std::string_view rest = trimmed({at_, stop});
  if (!quoted) {
    text = rest;
  } else if (!rest.empty()) {
    if (text.find('\n') != npos) throw Error("a quote is not closed on its line");
    text = unquoted_ = std::string(text).append(rest);
  }
  pass(delimiter_ == ' ' ? terminator_among_spaces(stop) : stop);
  return text;
}

std::string_view Scanner::quoted_cell() {
  const std::size_t close = closing_quote({at_, end_}, 0);
  if (close == npos) throw Error("a quote is never closed");
  const std::string_view inside(at_ + 1, close - 1);
  at_ += close + 1;
  if (std::none_of(inside.begin(), inside.end(),
                   [](char letter) { return letter == '"' || letter == '\n'; }))
    return inside;
  line_ += count_line_ends(inside);
  unquoted_.clear();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) {
    if (inside[at] != '\r') unquoted_ += inside[at];
  }
  return unquoted_;
}

std::size_t whole_records(std::string_view text, char delimiter) {
  std::size_t size = 0;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t quote = std::min(text.find('"', from), text.size());
    const std::size_t line_end = text.substr(from, quote - from).rfind('\n');
    if (line_end != npos) size = from + line_end + 1;
    if (quote == text.size()) break;
    const std::size_t last = quote + 1 < text.size() && opens_quote(&text[quote], delimiter) &&
                                     starts_cell(text, quote, delimiter)
                                 ? closing_quote(text, quote)
                                 : quote;
    from = last == npos ? text.size() : last + 1;
  }
  return without_empty_end(text.substr(0, size), delimiter);
}

std::size_t without_empty_end(std::string_view text, char delimiter) {
  std::size_t size = text.size();
  while (size > 0 && (is_space(text[size - 1]) || text[size - 1] == delimiter)) --size;
  return size == 0 ? 0 : text.find('\n', size) + 1;
}

void append_cell(std::string& row, std::string_view cell) {
  const auto is_special = [](char letter) {
    return letter == ',' || letter == '"' || letter == '\n' || letter == '\r';
  };
  if (std::none_of(cell.begin(), cell.end(), is_special) && trimmed(cell).size() == cell.size()) {
    row += cell;
    return;
  }
  row += '"';
  for (const char letter : cell) row.append(letter == '"' ? 2 : 1, letter);
  row += '"';
}

}  // namespace onegin::io
