#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "base/moments.hpp"
#include "base/numbers.hpp"
#include "emissions/description.hpp"
#include "onegin/onegin.hpp"
#include "onegin/random.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

using Values = std::vector<double>;

/// Rows in tiles, with a random weight for each state.
class Block {
 public:
  Block(const Matrix& rows, std::size_t states)
      : rows_(rows),
        states_(states),
        values_(rows.values().size()),
        weights_(rows.rows() * states) {
    Random random(states);
    for (double& weight : weights_) weight = random.uniform();
    tiles_ = {values_.data(), rows.rows() / lanes, rows.columns(), rows.columns() * lanes};
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      for (std::size_t column = 0; column < rows.columns(); ++column) {
        values_[place(row, column, rows.columns())] = rows(row, column);
        tiles_.missing = tiles_.missing || std::isnan(rows(row, column));
      }
    }
  }

  const Matrix& rows() const { return rows_; }
  double weight(std::size_t row, std::size_t state) const {
    return weights_[place(row, state, states_)];
  }

  Matrix logs(const Emissions& emissions) const {
    Buffer<double> out(weights_.size());
    EXPECT_TRUE(emissions.log_likelihoods(tiles_, out.data()));
    return by_rows(out);
  }

  /// The logs of what `likelihoods` gives.
  Matrix scaled_logs(const Emissions& emissions) const {
    Buffer<double> out(weights_.size());
    Buffer<double> offsets(rows_.rows());
    EXPECT_TRUE(emissions.likelihoods(tiles_, out.data(), offsets.data()));
    Matrix logs = by_rows(out);
    for (std::size_t row = 0; row < logs.rows(); ++row) {
      EXPECT_NEAR(logs(row, argmax(logs.row(row))), 1, 1e-12);
      for (double& value : logs.row(row)) value = std::log(value) + offsets[row];
    }
    return logs;
  }

  /// What an M-step maximises.
  double objective(const Emissions& emissions) const {
    const Matrix all = logs(emissions);
    double total = 0;
    for (std::size_t row = 0; row < all.rows(); ++row) {
      for (std::size_t state = 0; state < states_; ++state)
        total += weight(row, state) * all(row, state);
    }
    return total;
  }

  /// In two uneven parts, so that merging is covered.
  Values statistics(const Emissions& emissions) const {
    Values sums(layout_size(emissions.statistics_layout()));
    Tiles part = tiles_;
    part.count = 1;
    emissions.accumulate(part, weights_.data(), sums);
    part.values += part.stride;
    part.count = tiles_.count - 1;
    emissions.accumulate(part, &weights_[states_ * lanes], sums);
    return sums;
  }

  EmissionsPtr train(EmissionsPtr emissions, int steps, const Estimation& estimation = {}) const {
    for (int step = 0; step < steps; ++step)
      emissions = emissions->reestimate(statistics(*emissions), estimation);
    return emissions;
  }

 private:
  static std::size_t place(std::size_t row, std::size_t index, std::size_t width) {
    return (row / lanes * width + index) * lanes + row % lanes;
  }

  Matrix by_rows(const Buffer<double>& tiled) const {
    Matrix matrix = Matrix::unset(rows_.rows(), states_);
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      for (std::size_t state = 0; state < states_; ++state)
        matrix(row, state) = tiled[place(row, state, states_)];
    }
    return matrix;
  }

  Matrix rows_;
  std::size_t states_;
  Buffer<double> values_;
  Buffer<double> weights_;
  Tiles tiles_;
};

Matrix table(std::size_t rows, std::size_t columns, const std::function<double()>& element) {
  Matrix matrix = Matrix::unset(rows, columns);
  for (double& value : matrix.values()) value = element();
  return matrix;
}

