#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/numbers.hpp"
#include "emissions/estimation.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

constexpr std::string_view shared_name = "autoregression";
constexpr std::string_view switching_name = "switching_autoregression";

/// Normal equations for the changes to some unknowns, which may be frozen.
class Equations {
 public:
  explicit Equations(std::size_t size) : matrix_(Matrix::filled(size, size, 0)), pull_(size) {}

  double& product(std::size_t row, std::size_t column) { return matrix_(row, column); }
  double& pull(std::size_t row) { return pull_[row]; }

  void solve_into(Parameter& parameter, const Estimation& estimation) && {
    const Frozen frozen(estimation, parameter);
    const std::size_t size = pull_.size();
    for (std::size_t row = 0; row < size; ++row) {
      matrix_(row, row) *= 1 + 1e-12;
      if (!frozen[row] && matrix_(row, row) > 0) continue;
      for (std::size_t other = 0; other < size; ++other)
        matrix_(row, other) = matrix_(other, row) = 0;
      matrix_(row, row) = 1;
      pull_[row] = 0;
    }
    if (!cholesky(size, matrix_.values().data())) return;
    solve_cholesky(size, matrix_.values().data(), pull_.data());
    for (std::size_t row = 0; row < size; ++row) parameter.values[row] += pull_[row];
  }

 private:
  Matrix matrix_;
  std::vector<double> pull_;
};

/// An expanded state is a history: the state of a row and of the P before it, the latest varying
/// fastest. It emits by an ordinary regression, whose statistics are the moments of a row and its
/// lags. The first rows are conditioned on, so the states before the first may repeat it.
class MeanAdjustedLags final : public Structure {
 public:
  explicit MeanAdjustedLags(Description description)
      : Structure(std::move(description)), states_(values_of(describe(), "start").size()) {
    if (describe().parameters.size() != 3)
      fail("give either {} or {}", shared_name, switching_name);
    lags_ = describe().parameters[2].shape.back();
    require_room_for_order(states_, lags_ + 1);
    for (std::size_t lag = 0; lag <= lags_; ++lag) histories_ *= states_;
  }

  std::size_t states() const override { return states_; }
  bool may_be_stationary() const override { return true; }

  Expansion expand(const EmissionsPtr& emissions) const override {
    std::vector<double> start(histories_);
    for (std::size_t state = 0; state < states_; ++state) {
      start[repeated(state)] = values_of(describe(), "start")[state];
    }
    const std::vector<double>& table = values_of(describe(), "transitions");
    std::vector<Transition> moves;
    std::vector<std::size_t> reported;
    for (std::size_t entry = 0; entry < histories_ * states_; ++entry) {
      moves.push_back({entry / states_, entry % histories_, table[entry % table.size()]});
      if (entry < histories_) reported.push_back(entry % states_);
    }
    return {.start = std::move(start),
            .transitions = Transitions::sparse(histories_, std::move(moves)),
            .emissions = regressions(*emissions),
            .reported = std::move(reported)};
  }

  Description counts(const Expansion& /*expansion*/, const Statistics& statistics) const override {
    Description result = describe();
    for (std::size_t state = 0; state < states_; ++state) {
      values_of(result, "start")[state] = statistics.start[repeated(state)];
    }
    std::vector<double>& table = values_of(result, "transitions");
    std::fill(table.begin(), table.end(), 0);
    for (std::size_t entry = 0; entry < statistics.transitions.size(); ++entry) {
      table[entry % table.size()] += statistics.transitions[entry];
    }
    return result;
  }

  /// The means and the coefficients multiply, so each is solved for in turn.
  Hmm reestimate(const Hmm& model, const Statistics& statistics,
                 const Estimation& estimation) const override {
    constexpr int rounds = 3;
    Description next = describe();
    estimate_from_counts(counts(model.expansion(), statistics), estimation, next);
    const Emissions& noise = *model.emissions();
    Parameter means = noise.describe().parameters[0];
    Parameter& coefficients = next.parameters[2];
    const Fitting fitting{noise, statistics.emissions, means, coefficients};
    for (int round = 0; round < rounds; ++round) {
      for_means(fitting).solve_into(means, estimation);
      for_coefficients(fitting).solve_into(coefficients, estimation);
    }
    return model.with(make_structure(next), noise.reestimate(noise_moments(fitting), estimation));
  }

 private:
  struct Fitting {
    const Emissions& noise;
    std::span<const double> records;
    const Parameter& means;
    const Parameter& coefficients;
  };

  /// The rows of one history, as departures from their states' means at lags 0 to P.
  struct Departures {
    std::vector<std::size_t> states;
    std::vector<double> factors;  ///< That turn them into the noise.
    double weight = 0;
    double mean_noise = 0;
    Matrix products;
    std::vector<double> with_noise;  ///< The sum of each one's products with the noise.
  };

  std::size_t repeated(std::size_t state) const {
    return states_ == 1 ? 0 : state * (histories_ - 1) / (states_ - 1);
  }

  /// The position of the first of a state's coefficients.
  std::size_t first_of(std::size_t state) const {
    return describe().parameters[2].per_state ? state * lags_ : 0;
  }

