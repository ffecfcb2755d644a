#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "io/codes/signal.hpp"
#include "io/csv_text.hpp"
#include "onegin/code_io.hpp"

namespace onegin {
namespace {

using Values = std::span<const double>;

/// Calls `take` with the values of each frame, a part at a time, and then `end`. A frame has
/// `tail` more steps than its message, and `width` values for each. Returns warnings.
template <class Take, class End>
std::vector<std::string> for_each_frame(const Signal& signal, std::size_t tail, std::size_t width,
                                        Take take, End end) {
  constexpr std::size_t endless = std::numeric_limits<std::size_t>::max();
  if (signal.frame > endless / width - tail) fail("a frame of {} bits is too long", signal.frame);
  const std::size_t size = signal.frame == 0 ? endless : (signal.frame + tail) * width;
  io::SignalReader reader(signal);
  if (reader.ended()) fail("{} holds no {}", reader.name(), signal.soft ? "values" : "bits");
  bool only_zeros = signal.soft;
  for (std::size_t frame = 1; !reader.ended(); ++frame) {
    std::size_t read = 0;
    while (read < size && !reader.ended()) {
      const Values values = reader.take(size - read);
      take(values);
      only_zeros = only_zeros && *std::ranges::min_element(values) >= 0;
      read += values.size();
    }
    if (signal.frame > 0 && read < size)
      fail("{} ends after {} of the {} values of frame {}", reader.name(), read, size, frame);
    end();
  }
  if (!only_zeros) return {};
  return {reader.name() +
          ": no soft value is negative, so all stand for 0; leave out --soft for bits, and centre "
          "other values on zero"};
}

void append_signs(Bits& bits, Values values) {
  for (const double value : values) bits.push_back(value < 0 ? 1 : 0);
}

void append_bits(std::string& text, const Bits& bits) {
  for (const std::uint8_t bit : bits) text += static_cast<char>('0' + bit);
}

std::vector<double> log_odds_of(std::vector<double> values, bool soft,
                                std::optional<double> noise) {
  if (soft) return noise ? gaussian_log_odds(values, *noise) : std::move(values);
  Bits bits;
  append_signs(bits, values);
  return binary_log_odds(bits, noise.value_or(0));
}

}  // namespace

void write_encoded(Output& output, const ConvolutionalCode& code, const Signal& messages) {
  Bits message;
  std::string text;
  const auto end = [&] {
    append_bits(text, code.encode(std::exchange(message, {})));
    io::write_if_full(output, text += '\n');
  };
  for_each_frame(
      messages, 0, 1, [&](Values values) { append_signs(message, values); }, end);
  output.write(text);
}

std::vector<std::string> write_decoded(Output& output, const ConvolutionalCode& code,
                                       const Signal& received) {
  CodeDecoder decoder(code);
  Bits settled;
  std::string text;
  const auto take = [&](Values values) {
    decoder.push(values, settled);
    append_bits(text, std::exchange(settled, {}));
    io::write_if_full(output, text);
  };
  auto warnings = for_each_frame(received, code.tail(), code.outputs(), take, [&] {
    decoder.finish(settled);
    append_bits(text, std::exchange(settled, {}));
    text += '\n';
  });
  output.write(text);
  return warnings;
}

std::vector<std::string> write_posteriors(Output& output, const ConvolutionalCode& code,
                                          const Signal& received, std::optional<double> noise,
                                          Execution execution) {
  std::vector<double> frame;
  std::string text = "bit,p_0,p_1\n";
  const auto take = [&](Values values) { frame.insert(frame.end(), values.begin(), values.end()); };
  auto warnings = for_each_frame(received, code.tail(), code.outputs(), take, [&] {
    const Matrix bits =
        code.posteriors(log_odds_of(std::exchange(frame, {}), received.soft, noise), execution);
    for (std::size_t row = 0; row < bits.rows(); ++row) {
      text += bits(row, 1) > bits(row, 0) ? "1," : "0,";
      io::append_number(text, bits(row, 0), ',');
      io::append_number(text, bits(row, 1), '\n');
      io::write_if_full(output, text);
    }
  });
  output.write(text);
  return warnings;
}

void write_error_rates(Output& output, const ConvolutionalCode& code, CodeTrial trial,
                       std::span<const double> levels, Execution execution) {
  const auto rate = [](std::size_t errors, std::size_t count) {
    return fmt::format("{:.4g}", static_cast<double>(errors) / static_cast<double>(count));
  };
  std::string text = trial.channel == Channel::binary ? "crossover" : "ebn0";
  text +=
      ",channel_error_rate,bits,bit_errors,bit_error_rate,frames,frame_errors,frame_error_rate\n";
  for (const double level : levels) {
    trial.level = level;
    const CodeErrors errors = simulate(code, trial, execution);
    text +=
        fmt::format("{},{},{},{},{},{},{},{}\n", level, rate(errors.channel_errors, errors.sent),
                    errors.bits, errors.bit_errors, rate(errors.bit_errors, errors.bits),
                    errors.frames, errors.frame_errors, rate(errors.frame_errors, errors.frames));
    output.write(std::exchange(text, {}));
  }
}

}  // namespace onegin