/// Rows that suit the family, of which a share of the cells are missing.
Matrix rows_for(const std::string& family, std::size_t columns, double missing, Random& random) {
  const bool continuous = family == "gaussian" || family == "student-t" || family == "von-mises" ||
                          family == "gamma" || family == "log-normal" || family == "beta" ||
                          family == "exponential";
  return table(10 * lanes, columns, [&] {
    if (random.uniform() < missing) return not_a_number;
    const double value = random.uniform() * random.uniform();
    return continuous ? value : std::floor(value * (family == "bernoulli" ? 2 : 7));
  });
}

const Values& values_of(const Description& description, std::size_t slot) {
  return description.parameters[slot].values;
}

/// The density of the observed cells, by Gaussian elimination in extended precision.
double normal_log_density(std::span<const double> row, std::span<const double> mean,
                          const Matrix& covariance) {
  const std::size_t size = row.size();
  std::vector<long double> matrix(covariance.values().begin(), covariance.values().end());
  std::vector<long double> centre(mean.begin(), mean.end());
  long double total = 0;
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    if (std::isnan(row[pivot])) continue;
    const long double variance = matrix[pivot * size + pivot];
    const long double residual = row[pivot] - centre[pivot];
    total += std::log(2 * std::numbers::pi * variance) + residual * residual / variance;
    for (std::size_t other = pivot + 1; other < size; ++other) {
      const long double slope = matrix[other * size + pivot] / variance;
      centre[other] += slope * residual;
      for (std::size_t column = pivot + 1; column < size; ++column) {
        matrix[other * size + column] -= slope * matrix[pivot * size + column];
      }
    }
  }
  return static_cast<double>(-total / 2);
}

Matrix random_covariance(std::size_t size, bool diagonal, Random& random) {
  const Matrix shared = table(size, 1, [&] { return diagonal ? 0 : random.normal(); });
  Matrix covariance = Matrix::unset(size, size);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column)
      covariance(row, column) = shared(row, 0) * shared(column, 0);
    covariance(row, row) += 0.2 + random.uniform();
  }
  return covariance;
}

/// Expects that no small change to one of the first two parameters raises the objective.
void expect_optimal(const Block& block, const Emissions& emissions, const Estimation& estimation) {
  const auto score = [&](const Emissions& trial) {
    return block.objective(trial) + trial.log_prior(estimation);
  };
  const Description best = emissions.describe();
  const double top = score(emissions);
  for (std::size_t slot = 0; slot < best.parameters.size(); ++slot) {
    const Parameter& parameter = best.parameters[slot];
    const auto frozen = estimation.frozen.find(parameter.name);
    const std::size_t width = parameter.shape.back();
    for (std::size_t index = 0; index < parameter.values.size(); ++index) {
      if (frozen != estimation.frozen.end() && frozen->second[index % frozen->second.size()])
        continue;
      for (const double step : {-1e-5, 1e-5}) {
        Description trial = best;
        Values& values = trial.parameters[slot].values;
        values[index] += step;
        if (parameter.domain == Domain::covariance) {
          values[index - index % (width * width) + index % width * width + index / width % width] +=
              step;
        }
        EXPECT_LT(score(*make_emissions(trial)), top) << parameter.name << " " << index;
      }
    }
  }
}

void expect_normal_densities(std::size_t columns, bool diagonal, double missing) {
  SCOPED_TRACE("seed " + std::to_string(columns));
  Random random(columns);
  const std::size_t states = 1 + columns % 7;
  const Matrix means = table(states, columns, [&] { return 1e9 + random.normal(); });
  std::vector<Matrix> covariances;
  Matrix variances = means;
  for (std::size_t state = 0; state < states; ++state) {
    covariances.push_back(random_covariance(columns, diagonal, random));
    for (std::size_t column = 0; column < columns; ++column)
      variances(state, column) = covariances[state](column, column);
  }
  const Block block(
      table(3 * lanes, columns,
            [&] { return random.uniform() < missing ? not_a_number : 1e9 + random.normal(); }),
      states);
  const Matrix logs = block.logs(
      *(diagonal ? gaussian(means, variances) : multivariate_gaussian(means, covariances)));
  for (std::size_t row = 0; row < logs.rows(); ++row) {
    for (std::size_t state = 0; state < states; ++state) {
      ASSERT_TRUE(close_to(
          logs(row, state),
          normal_log_density(block.rows().row(row), means.row(state), covariances[state]), 1e-9));
    }
  }
}

