#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "io/text.hpp"

// Plain decimals such as -12.345 make up most tables, and std::from_chars would take most of the
// time that reading them does. The results here are the same to the bit.

namespace onegin::io {

/// The bytes that `read_decimal` may look at.
inline constexpr std::ptrdiff_t decimal_reach = 64;

namespace decimal {

inline constexpr std::size_t most_digits = 19;

inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, most_digits + 1> powers = {1};
  for (std::size_t index = 1; index < powers.size(); ++index)
    powers[index] = 10 * powers[index - 1];
  return powers;
}();

inline constexpr std::uint64_t ones = 0x0101010101010101;

/// Eight bytes, in which each digit has become its value.
inline std::uint64_t load_digits(const char* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word ^ ones * '0';
}

/// The top bit of each byte that is no digit, and perhaps of some after the first of those.
inline std::uint64_t other_bytes(std::uint64_t digits) {
  return ((digits + ones * (0x80 - 10)) | digits) & ones * 0x80;
}

inline std::uint64_t value_of(std::uint64_t digits) {
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (digits * (10000ULL << 32 | 1)) >> 32;
}

/// Appends up to `most` digits to `number`, where that is 0 or 8, and returns how many there were.
inline std::size_t take_word(const char* text, std::uint64_t& number, std::size_t most = 8) {
  const std::uint64_t word = load_digits(text);
  const std::size_t count = std::min<std::size_t>(std::countr_zero(other_bytes(word)) / 8, most);
  number = number * powers_of_ten[count] + value_of(word << (32 - 4 * count) << (32 - 4 * count));
  return count;
}

/// The same for up to 24. Full precision takes 15 to 17, at random, so no branch tells those apart.
inline std::size_t take_digits(const char* text, std::uint64_t& number) {
  const std::size_t first = take_word(text, number);
  if (first < 8) return first;
  const std::size_t second = take_word(text + 8, number);
  return first + second + take_word(text + 16, number, second & 8);
}

/// Just under 2^127 over each power of ten, once that is shifted up to fill 64 bits.
inline constexpr auto reciprocals = [] {
  std::array<std::uint64_t, most_digits + 1> table{};
  for (std::size_t index = 0; index < table.size(); ++index) {
    const std::uint64_t divisor = powers_of_ten[index] << std::countl_zero(powers_of_ten[index]);
    table[index] = static_cast<std::uint64_t>(((__uint128_t{1} << 127) - 1) / divisor);
  }
  return table;
}();

/// Over a power of ten and rounded correctly, for a `number` above 0.
inline double long_quotient(std::uint64_t number, std::size_t decimals) {
  const int number_shift = std::countl_zero(number);
  const int divisor_shift = std::countl_zero(powers_of_ten[decimals]);
  const __uint128_t wide = number << number_shift;
  // The quotient has 62 or 63 bits, so it rounds at a multiple of 256. The product is less than 2
  // below it, and so nearly always rounds alike.
  auto quotient = static_cast<std::uint64_t>(wide * reciprocals[decimals] >> 65);
  if (((quotient + 1) & 0xFF) < 2) {
    const std::uint64_t divisor = powers_of_ten[decimals] << divisor_shift;
    quotient = static_cast<std::uint64_t>((wide << 62) / divisor);
    // A remainder in the lowest bit can only break a tie.
    if (quotient * divisor != static_cast<std::uint64_t>(wide << 62)) quotient |= 1;
  }
  const std::uint64_t exponent = 1023 + divisor_shift - number_shift - 62;
  return static_cast<double>(static_cast<std::int64_t>(quotient)) *
         std::bit_cast<double>(exponent << 52);
}

/// Takes an exponent such as e-05 into `decimals`. Returns its end, or null if it has another form
/// or leads beyond the powers of ten.
inline const char* take_exponent(const char* text, std::size_t& decimals) {
  const char sign = text[1];
  if ((sign != '-' && sign != '+') || !is_digit(text[2]) || !is_digit(text[3]) || is_digit(text[4]))
    return nullptr;
  const std::size_t exponent = 10 * (text[2] - '0') + (text[3] - '0');
  decimals = sign == '-' ? decimals + exponent : decimals - exponent;
  return decimals <= most_digits ? text + 4 : nullptr;
}

}  // namespace decimal

/// Returns the end of the number, or null if it has another form or more than 19 digits.
inline const char* read_decimal(const char* text, double& value, char mark = '.') {
  const std::uint64_t minus = *text == '-' ? 1 : 0;
  const char* at = text + minus;
  std::uint64_t number = 0;
  // The whole part is short and much the same from row to row, so a plain loop is well predicted.
  for (; is_digit(*at) && at - text < decimal_reach / 2; ++at) number = 10 * number + (*at - '0');
  const std::size_t whole = at - text - minus;
  std::size_t decimals = 0;
  if (*at == mark) {
    decimals = decimal::take_digits(at + 1, number);
    at += 1 + decimals;
  }
  const std::size_t digits = whole + decimals;
  if (std::endian::native != std::endian::little || whole == 0 || digits > decimal::most_digits)
    return nullptr;
  if ((*at | 0x20) == 'e') at = decimal::take_exponent(at, decimals);
  if (at == nullptr) return nullptr;
  // With up to 15 digits, both sides of the division are exact doubles.
  const std::uint64_t divisor = decimal::powers_of_ten[decimals];
  const double size =
      digits <= 15 || number == 0
          ? static_cast<double>(static_cast<std::int64_t>(number)) / static_cast<double>(divisor)
          : decimal::long_quotient(number, decimals);
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | minus << 63);
  return at;
}

/// The same for a cell whose end is known, on a little-endian machine. Returns whether the cell is
/// just such a number. Up to eight characters after the sign need no loop.
inline bool read_decimal(std::string_view cell, double& value, char mark = '.') {
  static constexpr std::array<double, 16> divisors = {1,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7};
  const char* text = cell.data();
  const std::size_t minus = *text == '-' ? 1 : 0;
  const std::size_t size = cell.size() - minus;
  if (size - 1 >= 8) return read_decimal(text, value, mark) == text + cell.size();
  std::uint64_t digits = decimal::load_digits(text + minus) << (64 - 8 * size);
  std::size_t decimals = 0;
  if (const std::uint64_t point = decimal::other_bytes(digits) >> 7; point != 0) {
    const std::uint64_t whole = point - 1;
    digits ^= point * (mark ^ '0');
    if (((point & whole) | (digits & point * 0xFF)) != 0 || size == 1) return false;
    digits = (digits & ~whole) | (digits & whole) << 8;
    decimals = 7 - std::countr_zero(point) / 8;
  }
  value = static_cast<std::int32_t>(decimal::value_of(digits)) / divisors[8 * minus + decimals];
  return true;
}

}  // namespace onegin::io
