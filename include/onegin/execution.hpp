#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onegin {

/// How one call runs. Results do not depend on it.
struct Execution {
  /// 0 means every usable core. The environment variable ONEGIN_THREADS caps it.
  unsigned threads = 0;
};

/// The instruction sets that this build can use on this machine, fastest first.
std::vector<std::string> instruction_sets();

/// The one in use: the fastest, unless the environment variable ONEGIN_SIMD names another.
std::string instruction_set();

/// Switches the whole process to one of `instruction_sets()`. No other call may be running.
void use_instruction_set(std::string_view name);

}  // namespace onegin
