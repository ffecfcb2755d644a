#pragma once

#include <cstddef>
#include <memory>

#include "training/run.hpp"

namespace onegin::training {

/// Raises a lower bound on the log of the data's probability under the prior.
std::unique_ptr<Estimator> make_variational(const Specification& specification,
                                            const Sequences& data, Monitor& monitor);

/// Empties each state whose loss raises the bound, since two states that share one's rows take
/// very long to settle that themselves. The states after the first `fixed` come back in canonical
/// order, the empty ones last.
Run empty_surplus_states(Run run, const Estimator& estimator, std::size_t fixed);

}  // namespace onegin::training
