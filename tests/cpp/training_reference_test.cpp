#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "onegin/onegin.hpp"

// The best optima known for real data sets, as published or as other libraries found them with many
// restarts. Some are rare: 3 of 400 random starts reach that of the earthquakes with 4 states.

namespace onegin {
namespace {

struct Optimum {
  std::string file;
  Choices choices;
  std::size_t states;
  double log_likelihood;
  Start start = Start::free;
  Covariance covariance = Covariance::full;
};

std::vector<Optimum> optima() {
  const std::string quakes = "earthquakes/earthquakes.csv";
  const Choices counts{.columns = {"count"}, .family = "poisson"};
  const Choices tracks{.columns = {"step", "angle"},
                       .by = "id",
                       .families = {{"step", "gamma"}, {"angle", "von-mises"}}};
  return {
      {quakes, counts, 2, -341.8787},
      {quakes, counts, 3, -328.5275},
      {quakes, counts, 4, -326.2850},
      {quakes, counts, 2, -342.3183, Start::stationary},
      {quakes, counts, 3, -329.4603, Start::stationary},
      {quakes, counts, 4, -327.8316, Start::stationary},
      {"nile/nile.csv", {{"volume"}}, 2, -629.8045},
      {"geyser/geyser.csv", {{"waiting"}}, 3, -1050.3262},
      {"geyser/geyser.csv", {{"duration"}}, 2, -239.8163},
      {"geyser/geyser.csv", {{"waiting", "duration"}}, 2, -1341.9331},
      {"geyser/geyser.csv", {{"waiting", "duration"}}, 3, -1183.6761},
      {"sp500/sp500_returns.csv", {{"return_pct"}}, 2, -3492.9875},
      {"sp500/sp500_returns.csv", {{"return_pct"}}, 3, -3444.9747},
      {"fedfunds/fedfunds.csv", {{"fedfunds"}}, 2, -508.63592, Start::stationary, Covariance::tied},
      {"speed/speed.csv", {.columns = {"rt", "corr"}, .by = "series"}, 2, -296.10778},
      {"elk/elk.csv", tracks, 2, -1892.9745},
      {"elk/elk.csv", tracks, 3, -1810.7217},
      {"lambda_phage/lambda.fa", {}, 2, -66678.0713},
      {"english_text/federalist_50000.txt", {}, 2, -137178.48},
  };
}

TEST(ReferenceOptima, AreReachedByTheDefaultSearch) {
  const char* shared = std::getenv("ONEGIN_SHARED");
  const std::string folder =
      std::string(shared != nullptr ? shared : ONEGIN_SOURCE_DIR "/../shared") + "/data/";
  if (!std::ifstream(folder + "README.md")) GTEST_SKIP() << "no reference data in " << folder;
  for (const Optimum& optimum : optima()) {
    const Dataset data(read_table(std::vector{folder + optimum.file}, optimum.choices),
                       optimum.choices);
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
      SCOPED_TRACE(testing::Message()
                   << optimum.file << ", " << optimum.states << " states, seed " << seed);
      const Fit found = fit(data, {.states = optimum.states,
                                   .emissions = {.covariance = optimum.covariance},
                                   .start = optimum.start,
                                   .seed = seed});
      // The text's figure comes from a run that stopped 0.03 short.
      EXPECT_GT(found.log_likelihood, optimum.log_likelihood - 0.01);
      EXPECT_LT(found.log_likelihood, optimum.log_likelihood + 0.05);
      EXPECT_TRUE(found.converged);
    }
  }
}

}  // namespace
}  // namespace onegin
