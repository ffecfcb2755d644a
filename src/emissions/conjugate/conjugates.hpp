#pragma once

#include <memory>

#include "onegin/conjugate.hpp"

// Each takes a description as Emissions::describe returns it.

namespace onegin {

std::unique_ptr<Conjugate> categorical_conjugate(const Description& description);
std::unique_ptr<Conjugate> multinomial_conjugate(const Description& description);
std::unique_ptr<Conjugate> binomial_conjugate(const Description& description);
std::unique_ptr<Conjugate> poisson_conjugate(const Description& description);
std::unique_ptr<Conjugate> exponential_conjugate(const Description& description);
std::unique_ptr<Conjugate> normal_conjugate(const Description& description);
std::unique_ptr<Conjugate> composite_conjugate(const Description& description);

}  // namespace onegin
