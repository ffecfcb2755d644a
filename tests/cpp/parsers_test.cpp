#include "support/parsers.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "onegin/error.hpp"

namespace onegin::testing {
namespace {

/// Whether the parser read the file or refused it with an Error. Anything else that it throws fails
/// the test.
bool reads_or_refuses(Parser parser, const std::string& path) {
  try {
    parser(path);
    return true;
  } catch (const Error& error) {
    return *error.what() != '\0';
  }
}

// The folders hold the fuzzer's seeds, and each input with which it once broke a parser.
TEST(Parsers, ReadOrRefuseWhatTheFuzzerFound) {
  for (const auto& [name, parser] : parsers()) {
    const std::filesystem::path folder = ONEGIN_SOURCE_DIR "/tests/fuzz/" + name;
    ASSERT_FALSE(std::filesystem::is_empty(folder)) << folder;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      SCOPED_TRACE(file.path());
      EXPECT_TRUE(reads_or_refuses(parser, file.path()));
    }
  }
}

}  // namespace
}  // namespace onegin::testing
