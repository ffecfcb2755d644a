#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/conditional/conditional.hpp"
#include "emissions/conditional/design.hpp"
#include "emissions/conditional/least_squares.hpp"
#include "emissions/description.hpp"
#include "emissions/families/normal_blocks.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "onegin/regression.hpp"

namespace onegin {
namespace {

enum Position { intercepts_at, spread_at, slopes_at, lags_at, typical_at };

/// The intercepts and the spread, as the Gaussian of what the slopes leave.
Description noise_of(const Parameter& intercepts, const Parameter& spread) {
  return make_emissions({"gaussian", {{"means", intercepts.shape, intercepts.values}, spread}})
      ->describe();
}

Parameter take_spread(Description& description) {
  for (const char* name : {"covariances", "variances"}) {
    const Parameter* found = find_parameter(description, name);
    if (found == nullptr) continue;
    Parameter spread = *found;
    description.parameters.erase(description.parameters.begin() +
                                 (found - description.parameters.data()));
    return spread;
  }
  fail(R"(regression emissions need the parameter "variances" or "covariances")");
}

/// With the parameters in their Positions. The lags and the typical values are 0 by default.
Description conform_regression(Description description) {
  const Parameter spread = take_spread(description);
  if (find_parameter(description, "lags") == nullptr) {
    description.parameters.push_back({"lags", {}, {0}});
  }
  for (Parameter& given : description.parameters) {
    if (given.name != "slopes" || given.shape.size() != 2) continue;
    given.shape.insert(given.shape.begin() + 1, 1);
  }
  description = conform(std::move(description), {{"intercepts", Domain::real},
                                                 {"slopes", Domain::real, "GDQ"},
                                                 {"lags", Domain::constant, ""},
                                                 {"typical", Domain::real, "C", true}});
  std::vector<Parameter>& parameters = description.parameters;
  parameters.insert(parameters.begin() + spread_at,
                    noise_of(parameters[intercepts_at], spread).parameters[1]);
  const std::size_t sets = parameters[slopes_at].shape[0];
  parameters[slopes_at].per_state = sets == parameters[intercepts_at].shape[0];
  if (sets != 1 && !parameters[slopes_at].per_state) {
    fail("slopes has {} sets; give one for each state, or one for all", sets);
  }
  const std::size_t modelled = parameters[slopes_at].shape[1];
  const std::size_t inputs = parameters[slopes_at].shape[2];
  const auto lags = static_cast<std::size_t>(parameters[lags_at].values[0]);
  if (lags > inputs / modelled) {
    fail("slopes has {} for each column, which are too few for {} lags of {}", inputs, lags,
         modelled);
  }
  const std::size_t columns = modelled + inputs - lags * modelled;
  parameters.resize(typical_at + 1, {"typical", {columns}, std::vector<double>(columns)});
  if (parameters[typical_at].values.size() != columns) {
    fail("typical has {} values for {} columns", parameters[typical_at].values.size(), columns);
  }
  parameters[typical_at].domain = Domain::constant;
  parameters[typical_at].per_state = false;
  return description;
}

/// Each state is a Gaussian of the modelled columns less their slopes times the inputs.
class Regression final : public Conditional {
 public:
  explicit Regression(Description description)
      : description_(conform_regression(std::move(description))),
        modelled_(description_.parameters[slopes_at].shape[1]),
        inputs_(description_.parameters[slopes_at].shape[2]) {
    const std::vector<Parameter>& parameters = description_.parameters;
    const Description noise = noise_of(parameters[intercepts_at], parameters[spread_at]);
    const std::size_t count = parameters[intercepts_at].shape[0];
    covariances_.resize(count * modelled_ * modelled_);
    for (std::size_t state = 0; state < count; ++state) {
      prepare(state, select_states(noise, count, {&state, 1}));
    }
    if (parameters[slopes_at].shape[0] == 1) joint_noise_ = make_emissions(noise);
  }

