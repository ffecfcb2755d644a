#include "emissions/registry.hpp"

#include <array>

#include "base/fail.hpp"

namespace onegin {

extern const Family regression_family, lagged_categorical_family;
extern const Family categorical_family, multinomial_family, gaussian_family, poisson_family,
    bernoulli_family, binomial_family, negative_binomial_family, zero_inflated_poisson_family,
    student_t_family, exponential_family, gamma_family, log_normal_family, beta_family,
    von_mises_family, precomputed_family, mixture_family, product_family, tied_family,
    additive_family;

namespace {

constexpr std::array families{&categorical_family,
                              &multinomial_family,
                              &gaussian_family,
                              &poisson_family,
                              &bernoulli_family,
                              &binomial_family,
                              &negative_binomial_family,
                              &zero_inflated_poisson_family,
                              &student_t_family,
                              &exponential_family,
                              &gamma_family,
                              &log_normal_family,
                              &beta_family,
                              &von_mises_family,
                              &regression_family,
                              &lagged_categorical_family,
                              &precomputed_family,
                              &mixture_family,
                              &product_family,
                              &tied_family,
                              &additive_family};

/// The names of the families that can be fitted, or of those that also have a conjugate prior.
std::string listed_families(bool conjugate) {
  std::string list;
  for (const Family* family : families) {
    if (family->blank == nullptr || (conjugate && family->conjugate == nullptr)) continue;
    list += fmt::format("{}{}", list.empty() ? "" : ", ", family->name);
  }
  return list;
}

}  // namespace

const Family* look_up_family(std::string_view name) {
  for (const Family* family : families) {
    if (family->name == name) return family;
  }
  return nullptr;
}

const Family& find_family(std::string_view name) {
  if (const Family* family = look_up_family(name)) return *family;
  fail("there is no family \"{}\"; choose from {}", name, listed_families(false));
}

EmissionsPtr make_emissions(const Description& description) {
  return find_family(description.family).make(description);
}

std::unique_ptr<Conjugate> make_conjugate(const Description& description) {
  const Family* family = look_up_family(description.family);
  if (family == nullptr || family->conjugate == nullptr) {
    fail(
        "{} emissions have no conjugate prior, which variational Bayes, Gibbs sampling and "
        "relevance need; train by plain em, or use a family that has one: {}",
        description.family, listed_families(true));
  }
  return family->conjugate(family->make(description)->describe());
}

std::vector<std::string> family_names() {
  std::vector<std::string> names;
  for (const Family* family : families) {
    if (family->blank != nullptr) names.emplace_back(family->name);
  }
  return names;
}

}  // namespace onegin
