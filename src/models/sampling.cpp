#include "models/sampling.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/structures/chains.hpp"
#include "onegin/hmm.hpp"

namespace onegin {
namespace {

void check_given(const Matrix& given, std::size_t steps, std::size_t columns) {
  if (given.columns() != columns || (columns > 0 && given.rows() < steps)) {
    fail("to sample {} steps, this model needs as many rows of its {} given column{}, not {} x {}",
         steps, columns, columns == 1 ? "" : "s", given.rows(), given.columns());
  }
  const auto infinite = std::find_if(given.values().begin(), given.values().end(),
                                     [](double value) { return std::isinf(value); });
  if (infinite != given.values().end()) fail("a given value is {}; it must be finite", *infinite);
}

/// The first rows are drawn in a copy that has missing rows before them.
void draw_row(const Emissions& emissions, std::size_t state, Random& random, Matrix& rows,
              std::size_t step) {
  const std::size_t width = rows.columns();
  const std::size_t lags = emissions.lags();
  if (step >= lags) return emissions.sample_after(state, random, rows.row(step), width);
  Matrix padded = Matrix::filled(lags + 1, width, not_a_number);
  std::copy_n(rows.values().begin(), (step + 1) * width, padded.row(lags - step).data());
  emissions.sample_after(state, random, padded.row(lags), width);
  std::copy_n(padded.row(lags).begin(), width, rows.row(step).begin());
}

/// For factorial chains that are too many to expand.
Sample sample_each_chain(const Hmm& model, std::size_t steps, std::uint64_t seed) {
  const auto& chains = dynamic_cast<const Chains&>(*model.structure());
  Sample result{Matrix::unset(steps, model.columns()), Buffer<State>(steps)};
  Random random(seed);
  std::vector<std::size_t> states(chains.sizes().size());
  for (std::size_t step = 0; step < steps; ++step) {
    std::size_t joint = 0;
    for (std::size_t chain = 0; chain < states.size(); ++chain) {
      const std::size_t size = chains.sizes()[chain];
      const double* row =
          step == 0 ? chains.start(chain).data() : &chains.transitions(chain)[states[chain] * size];
      states[chain] = random.choose({row, size});
      joint = joint * size + states[chain];
    }
    result.states[step] = static_cast<State>(joint);
    model.emissions()->sample(joint, random, result.observations.row(step));
  }
  return result;
}

}  // namespace

std::size_t draw_next(const Transitions& transitions, std::size_t from, Random& random) {
  const std::span<const std::size_t> offsets = transitions.offsets();
  std::size_t node = from;
  while (offsets[node] < offsets[node + 1]) {
    const auto row =
        transitions.weights().subspan(offsets[node], offsets[node + 1] - offsets[node]);
    node = transitions.destinations()[offsets[node] + random.choose(row)];
    if (node < transitions.states()) break;
  }
  return node;
}

Sample Hmm::sample(std::size_t steps, std::uint64_t seed, const Matrix& given) const {
  const std::size_t covariates = columns() - emissions()->columns();
  check_given(given, steps, given_columns());
  if (!exact()) return sample_each_chain(*this, steps, seed);
  const Expansion& chain = expansion();
  Sample result{Matrix::unset(steps, columns()), Buffer<State>(steps)};
  Random random(seed);
  std::size_t state = random.choose(chain.start, sum(chain.start));
  for (std::size_t step = 0; step < steps; ++step) {
    const std::span<double> row = result.observations.row(step);
    std::copy_n(given.row(step).begin(), given.columns(), row.last(given.columns()).begin());
    if (step > 0) {
      state = structure_ ? structure_->draw(chain, state, row.last(covariates), random)
                         : draw_next(chain.transitions, state, random);
    }
    if (state >= chain.start.size()) {
      result.states.resize(step);
      return {{step, columns(), result.observations.values().first(step * columns())},
              std::move(result.states)};
    }
    result.states[step] = static_cast<State>(chain.reported_as(state));
    draw_row(*chain.emissions, state, random, result.observations, step);
  }
  return result;
}

}  // namespace onegin