  std::size_t states() const override { return noises_.size(); }
  std::size_t columns() const override { return values(typical_at).size(); }
  std::size_t lags() const override { return static_cast<std::size_t>(values(lags_at)[0]); }
  std::size_t regressors() const override { return columns() - modelled_; }
  Description describe() const override { return description_; }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const Design design(rows, lags(), regressors());
    if (joint_noise_) return joint_noise_->log_likelihoods(design.rests(equations_[0].slopes), out);
    const Scratch logs(rows.count * lanes);
    for (std::size_t state = 0; state < states(); ++state) {
      noises_[state]->log_likelihoods(design.rests(equations_[state].slopes), logs.data());
      for (std::size_t tile = 0; tile < rows.count; ++tile) {
        std::memcpy(out + (tile * states() + state) * lanes, &logs[tile * lanes],
                    lanes * sizeof(double));
      }
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override {
    return {{states(), modelled_ + inputs_}};
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    Design(rows, lags(), regressors())
        .accumulate(equations_, weights, guesses_.data(), statistics.data());
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    const Estimation own = part_estimation(estimation, 0, 0, modelled_, columns());
    return construct<Regression>(estimate_regression(description_, statistics, own));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_normal_prior(description_, estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    std::copy(values(typical_at).begin(), values(typical_at).end(), row.begin());
    noises_[state]->sample(0, random, row.first(modelled_));
    for (std::size_t column = 0; column < modelled_; ++column) {
      row[column] += effect(state, column, [](std::size_t, std::size_t) { return not_a_number; });
    }
  }

  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    noises_[state]->sample(0, random, row.first(modelled_));
    for (std::size_t column = 0; column < modelled_; ++column) {
      row[column] += effect(state, column, [&](std::size_t lag, std::size_t source) {
        return *(&row[source] - lag * stride);
      });
    }
  }

  double cdf_at(std::size_t state, const Sequences& data, std::size_t row,
                std::size_t column) const override {
    double rest = data.value(row, column);
    for (std::size_t input = 0; input < inputs_; ++input) {
      rest -= equations_[state].slopes[column * inputs_ + input] *
              data.value(row - lag_of(input), column_of(input));
    }
    return noises_[state]->cdf(0, column, rest);
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    if (column >= modelled_) return {values(typical_at)[column], 0};
    Moments result = noises_[state]->moments(0, column);
    result.mean += effect(state, column, [](std::size_t, std::size_t) { return not_a_number; });
    return result;
  }

 private:
  const std::vector<double>& values(Position position) const {
    return description_.parameters[position].values;
  }

  std::size_t lag_of(std::size_t input) const {
    return input < lags() * modelled_ ? input / modelled_ + 1 : 0;
  }
  std::size_t column_of(std::size_t input) const {
    return lag_of(input) > 0 ? input % modelled_ : columns() - (inputs_ - input);
  }

  /// The slopes times `value(lag, column)`, for which the typical one stands in if it is missing.
  template <class Value>
  double effect(std::size_t state, std::size_t column, Value value) const {
    const double* slopes = equations_[state].slopes + column * inputs_;
    double total = 0;
    for (std::size_t input = 0; input < inputs_; ++input) {
      const double given = value(lag_of(input), column_of(input));
      total += slopes[input] * (std::isnan(given) ? values(typical_at)[column_of(input)] : given);
    }
    return total;
  }

  void prepare(std::size_t state, const Description& noise) {
    noises_.push_back(make_emissions(noise));
    double* covariance = &covariances_[state * modelled_ * modelled_];
    if (const Parameter* full = find_parameter(noise, "covariances")) {
      std::copy(full->values.begin(), full->values.end(), covariance);
    }
    for (std::size_t column = 0; column < modelled_; ++column) {
      covariance[column * (modelled_ + 1)] = noises_[state]->moments(0, column).variance;
      guesses_.push_back(values(typical_at)[column]);
    }
    for (std::size_t input = 0; input < inputs_; ++input) {
      guesses_.push_back(values(typical_at)[column_of(input)]);
    }
    equations_.push_back(
        {&values(intercepts_at)[state * modelled_],
         &values(slopes_at)[state * modelled_ * inputs_ % values(slopes_at).size()], covariance});
  }

  Description description_;
  std::size_t modelled_;
  std::size_t inputs_;
  std::vector<EmissionsPtr> noises_;  ///< Of one state each.
  EmissionsPtr joint_noise_;          ///< Of all the states, if they share their slopes.
  std::vector<double> covariances_;   ///< In full, for each state.
  std::vector<Equations> equations_;
  std::vector<double> guesses_;  ///< Of the means in the statistics.
};

}  // namespace

extern const Family regression_family{"regression", construct<Regression>};

EmissionsPtr regression(const EmissionsPtr& noise, const std::vector<Matrix>& slopes,
                        std::size_t lags) {
  Description description = noise == nullptr ? Description() : noise->describe();
  if (description.family != "gaussian") fail("the noise of a regression must be Gaussian");
  description.family = "regression";
  description.parameters[0].name = "intercepts";
  Parameter stacked{"slopes", {slopes.size(), noise->columns(), 0}};
  for (const Matrix& matrix : slopes) {
    stacked.shape[2] = slopes[0].columns();
    if (matrix.rows() != stacked.shape[1] || matrix.columns() != stacked.shape[2]) {
      fail("the slopes of a state are {} x {}, but must be {} x {}", matrix.rows(),
           matrix.columns(), stacked.shape[1], stacked.shape[2]);
    }
    stacked.values.insert(stacked.values.end(), matrix.values().begin(), matrix.values().end());
  }
  description.parameters.push_back(stacked);
  description.parameters.push_back({"lags", {}, {static_cast<double>(lags)}});
  return construct<Regression>(std::move(description));
}

}  // namespace onegin
