#include "emissions/conjugate/dirichlet.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/variates.hpp"
#include "emissions/conjugate/belief.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "onegin/families.hpp"

namespace onegin {

DirichletTable::DirichletTable(Parameter table, std::span<const std::size_t> offsets)
    : table_(std::move(table)), offsets_(offsets.begin(), offsets.end()) {
  for (std::size_t first = 0; offsets.empty() && first <= size(); first += table_.shape.back()) {
    offsets_.push_back(first);
  }
}

std::vector<double> DirichletTable::read(const Hyperparameters& belief) const {
  std::vector<double> values =
      read_belief(belief, table_.name, table_.shape[0], size(), Domain::non_negative);
  for (std::size_t index = 0; index < size(); ++index) {
    if (table_.values[index] == 0) {
      values[index] = 0;
    } else if (values[index] == 0) {
      fail("the prior \"{}\" holds 0; Bayesian training needs it above 0", table_.name);
    }
  }
  return values;
}

Parameter DirichletTable::change_rows(const Hyperparameters& belief,
                                      const std::function<void(std::span<double>)>& change) const {
  Parameter result{table_.name, table_.shape, read(belief)};
  for (std::size_t row = 0; row + 1 < offsets_.size(); ++row) {
    change(std::span(result.values).subspan(offsets_[row], offsets_[row + 1] - offsets_[row]));
  }
  return result;
}

Hyperparameters DirichletTable::prior_around(double rows) const {
  std::vector<double> concentrations = table_.values;
  for (double& value : concentrations) value = 1 + rows * value;
  return {{table_.name, concentrations}};
}

Hyperparameters DirichletTable::complete_prior(const Hyperparameters& given) const {
  return {{table_.name, given.contains(table_.name) ? read(given) : read({{table_.name, {1}}})}};
}

Hyperparameters DirichletTable::posterior(std::span<const double> counts,
                                          const Hyperparameters& prior) const {
  std::vector<double> values = read(prior);
  for (std::size_t index = 0; index < size(); ++index) {
    if (values[index] > 0) values[index] += counts[index];
  }
  return {{table_.name, values}};
}

Parameter DirichletTable::typical(const Hyperparameters& belief) const {
  return change_rows(belief, [](std::span<double> row) {
    const double total = sum(row);
    for (double& value : row) value /= total;
  });
}

Parameter DirichletTable::expected(const Hyperparameters& belief,
                                   std::vector<double>& discounts) const {
  return change_rows(belief,
                     [&](std::span<double> row) { discounts.push_back(to_geometric_means(row)); });
}

double DirichletTable::divergence(const Hyperparameters& belief,
                                  const Hyperparameters& prior) const {
  const std::vector<double> before = read(prior);
  std::size_t first = 0;
  double total = 0;
  change_rows(belief, [&](std::span<const double> row) {
    total += dirichlet_divergence(row, {&before[first], row.size()});
    first += row.size();
  });
  return total;
}

Parameter DirichletTable::draw(const Hyperparameters& belief, Random& random) const {
  return change_rows(belief, [&](std::span<double> row) { dirichlet_variate(row, random); });
}

namespace {

/// For the categorical and the multinomial.
class CountsConjugate final : public Conjugate {
 public:
  CountsConjugate(const Description& description, bool one_symbol)
      : description_(description), table_(description.parameters[0]), one_symbol_(one_symbol) {}

  Hyperparameters prior_around(double rows) const override {
    const bool has_trials = description_.parameters.size() > 1;
    return table_.prior_around(has_trials ? rows * sum(description_.parameters[1].values) /
                                                static_cast<double>(shape()[0])
                                          : rows);
  }

  Hyperparameters complete_prior(const Hyperparameters& given) const override {
    return table_.complete_prior(given);
  }

  Hyperparameters posterior(std::span<const double> statistics,
                            const Hyperparameters& prior) const override {
    if (!one_symbol_) return table_.posterior(statistics, prior);
    std::vector<double> by_state(statistics.size());
    for (std::size_t index = 0; index < statistics.size(); ++index) {
      by_state[index % shape()[0] * shape()[1] + index / shape()[0]] = statistics[index];
    }
    return table_.posterior(by_state, prior);
  }

  EmissionsPtr typical(const Hyperparameters& belief) const override {
    return with(table_.typical(belief));
  }

  EmissionsPtr expected(const Hyperparameters& belief) const override {
    Discount discount{one_symbol_ ? 1 : shape()[1], !one_symbol_};
    EmissionsPtr proper = with(table_.expected(belief, discount.amounts));
    return discounted(std::move(proper), std::move(discount));
  }

  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const override {
    return table_.divergence(belief, prior);
  }

  EmissionsPtr draw(const Hyperparameters& belief, Random& random) const override {
    return with(table_.draw(belief, random));
  }

 private:
  const std::vector<std::size_t>& shape() const { return description_.parameters[0].shape; }

  EmissionsPtr with(Parameter table) const {
    Description description = description_;
    description.parameters[0] = std::move(table);
    return make_emissions(description);
  }

  Description description_;
  DirichletTable table_;
  bool one_symbol_;
};

}  // namespace

std::unique_ptr<Conjugate> categorical_conjugate(const Description& description) {
  return std::make_unique<CountsConjugate>(description, true);
}

std::unique_ptr<Conjugate> multinomial_conjugate(const Description& description) {
  return std::make_unique<CountsConjugate>(description, false);
}

}  // namespace onegin
