#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>

#include "applications/codes/checks.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "onegin/code.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

void check_trial(const CodeTrial& trial) {
  constexpr double most_decibels = 100;
  constexpr std::size_t most_bits = std::size_t{1} << 50;
  constexpr std::size_t longest_frame = 10'000'000;  // Each thread holds one in memory.
  if (trial.channel == Channel::binary && !(trial.level >= 0 && trial.level <= 0.5))
    fail("the crossover probability is {}; it must be from 0 to 0.5", trial.level);
  if (!(std::abs(trial.level) <= most_decibels))
    fail("Eb/N0 is {} dB; it must be from -{} to {}", trial.level, most_decibels, most_decibels);
  if (trial.bits == 0 || trial.bits > most_bits)
    fail("a simulation has from 1 to {} bits, not {}", most_bits, trial.bits);
  if (trial.frame == 0 || trial.frame > longest_frame)
    fail("a simulated frame has from 1 to {} bits, not {}", longest_frame, trial.frame);
}

/// Returns the soft values that arrive.
std::vector<double> transmit(const Bits& word, const CodeTrial& trial, std::size_t outputs,
                             Random& random) {
  // A bit of the message has the energy of `outputs` values, and the noise has the variance N0 / 2.
  const double sigma =
      std::sqrt(0.5 * static_cast<double>(outputs) / std::pow(10, trial.level / 10));
  std::vector<double> values(word.size());
  for (std::size_t at = 0; at < word.size(); ++at) {
    double value = 1 - 2 * word[at];
    if (trial.channel == Channel::binary) {
      value = random.uniform() < trial.level ? -value : value;
    } else {
      value += sigma * random.normal();
    }
    values[at] = trial.channel == Channel::gaussian_hard ? std::copysign(1.0, value) : value;
  }
  return values;
}

template <class Values, class ToBit>
std::size_t count_wrong(const Bits& bits, const Values& values, ToBit to_bit) {
  std::size_t wrong = 0;
  for (std::size_t at = 0; at < bits.size(); ++at) wrong += bits[at] ^ to_bit(values[at]);
  return wrong;
}

}  // namespace

std::vector<double> binary_log_odds(std::span<const std::uint8_t> bits, double crossover) {
  if (!(crossover > 0 && crossover < 1))
    fail("the crossover probability is {}; it must be above 0 and below 1", crossover);
  codes::require_bits(bits);
  const double odds = std::log1p(-crossover) - std::log(crossover);
  std::vector<double> log_odds(bits.size());
  for (std::size_t at = 0; at < bits.size(); ++at) log_odds[at] = bits[at] == 0 ? odds : -odds;
  return log_odds;
}

std::vector<double> gaussian_log_odds(std::span<const double> values, double sigma) {
  if (!(sigma > 0)) fail("sigma is {}; it must be above 0", sigma);
  std::vector<double> log_odds(values.begin(), values.end());
  for (double& value : log_odds) value = 2 * value / sigma / sigma;
  return log_odds;
}

CodeErrors simulate(const ConvolutionalCode& code, const CodeTrial& trial, Execution execution) {
  constexpr std::size_t bits_in_task = 1 << 15;
  check_trial(trial);
  const std::size_t frames = divide_up(trial.bits, trial.frame);
  const std::size_t frames_in_task = divide_up(bits_in_task, trial.frame);
  std::atomic<std::size_t> bit_errors = 0;
  std::atomic<std::size_t> frame_errors = 0;
  std::atomic<std::size_t> channel_errors = 0;
  parallel_for(divide_up(frames, frames_in_task), execution.threads, [&](std::size_t task) {
    Random random(trial.seed, task);
    Bits message(trial.frame);
    for (std::size_t left = std::min(frames_in_task, frames - task * frames_in_task); left-- > 0;) {
      for (std::uint8_t& bit : message) bit = random() & 1;
      const Bits word = code.encode(message);
      const std::vector<double> values = transmit(word, trial, code.outputs(), random);
      const std::size_t wrong = count_wrong(message, code.decode(values), std::identity());
      bit_errors += wrong;
      frame_errors += wrong > 0 ? 1 : 0;
      channel_errors += count_wrong(word, values, [](double value) { return value < 0; });
    }
  });
  return {.bits = frames * trial.frame,
          .bit_errors = bit_errors,
          .frames = frames,
          .frame_errors = frame_errors,
          .sent = frames * (trial.frame + code.tail()) * code.outputs(),
          .channel_errors = channel_errors};
}

}  // namespace onegin
