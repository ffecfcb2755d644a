#pragma once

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

/// Appends up to 24 digits to `number`, eight at a time, and returns how many there were.
inline std::size_t take_digits(const char* text, std::uint64_t& number) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::size_t total = 0;
  std::size_t count = 0;
  do {
    std::uint64_t word = 0;
    std::memcpy(&word, text + total, sizeof word);
    word ^= ones * '0';
    count = std::countr_zero(((word + ones * (0x80 - 10)) | word) & ones * 0x80) / 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    number = number * powers_of_ten[count] + ((word * (10000ULL << 32 | 1)) >> 32);
    total += count;
  } while (count == 8 && total < 24);
  return total;
}

/// Rounded correctly, for a `number` above 0.
inline double long_quotient(std::uint64_t number, std::uint64_t divisor) {
  const int number_shift = std::countl_zero(number);
  const int divisor_shift = std::countl_zero(divisor);
  const __uint128_t dividend = static_cast<__uint128_t>(number << number_shift) << 62;
  const auto quotient = static_cast<std::uint64_t>(dividend / (divisor << divisor_shift));
  // The quotient has 62 or 63 bits, so a remainder in the lowest can only break a tie.
  const bool inexact =
      quotient * (divisor << divisor_shift) != static_cast<std::uint64_t>(dividend);
  const std::uint64_t exponent = 1023 + divisor_shift - number_shift - 62;
  return static_cast<double>(static_cast<std::int64_t>(quotient | (inexact ? 1 : 0))) *
         std::bit_cast<double>(exponent << 52);
}

}  // namespace decimal

/// Returns the end of the number, or null if it has another form or more than 19 digits.
inline const char* read_decimal(const char* text, double& value) {
  const std::uint64_t minus = *text == '-' ? 1 : 0;
  const char* at = text + minus;
  std::uint64_t number = 0;
  // The whole part is short and much the same from row to row, so a plain loop is well predicted.
  for (; is_digit(*at) && at - text < decimal_reach / 2; ++at) number = 10 * number + (*at - '0');
  const std::size_t whole = at - text - minus;
  std::size_t decimals = 0;
  if (*at == '.') {
    decimals = decimal::take_digits(at + 1, number);
    at += 1 + decimals;
  }
  if (std::endian::native != std::endian::little || whole == 0 ||
      whole + decimals > decimal::most_digits || (*at | 0x20) == 'e')
    return nullptr;
  // With up to 15 digits, both sides of the division are exact doubles.
  const std::uint64_t divisor = decimal::powers_of_ten[decimals];
  const double size =
      whole + decimals <= 15 || number == 0
          ? static_cast<double>(static_cast<std::int64_t>(number)) / static_cast<double>(divisor)
          : decimal::long_quotient(number, divisor);
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | minus << 63);
  return at;
}

}  // namespace onegin::io