  EmissionsPtr regressions(const Emissions& noise) const {
    const Description given = noise.describe();
    if (given.family != "gaussian" || noise.columns() != 1) {
      fail("a mean-adjusted autoregression needs one Gaussian column");
    }
    const std::vector<double>& means = given.parameters[0].values;
    Parameter intercepts{"intercepts", {histories_, 1}};
    Parameter variances{"variances", {histories_, 1}};
    const Parameter& coefficients = describe().parameters[2];
    Parameter slopes{"slopes", {coefficients.per_state ? histories_ : 1, 1, lags_}};
    while (slopes.values.size() < slopes.shape[0] * lags_) {
      slopes.values.insert(slopes.values.end(), coefficients.values.begin(),
                           coefficients.values.end());
    }
    for (std::size_t history = 0; history < histories_; ++history) {
      const std::size_t state = history % states_;
      intercepts.values.push_back(means[state]);
      variances.values.push_back(noise.moments(state, 0).variance);
      for (std::size_t lag = 0, rest = history / states_; lag < lags_; ++lag, rest /= states_) {
        intercepts.values.back() -=
            coefficients.values[first_of(state) + lag] * means[rest % states_];
      }
    }
    const Parameter typical{"typical", {1}, {sum(means) / static_cast<double>(states_)}};
    return make_emissions(
        {"regression",
         {intercepts, variances, slopes, {"lags", {}, {static_cast<double>(lags_)}}, typical}});
  }

  Departures departures(const Fitting& fitting, std::size_t history) const {
    const std::size_t size = lags_ + 1;
    const double* record = &fitting.records[history * Section{1, size}.size()];
    Departures rows{.weight = record[0],
                    .products = {size, size, {record + 1 + size, size * size}}};
    std::vector<double> gaps;
    for (std::size_t lag = 0, rest = history; lag < size; ++lag, rest /= states_) {
      rows.states.push_back(rest % states_);
      rows.factors.push_back(
          lag == 0 ? 1 : -fitting.coefficients.values[first_of(rows.states[0]) + lag - 1]);
      gaps.push_back(record[1 + lag] - fitting.means.values[rows.states[lag]]);
      rows.mean_noise += rows.factors[lag] * gaps[lag];
    }
    rows.with_noise.resize(size);
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t column = 0; column < size; ++column) {
        rows.products(row, column) += rows.weight * gaps[row] * gaps[column];
        rows.with_noise[row] += rows.products(row, column) * rows.factors[column];
      }
    }
    return rows;
  }

  Equations for_means(const Fitting& fitting) const {
    Equations equations(states_);
    for (std::size_t history = 0; history < histories_; ++history) {
      const Departures rows = departures(fitting, history);
      const double weight = rows.weight / fitting.noise.moments(rows.states[0], 0).variance;
      for (std::size_t lag = 0; lag <= lags_; ++lag) {
        equations.pull(rows.states[lag]) += weight * rows.factors[lag] * rows.mean_noise;
        for (std::size_t other = 0; other <= lags_; ++other) {
          equations.product(rows.states[lag], rows.states[other]) +=
              weight * rows.factors[lag] * rows.factors[other];
        }
      }
    }
    return equations;
  }

  Equations for_coefficients(const Fitting& fitting) const {
    Equations equations(fitting.coefficients.values.size());
    for (std::size_t history = 0; history < histories_; ++history) {
      const Departures rows = departures(fitting, history);
      const double variance = fitting.noise.moments(rows.states[0], 0).variance;
      const std::size_t first = first_of(rows.states[0]);
      for (std::size_t lag = 0; lag < lags_; ++lag) {
        equations.pull(first + lag) += rows.with_noise[lag + 1] / variance;
        for (std::size_t other = 0; other < lags_; ++other) {
          equations.product(first + lag, first + other) +=
              rows.products(lag + 1, other + 1) / variance;
        }
      }
    }
    return equations;
  }

  /// The statistics from which the Gaussian takes these means, and variances by its own rules.
  std::vector<double> noise_moments(const Fitting& fitting) const {
    std::vector<double> moments(states_ * Section{1, 1}.size());
    for (std::size_t history = 0; history < histories_; ++history) {
      const Departures rows = departures(fitting, history);
      double* record = &moments[rows.states[0] * Section{1, 1}.size()];
      record[0] += rows.weight;
      record[1] = fitting.means.values[rows.states[0]];
      record[2] += std::max(0.0, std::inner_product(rows.factors.begin(), rows.factors.end(),
                                                    rows.with_noise.begin(), 0.0));
    }
    return moments;
  }

  std::size_t states_;
  std::size_t lags_ = 0;
  std::size_t histories_ = 1;
};

}  // namespace

extern const StructureFamily mean_adjusted_family{"mean-adjusted",
                                                  {{"start", Domain::distribution, "K"},
                                                   {"transitions", Domain::distribution, "KK"},
                                                   {shared_name, Domain::real, "P", true},
                                                   {switching_name, Domain::real, "KP", true}},
                                                  construct_structure<MeanAdjustedLags>};

StructurePtr mean_adjusted(std::span<const double> start, const Matrix& transitions,
                           const Matrix& coefficients) {
  return make_structure(
      {"mean-adjusted",
       {to_parameter("start", start), to_parameter("transitions", transitions),
        coefficients.rows() == 1 ? to_parameter(shared_name, coefficients.values())
                                 : to_parameter(switching_name, coefficients)}});
}

}  // namespace onegin
