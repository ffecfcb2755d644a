#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "emissions/conjugate/dirichlet.hpp"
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
  struct Chain {
    std::vector<double> start;
    Transitions moves;
  };

  Hyperparameters complete(const Hyperparameters& given, bool sparing) const;
  /// With `of_table` in place of what is not known.
  template <class Function>
  Chain chain(const Function& of_table) const;

  Hmm reference_;
  // Each is absent if it is known.
  std::optional<DirichletTable> start_;
  std::optional<DirichletTable> moves_;
  std::unique_ptr<Conjugate> emissions_;
  Hyperparameters prior_;
};

}  // namespace onegin::training
