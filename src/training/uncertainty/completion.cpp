#include "training/uncertainty/completion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "emissions/blocks.hpp"
#include "emissions/observed.hpp"
#include "onegin/families.hpp"
#include "training/search/assignment.hpp"

namespace onegin::training {
namespace {

Matrix copy_columns(const Sequences& data, std::size_t first, std::size_t width) {
  Matrix copy = Matrix::unset(data.rows(), width);
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      copy(row, column) = data.value(row, first + column);
    }
  }
  return copy;
}

bool partly_missing(std::span<const double> row) {
  const auto missing = [](double value) { return std::isnan(value); };
  return std::any_of(row.begin(), row.end(), missing) &&
         !std::all_of(row.begin(), row.end(), missing);
}

/// Draws the missing cells of `row` given the others.
void fill_normal(const Description& normal, std::size_t state, std::span<double> row,
                 Random& random) {
  const std::size_t width = row.size();
  const std::vector<double>& means = normal.parameters[0].values;
  const std::vector<double>& covariances = normal.parameters[1].values;
  const std::size_t group = state * (covariances.size() / width / width) / (means.size() / width);
  std::vector<std::size_t> order(width);
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t column) { return !std::isnan(row[column]); });
  std::vector<double> factor;
  for (const std::size_t one : order) {
    for (const std::size_t other : order) {
      factor.push_back(covariances[(group * width + one) * width + other]);
    }
  }
  if (!cholesky(width, factor.data())) fail("a covariance of state {} is singular", state);
  std::vector<double> noise;
  for (const std::size_t column : order) {
    const double* loadings = &factor[noise.size() * width];
    const double mean = means[state * width + column] +
                        std::inner_product(noise.begin(), noise.end(), loadings, 0.0);
    const double spread = loadings[noise.size()];
    if (std::isnan(row[column])) row[column] = mean + spread * random.normal();
    noise.push_back((row[column] - mean) / spread);
  }
}

/// Walks the parts of some emissions, whose statistics follow each other in the same order.
class Counter {
 public:
  Counter(Random& random, std::vector<double>& statistics)
      : random_(random), statistics_(statistics) {}

  /// Leaves components in `path` if these emissions are a mixture.
  void count(const Description& emissions, const Sequences& data, std::span<State> path) {
    if (emissions.parts.empty()) return count_family(emissions, data, path);
    if (emissions.family == "mixture") draw_components(emissions, data, path);
    std::size_t first = 0;
    for (const Description& part : emissions.parts) {
      std::vector<State> own(path.begin(), path.end());
      if (emissions.family == "tied") {
        for (State& state : own) state = static_cast<State>(emissions.parameters[0].values[state]);
      }
      if (emissions.parts.size() == 1) return count(part, data, own);
      const Matrix columns = copy_columns(data, first, make_emissions(part)->columns());
      count(part, columns, own);
      first += columns.columns();
    }
  }

 private:
  void count_family(const Description& family, const Sequences& data, std::span<const State> path) {
    const bool normal = family.parameters.back().domain == Domain::covariance;
    if (data.columns() == 1 || !(normal || family.family == "multinomial")) {
      return append(emission_statistics(*make_emissions(family), data, path, 0));
    }
    Matrix filled = copy_columns(data, 0, data.columns());
    for (std::size_t row = 0; row < filled.rows(); ++row) {
      if (!partly_missing(filled.row(row))) continue;
      if (!normal) fail("Gibbs sampling needs all the counts of row {}, or none of them", row);
      fill_normal(family, path[row], filled.row(row), random_);
    }
    append(emission_statistics(*make_emissions(family), filled, path, 0));
  }

  void draw_components(const Description& mixture, const Sequences& data, std::span<State> path) {
    const std::vector<double>& weights = mixture.parameters[0].values;
    const std::size_t each = mixture.parameters[0].shape[1];
    const EmissionsPtr components = make_emissions(mixture.parts[0]);
    const Observed observed(*components, data);
    const Scratch logs(block_tiles * weights.size() * lanes);
    std::vector<double> odds(each);
    std::vector<double> counts(weights.size());
    for_each_block(data.rows(), [&](const kernels::Block& block) {
      observed.log_likelihoods(block, logs.data());
      for_each_row(block, data.rows(), [&](std::size_t row, std::size_t tile, std::size_t lane) {
        const std::size_t first = path[row] * each;
        for (std::size_t at = 0; at < each; ++at) {
          odds[at] = std::log(weights[first + at]) +
                     logs[(tile * weights.size() + first + at) * lanes + lane];
        }
        subtract_largest(odds);
        for (double& value : odds) value = std::exp(value);
        path[row] = static_cast<State>(first + random_.choose(odds, sum(odds)));
        ++counts[path[row]];
      });
    });
    append(counts);
  }

  void append(const std::vector<double>& more) {
    statistics_.insert(statistics_.end(), more.begin(), more.end());
  }

  Random& random_;
  std::vector<double>& statistics_;
};

}  // namespace

std::size_t components_of(const Hmm& model) {
  const Description emissions = model.emissions()->describe();
  return emissions.family == "mixture" ? emissions.parameters[0].shape[1] : 1;
}

Statistics complete(const Hmm& model, const Sequences& data, std::span<State> path,
                    Random& random) {
  const Transitions& transitions = model.transitions();
  const bool dense = transitions.weights().size() == model.states() * model.states();
  Statistics statistics{.start = std::vector<double>(model.states()),
                        .transitions = std::vector<double>(transitions.weights().size()),
                        .layout = model.emissions()->statistics_layout()};
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t first = data.offsets()[sequence];
    const std::size_t end = data.offsets()[sequence + 1];
    if (first < end) ++statistics.start[path[first]];
    for (std::size_t row = first + 1; row < end; ++row) {
      ++statistics.transitions[dense ? path[row - 1] * model.states() + path[row]
                                     : transitions.entry(path[row - 1], path[row])];
    }
  }
  Counter(random, statistics.emissions)
      .count(model.emissions()->describe(), data.with_labels({}), path);
  return statistics;
}

}  // namespace onegin::training
