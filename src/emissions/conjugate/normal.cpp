#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/belief.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/families/normal_blocks.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

/// Each group's precision is Wishart, and given it each block's mean is normal.
struct NormalWishart {
  std::vector<double> means;
  std::vector<double> weights;  ///< Of each block's mean.
  std::vector<double> scatter;
  std::vector<double> degrees;  ///< Of each group.
  std::vector<double> factors;  ///< The Cholesky factors of `scatter`.
};

/// The sum of `function((degrees - i) / 2)` over the dimensions i.
double over_dimensions(double (*function)(double), double degrees, std::size_t width) {
  double total = 0;
  for (std::size_t index = 0; index < width; ++index) {
    total += function((degrees - static_cast<double>(index)) / 2);
  }
  return total;
}

/// A matrix B such that B B' is inverse Wishart, from Bartlett's decomposition.
std::vector<double> covariance_root(std::size_t width, const double* factor, double degrees,
                                    Random& random) {
  std::vector<double> bartlett(width * width);
  for (std::size_t row = 0; row < width; ++row) {
    for (std::size_t column = 0; column < row; ++column)
      bartlett[row * width + column] = random.normal();
    bartlett[row * width + row] =
        std::sqrt(2 * gamma_variate((degrees - static_cast<double>(row)) / 2, random));
  }
  std::vector<double> inverse(width * width);
  invert_lower(width, bartlett.data(), inverse.data());
  std::vector<double> root(width * width);
  multiply_by_transpose(width, factor, inverse.data(), root.data());
  return root;
}

class NormalConjugate final : public Conjugate {
 public:
  explicit NormalConjugate(Description description)
      : description_(std::move(description)), blocks_(description_) {}

  Hyperparameters prior_around(double rows) const override {
    return around(rows, rows * static_cast<double>(blocks_.share),
                  rows * static_cast<double>(blocks_.share));
  }

  Hyperparameters complete_prior(const Hyperparameters& given) const override {
    Hyperparameters all = given;
    all.merge(around(vague_weight, vague_weight, static_cast<double>(blocks_.width + 1)));
    return write(read(all));
  }

  Hyperparameters posterior(std::span<const double> statistics,
                            const Hyperparameters& prior) const override {
    NormalWishart belief = read(prior);
    const NormalPrior before(blocks_, prior);
    for (std::size_t block = 0; block < blocks_.count; ++block) {
      const double* record = &statistics[block * blocks_.record_size()];
      const std::size_t group = block / blocks_.share;
      belief.weights[block] += record[0];
      belief.degrees[group] += record[0];
      double* mean = &belief.means[block * blocks_.width];
      for (std::size_t index = 0; index < blocks_.width; ++index) {
        mean[index] += record[0] / belief.weights[block] * (record[1 + index] - mean[index]);
      }
      add_scatter(blocks_, before, block, record, mean, &belief.scatter[group * blocks_.area]);
    }
    return write(std::move(belief));
  }

  EmissionsPtr typical(const Hyperparameters& belief) const override {
    return typical(read(belief));
  }

  EmissionsPtr expected(const Hyperparameters& hyperparameters) const override {
    const NormalWishart belief = read(hyperparameters);
    const auto width = static_cast<double>(blocks_.width);
    Discount discount{blocks_.width, false};
    for (std::size_t block = 0; block < blocks_.count; ++block) {
      const double degrees = belief.degrees[block / blocks_.share];
      discount.amounts.push_back((over_dimensions(digamma, degrees, blocks_.width) -
                                  width * std::log(degrees / 2) - width / belief.weights[block]) /
                                 2);
    }
    return discounted(typical(belief), std::move(discount));
  }

  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const override {
    const NormalWishart after = read(belief);
    NormalWishart before = read(prior);
    const std::size_t width = blocks_.width;
    double total = 0;
    for (std::size_t block = 0; block < blocks_.count; ++block) {
      const double ratio = before.weights[block] / after.weights[block];
      total += static_cast<double>(width) * (ratio - 1 - std::log(ratio)) / 2;
      // The shift of a mean enters through the same trace as the prior scatter.
      add_outer(width, before.weights[block], &after.means[block * width],
                &before.means[block * width],
                &before.scatter[block / blocks_.share * blocks_.area]);
    }
    for (std::size_t group = 0; group < blocks_.groups; ++group)
      total += wishart_divergence(after, before, group);
    return total;
  }

