// How often the default fit is as good as training that starts at the truth, on simulated problems.
//
//     search_quality [PROBLEMS_PER_FAMILY [FIRST_SEED [FAMILY]]]

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "onegin/onegin.hpp"
#include "onegin/random.hpp"

namespace {

using onegin::EmissionsPtr;
using onegin::Matrix;
using onegin::Random;

constexpr double allowed_shortfall = 0.5;

Matrix uniform(std::size_t rows, std::size_t columns, double least, double most, Random& random) {
  Matrix values = Matrix::unset(rows, columns);
  for (double& value : values.values()) value = least + (most - least) * random.uniform();
  return values;
}

Matrix dirichlet(std::size_t rows, std::size_t columns, double concentration, Random& random) {
  Matrix values = Matrix::unset(rows, columns);
  std::gamma_distribution<double> gamma(concentration);
  for (std::size_t row = 0; row < rows; ++row) {
    double total = 0;
    for (double& value : values.row(row)) total += value = gamma(random);
    for (double& value : values.row(row)) value /= total;
  }
  return values;
}

Matrix transitions(std::size_t states, double staying, Random& random) {
  const Matrix leaving = dirichlet(states, states - 1, 1, random);
  Matrix moves = Matrix::unset(states, states);
  for (std::size_t from = 0; from < states; ++from) {
    for (std::size_t to = 0; to < states; ++to) {
      moves(from, to) =
          to == from ? staying : (1 - staying) * leaving(from, to - (to > from ? 1 : 0));
    }
  }
  return moves;
}

/// Means that overlap more often than not, whatever the number of states.
EmissionsPtr normals(std::size_t states, std::size_t columns, Random& random) {
  const double range = 3 * std::pow(states, 1 / static_cast<double>(columns));
  const Matrix means = uniform(states, columns, 0, range, random);
  return onegin::gaussian(means, uniform(states, columns, 0.25, 2, random));
}

EmissionsPtr correlated_normals(std::size_t states, Random& random) {
  std::vector<Matrix> covariances;
  for (std::size_t state = 0; state < states; ++state) {
    const double covariance = 1.6 * random.uniform() - 0.8;
    covariances.push_back({{1, covariance}, {covariance, 1}});
  }
  return onegin::multivariate_gaussian(uniform(states, 2, 0, 3 * std::sqrt(states), random),
                                       covariances);
}

struct Kind {
  std::string name;
  onegin::EmissionShape shape;
  std::function<EmissionsPtr(std::size_t states, Random& random)> draw;
};

struct Range {
  std::string parameter;
  double least;
  double most;
};

Kind independent(const std::string& family, std::size_t columns, const std::vector<Range>& ranges) {
  return {
      family, {{family}}, [=](std::size_t states, Random& random) {
        onegin::Description description{family};
        for (const Range& range : ranges) {
          const Matrix table = uniform(states, columns, range.least, range.most, random);
          description.parameters.push_back(
              {range.parameter, {states, columns}, {table.values().begin(), table.values().end()}});
        }
        return onegin::make_emissions(description);
      }};
}

std::vector<Kind> kinds() {
  return {
      {"gaussian",
       {},
       [](std::size_t states, Random& random) { return normals(states, 1, random); }},
      {"diagonal",
       {.covariance = onegin::Covariance::diagonal},
       [](std::size_t states, Random& random) { return normals(states, 4, random); }},
      {"full", {}, correlated_normals},
      {"mixture",
       {.covariance = onegin::Covariance::diagonal, .mixtures = 2},
       [](std::size_t states, Random& random) {
         const Matrix weights = dirichlet(states, 2, 5, random);
         return onegin::mixture(weights, normals(2 * states, 2, random));
       }},
      {"poisson",
       {{"poisson"}},
       [](std::size_t states, Random& random) {
         return onegin::poisson(uniform(states, 1, 0.5, 12 * static_cast<double>(states), random));
       }},
      {"categorical",
       {{"categorical"}},
       [](std::size_t states, Random& random) {
         return onegin::categorical(dirichlet(states, 4 + random() % 17, 0.5, random));
       }},
      independent("student-t", 1, {{"locations", 0, 15}, {"scales", 0.5, 1.5}, {"degrees", 3, 10}}),
      independent("gamma", 1, {{"means", 0.5, 20}, {"shapes", 2, 30}}),
      independent("log-normal", 1, {{"log_means", 0, 6}, {"log_variances", 0.05, 0.5}}),
      independent("exponential", 3, {{"rates", 0.05, 5}}),
      independent("beta", 1, {{"alphas", 1, 30}, {"betas", 1, 30}}),
      independent("von-mises", 1, {{"means", -3, 3}, {"concentrations", 2, 20}}),
      independent("bernoulli", 6, {{"probabilities", 0.02, 0.98}}),
      independent("binomial", 1, {{"probabilities", 0.02, 0.98}, {"trials", 20, 20}}),
      independent("negative-binomial", 1, {{"means", 1, 80}, {"sizes", 5, 40}}),
      independent("zero-inflated-poisson", 1, {{"rates", 1, 50}, {"zeros", 0.05, 0.4}}),
  };
}

struct Trial {
  bool matched;
  double seconds;
};

Trial attempt(const Kind& kind, std::size_t seed) {
  constexpr std::array stayings{0.05, 0.3, 0.6, 0.8, 0.9, 0.98};
  constexpr std::array<std::size_t, 3> lengths{500, 1000, 2000};
  Random random(seed, 1);
  const std::size_t states = 2 + seed % 7;
  const double staying = stayings[seed % stayings.size()];
  const std::size_t rows = lengths[random() % lengths.size()];
  const Matrix moves = transitions(states, staying, random);
  const onegin::Hmm truth(std::vector(states, 1 / static_cast<double>(states)), moves,
                          kind.draw(states, random));
  const Matrix data = truth.sample(rows, seed).observations;

  const onegin::Fit informed = onegin::fit(data, {.init = truth, .threads = 1});
  const std::clock_t begin = std::clock();
  const onegin::Fit found =
      onegin::fit(data, {.states = states, .emissions = kind.shape, .threads = 1});
  const double seconds = static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
  const double shortfall = informed.log_likelihood - found.log_likelihood;
  if (shortfall > allowed_shortfall) {
    std::printf("  %s, seed %zu: %zu states, staying %.2f, %zu rows: short by %.2f%s\n",
                kind.name.c_str(), seed, states, staying, rows, shortfall,
                informed.warnings.empty() ? "" : " (of a fit with warnings)");
  }
  return {shortfall <= allowed_shortfall, seconds};
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::size_t problems = !arguments.empty() ? std::stoul(arguments[0]) : 42;
  const std::size_t first_seed = arguments.size() > 1 ? std::stoul(arguments[1]) : 0;
  for (const Kind& kind : kinds()) {
    if (arguments.size() > 2 && arguments[2] != kind.name) continue;
    std::size_t matched = 0;
    double seconds = 0;
    for (std::size_t seed = first_seed; seed < first_seed + problems; ++seed) {
      const Trial trial = attempt(kind, seed);
      matched += trial.matched ? 1 : 0;
      seconds += trial.seconds;
    }
    std::printf("%-24s %zu of %zu, %.3f s a fit on one thread\n", kind.name.c_str(), matched,
                problems, seconds / static_cast<double>(problems));
  }
}
