#include "training/search/race.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/parallel.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t finalists = 2;
constexpr double tolerance = same_optimum / 3;

}  // namespace

void rank(std::vector<Contender>& contenders) {
  std::stable_sort(contenders.begin(), contenders.end(), [](const auto& left, const auto& right) {
    return left.standing.beats(right.standing);
  });
}

std::vector<Contender> Race::run(std::size_t count, const std::function<Hmm(std::size_t)>& start,
                                 std::size_t lap) {
  const unsigned threads = estimator_.execution().threads;
  std::vector<std::optional<Run>> runs(count);
  parallel_for(count, threads,
               [&](std::size_t index) { runs[index].emplace(estimator_, start(index)); });
  std::vector<Contender> contenders;
  for (std::optional<Run>& run : runs) contenders.push_back({std::move(*run)});
  for (std::size_t limit = lap;; limit *= 2) {
    const bool last = contenders.size() <= finalists;
    parallel_for(contenders.size(), threads, [&](std::size_t index) {
      Contender& contender = contenders[index];
      contender.run.advance(last ? 2 * limit : limit, tolerance);
      contender.standing = test_.judge(contender.run.estimate());
    });
    rank(contenders);
    if (last) break;
    retire(contenders, std::max(finalists, contenders.size() / 2));
  }
  for (const Contender& contender : contenders) record(contender);
  return contenders;
}

void Race::record(const Contender& contender) {
  const Standing& standing = contender.standing;
  results_.push_back(standing);
  if (standing.collapsed && (!best_collapsed_ || standing.beats(best_collapsed_->standing))) {
    best_collapsed_ = contender;
  }
}

/// Keeps the best, but only one of those that have come to rest at the same optimum.
void Race::retire(std::vector<Contender>& contenders, std::size_t keep) {
  std::vector<Contender> kept;
  for (Contender& contender : contenders) {
    const bool repeat = !kept.empty() && contender.run.converged(same_optimum) &&
                        !kept.back().standing.beats(contender.standing, same_optimum);
    if (kept.size() < keep && !repeat) {
      kept.push_back(std::move(contender));
    } else {
      record(contender);
    }
  }
  contenders = std::move(kept);
}

}  // namespace onegin::training
