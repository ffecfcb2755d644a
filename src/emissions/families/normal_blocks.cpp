#include "emissions/families/normal_blocks.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/scratch.hpp"

namespace onegin {
namespace {

/// A single value stands for that multiple of the identity.
std::vector<double> prior_scatter(const NormalBlocks& blocks, const Hyperparameters& priors) {
  std::vector<double> scatter(blocks.groups * blocks.area);
  const auto found = priors.find("scatter");
  if (found == priors.end()) return scatter;
  const bool matrices = blocks.width > 1 && found->second.size() == scatter.size();
  const std::size_t rows = std::min(blocks.states, blocks.groups);
  const Prior given(priors, "scatter", rows, scatter.size(), 0,
                    matrices ? Domain::real : Domain::non_negative);
  for (std::size_t index = 0; index < scatter.size(); ++index) {
    if (matrices || index % blocks.area % (blocks.width + 1) == 0) scatter[index] = given[index];
  }
  return scatter;
}

class NormalStep {
 public:
  NormalStep(Description& description, std::span<const double> statistics,
             const Estimation& estimation)
      : blocks_(description),
        prior_(blocks_, estimation.priors),
        estimation_(estimation),
        statistics_(statistics),
        means_(description.parameters[0].values),
        covariances_(description.parameters[1].values),
        frozen_means_(estimation, description.parameters[0]),
        frozen_covariances_(estimation, description.parameters[1]) {}

  void run() {
    for (std::size_t block = 0; block < blocks_.count; ++block) update_mean(block);
    for (std::size_t group = 0; group < blocks_.groups; ++group) {
      if (!covariance_is_frozen(group)) update_covariance(group);
    }
  }

 private:
  const double* record(std::size_t block) const {
    return &statistics_[block * blocks_.record_size()];
  }

  void update_mean(std::size_t block) {
    const double weight = record(block)[0] + prior_.means_weight[block];
    if (weight < least_weight) return;
    const double pull = prior_.means_weight[block] / weight;
    const std::size_t first = block * blocks_.width;
    const Scratch best(blocks_.width);
    std::vector<std::size_t> held;
    for (std::size_t index = 0; index < blocks_.width; ++index) {
      const double average = record(block)[1 + index];
      best[index] = average + pull * (prior_.means[first + index] - average);
      if (frozen_means_[first + index]) held.push_back(index);
    }
    if (held.size() == blocks_.width) return;
    if (!held.empty()) regress_on_held(block, held, best.data());
    for (std::size_t index = 0; index < blocks_.width; ++index) {
      if (!frozen_means_[first + index]) means_[first + index] = best[index];
    }
  }

  /// Holding some elements of a mean away from their best values moves those correlated with them.
  void regress_on_held(std::size_t block, std::span<const std::size_t> held, double* best) const {
    const std::size_t width = blocks_.width;
    const double* covariance = &covariances_[block / blocks_.share * blocks_.area];
    std::vector<double> factor;
    std::vector<double> slopes;
    for (const std::size_t row : held) {
      slopes.push_back(means_[block * width + row] - best[row]);
      for (const std::size_t column : held) factor.push_back(covariance[row * width + column]);
    }
    if (!cholesky(held.size(), factor.data())) return;
    solve_cholesky(held.size(), factor.data(), slopes.data());
    for (std::size_t row = 0; row < width; ++row) {
      for (std::size_t index = 0; index < held.size(); ++index) {
        best[row] += covariance[row * width + held[index]] * slopes[index];
      }
    }
  }

  bool covariance_is_frozen(std::size_t group) const {
    const std::size_t first = group * blocks_.area;
    for (std::size_t index = first + 1; index < first + blocks_.area; ++index) {
      if (frozen_covariances_[index] != frozen_covariances_[first]) {
        fail("covariance {} is frozen in part; freeze all of a matrix or none of it", group);
      }
    }
    return frozen_covariances_[first];
  }

  /// Without weight, or where there is no floor to keep it positive definite, it stays as it was.
  void update_covariance(std::size_t group) {
    const std::size_t area = blocks_.area;
    const Scratch estimate(2 * area);
    std::copy_n(&prior_.scatter[group * area], area, estimate.data());
    double weight = prior_.scatter_weight[group];
    for (std::size_t block = group * blocks_.share; block < (group + 1) * blocks_.share; ++block) {
      add_scatter(blocks_, prior_, block, record(block), &means_[block * blocks_.width],
                  estimate.data());
      weight += record(block)[0];
    }
    double* covariance = &covariances_[group * area];
    for (std::size_t index = 0; index < area; ++index) {
      estimate[index] = weight < least_weight ? covariance[index] : estimate[index] / weight;
    }
    apply_floors(group, estimate.data());
    std::copy_n(estimate.data(), area, estimate.data() + area);
    if (cholesky(blocks_.width, estimate.data() + area)) {
      std::copy_n(estimate.data(), area, covariance);
    }
  }

