#include "io/codes/signal.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "io/table/cells.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

bool separates_values(char letter) { return is_space(letter) || letter == ','; }

std::string_view first_token(std::string_view text) {
  return text.substr(0, std::find_if(text.begin(), text.end(), separates_values) - text.begin());
}

std::size_t whole_tokens(std::string_view text) {
  return text.rend() - std::find_if(text.rbegin(), text.rend(), separates_values);
}

}  // namespace

bool SignalReader::ended() {
  while (taken_ == values_.size()) {
    if (!source_.next(chunk_, soft_ ? whole_tokens : whole_characters)) return true;
    values_.clear();
    taken_ = 0;
    parse(chunk_.text);
  }
  return false;
}

std::span<const double> SignalReader::take(std::size_t most) {
  const std::size_t count = ended() ? 0 : std::min(most, values_.size() - taken_);
  taken_ += count;
  return std::span(values_).subspan(taken_ - count, count);
}

void SignalReader::parse(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (separates_values(text[at])) continue;
    if (soft_) {
      const std::string_view token = first_token(text.substr(at));
      values_.push_back(soft_value(token));
      at += token.size();
    } else if ((text[at] | 1) == '1') {
      values_.push_back(1 - 2 * (text[at] & 1));
    } else {
      refuse(first_token(text.substr(whole_tokens(text.substr(0, at)))),
             "holds more than the bits 0 and 1; to decode real values, give --soft");
    }
  }
}

double SignalReader::soft_value(std::string_view token) const {
  const std::optional<double> value = parse_number(token);
  if (value && std::abs(*value) <= ConvolutionalCode::max_soft_value) return *value;
  if (is_missing(token)) return 0;
  refuse(token, fmt::format("is not a number from -{0} to {0}", ConvolutionalCode::max_soft_value));
}

/// `token` lies in the chunk.
void SignalReader::refuse(std::string_view token, std::string_view cause) const {
  const std::size_t line = chunk_.line + count_line_ends({chunk_.text.data(), token.data()});
  fail("{}, line {}: {} {}", name(), line, in_quotes(token), cause);
}

}  // namespace onegin::io
