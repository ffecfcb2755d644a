#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "training/checks/collapse.hpp"
#include "training/run.hpp"

namespace onegin::training {

struct Contender {
  Run run;
  Standing standing;
};

/// Runs starts side by side, and drops the worse half after each lap.
class Race {
 public:
  /// Keeps a reference to `estimator`.
  explicit Race(const Estimator& estimator) : estimator_(estimator), test_(estimator) {}

  /// Returns the last few, which it has run until they nearly converged, best first. `lap` is the
  /// length of the first lap, and `start` is called from several threads.
  std::vector<Contender> run(std::size_t count, const std::function<Hmm(std::size_t)>& start,
                             std::size_t lap);

  const CollapseTest& test() const { return test_; }
  /// Where each start of all the races so far stood when it stopped.
  const std::vector<Standing>& results() const { return results_; }
  /// The best of them that had collapsed.
  const std::optional<Contender>& best_collapsed() const { return best_collapsed_; }

 private:
  void record(const Contender& contender);
  void retire(std::vector<Contender>& contenders, std::size_t keep);

  const Estimator& estimator_;
  CollapseTest test_;
  std::vector<Standing> results_;
  std::optional<Contender> best_collapsed_;
};

/// Optima whose objectives lie this close count as one.
inline constexpr double same_optimum = 0.01;

/// Best first; equals keep their order.
void rank(std::vector<Contender>& contenders);

}  // namespace onegin::training