  void apply_floors(std::size_t group, double* covariance) const {
    const std::size_t columns = blocks_.columns;
    if (blocks_.width == 1) {
      for (std::size_t block = group * blocks_.share; block < (group + 1) * blocks_.share;
           ++block) {
        *covariance = std::max(*covariance, variance_floor(estimation_, block % columns, columns));
      }
      return;
    }
    const Scratch floors(columns);
    bool any = false;
    for (std::size_t column = 0; column < columns; ++column) {
      const double floor = variance_floor(estimation_, column, columns);
      any = any || floor > 0;
      // A column without a floor still needs a scale.
      floors[column] = floor > 0 ? floor : 1e-12 * covariance[column * columns + column];
      if (floors[column] <= 0) return;
    }
    if (any) raise_eigenvalues(floors.span(), covariance);
  }

  NormalBlocks blocks_;
  NormalPrior prior_;
  const Estimation& estimation_;
  std::span<const double> statistics_;
  std::span<double> means_;
  std::span<double> covariances_;
  Frozen frozen_means_;
  Frozen frozen_covariances_;
};

}  // namespace

NormalBlocks::NormalBlocks(const Description& description)
    : name(description.parameters[0].name),
      states(description.parameters[0].shape[0]),
      columns(description.parameters[0].shape[1]),
      width(description.parameters[1].domain == Domain::covariance ? columns : 1),
      area(width * width),
      count(states * columns / width),
      groups(description.parameters[1].values.size() / area),
      share(count / groups) {}

NormalPrior::NormalPrior(const NormalBlocks& blocks, const Hyperparameters& priors)
    : means(priors, blocks.name, blocks.states, blocks.states * blocks.columns, 0, Domain::real),
      means_weight(priors, blocks.name + "_weight", blocks.states, blocks.count, 0),
      scatter(prior_scatter(blocks, priors)),
      scatter_weight(priors, "scatter_weight", std::min(blocks.states, blocks.groups),
                     blocks.groups, 0) {}

void add_outer(std::size_t width, double weight, const double* to, const double* from,
               double* matrix) {
  if (weight == 0) return;
  for (std::size_t row = 0; row < width; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      *matrix++ += weight * ((to[row] - from[row]) * (to[column] - from[column]));
    }
  }
}

void add_scatter(const NormalBlocks& blocks, const NormalPrior& prior, std::size_t block,
                 const double* record, const double* mean, double* scatter) {
  const std::size_t width = blocks.width;
  const Scratch prior_mean(width);
  for (std::size_t index = 0; index < width; ++index) {
    prior_mean[index] = prior.means[block * width + index];
  }
  for (std::size_t index = 0; index < blocks.area; ++index) {
    scatter[index] += record[1 + width + index];
  }
  add_outer(width, record[0], record + 1, mean, scatter);
  add_outer(width, prior.means_weight[block], prior_mean.data(), mean, scatter);
}

Description estimate_normal(Description description, std::span<const double> statistics,
                            const Estimation& estimation) {
  NormalStep(description, statistics, estimation).run();
  return description;
}

double log_normal_prior(const Description& description, const Estimation& estimation) {
  const NormalBlocks blocks(description);
  NormalPrior prior(blocks, estimation.priors);
  if (!prior.means_weight.given() && !prior.scatter_weight.given() &&
      !estimation.priors.contains("scatter")) {
    return 0;
  }
  const std::vector<double> no_data(blocks.record_size());
  for (std::size_t block = 0; block < blocks.count; ++block) {
    add_scatter(blocks, prior, block, no_data.data(),
                &description.parameters[0].values[block * blocks.width],
                &prior.scatter[block / blocks.share * blocks.area]);
  }
  std::vector<double> factors = description.parameters[1].values;
  double total = 0;
  for (std::size_t group = 0; group < blocks.groups; ++group) {
    double* factor = &factors[group * blocks.area];
    cholesky(blocks.width, factor);
    total += prior.scatter_weight[group] * log_determinant(blocks.width, factor) +
             trace_of_quotient(blocks.width, factor, &prior.scatter[group * blocks.area]);
  }
  return -total / 2;
}

}  // namespace onegin
