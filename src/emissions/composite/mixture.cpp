#include "kernels/mixture.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/scratch.hpp"
#include "emissions/composite/composite.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

/// The statistics are the weight of each component, and then the components' own.
class Mixture final : public Composite {
 public:
  Mixture(Description description, EmissionsPtr components)
      : Composite(conform(std::move(description), {{"weights", Domain::distribution, "KC"}}),
                  std::move(components)),
        states_(table().shape[0]),
        size_(table().shape[1]) {
    if (inner().states() != states_ * size_) {
      fail("the weights are for {} x {} components, but there are {}", states_, size_,
           inner().states());
    }
    for (const double weight : table().values) log_weights_.push_back(std::log(weight));
  }

  std::size_t states() const override { return states_; }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    return in_pieces(rows, [&](std::size_t first, const kernels::Components& components) {
      kernels::mix_logs(components, out + first * states_ * lanes);
    });
  }

  bool likelihoods(const Tiles& rows, double* out, double* offsets) const override {
    return in_pieces(rows, [&](std::size_t first, const kernels::Components& components) {
      kernels::mix(components, out + first * states_ * lanes, offsets + first * lanes);
    });
  }

  std::vector<Section> statistics_layout() const override {
    std::vector<Section> layout = inner().statistics_layout();
    layout.insert(layout.begin(), {log_weights_.size()});
    return layout;
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    const Scratch shares(rows.count * log_weights_.size() * lanes);
    in_pieces(rows, [&](std::size_t first, const kernels::Components& components) {
      kernels::apportion(components, weights + first * states_ * lanes,
                         &shares[first * log_weights_.size() * lanes]);
    });
    kernels::add_observed_weights(rows, shares.data(), log_weights_.size(), statistics.data());
    inner().accumulate(rows, shares.data(), statistics.subspan(log_weights_.size()));
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    Description next = own();
    estimate_distributions(statistics.first(log_weights_.size()), estimation, next.parameters[0]);
    return std::make_shared<const Mixture>(
        std::move(next),
        inner().reestimate(statistics.subspan(log_weights_.size()), inner_estimation(estimation)));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_dirichlet_prior(table(), estimation) + Composite::log_prior(estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    inner().sample(state * size_ + random.choose({&table().values[state * size_], size_}), random,
                   row);
  }

  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    inner().sample_after(state * size_ + random.choose({&table().values[state * size_], size_}),
                         random, row, stride);
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    return average(state, [&](std::size_t part) { return inner().cdf(part, column, value); });
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    const double mean =
        average(state, [&](std::size_t part) { return inner().moments(part, column).mean; });
    return {mean, average(state, [&](std::size_t part) {
              const Moments own = inner().moments(part, column);
              return own.variance + (own.mean - mean) * (own.mean - mean);
            })};
  }

 private:
  const Parameter& table() const { return own().parameters[0]; }

  template <class Function>
  double average(std::size_t state, Function of_component) const {
    double total = 0;
    for (std::size_t part = state * size_; part < (state + 1) * size_; ++part) {
      if (table().values[part] > 0) total += table().values[part] * of_component(part);
    }
    return total;
  }

  /// Evaluates the components on as many tiles at a time as stay in the nearest cache.
  template <class Use>
  bool in_pieces(Tiles rows, Use use) const {
    constexpr std::size_t cached_values = 2048;
    const std::size_t plane = log_weights_.size() * lanes;
    const std::size_t step = std::max<std::size_t>(cached_values / plane, 4);
    const Scratch logs(step * plane);
    const std::size_t count = rows.count;
    for (std::size_t first = 0; first < count; first += step) {
      Tiles piece = rows;
      piece.values = rows.at(first, 0);
      piece.count = std::min(step, count - first);
      if (!inner().log_likelihoods(piece, logs.data())) return false;
      use(first, {logs.data(), log_weights_.data(), piece.count, states_, size_});
    }
    return true;
  }

  std::size_t states_;
  std::size_t size_;  ///< Components in each state.
  std::vector<double> log_weights_;
};

EmissionsPtr make_mixture(Description description) {
  EmissionsPtr components = take_only_part(description);
  return std::make_shared<const Mixture>(std::move(description), std::move(components));
}

}  // namespace

extern const Family mixture_family{"mixture", make_mixture, nullptr, {}, composite_conjugate};

EmissionsPtr mixture(const Matrix& weights, EmissionsPtr components) {
  return std::make_shared<const Mixture>(Description{"mixture", {to_parameter("weights", weights)}},
                                         std::move(components));
}

}  // namespace onegin