TEST(Gaussian, DensitiesOfEveryWidthFarFromZero) {
  on_every_instruction_set([] {
    for (std::size_t columns = 1; columns <= 13; ++columns) {
      for (const double missing : {0.0, 0.4}) {
        expect_normal_densities(columns, false, missing);
        expect_normal_densities(columns, true, missing);
      }
    }
  });
}

/// The weighted mean and covariance of one state, each followed by the other.
Values weighted_moments(const Block& block, std::size_t state, double origin) {
  const Matrix& rows = block.rows();
  const auto average = [&](const std::function<double(std::size_t)>& of_row) {
    double total = 0;
    double weight = 0;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      total += block.weight(row, state) * of_row(row);
      weight += block.weight(row, state);
    }
    return total / weight;
  };
  Values result;
  for (std::size_t column = 0; column < rows.columns(); ++column) {
    result.push_back(average([&](std::size_t row) { return rows(row, column) - origin; }));
  }
  for (std::size_t left = 0; left < rows.columns(); ++left) {
    for (std::size_t right = 0; right < rows.columns(); ++right) {
      result.push_back(average([&](std::size_t row) {
        return (rows(row, left) - origin - result[left]) *
               (rows(row, right) - origin - result[right]);
      }));
    }
  }
  return result;
}

TEST(Gaussian, MomentsKeepTheirDigitsWhenTheModelIsFarFromTheData) {
  on_every_instruction_set([] {
    for (std::size_t columns = 1; columns <= 13; ++columns) {
      SCOPED_TRACE("seed " + std::to_string(columns));
      Random random(columns);
      const Block block(table(5 * lanes, columns, [&] { return 1e9 + random.normal(); }), 1);
      const EmissionsPtr start = multivariate_gaussian(Matrix::filled(1, columns, 0),
                                                       {random_covariance(columns, false, random)});
      const Description fitted = block.train(start, 1)->describe();
      Values actual = values_of(fitted, 0);
      for (double& mean : actual) mean -= 1e9;
      actual.insert(actual.end(), values_of(fitted, 1).begin(), values_of(fitted, 1).end());
      EXPECT_TRUE(close_to(actual, weighted_moments(block, 0, 1e9), 1e-6));
    }
  });
}

TEST(Gaussian, EveryShapeReachesItsOptimumWithGapsPriorsAndFrozenMeans) {
  Random random(1);
  const Block block(rows_for("gaussian", 4, 0.2, random), 2);
  const std::vector<Estimation> estimations{
      {},
      {.priors =
           {{"means", {2}}, {"means_weight", {1, 3}}, {"scatter", {0.5}}, {"scatter_weight", {4}}}},
      {.frozen = {{"means", {true}}}},
      {.frozen = {{"means", {true, false, false, false, false, true, true, false}}}}};
  for (const Covariance shape :
       {Covariance::full, Covariance::tied, Covariance::diagonal, Covariance::spherical}) {
    for (const Estimation& estimation : estimations) {
      const EmissionsPtr blank = blank_emissions({.covariance = shape}, 2, block.rows());
      expect_optimal(block, *block.train(blank, 60, estimation), estimation);
    }
  }
}

