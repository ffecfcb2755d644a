#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "onegin/conjugate.hpp"
#include "training/specification.hpp"

namespace onegin::training {

/// The steps of Conjugate for a whole model. What is frozen is known, and in no belief.
class Beliefs {
 public:
  /// Throws Error if the models of `specification` have no conjugate prior.
  explicit Beliefs(const Specification& specification);

  const Hyperparameters& prior() const { return prior_; }
  /// `given`, with each entry at its full size. Throws Error unless it is whole and proper.
  Hyperparameters read(const Hyperparameters& given) const;
  Hyperparameters posterior(const Statistics& statistics) const;

  Hmm typical(const Hyperparameters& belief) const;
  Hmm draw(const Hyperparameters& belief, Random& random) const;
  /// The E-step under the expected logarithms of the parameters.
  Statistics expect(const Hyperparameters& belief, const Sequences& data, unsigned threads) const;
  /// From the prior.
  double divergence(const Hyperparameters& belief) const;

 private:
  /// The start or the transitions, whose rows have Dirichlet beliefs.
  struct Table {
    Parameter values;
    std::vector<std::size_t> offsets;
    std::vector<double> Statistics::*counts;
    bool known = false;

    std::vector<double> concentrations(const Hyperparameters& given, bool sparing) const;
    template <class Change>
    std::vector<double> change_rows(const Hyperparameters& belief, const Change& change) const;
  };

  Hyperparameters complete(const Hyperparameters& given, bool sparing) const;

  Hmm reference_;
  Table start_;
  Table moves_;
  std::unique_ptr<Conjugate> emissions_;  ///< Null if they are known.
  Hyperparameters prior_;
};

}  // namespace onegin::training
