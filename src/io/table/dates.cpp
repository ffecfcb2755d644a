#include "io/table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "base/numbers.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::array<std::string_view, 12> month_names = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> day_names = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

struct Digits {
  int value = 0;
  int digits = 0;
};

inline Digits take_digits(std::string_view& text) {
  constexpr int most_digits = 9;
  Digits field;
  for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    if (++field.digits <= most_digits) field.value = 10 * field.value + (text[0] - '0');
  }
  field.digits = std::min(field.digits, most_digits);
  return field;
}

bool take(std::string_view& text, char mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(1);
  return true;
}

std::string take_word(std::string_view& text) {
  const auto is_letter = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
  const std::size_t size = std::find_if_not(text.begin(), text.end(), is_letter) - text.begin();
  std::string word(text.substr(0, size));
  for (char& letter : word) letter |= 0x20;
  text.remove_prefix(size);
  return word;
}

/// The position, from 1, of the name that `word` is or abbreviates; or 0.
int name_number(std::span<const std::string_view> names, std::string_view word) {
  for (std::size_t index = 0; word.size() >= 3 && index < names.size(); ++index) {
    if (names[index].starts_with(word)) return static_cast<int>(index) + 1;
  }
  return 0;
}

std::optional<double> midnight(Digits year, int month, int day) {
  constexpr int pivot = 69;  // As in POSIX: 68 is 2068 and 69 is 1969.
  if ((year.digits != 2 && year.digits != 4) || month > 12 || day > 31) return std::nullopt;
  if (year.digits == 2) year.value += year.value < pivot ? 2000 : 1900;
  const auto date = std::chrono::year(year.value) / month / day;
  if (!date.ok()) return std::nullopt;
  return seconds_per_day *
         static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The pieces of a date, in the order in which they were written.
struct Calendar {
  std::array<Digits, 3> fields;
  std::size_t count = 0;
  int month = 0;        ///< If it was a name or a quarter.
  bool dotted = false;  ///< Then two fields are a decimal number, not a month.

  bool read_word(std::string_view& text) {
    const std::string word = take_word(text);
    if (word == "q") {
      const int quarter = take_digits(text).value;
      if (quarter < 1 || quarter > 4) return false;
      month = 3 * quarter - 2;
      return true;
    }
    if (const int number = name_number(month_names, word)) return std::exchange(month, number) == 0;
    return (word == "t" && count == 3) || (word == "m" && count == 1) || word == "st" ||
           word == "nd" || word == "rd" || word == "th" || name_number(day_names, word) > 0;
  }

  /// Stops before a time of day.
  bool read(std::string_view& text) {
    while (!text.empty()) {
      if (is_digit(text[0])) {
        std::string_view rest = text;
        const Digits field = take_digits(rest);
        if (rest.starts_with(':')) break;
        if (count == fields.size()) return false;
        fields[count++] = field;
        text = rest;
      } else if (take(text, '.')) {
        dotted = true;
      } else if (!take(text, '-') && !take(text, '/') && !take(text, ' ') && !take(text, ',') &&
                 !read_word(text)) {
        return false;
      }
    }
    return true;
  }

  std::optional<double> seconds(DateOrder order) const {
    const auto [first, second, third] = fields;
    const bool year_first = first.digits == 4;
    if (month > 0) {
      if (count == 1) return midnight(first, month, 1);
      if (count != 2) return std::nullopt;
      return year_first ? midnight(first, month, second.value)
                        : midnight(second, month, first.value);
    }
    if (count == 2 && !dotted) {
      if (year_first) return midnight(first, second.value, 1);
      if (second.digits == 4) return midnight(second, first.value, 1);
    }
    if (count != 3) return std::nullopt;
    if (year_first) return midnight(first, second.value, third.value);
    if (order == DateOrder::automatic) return std::nullopt;
    return order == DateOrder::day_first ? midnight(third, second.value, first.value)
                                         : midnight(third, first.value, second.value);
  }
};

/// How far ahead of UTC a zone such as "Z" or "+05:30" is, in seconds.
std::optional<double> zone_offset(std::string_view text) {
  if (text.empty()) return 0;
  const int sign = text[0] == '-' ? -1 : 1;
  if (!take(text, '+') && !take(text, '-')) return std::nullopt;
  const Digits hours = take_digits(text);
  int minutes =
      hours.digits == 4 ? hours.value / 100 * 60 + hours.value % 100 : hours.value % 100 * 60;
  if (take(text, ':')) minutes += take_digits(text).value % 100;
  if (!text.empty()) return std::nullopt;
  return sign * 60.0 * minutes;
}

std::optional<double> time_of_day(std::string_view text) {
  int hour = take_digits(text).value;
  take(text, ':');
  const Digits minute = take_digits(text);
  double second = take(text, ':') ? take_digits(text).value : 0;
  if (take(text, '.') || take(text, ',')) {
    const Digits fraction = take_digits(text);
    second += fraction.value / std::pow(10.0, fraction.digits);
  }
  if (hour > 24 || minute.digits != 2 || minute.value > 59 || second >= 61) return std::nullopt;
  if (!text.empty()) {
    text = trimmed(text);
    const std::string word = take_word(text);
    if (word == "am" || word == "pm") {
      hour = hour % 12 + (word == "pm" ? 12 : 0);
    } else if (!word.empty() && word != "z" && word != "utc" && word != "gmt") {
      return std::nullopt;
    }
    const auto offset = zone_offset(trimmed(text));
    if (!offset) return std::nullopt;
    second -= *offset;
  }
  return 3600.0 * hour + 60.0 * minute.value + second;
}

/// The seconds in just " hh:mm:ss" or "Thh:mm:ss", or else -1.
int plain_time(std::string_view text) {
  if (text.size() != 9 || (text[0] != ' ' && text[0] != 'T') || text[3] != ':' || text[6] != ':')
    return -1;
  const auto pair = [&](std::size_t at) {
    return is_digit(text[at]) && is_digit(text[at + 1]) ? 10 * (text[at] - '0') + text[at + 1] - '0'
                                                        : 99;
  };
  const int hour = pair(1);
  const int minute = pair(4);
  const int second = pair(7);
  return hour < 24 && minute < 60 && second < 60 ? 3600 * hour + 60 * minute + second : -1;
}

}  // namespace