TEST(Gaussian, GapsAmongNearlyDuplicateColumns) {
  constexpr double near = 1 - 1e-10;
  const Matrix covariance{{1, near, 0.5}, {near, 1, 0.5}, {0.5, 0.5, 1}};
  const Matrix mean{{1, 2, 3}};
  Random random(8);
  Matrix rows = table(2 * lanes, 3, [&] { return random.normal(); });
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    rows(row, row % 2) = rows(row, row % 3) = not_a_number;
  }
  on_every_instruction_set([&] {
    const Matrix logs = Block(rows, 1).logs(*multivariate_gaussian(mean, {covariance}));
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      EXPECT_TRUE(
          close_to(logs(row, 0), normal_log_density(rows.row(row), mean.row(0), covariance), 1e-9));
    }
  });
}

TEST(Gaussian, ADuplicatedColumnStopsAtTheFloor) {
  Random random(2);
  Matrix rows = rows_for("gaussian", 2, 0, random);
  for (std::size_t row = 0; row < rows.rows(); ++row) rows(row, 1) = 1000 * rows(row, 0);
  const Block block(rows, 1);
  const Description fitted =
      block.train(blank_emissions({}, 1, rows), 1, {.variance_floors = {1e-8, 1e-2}})->describe();
  const Values& c = values_of(fitted, 1);
  // In units of the floors, the variance across the line is 1.
  EXPECT_NEAR((c[0] / 1e-8 - 2 * c[1] / 1e-5 + c[3] / 1e-2) / 2, 1, 1e-6);
}

TEST(Categorical, CountsOfSmallAndLargeAlphabets) {
  on_every_instruction_set([] {
    for (const std::size_t symbols : {3, 30, 500}) {
      for (const std::size_t states : {1, 5, 8, 19}) {
        Random random(states);
        const double missing = states == 5 ? 0.1 : 0;
        const Block block(table(20 * lanes, 1,
                                [&] {
                                  return random.uniform() < missing
                                             ? not_a_number
                                             : static_cast<double>(random() % symbols);
                                }),
                          states);
        Values expected(symbols * states);
        for (std::size_t row = 0; row < block.rows().rows(); ++row) {
          const double symbol = block.rows()(row, 0);
          for (std::size_t state = 0; state < states && !std::isnan(symbol); ++state) {
            expected[static_cast<std::size_t>(symbol) * states + state] += block.weight(row, state);
          }
        }
        const Matrix uniform = Matrix::filled(states, symbols, 1 / static_cast<double>(symbols));
        EXPECT_TRUE(close_to(block.statistics(*categorical(uniform)), expected, 1e-12));
      }
    }
  });
}

TEST(Categorical, PriorsBelowOneZerosAndFrozenElementsLeaveValidRows) {
  const EmissionsPtr start = categorical({{0.1, 0.2, 0.3, 0.4, 0}});
  const Estimation estimation{.priors = {{"probabilities", {0.5}}},
                              .frozen = {{"probabilities", {true, false, false, false, false}}}};
  const Description fitted = start->reestimate(Values{9, 0.2, 1.5, 2.5, 7}, estimation)->describe();
  EXPECT_TRUE(close_to(values_of(fitted, 0), Values{0.1, 0, 0.3, 0.6, 0}, 1e-15));
  EXPECT_EQ(free_parameters(start->describe(), estimation), 2);
}

TEST(Poisson, ThePriorUpdatesEachStateByItsOwnCounts) {
  const Block block(Matrix::filled(2 * lanes, 1, 4), 2);
  const Estimation estimation{.priors = {{"events", {3, 50}}, {"exposure", {2}}}};
  expect_optimal(block, *block.train(poisson({{1}, {2}}), 1, estimation), estimation);
}

