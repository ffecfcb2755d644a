#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"
#include "onegin/files.hpp"
#include "onegin/write.hpp"

// What several commands share.

namespace onegin::cli {

/// On standard error.
void warn(const std::string& warning);

Option model_argument(std::string& path);
/// `-o`, for a result that goes to standard output by default.
Option output_option(std::string& path);
Option threads_option(unsigned& threads);
Option quiet_option(bool& quiet);
Option encoding_option(std::string& encoding);
Options sample_options(SampleOptions& options);
/// The file of `--given`: the columns that the model conditions on, if it has any.
Matrix read_given(const Hmm& model, const std::string& path);

/// The data of a command, and how it runs on them.
struct Input : Files {
  Input() { choices.command_line = true; }

  bool quiet = false;

  /// DATA, what its columns are for, how it is written, `--threads` and `--quiet`, less the
  /// options that mean nothing to the command.
  void add_options(Command& command, const std::vector<std::string>& unused = {});

  /// `--memory`, for a command that can read its data in pieces.
  Option memory_option();

  /// Throws UsageError if both would come from standard input.
  void check_apart_from(const std::string& model_path) const;
  /// Loads a model, which the data then have to match.
  Hmm follow(const std::string& model_path);
  /// Whole.
  Dataset read() const;
  Execution execution() const { return {reading.threads}; }
  void warn(std::span<const std::string> warnings) const;
};

}  // namespace onegin::cli
