#include "inference/paths.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "models/posed.hpp"
#include "models/silent.hpp"
#include "onegin/hmm.hpp"

namespace onegin {
namespace {

void require_room(double paths, std::size_t rows) {
  constexpr double most_bytes = 16e9;
  constexpr std::size_t bytes_per_path = 200;
  if (paths * static_cast<double>(rows * sizeof(State) + bytes_per_path) > most_bytes) {
    fail("{} paths of {} rows would take more than 16 GB; ask for fewer", paths, rows);
  }
}

void report(const Expansion& chain, std::span<State> states) {
  for (State& state : states) state = static_cast<State>(chain.reported_as(state));
}

}  // namespace

std::vector<Path> Hmm::best_paths(const Sequences& data, std::size_t count,
                                  Execution execution) const {
  require_room(std::min(static_cast<double>(count), std::pow(states(), data.rows())), data.rows());
  const bool silent = !plain() && structure_ == nullptr;
  const Expansion chain = silent ? close_over_silence(*chain_, Routes::best) : expansion();
  const Posed posed(chain, data, execution);
  std::vector<Path> paths;
  for (inference::WeightedPath& path : inference::best_paths(posed.unweighted(), count)) {
    report(chain, path.states);
    paths.push_back({std::move(path.states), path.log_weight});
  }
  return paths;
}

std::vector<Path> Hmm::sample_paths(const Sequences& data, std::size_t count, std::uint64_t seed,
                                    Execution execution) const {
  require_room(static_cast<double>(count), data.rows());
  std::vector<Path> paths(count);
  std::vector<State*> places;
  for (Path& path : paths) {
    path.states.resize(data.rows());
    places.push_back(path.states.data());
  }
  Random random(seed);
  inference::sample_paths(Posed(*this, data, execution).unweighted(), places, random);
  parallel_for(count, execution.threads, [&](std::size_t index) {
    report(expansion(), paths[index].states);
    paths[index].log_probability = log_probability(data, paths[index].states);
  });
  return paths;
}

}  // namespace onegin