TEST(Families, AllInstructionSetsAndBothKindsOfLikelihoodAgree) {
  for (const std::string& family : family_names()) {
    for (const std::size_t mixtures : {1, 3}) {
      SCOPED_TRACE(family);
      Random random(3);
      const Block block(rows_for(family, family == "categorical" ? 1 : 3, 0.1, random), 3);
      const EmissionsPtr blank =
          blank_emissions({.families = {family}, .mixtures = mixtures}, 3, block.rows());
      const EmissionsPtr emissions = block.train(blank, 2);
      EXPECT_GT(block.objective(*emissions), block.objective(*blank));
      EXPECT_EQ(make_emissions(emissions->describe())->describe(), emissions->describe());
      const Matrix logs = block.logs(*emissions);
      const Values statistics = block.statistics(*emissions);
      EXPECT_EQ(emissions->reestimate(Values(statistics.size()), {})->describe(),
                emissions->describe());
      on_every_instruction_set([&] {
        EXPECT_TRUE(close_to(block.logs(*emissions).values(), logs.values(), 1e-12));
        EXPECT_TRUE(close_to(block.scaled_logs(*emissions).values(), logs.values(), 1e-12));
        EXPECT_TRUE(close_to(block.statistics(*emissions), statistics, 1e-10));
      });
    }
  }
}

TEST(Composites, NestAndReachTheirPartsByName) {
  const EmissionsPtr counts = poisson({{1}, {2}, {3}, {4}});
  const EmissionsPtr emissions =
      tied({1, 0, 1}, mixture({{0.5, 0.5}, {0.1, 0.9}}, product({counts, counts})));
  const Block block(Matrix::filled(2 * lanes, 2, 1), 3);
  const Matrix logs = block.logs(*emissions);
  EXPECT_NEAR(logs(0, 0), std::log(0.1 * 9 * std::exp(-6) + 0.9 * 16 * std::exp(-8)), 1e-13);
  EXPECT_EQ(logs(0, 2), logs(0, 0));

  const Estimation estimation{.frozen = {{"0.0.1.rates", {true}}}};
  const Description columns = block.train(emissions, 1, estimation)->describe().parts[0].parts[0];
  EXPECT_TRUE(close_to(values_of(columns.parts[0], 0), Values(4, 1), 1e-14));
  EXPECT_EQ(columns.parts[1], counts->describe());
  EXPECT_EQ(free_parameters(emissions->describe(), estimation), 2 + 4);
  for (const char* name : {"weights", "events", "0.0.1.exposure"})
    EXPECT_TRUE(takes_prior(emissions->describe(), name));
  for (const char* name : {"means", "1.events"})
    EXPECT_FALSE(takes_prior(emissions->describe(), name));
  EXPECT_TRUE(has_parameter(emissions->describe(), "0.0.1.rates"));
  EXPECT_FALSE(has_parameter(emissions->describe(), "1.rates"));
}

TEST(Composites, SelectingStatesKeepsWhatTheyShare) {
  Random random(4);
  const Matrix means = table(6, 2, [&] { return random.normal(); });
  const std::vector covariances{random_covariance(2, false, random),
                                random_covariance(2, false, random),
                                random_covariance(2, false, random)};
  const EmissionsPtr emissions =
      mixture({{0.5, 0.5}, {0.1, 0.9}, {1, 0}}, multivariate_gaussian(means, covariances));
  EXPECT_EQ(free_parameters(emissions->describe()), 2 + 12 + 3 * 3);
  const std::vector<std::size_t> states{2, 0};
  const EmissionsPtr selected = make_emissions(select_states(emissions->describe(), 3, states));
  EXPECT_EQ(free_parameters(selected->describe()), 1 + 8 + 2 * 3);
  const Matrix rows = rows_for("gaussian", 2, 0, random);
  const Matrix before = Block(rows, 3).logs(*emissions);
  EXPECT_TRUE(
      close_to(Block(rows, 2).logs(*selected).row(5), Values{before(5, 2), before(5, 0)}, 1e-14));
}