std::optional<double> DateParser::operator()(std::string_view text) {
  constexpr std::size_t day_size = 10;
  if (start_ && day_.size() == day_size && text.size() > day_size && text[4] == '-' &&
      std::memcmp(text.data(), day_.data(), day_size) == 0) {
    if (const int time = plain_time(text.substr(day_size)); time >= 0) return *start_ + time;
  }
  const bool timed = text.size() > day_size + 3 && text[4] == '-' && text[day_size + 3] == ':' &&
                     (text[day_size] == ' ' || text[day_size] == 'T');
  const std::string_view day = timed ? text.substr(0, day_size) : text;
  if (day != day_) {
    day_ = day;
    start_ = parse_date(day);
  }
  if (!timed || !start_) return start_;
  const auto time = time_of_day(text.substr(day_size + 1));
  return time ? *start_ + *time : time;
}

std::optional<double> parse_date(std::string_view text, DateOrder order) {
  Calendar calendar;
  if (!calendar.read(text)) return std::nullopt;
  if (text.empty()) return calendar.seconds(order);
  const auto day = calendar.count == 0 && calendar.month == 0 ? 0.0 : calendar.seconds(order);
  const auto time = time_of_day(text);
  if (!day || !time) return std::nullopt;
  return *day + *time;
}

std::optional<double> serial_date(double number) {
  constexpr double days_until_1970 = 25569;
  if (!(number >= 10000 && number <= 75000)) return std::nullopt;
  return std::round((number - days_until_1970) * seconds_per_day);
}

std::optional<double> compact_date(double number) {
  if (number >= 180001 && number <= 210012) number = 100 * number + 1;
  if (!(number >= 18000101 && number <= 21001231) || number != std::floor(number)) {
    return std::nullopt;
  }
  const auto digits = static_cast<int>(number);
  return midnight({digits / 10000, 4}, digits / 100 % 100, digits % 100);
}

double month_number(double seconds) {
  const std::chrono::days day(static_cast<int>(std::floor(seconds / seconds_per_day)));
  const std::chrono::year_month_day date{std::chrono::sys_days(day)};
  return 12.0 * static_cast<int>(date.year()) + static_cast<unsigned>(date.month());
}

double business_day_number(double seconds) {
  const double since_monday = std::floor(seconds / seconds_per_day) + 3;  // 1970 began on Thursday.
  const double week = std::floor(since_monday / 7);
  const double day = since_monday - 7 * week;
  return day < 5 ? 5 * week + day : not_a_number;
}

}  // namespace onegin::io
