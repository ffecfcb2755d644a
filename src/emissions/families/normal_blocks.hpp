#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "emissions/estimation.hpp"

namespace onegin {

/// Every shape of Gaussian as a list of independent normal blocks, of which each run of `share`
/// has one covariance. A block is a whole state under a full or tied covariance, and one column of
/// a state otherwise. Its statistics are one record of centred moments.
struct NormalBlocks {
  /// From a checked description: the means, and then the variances or covariances.
  explicit NormalBlocks(const Description& description);

  std::string name;  ///< Of the means.
  std::size_t states;
  std::size_t columns;
  std::size_t width;   ///< Of a block.
  std::size_t area;    ///< Values in a covariance.
  std::size_t count;   ///< Of blocks.
  std::size_t groups;  ///< Of blocks that share a covariance.
  std::size_t share;

  std::size_t record_size() const { return 1 + width + area; }
};

/// The normal-Wishart prior of each group, as if it came from earlier data.
struct NormalPrior {
  NormalPrior(const NormalBlocks& blocks, const Hyperparameters& priors);

  Prior means;                  ///< For each element of the means.
  Prior means_weight;           ///< For each block.
  std::vector<double> scatter;  ///< For each element of the covariances.
  Prior scatter_weight;         ///< For each group.
};

/// Adds weight * (to - from) (to - from)' to a square matrix.
void add_outer(std::size_t width, double weight, const double* to, const double* from,
               double* matrix);

/// Adds a block's scatter about `mean` to `scatter`, with the part that its prior mean adds.
void add_scatter(const NormalBlocks& blocks, const NormalPrior& prior, std::size_t block,
                 const double* record, const double* mean, double* scatter);

/// The M-step.
Description estimate_normal(Description description, std::span<const double> statistics,
                            const Estimation& estimation);

double log_normal_prior(const Description& description, const Estimation& estimation);

}  // namespace onegin
