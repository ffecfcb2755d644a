#pragma once

#include <map>
#include <string>

// What the fuzzer drives, and what the tests replay its findings through.

namespace onegin::testing {

/// Reads a file and uses the result as a command would. It may throw Error, and nothing else.
using Parser = void (*)(const std::string& path);

const std::map<std::string, Parser>& parsers();

}  // namespace onegin::testing
