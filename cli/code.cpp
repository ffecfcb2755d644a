#include <charconv>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/code_io.hpp"
#include "onegin/error.hpp"

namespace onegin::cli {
namespace {

ConvolutionalCode to_code(const std::string& polynomials, bool truncated) {
  std::vector<std::uint32_t> taps;
  for (const std::string& item : split(polynomials)) {
    const char* end = item.data() + item.size();
    const auto [stop, error] = std::from_chars(item.data(), end, taps.emplace_back(), 8);
    if (stop != end || error != std::errc())
      throw UsageError("--polynomials: \"" + item + "\" is not a polynomial in octal, such as 171");
  }
  try {
    return ConvolutionalCode(taps, truncated ? CodeEnding::truncated : CodeEnding::terminated);
  } catch (const Error& error) {
    throw UsageError(std::string("--polynomials: ") + error.what());
  }
}

Option number_list(std::string names, std::vector<double>& target, std::string help) {
  return {std::move(names), "X,...", std::move(help),
          [&target](const std::string& value) { target = to_numbers(value); }};
}

/// The settings of all three commands.
struct Coding {
  std::string polynomials = "171,133";
  bool truncated = false;
  std::string output_path;
  Input run;  ///< Only its threads and its warnings.
  Signal signal;

  bool posteriors = false;
  std::optional<double> sigma;
  std::optional<double> crossover;

  CodeTrial trial;
  std::vector<double> decibels;
  std::vector<double> crossovers;
  bool hard = false;

  void encode(Output& output, const ConvolutionalCode& code) {
    write_encoded(output, code, signal);
  }

  void decode(Output& output, const ConvolutionalCode& code) {
    if (crossover && (signal.soft || sigma))
      throw UsageError("--crossover is for bits, and --soft and --sigma are for real values");
    if ((crossover || sigma) && !posteriors)
      throw UsageError("--crossover and --sigma matter only to --posteriors");
    if (!posteriors) return run.warn(write_decoded(output, code, signal));
    if (sigma) signal.soft = true;
    if (!signal.soft && !crossover)
      throw UsageError("--posteriors needs --crossover for bits, or --soft for real values");
    run.warn(write_posteriors(output, code, signal, sigma ? sigma : crossover, run.execution()));
  }

  void simulate(Output& output, const ConvolutionalCode& code) {
    if (!decibels.empty() && !crossovers.empty())
      throw UsageError("give --ebn0 or --crossover, not both");
    if (decibels.empty()) decibels = {1, 2, 3, 4, 5};
    if (hard) trial.channel = Channel::gaussian_hard;
    if (!crossovers.empty()) trial.channel = Channel::binary;
    write_error_rates(output, code, trial, crossovers.empty() ? decibels : crossovers,
                      run.execution());
  }

  Option frame_option() {
    return count("--frame", signal.frame, 1, "The bits of each message; by default there is one");
  }
};

/// `command` with the options that all three have, running `work`.
Command coding_command(Command command, const std::shared_ptr<Coding>& coding,
                       void (Coding::*work)(Output&, const ConvolutionalCode&)) {
  command.add("Options",
              {output_option(coding->output_path), threads_option(coding->run.reading.threads),
               quiet_option(coding->run.quiet)});
  command.add("Code", {text("-g,--polynomials", "G,...", coding->polynomials,
                            "The generators in octal, one for each output; by default 171,133"),
                       flag("--truncated", coding->truncated, "No zeros follow the message")});
  command.run = [coding, work] {
    const ConvolutionalCode code = to_code(coding->polynomials, coding->truncated);
    if (code.catastrophic()) {
      coding->run.warn(std::vector<std::string>{
          "the polynomials share a factor, so a few errors in the channel can spoil any number of "
          "bits: the code is catastrophic"});
    }
    Output output(coding->output_path);
    (*coding.*work)(output, code);
    output.commit();
  };
  return command;
}

Command encode_command() {
  const auto coding = std::make_shared<Coding>();
  return coding_command(
      {"encode",
       "Encode a message",
       "  echo 1011 | onegin code encode - --polynomials 7,5",
       {text("DATA", "FILE", coding->signal.path, "Zeros and ones; - is standard input"),
        encoding_option(coding->signal.encoding), coding->frame_option()}},
      coding, &Coding::encode);
}

Command decode_signal_command() {
  const auto coding = std::make_shared<Coding>();
  return coding_command(
      {"decode",
       "Find the likeliest message, or the probability of each bit",
       "  onegin code decode received.txt\n"
       "  onegin code decode values.txt --soft --posteriors --sigma 0.7",
       {text("DATA", "FILE", coding->signal.path, "What was received; - is standard input"),
        flag("--soft", coding->signal.soft, "Real values: positive for 0, negative for 1"),
        encoding_option(coding->signal.encoding), coding->frame_option(),
        flag("--posteriors", coding->posteriors, "CSV with the probabilities of each bit"),
        optional_number("--sigma", coding->sigma,
                        "The noise on values sent as 1 and -1; without it they are log-odds"),
        optional_number("--crossover", coding->crossover, "The chance that a bit was flipped")}},
      coding, &Coding::decode);
}

Command simulate_channel_command() {
  const auto coding = std::make_shared<Coding>();
  return coding_command(
      {"simulate",
       "Measure error rates over a simulated channel",
       "  onegin code simulate --ebn0 2,3,4\n"
       "  onegin code simulate --polynomials 7,5 --crossover 0.01,0.05",
       {number_list("--ebn0", coding->decibels, "Gaussian noise, in dB; by default 1,2,3,4,5"),
        flag("--hard", coding->hard, "Decode from the signs alone"),
        number_list("--crossover", coding->crossovers, "Flip bits with these chances instead"),
        count("--bits", coding->trial.bits, 1, "At each level; by default 1000000"),
        count("--frame", coding->trial.frame, 1, "The bits of each message; by default 1000"),
        count("--seed", coding->trial.seed, 0, "By default 0, so runs repeat")}},
      coding, &Coding::simulate);
}

}  // namespace

Command code_command() {
  return {.name = "code",
          .summary = "Convolutional error-correcting codes",
          .examples =
              "  onegin code encode message.txt | onegin code decode -\n"
              "  onegin code simulate --polynomials 171,133 --ebn0 2,3,4",
          .commands = {encode_command(), decode_signal_command(), simulate_channel_command()}};
}

}  // namespace onegin::cli
