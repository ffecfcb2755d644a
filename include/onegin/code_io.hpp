#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "onegin/code.hpp"
#include "onegin/output.hpp"

// Codes over text files. Bits are the characters 0 and 1, and soft values are numbers. White space
// and commas separate them. An error names the file and the line.

namespace onegin {

struct Signal {
  std::string path;
  bool soft = false;
  /// The bits in each message. With 0 the file is one message.
  std::size_t frame = 0;
  std::string encoding;  ///< A name that iconv knows, or empty for UTF-8.
};

/// A line of bits for each message.
void write_encoded(Output& output, const ConvolutionalCode& code, const Signal& messages);
/// The same, for a stream of any length. Returns warnings, as the next does.
std::vector<std::string> write_decoded(Output& output, const ConvolutionalCode& code,
                                       const Signal& received);
/// CSV with a row for each bit. `noise` is the crossover probability of bits, or the standard
/// deviation of soft values; without it they are log-odds.
std::vector<std::string> write_posteriors(Output& output, const ConvolutionalCode& code,
                                          const Signal& received, std::optional<double> noise,
                                          Execution execution = {});
/// CSV with a row for `trial` at each of the levels.
void write_error_rates(Output& output, const ConvolutionalCode& code, CodeTrial trial,
                       std::span<const double> levels, Execution execution = {});

}  // namespace onegin