std::string complaint(const Description& description) {
  try {
    make_emissions(description);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Families, ErrorsNameTheParameterAndTheElement) {
  const Parameter means{"means", {1, 2}, {0, 0}};
  EXPECT_EQ(complaint({"poisson", {{"rates", {2, 2}, {1, 2, -3, 4}}}}),
            "rates[1, 0] is -3, but must be at least 0");
  EXPECT_EQ(complaint({"categorical", {{"probabilities", {2, 2}, {1, 0, 0.5, 0.25}}}}),
            "probabilities[1] sums to 0.75, but must sum to 1");
  EXPECT_EQ(complaint({"gaussian", {means, {"variances", {1, 3}, {1, 1, 1}}}}),
            "variances has shape (1 x 3), but must have shape (1 x 2)");
  EXPECT_EQ(complaint({"gaussian", {means, {"covariances", {1, 2, 2}, {1, 2, 2, 1}}}}),
            "covariances[0] is not positive definite");
  EXPECT_EQ(complaint({"gaussian", {means}}),
            "gaussian emissions need the parameter \"variances\"");
}

std::vector<EmissionShape> conjugate_shapes() {
  std::vector<EmissionShape> shapes;
  for (const char* family : {"categorical", "multinomial", "poisson", "bernoulli", "binomial",
                             "exponential", "log-normal"}) {
    shapes.push_back({.families = {family}});
  }
  for (const Covariance shape :
       {Covariance::full, Covariance::tied, Covariance::diagonal, Covariance::spherical}) {
    shapes.push_back({.families = {"gaussian"}, .covariance = shape});
  }
  return shapes;
}

/// With the exact posterior the bound is the log evidence, which Bayes's rule gives in steps: it
/// cannot depend on whether the data come at once or in two lots.
TEST(Conjugate, TheBoundIsTheEvidence) {
  for (const EmissionShape& shape : conjugate_shapes()) {
    SCOPED_TRACE(shape.families[0]);
    Random random(5);
    const Block block(rows_for(shape.families[0], 2, 0, random), 2);
    const EmissionsPtr blank = blank_emissions(shape, 2, block.rows());
    const auto conjugate = make_conjugate(blank->describe());
    const Values statistics = block.statistics(*blank);
    const Hyperparameters prior = conjugate->complete_prior({});
    const Hyperparameters once = conjugate->posterior(statistics, prior);
    const Hyperparameters twice = conjugate->posterior(statistics, once);
    const double first =
        block.objective(*conjugate->expected(once)) - conjugate->divergence(once, prior);
    const double fit = block.objective(*conjugate->expected(twice));
    EXPECT_TRUE(close_to(first + fit - conjugate->divergence(twice, once),
                         2 * fit - conjugate->divergence(twice, prior), 1e-10));
  }
}

TEST(Conjugate, DrawsAverageToTheExpectedLogLikelihoods) {
  for (const EmissionShape& shape : conjugate_shapes()) {
    SCOPED_TRACE(shape.families[0]);
    Random random(6);
    const Block block(rows_for(shape.families[0], 2, 0, random), 2);
    const EmissionsPtr blank = blank_emissions(shape, 2, block.rows());
    const auto conjugate = make_conjugate(blank->describe());
    const Hyperparameters belief = conjugate->complete_prior(conjugate->prior_around(6));
    constexpr int draws = 3000;
    const double expected = block.objective(*conjugate->expected(belief));
    double total = 0;
    double squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const double error = block.objective(*conjugate->draw(belief, random)) - expected;
      total += error;
      squares += error * error;
    }
    EXPECT_LT(std::abs(total), 4 * std::sqrt(squares));
  }
}

TEST(Conjugate, AHeavyPriorAroundAMixtureHoldsItInPlace) {
  Random random(7);
  const Block block(rows_for("poisson", 3, 0.1, random), 2);
  const EmissionsPtr blank = blank_emissions(
      {.families = {"gaussian", "gaussian", "poisson"}, .mixtures = 2}, 2, block.rows());
  const Hyperparameters prior = make_conjugate(blank->describe())->prior_around(1e12);
  EXPECT_TRUE(close_to(block.logs(*block.train(blank, 1, {prior})).values(),
                       block.logs(*blank).values(), 1e-8));
}

}  // namespace
}  // namespace onegin
