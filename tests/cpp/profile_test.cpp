#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/profile.hpp"
#include "kernels/ungapped.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"

// The kernels against their definitions. tests/python/test_profile.py checks the scores themselves.

namespace onegin::kernels {
namespace {

struct ProfileCase {
  ProfileCase(std::size_t nodes, std::size_t length) {
    Random random(nodes);
    weights.odds = Matrix::unset(4, nodes);
    for (double& odds : weights.odds.values())
      odds = std::exp2(std::floor(14 * random.uniform() - 9) / 4);
    for (std::size_t node = 0; node < nodes; ++node) {
      const auto draw = [&] { return node + 1 < nodes ? random.uniform() : 0; };
      weights.links.push_back({draw(), draw() / 4, draw(), draw() / 4, std::sqrt(draw()), draw()});
      weights.log_entries.push_back(-5 * random.uniform());
      weights.log_exits.push_back(-5 * random.uniform());
    }
    while (codes.size() < length) codes.push_back(random() % 4);
  }

  /// Inserts and deletions are followed forward from each match, not gathered by a recursion.
  double log_weight(double leave) const {
    const std::size_t nodes = weights.links.size();
    Matrix arriving = Matrix::filled(codes.size() + 1, nodes + 1, 0);
    double after = 0;
    for (std::size_t at = 0; at < codes.size(); ++at) {
      const double begun = (std::pow(1 - leave, at) + after) * leave;
      after *= 1 - leave;
      for (std::size_t node = 0; node < nodes; ++node) {
        const double matched = weights.odds(codes[at], node) *
                               (arriving(at, node) + begun * std::exp(weights.log_entries[node]));
        const ProfileLink& link = weights.links[node];
        after += matched * std::exp(weights.log_exits[node]) / 2;
        arriving(at + 1, node + 1) += matched * link.match;
        for (std::size_t next = at + 2; next < codes.size(); ++next) {
          arriving(next, node + 1) += matched * link.insert * std::pow(link.extend, next - at - 2);
        }
        double deleted = matched * link.open;
        for (std::size_t skipped = node + 1; skipped < nodes;
             deleted *= weights.links[skipped++].pass) {
          arriving(at + 1, skipped + 1) += deleted * weights.links[skipped].close;
        }
      }
    }
    return std::log(after);
  }

  double best_stretch() const {
    double best = 0;
    for (std::size_t at = 0; at < codes.size(); ++at) {
      for (std::size_t node = 0; node < weights.links.size(); ++node) {
        double bits = 0;
        for (std::size_t step = 0; step < std::min(codes.size() - at, weights.links.size() - node);
             ++step) {
          best = std::max(best, bits += std::log2(weights.odds(codes[at + step], node + step)));
        }
      }
    }
    return best;
  }

  template <class Number>
  void check_sums(double expected, double leave, double tolerance) const {
    const StripedProfile<Number> striped(weights);
    // Two of them take turns, and the third runs alone.
    for (const ProfileSum& sum :
         sum_paths({striped, striped}, std::vector(3, ProfileSweep{codes, leave}))) {
      EXPECT_TRUE(close_to(sum.log_weight, expected, tolerance));
    }
  }

  ProfileWeights weights;
  std::vector<std::uint8_t> codes;
};

TEST(ProfileKernels, FollowTheirDefinitions) {
  for (const std::size_t nodes : {1, 3, 16, 17, 63, 64, 330}) {
    SCOPED_TRACE(testing::Message() << "nodes and seed " << nodes);
    const ProfileCase given(nodes, 70);
    const double log_weight = given.log_weight(0.3);
    const double best_stretch = given.best_stretch();
    on_every_instruction_set([&] {
      given.check_sums<float>(log_weight, 0.3, 1e-5);
      given.check_sums<double>(log_weight, 0.3, 1e-12);
      EXPECT_NEAR(UngappedProfile(given.weights.odds).best(given.codes), best_stretch, 1e-9);
    });
  }
}

}  // namespace
}  // namespace onegin::kernels
