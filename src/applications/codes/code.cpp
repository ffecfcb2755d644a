#include "onegin/code.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "applications/codes/checks.hpp"
#include "kernels/butterflies.hpp"

namespace onegin {
namespace {

using kernels::Butterflies;

std::size_t checked_length(std::span<const std::uint32_t> polynomials) {
  if (polynomials.empty() || polynomials.size() > ConvolutionalCode::max_outputs) {
    fail("a code has from 1 to {} polynomials, not {}", ConvolutionalCode::max_outputs,
         polynomials.size());
  }
  const auto [least, largest] = std::minmax_element(polynomials.begin(), polynomials.end());
  if (*least == 0) fail("a polynomial of 0 sends nothing of the message");
  const std::size_t length = std::bit_width(*largest);
  if (length > ConvolutionalCode::max_constraint_length) {
    fail("the polynomial {:o} has a constraint length of {}, and the limit is {}", *largest, length,
         ConvolutionalCode::max_constraint_length);
  }
  return length;
}

/// The code is linear, so what a group of edges sends follows from what its first one does. A
/// register too short to fill the groups gets older cells, which no output reads.
Butterflies lay_out(const ConvolutionalCode& code) {
  constexpr std::size_t group = Butterflies::group;
  const std::size_t length = code.constraint_length();
  const auto states = std::max<std::uint32_t>(2 * group, 1U << (length - 1));
  const std::size_t unread = std::bit_width(states) - length;
  Butterflies trellis{states, code.outputs()};
  std::map<std::uint32_t, std::uint32_t> patterns;
  for (std::uint32_t even = 0; even < states; even += 2 * group) {
    for (const std::uint32_t first : {even, even + 1, states + even, states + even + 1}) {
      const auto [pattern, added] = patterns.emplace(code.send(first >> unread), patterns.size());
      trellis.edges.push_back(pattern->second);
      for (std::size_t output = 0; added && output < code.outputs(); ++output) {
        for (std::uint32_t content = first; content < first + 2 * group; content += 2)
          trellis.signs.push_back((code.send(content >> unread) >> output & 1) != 0 ? 1 : -1);
      }
    }
  }
  return trellis;
}

/// Of polynomials over GF(2), by Euclid's algorithm.
std::uint32_t common_factor(std::uint32_t one, std::uint32_t other) {
  while (one != 0 && other != 0) {
    if (one < other) std::swap(one, other);
    one ^= other << (std::bit_width(one) - std::bit_width(other));
  }
  return one | other;
}

}  // namespace

ConvolutionalCode::ConvolutionalCode(std::vector<std::uint32_t> polynomials, CodeEnding ending)
    : polynomials_(std::move(polynomials)),
      ending_(ending),
      constraint_length_(checked_length(polynomials_)),
      trellis_(std::make_shared<Butterflies>(lay_out(*this))) {}

std::size_t ConvolutionalCode::message_length(std::size_t sent) const {
  if (sent % outputs() != 0)
    fail("the code sends {} bits at a time, but {} were received", outputs(), sent);
  if (sent < outputs() * tail())
    fail("a terminated code word has at least {} bits, but {} were received", outputs() * tail(),
         sent);
  return sent / outputs() - tail();
}

bool ConvolutionalCode::catastrophic() const {
  std::uint32_t factor = 0;
  for (const std::uint32_t polynomial : polynomials_) factor = common_factor(factor, polynomial);
  return !std::has_single_bit(factor);
}

std::uint32_t ConvolutionalCode::send(std::uint32_t content) const {
  std::uint32_t sent = 0;
  for (std::size_t output = 0; output < outputs(); ++output)
    sent |= static_cast<std::uint32_t>(__builtin_parity(content & polynomials_[output])) << output;
  return sent;
}

Bits ConvolutionalCode::encode(std::span<const std::uint8_t> message) const {
  codes::require_bits(message);
  Bits word;
  word.reserve((message.size() + tail()) * outputs());
  std::uint32_t content = 0;
  for (std::size_t step = 0; step < message.size() + tail(); ++step) {
    content = content >> 1 | (step < message.size() ? message[step] : 0)
                                 << (constraint_length_ - 1);
    const std::uint32_t sent = send(content);
    for (std::size_t output = 0; output < outputs(); ++output) word.push_back(sent >> output & 1);
  }
  return word;
}

Bits ConvolutionalCode::decode(std::span<const std::uint8_t> received) const {
  constexpr std::size_t piece = 4096;
  codes::require_bits(received);
  CodeDecoder decoder(*this);
  Bits message;
  std::vector<double> values;
  for (; !received.empty(); received = received.subspan(values.size())) {
    values.resize(std::min(piece, received.size()));
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = 1 - 2 * received[at];
    decoder.push(values, message);
  }
  decoder.finish(message);
  return message;
}

Bits ConvolutionalCode::decode(std::span<const double> soft_values) const {
  CodeDecoder decoder(*this);
  Bits message;
  message.reserve(soft_values.size() / outputs());
  decoder.push(soft_values, message);
  decoder.finish(message);
  return message;
}

}  // namespace onegin
