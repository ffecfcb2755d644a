#pragma once

#include <string>
#include <string_view>

#include "command.hpp"
#include "onegin/output.hpp"

namespace onegin::cli {

/// Where a trained model goes, and how the outcome is told.
struct Saving {
  std::string path;
  bool json = false;

  Option path_option() { return text("-o,--output", "FILE", path, "Save the model here"); }
  Option json_option() { return flag("--json", json, "One JSON object instead of the summary"); }

  /// A path that cannot be written is better found before a long fit than after it.
  void check() const {
    if (json && path == "-") throw UsageError("give --json or -o -, not both");
    if (!path.empty()) Output::check(path);
  }

  template <class Model>
  void keep(const Model& model) const {
    if (!path.empty()) save(model, path);
  }

  /// Standard output has room for the model or for this, and not for both.
  void tell(std::string_view outcome) const {
    if (path != "-") write_file("-", outcome);
  }
};

}  // namespace onegin::cli
