#include "training/uncertainty/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "onegin/random.hpp"
#include "training/run.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

/// This far below its maximum, a fit is within a twentieth of a standard error of it.
constexpr double tolerance = 1e-3;
constexpr std::size_t most_iterations = 1000;
constexpr std::size_t plain_iterations = 2;
/// Far beyond the streams of random numbers that the search uses.
constexpr std::uint64_t first_resample_stream = std::uint64_t{1} << 41;

class Replica {
 public:
  Replica(const Hmm& model, const Sequences& data, Random& random) : data_(data) {
    for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
      const std::size_t first = data.offsets()[sequence];
      const std::size_t length = data.offsets()[sequence + 1] - first;
      const double weight = data.weights().empty() ? 1 : data.weights()[sequence];
      const double copies = std::min(std::ceil(weight), most_copies);
      const Matrix given = given_rows(model.given_columns(), first, length);
      for (std::size_t copy = 0; copy < static_cast<std::size_t>(copies); ++copy) {
        append(model.sample(length, random(), given), first);
        weights_.push_back(weight / copies);
      }
    }
  }

  Sequences sequences() const {
    return Sequences(values_.data(), ValueType::float64, values_.size() / data_.columns(),
                     data_.columns(), lengths_)
        .with_labels(labels_)
        .with_weights(weights_);
  }

 private:
  /// A sequence of weight 2 stands for two, which are simulated apart, up to this many.
  static constexpr double most_copies = 100;

  /// The covariates and regressors stay as they were.
  Matrix given_rows(std::size_t columns, std::size_t first, std::size_t length) const {
    Matrix given = Matrix::unset(length, columns);
    for (std::size_t index = 0; index < given.values().size(); ++index) {
      given.values()[index] =
          data_.value(first + index / columns, data_.columns() - columns + index % columns);
    }
    return given;
  }

  void append(const Sample& sample, std::size_t first) {
    lengths_.push_back(sample.states.size());
    for (std::size_t row = 0; row < sample.states.size(); ++row) {
      for (std::size_t column = 0; column < data_.columns(); ++column) {
        const bool missing = std::isnan(data_.value(first + row, column));
        values_.push_back(missing ? not_a_number : sample.observations(row, column));
      }
      if (data_.labels().empty()) continue;
      labels_.push_back(data_.labels()[first + row] == unlabelled ? unlabelled
                                                                  : sample.states[row]);
    }
  }

  const Sequences& data_;
  std::vector<double> values_;
  std::vector<std::size_t> lengths_;
  std::vector<State> labels_;
  std::vector<double> weights_;
};

}  // namespace

Matrix bootstrap(const Estimator& estimator, const Hmm& model, const Hmm& start) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  Matrix draws = room_for_draws(static_cast<double>(options.uncertainty.resamples),
                                specification.space().flatten(model).size());
  estimator.monitor().begin(model.states(), "bootstrap");
  parallel_for(draws.rows(), options.threads, [&](std::size_t index) {
    Random random(options.seed, first_resample_stream + index);
    const Replica replica(model, estimator.data(), random);
    const Sequences data = replica.sequences();
    const auto on_replica = make_estimator(specification, data, estimator.monitor());
    Run run(*on_replica, start, plain_iterations);
    run.advance(most_iterations, tolerance);
    const std::vector<double> values = specification.space().flatten(run.estimate().model);
    std::copy(values.begin(), values.end(), draws.row(index).begin());
  });
  return draws;
}

}  // namespace onegin::training
