#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/belief.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "kernels/densities.hpp"
#include "onegin/families.hpp"

// The families with one unknown in each cell, whose belief is a pair of numbers.

namespace onegin {
namespace {

using Pair = std::array<double, 2>;

/// The parameter that gives a cell's expected log-likelihoods, after `discount` is added.
struct Expectation {
  double value;
  double discount;
};

/// A gamma belief about a rate.
struct RateRules {
  static constexpr std::array names{"events", "exposure"};

  static double typical(Pair belief) { return belief[0] / belief[1]; }
  static double draw(Pair belief, Random& random) {
    return gamma_variate(belief[0], random) / belief[1];
  }

  static double divergence(Pair belief, Pair prior) {
    return (belief[0] - prior[0]) * digamma(belief[0]) - log_gamma(belief[0]) +
           log_gamma(prior[0]) + prior[0] * std::log(belief[1] / prior[1]) +
           belief[0] * (prior[1] / belief[1] - 1);
  }
};

struct PoissonRules : RateRules {
  static Pair around(double rate, double rows) { return {rows * rate, rows}; }
  static Pair vague(double rate) { return {0.5, 0.5 / std::max(rate, vague_weight)}; }
  static Pair evidence(const double* sums) { return {sums[1], sums[0]}; }

  static Expectation expected(Pair belief) {
    const double shortfall = -log_minus_digamma(belief[0]);
    return {std::max(typical(belief) * std::exp(shortfall), std::numeric_limits<double>::min()),
            typical(belief) * std::expm1(shortfall)};
  }
};

struct ExponentialRules : RateRules {
  static Pair around(double rate, double rows) { return {rows, rows / rate}; }
  static Pair vague(double rate) { return {0.5, vague_weight / rate}; }
  static Pair evidence(const double* sums) { return {sums[0], sums[1]}; }
  static Expectation expected(Pair belief) {
    return {typical(belief), -log_minus_digamma(belief[0])};
  }
};

/// A beta belief about a probability, which never quite reaches 1.
struct BinomialRules {
  static constexpr std::array names{"successes", "failures"};
  static constexpr double almost_one = 1 - 0x1p-53;

  static Pair around(double probability, double trials) {
    return {1 + trials * probability, 1 + trials * (1 - probability)};
  }

  static Pair vague(double /*probability*/) { return {1, 1}; }
  static Pair evidence(const double* sums) { return {sums[1], sums[2]}; }
  static double typical(Pair belief) {
    return std::min(belief[0] / (belief[0] + belief[1]), almost_one);
  }
  static double divergence(Pair belief, Pair prior) { return dirichlet_divergence(belief, prior); }

  static double draw(Pair belief, Random& random) {
    return std::min(beta_variate(belief[0], belief[1], random), almost_one);
  }

  static Expectation expected(Pair belief) {
    const double discount = to_geometric_means(belief);
    return {std::min(belief[0], almost_one), discount};
  }
};

template <class Rules>
class CellConjugate final : public Conjugate {
 public:
  explicit CellConjugate(Description description) : description_(std::move(description)) {}

  Hyperparameters prior_around(double rows) const override {
    return write(
        [&](std::size_t cell) { return Rules::around(values()[cell], rows * trials(cell)); });
  }

  Hyperparameters complete_prior(const Hyperparameters& given) const override {
    Hyperparameters all = given;
    all.merge(write([&](std::size_t cell) { return Rules::vague(values()[cell]); }));
    const std::vector<Pair> pairs = read(all);
    return write([&](std::size_t cell) { return pairs[cell]; });
  }

  Hyperparameters posterior(std::span<const double> statistics,
                            const Hyperparameters& prior) const override {
    const std::vector<Pair> before = read(prior);
    return write([&](std::size_t cell) {
      const Pair evidence = Rules::evidence(&statistics[cell * kernels::sums_per_cell]);
      return Pair{before[cell][0] + evidence[0], before[cell][1] + evidence[1]};
    });
  }

  EmissionsPtr typical(const Hyperparameters& belief) const override {
    return with(belief, Rules::typical);
  }

  EmissionsPtr expected(const Hyperparameters& belief) const override {
    Discount discount{1, false};
    EmissionsPtr proper = with(belief, [&](Pair pair) {
      const Expectation expectation = Rules::expected(pair);
      discount.amounts.push_back(expectation.discount * trials(discount.amounts.size()));
      return expectation.value;
    });
    return discounted(std::move(proper), std::move(discount));
  }

  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const override {
    const std::vector<Pair> after = read(belief);
    const std::vector<Pair> before = read(prior);
    double total = 0;
    for (std::size_t cell = 0; cell < after.size(); ++cell)
      total += Rules::divergence(after[cell], before[cell]);
    return total;
  }

  EmissionsPtr draw(const Hyperparameters& belief, Random& random) const override {
    return with(belief, [&](Pair pair) { return Rules::draw(pair, random); });
  }

 private:
  const std::vector<double>& values() const { return description_.parameters[0].values; }

  double trials(std::size_t cell) const {
    return description_.parameters.size() > 1 ? description_.parameters[1].values[cell] : 1;
  }

  std::vector<Pair> read(const Hyperparameters& belief) const {
    std::vector<Pair> pairs(values().size());
    for (std::size_t half = 0; half < 2; ++half) {
      const std::vector<double> given = read_belief(
          belief, Rules::names[half], description_.parameters[0].shape[0], pairs.size());
      for (std::size_t cell = 0; cell < pairs.size(); ++cell) pairs[cell][half] = given[cell];
    }
    return pairs;
  }

  template <class Function>
  Hyperparameters write(Function pair_of_cell) const {
    std::array<std::vector<double>, 2> halves;
    for (std::size_t cell = 0; cell < values().size(); ++cell) {
      const Pair pair = pair_of_cell(cell);
      halves[0].push_back(pair[0]);
      halves[1].push_back(pair[1]);
    }
    return {{Rules::names[0], halves[0]}, {Rules::names[1], halves[1]}};
  }

  template <class Function>
  EmissionsPtr with(const Hyperparameters& belief, Function value_of_pair) const {
    Description description = description_;
    auto value = description.parameters[0].values.begin();
    for (const Pair& pair : read(belief)) *value++ = value_of_pair(pair);
    return make_emissions(description);
  }

  Description description_;
};

}  // namespace

std::unique_ptr<Conjugate> poisson_conjugate(const Description& description) {
  return std::make_unique<CellConjugate<PoissonRules>>(description);
}

std::unique_ptr<Conjugate> exponential_conjugate(const Description& description) {
  return std::make_unique<CellConjugate<ExponentialRules>>(description);
}

std::unique_ptr<Conjugate> binomial_conjugate(const Description& description) {
  return std::make_unique<CellConjugate<BinomialRules>>(description);
}

}  // namespace onegin
