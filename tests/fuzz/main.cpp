#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "onegin/error.hpp"
#include "support/parsers.hpp"

// The entry point of libFuzzer. The environment variable ONEGIN_PARSER names the parser.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto parser = onegin::testing::parsers().at(std::getenv("ONEGIN_PARSER"));
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) < 0) std::abort();
  try {
    parser("/proc/self/fd/" + std::to_string(file));
  } catch (const onegin::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
