#include "training/uncertainty/gibbs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "emissions/observed.hpp"
#include "inference/paths.hpp"
#include "training/uncertainty/beliefs.hpp"
#include "training/uncertainty/completion.hpp"
#include "training/uncertainty/intervals.hpp"
#include "training/uncertainty/relabel.hpp"

namespace onegin::training {
namespace {

/// R-hat needs chains that begin further apart than the posterior is wide. This part of the
/// evidence makes that twice as far.
constexpr double opening_weight = 0.25;

/// Far beyond the streams of random numbers that the search uses.
constexpr std::uint64_t first_stream = std::uint64_t{1} << 40;

class Sampler {
 public:
  Sampler(const Estimator& estimator, const Hmm& best)
      : estimator_(estimator),
        options_(estimator.specification().options()),
        beliefs_(estimator.specification()),
        symmetry_(symmetry_of(estimator)),
        components_(components_of(best)),
        pivot_(best.viterbi(estimator.data(), estimator.execution()).states),
        opening_(best.statistics(estimator.data(), estimator.execution())) {
    Random random(options_.seed, first_stream);
    if (components_ > 1) complete(best, estimator.data(), pivot_, random);
    opening_ *= opening_weight;
  }

  void run_chain(std::size_t chain, Matrix& draws) const {
    const UncertaintyOptions& plan = options_.uncertainty;
    Random random(options_.seed, first_stream + 1 + chain);
    Hmm model = beliefs_.draw(beliefs_.posterior(opening_), random);
    std::vector<State> path(estimator_.data().rows());
    for (std::size_t sweep = 0; sweep < plan.burn_in; ++sweep) model = step(model, path, random);
    for (std::size_t draw = 0; draw < plan.draws; ++draw) {
      model = step(model, path, random);
      const std::vector<double> values = estimator_.specification().space().flatten(
          relabel(model, path, pivot_, symmetry_, components_));
      std::copy(values.begin(), values.end(), draws.row(chain * plan.draws + draw).begin());
    }
  }

 private:
  /// Draws the path given the parameters, and then the parameters given the path.
  Hmm step(const Hmm& model, std::span<State> path, Random& random) const {
    const Observed observed(*model.emissions(), estimator_.data());
    estimator_.monitor().count(inference::sample_paths(
        observed.problem(model.start(), model.transitions(), options_.threads),
        std::array{path.data()}, random));
    return beliefs_.draw(beliefs_.posterior(complete(model, estimator_.data(), path, random)),
                         random);
  }

  const Estimator& estimator_;
  const FitOptions& options_;
  Beliefs beliefs_;
  Symmetry symmetry_;
  std::size_t components_;
  Buffer<State> pivot_;
  Statistics opening_;
};

Moments moments_of(std::span<const double> sample) {
  const auto count = static_cast<double>(sample.size());
  Moments moments{.mean = sum(sample) / count};
  for (const double value : sample) {
    moments.variance += (value - moments.mean) * (value - moments.mean) / (count - 1);
  }
  return moments;
}

}  // namespace

Matrix sample_posterior(const Estimator& estimator, const Hmm& best) {
  const UncertaintyOptions& plan = estimator.specification().options().uncertainty;
  Matrix draws = room_for_draws(static_cast<double>(plan.chains) * static_cast<double>(plan.draws),
                                estimator.specification().space().flatten(best).size());
  const Sampler sampler(estimator, best);
  estimator.monitor().begin(best.states(), "sampling");
  parallel_for(plan.chains, estimator.execution().threads,
               [&](std::size_t chain) { sampler.run_chain(chain, draws); });
  return draws;
}

double split_r_hat(const Matrix& draws, std::size_t column, std::size_t chains) {
  const std::size_t length = draws.rows() / chains;
  std::vector<double> half(length / 2);
  std::vector<double> means;
  double within = 0;
  for (std::size_t first = 0; first < draws.rows(); first += length) {
    for (const std::size_t begin : {first, first + length - half.size()}) {
      for (std::size_t row = 0; row < half.size(); ++row) {
        half[row] = draws(begin + row, column) - draws(0, column);
      }
      const Moments moments = moments_of(half);
      means.push_back(moments.mean);
      within += moments.variance / static_cast<double>(2 * chains);
    }
  }
  const double between = moments_of(means).variance;
  if (between == 0 && within == 0) return 1;
  return std::sqrt(1 - 1 / static_cast<double>(half.size()) + between / within);
}

}  // namespace onegin::training
