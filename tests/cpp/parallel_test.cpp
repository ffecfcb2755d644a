#include "base/parallel.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace onegin {
namespace {

TEST(Parallel, RunsEveryTaskOnceEvenWhenNested) {
  std::vector<int> runs(400);
  parallel_for(20, 4, [&](std::size_t outer) {
    parallel_for(20, 4, [&](std::size_t inner) { ++runs[outer * 20 + inner]; });
  });
  EXPECT_EQ(runs, std::vector<int>(400, 1));
}

TEST(Parallel, RethrowsTheErrorOfTheFirstFailingTask) {
  try {
    parallel_for(100, 4, [](std::size_t index) {
      if (index >= 7) throw std::runtime_error(std::to_string(index));
    });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "7");
  }
}

}  // namespace
}  // namespace onegin
