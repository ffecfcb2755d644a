#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "base/scratch.hpp"
#include "inference/lattice.hpp"
#include "inference/paths.hpp"

namespace onegin::inference {
namespace {

/// The paths are dealt to this many streams of random numbers, however many threads there are.
constexpr std::size_t most_streams = 64;

State draw(const Lattice::Choices& choices, Random& random) {
  if (choices.logarithms) {
    subtract_largest(choices.weights);
    for (double& weight : choices.weights) weight = std::exp(weight);
  }
  return static_cast<State>(choices.states[random.choose(choices.weights, sum(choices.weights))]);
}

void draw_back(const Problem& problem, const Lattice& lattice, const Leg& leg, State* path,
               Random& random) {
  const Scratch room(problem.nodes());
  for (std::size_t row = leg.first + leg.own_rows(); row-- > leg.first;) {
    State node = draw(ends_sequence(leg, row) ? lattice.at_end(row, room.data())
                                              : lattice.before(row, path[row + 1], room.data()),
                      random);
    while (node >= static_cast<State>(problem.states())) {
      node = draw(lattice.before(row, node, room.data()), random);
    }
    path[row] = node;
  }
}

}  // namespace

double sample_paths(const Problem& problem, std::span<State* const> paths, Random& random) {
  Lattice lattice(problem, Paths::all);
  std::vector<Random> streams;
  while (streams.size() < std::min(paths.size(), most_streams)) streams.emplace_back(random());
  lattice.walk_back(problem.rows(), [&](Legs legs) {
    parallel_for(streams.size(), problem.threads, [&](std::size_t stream) {
      for (std::size_t path = stream; path < paths.size(); path += streams.size()) {
        for (std::size_t leg = legs.size(); leg-- > 0;) {
          draw_back(problem, lattice, *legs[leg], paths[path], streams[stream]);
        }
      }
    });
  });
  return lattice.log_weight();
}

}  // namespace onegin::inference