  EmissionsPtr draw(const Hyperparameters& hyperparameters, Random& random) const override {
    NormalWishart belief = read(hyperparameters);
    const std::size_t width = blocks_.width;
    std::vector<double> root;
    std::vector<double> noise(width);
    for (std::size_t block = 0; block < blocks_.count; ++block) {
      if (const std::size_t group = block / blocks_.share; block % blocks_.share == 0) {
        root = covariance_root(width, &belief.factors[group * blocks_.area], belief.degrees[group],
                               random);
        multiply_by_transpose(width, root.data(), root.data(),
                              &belief.scatter[group * blocks_.area]);
      }
      for (double& value : noise) value = random.normal() / std::sqrt(belief.weights[block]);
      for (std::size_t row = 0; row < width; ++row) {
        belief.means[block * width + row] +=
            std::inner_product(noise.begin(), noise.end(), &root[row * width], 0.0);
      }
    }
    return with(belief.means, belief.scatter);
  }

 private:
  Hyperparameters around(double means_weight, double scatter_scale, double degrees) const {
    std::vector<double> scatter = description_.parameters[1].values;
    for (double& value : scatter) value *= scatter_scale;
    return write({description_.parameters[0].values, {means_weight}, scatter, {degrees}});
  }

  Hyperparameters write(NormalWishart belief) const {
    return {{blocks_.name, std::move(belief.means)},
            {blocks_.name + "_weight", std::move(belief.weights)},
            {"scatter", std::move(belief.scatter)},
            {"scatter_weight", std::move(belief.degrees)}};
  }

  NormalWishart read(const Hyperparameters& given) const {
    const std::size_t states = blocks_.states;
    NormalWishart belief{
        read_belief(given, blocks_.name, states, states * blocks_.columns, Domain::real),
        read_belief(given, blocks_.name + "_weight", states, blocks_.count),
        NormalPrior(blocks_, given).scatter,
        read_belief(given, "scatter_weight", std::min(states, blocks_.groups), blocks_.groups)};
    belief.factors = belief.scatter;
    for (std::size_t group = 0; group < blocks_.groups; ++group) {
      if (!cholesky(blocks_.width, &belief.factors[group * blocks_.area])) {
        fail("the prior \"scatter\" must be positive definite for Bayesian training");
      }
      if (belief.degrees[group] <= static_cast<double>(blocks_.width - 1)) {
        fail("the prior \"scatter_weight\" holds {}; Bayesian training needs it above {}",
             belief.degrees[group], blocks_.width - 1);
      }
    }
    return belief;
  }

  double wishart_divergence(const NormalWishart& after, const NormalWishart& before,
                            std::size_t group) const {
    const std::size_t width = blocks_.width;
    const std::size_t first = group * blocks_.area;
    const double degrees = after.degrees[group];
    const double earlier = before.degrees[group];
    const double trace = trace_of_quotient(width, &after.factors[first], &before.scatter[first]);
    const double growth = log_determinant(width, &after.factors[first]) -
                          log_determinant(width, &before.factors[first]);
    return (earlier * growth + degrees * (trace - static_cast<double>(width)) +
            (degrees - earlier) * over_dimensions(digamma, degrees, width)) /
               2 +
           over_dimensions(log_gamma, earlier, width) - over_dimensions(log_gamma, degrees, width);
  }

  EmissionsPtr typical(NormalWishart belief) const {
    for (std::size_t index = 0; index < belief.scatter.size(); ++index) {
      belief.scatter[index] /= belief.degrees[index / blocks_.area];
    }
    return with(belief.means, belief.scatter);
  }

  EmissionsPtr with(const std::vector<double>& means,
                    const std::vector<double>& covariances) const {
    Description description = description_;
    description.parameters[0].values = means;
    description.parameters[1].values = covariances;
    return make_emissions(description);
  }

  Description description_;
  NormalBlocks blocks_;
};

}  // namespace

std::unique_ptr<Conjugate> normal_conjugate(const Description& description) {
  return std::make_unique<NormalConjugate>(description);
}

}  // namespace onegin
