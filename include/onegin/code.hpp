#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "onegin/execution.hpp"
#include "onegin/matrix.hpp"

namespace onegin {

namespace kernels {
struct Butterflies;
}

/// Each is 0 or 1.
using Bits = std::vector<std::uint8_t>;

enum class CodeEnding {
  terminated,  ///< Zeros after the message empty the register, and protect its last bits.
  truncated,
};

/// A binary convolutional code of rate 1/n, whose register starts at zero (docs/code.md).
/// Immutable, cheap to copy and safe to share among threads.
///
/// A soft value is positive for a 0 and negative for a 1, and its size is the confidence in that.
/// Zero and NaN are erasures. Malformed bits and values, or too few of them, throw Error.
class ConvolutionalCode {
 public:
  static constexpr std::size_t max_constraint_length = 15;
  static constexpr std::size_t max_outputs = 32;
  static constexpr double max_soft_value = 1e100;

  /// One polynomial for each output, such as {0171, 0133}. The highest bit of the longest stands
  /// for the newest input.
  explicit ConvolutionalCode(std::vector<std::uint32_t> polynomials,
                             CodeEnding ending = CodeEnding::terminated);

  std::span<const std::uint32_t> polynomials() const { return polynomials_; }
  CodeEnding ending() const { return ending_; }
  /// The n bits that each step sends.
  std::size_t outputs() const { return polynomials_.size(); }
  std::size_t constraint_length() const { return constraint_length_; }
  /// The steps that follow the message.
  std::size_t tail() const {
    return ending_ == CodeEnding::terminated ? constraint_length_ - 1 : 0;
  }
  /// The bits of the message that is sent as this many.
  std::size_t message_length(std::size_t sent) const;
  /// Whether a few errors in the channel can cause any number in the message.
  bool catastrophic() const;

  /// What a step sends when the register holds `content`, with the first output in the lowest bit.
  std::uint32_t send(std::uint32_t content) const;
  Bits encode(std::span<const std::uint8_t> message) const;

  /// A message whose code word differs from `received` in the fewest bits.
  Bits decode(std::span<const std::uint8_t> received) const;
  /// The likeliest message, if the values are in proportion to log(P(0) / P(1)). The outputs of a
  /// Gaussian channel are. They are not quantised.
  Bits decode(std::span<const double> soft_values) const;
  /// For each bit of the message, the probabilities of 0 and 1 given all the `log_odds`, which are
  /// log(P(0) / P(1)) of each received bit on its own.
  Matrix posteriors(std::span<const double> log_odds, Execution execution = {}) const;

 private:
  friend class CodeDecoder;

  std::vector<std::uint32_t> polynomials_;
  CodeEnding ending_;
  std::size_t constraint_length_;
  std::shared_ptr<const kernels::Butterflies> trellis_;
};

/// Decodes a stream of any length. A bit is given out only when all surviving paths agree on it, so
/// the message is the likeliest one, and memory does not grow unless the code is catastrophic.
class CodeDecoder {
 public:
  explicit CodeDecoder(ConvolutionalCode code);

  /// Takes any number of values, and appends some of the bits that are settled to `message`.
  void push(std::span<const double> soft_values, Bits& message);
  /// Appends the rest. The decoder is then ready for another stream.
  void finish(Bits& message);

 private:
  std::size_t held() const { return decisions_.size() / (costs_.size() / 8); }
  void advance(std::span<const double> whole_steps, Bits& message);
  void settle(Bits& message);
  void trace_back(std::uint32_t state, std::size_t steps, Bits& message);

  ConvolutionalCode code_;
  std::vector<double> costs_;       ///< Of the best path to each state.
  Buffer<std::uint8_t> decisions_;  ///< A bit for each state, for each step not yet given out.
  std::vector<double> open_step_;   ///< The values of a step that is not complete.
  std::size_t received_ = 0;
  std::size_t window_;  ///< The steps to hold before looking for agreement.
};

/// The log-odds of bits that were each flipped with probability `crossover`, between 0 and 1.
std::vector<double> binary_log_odds(std::span<const std::uint8_t> bits, double crossover);
/// The log-odds of values that were sent as 1 for a 0 and -1 for a 1, with Gaussian noise.
std::vector<double> gaussian_log_odds(std::span<const double> values, double sigma);

enum class Channel {
  gaussian,       ///< Its level is Eb/N0 in decibels, at the rate 1/n.
  gaussian_hard,  ///< The same, but the decoder sees only signs.
  binary,         ///< Its level is the probability that a bit is flipped.
};

struct CodeTrial {
  Channel channel = Channel::gaussian;
  double level = 0;
  std::size_t bits = 1'000'000;  ///< Of random messages; rounded up to whole frames.
  std::size_t frame = 1000;      ///< The bits of each message.
  std::uint64_t seed = 0;
};

struct CodeErrors {
  std::size_t bits = 0;
  std::size_t bit_errors = 0;
  std::size_t frames = 0;
  std::size_t frame_errors = 0;
  std::size_t sent = 0;
  std::size_t channel_errors = 0;  ///< Of the bits sent, those that arrived with the wrong sign.
};

/// Sends random messages through a simulated channel, and counts what is decoded wrongly.
CodeErrors simulate(const ConvolutionalCode& code, const CodeTrial& trial,
                    Execution execution = {});

}  // namespace onegin
