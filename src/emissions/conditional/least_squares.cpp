#include "emissions/conditional/least_squares.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "emissions/families/normal_blocks.hpp"

namespace onegin {
namespace {

/// The slopes move by a slightly damped Newton step. That changes no optimum, and leaves alone what
/// constant or collinear inputs do not determine.
constexpr double damping = 1e-13;
/// The share of an input's mean square that may be only the rounding of its mean.
constexpr double rounding = 1e-26;

/// One state's record. The variables are the modelled columns, and then the inputs.
class JointMoments {
 public:
  JointMoments(const double* record, std::size_t columns, std::size_t inputs)
      : record_(record), columns_(columns), inputs_(inputs) {}

  double weight() const { return record_[0]; }
  double mean(std::size_t variable) const { return record_[1 + variable]; }
  double scatter(std::size_t left, std::size_t right) const {
    return record_[1 + (columns_ + inputs_) * (1 + left) + right];
  }

  /// Of a column less `slopes` times the inputs.
  double rest_mean(std::size_t column, const double* slopes) const {
    return rest(column, slopes, [&](std::size_t variable) { return mean(variable); });
  }
  double rest_scatter(std::size_t column, const double* slopes, std::size_t with) const {
    return rest(column, slopes, [&](std::size_t variable) { return scatter(variable, with); });
  }
  double rest_scatter(std::size_t column, const double* slopes, std::size_t other,
                      const double* other_slopes) const {
    return rest(other, other_slopes,
                [&](std::size_t variable) { return rest_scatter(column, slopes, variable); });
  }

 private:
  template <class Linear>
  double rest(std::size_t column, const double* slopes, Linear of) const {
    double total = of(column);
    for (std::size_t input = 0; input < inputs_; ++input) {
      total -= slopes[input] * of(columns_ + input);
    }
    return total;
  }

  const double* record_;
  std::size_t columns_;
  std::size_t inputs_;
};

class SlopeStep {
 public:
  SlopeStep(Description& description, const Estimation& estimation)
      : blocks_(description),
        prior_(blocks_, estimation.priors),
        inputs_(description.parameters[2].shape[2]),
        intercepts_(description.parameters[0].values),
        spread_(description.parameters[1].values),
        slopes_(description.parameters[2].values),
        frozen_intercepts_(estimation, description.parameters[0]),
        frozen_slopes_(estimation, description.parameters[2]) {}

  /// Returns the statistics of what the new slopes leave, as a Gaussian lays them out.
  std::vector<double> run(std::span<const double> statistics) {
    std::vector<JointMoments> all;
    for (std::size_t state = 0; state < blocks_.states; ++state) {
      all.emplace_back(&statistics[state * (statistics.size() / blocks_.states)], blocks_.columns,
                       inputs_);
    }
    const std::size_t sharing = intercepts_.size() * inputs_ / slopes_.size();
    if (sharing > 1 && blocks_.width > 1 && blocks_.groups > 1) {
      fail("shared slopes of several columns need a tied, diagonal or spherical covariance");
    }
    for (std::size_t first = 0; first < blocks_.states; first += sharing) {
      for (std::size_t column = 0; column < blocks_.columns; ++column) {
        update(std::span(all).subspan(first, sharing), first, column);
      }
    }
    std::vector<double> rests;
    for (std::size_t state = 0; state < blocks_.states; ++state) {
      for (std::size_t first = 0; first < blocks_.columns; first += blocks_.width) {
        append_rests(all[state], state, first, rests);
      }
    }
    return rests;
  }

 private:
  double* slopes(std::size_t state, std::size_t column) const {
    return &slopes_[(state * blocks_.columns + column) * inputs_ % slopes_.size()];
  }

  /// Least squares column by column is the maximum only if correlated columns have the same terms.
  std::vector<std::size_t> free_inputs(std::size_t equation) const {
    const std::size_t leader = equation - equation % blocks_.width;
    bool alike = frozen_intercepts_[equation] == frozen_intercepts_[leader];
    std::vector<std::size_t> free;
    for (std::size_t input = 0; input < inputs_; ++input) {
      const bool frozen = frozen_slopes_[equation * inputs_ + input];
      alike = alike && frozen == frozen_slopes_[leader * inputs_ + input];
      if (!frozen) free.push_back(input);
    }
    if (!alike) fail("with a full covariance, freeze the same terms for each column of a state");
    return free;
  }

  /// The normal equations for a change of some slopes.
  struct System {
    std::vector<std::size_t> free;
    std::vector<double> step = std::vector<double>(free.size());
    std::vector<double> curvature = std::vector<double>(free.size() * free.size());
  };

  /// The states from `first` share their slopes, and each weighs in by its precision.
  void update(std::span<const JointMoments> sharing, std::size_t first, std::size_t column) {
    System system{free_inputs(first * blocks_.columns + column)};
    for (std::size_t index = 0; index < sharing.size(); ++index) {
      if (sharing[index].weight() < least_weight) continue;
      const double precision = variance(first, column) / variance(first + index, column);
      add_state(sharing[index], first + index, column, precision, system);
    }
    const std::size_t size = system.free.size();
    for (std::size_t index = 0; index < size; ++index) {
      double& diagonal = system.curvature[index * (size + 1)];
      diagonal += damping * diagonal + std::numeric_limits<double>::min();
    }
    if (!cholesky(size, system.curvature.data())) return;
    solve_cholesky(size, system.curvature.data(), system.step.data());
    for (std::size_t index = 0; index < size; ++index) {
      slopes(first, column)[system.free[index]] += system.step[index];
    }
  }

  double variance(std::size_t state, std::size_t column) const {
    const std::size_t block = (state * blocks_.columns + column) / blocks_.width;
    return spread_[block / blocks_.share * blocks_.area +
                   column % blocks_.width * (blocks_.width + 1)];
  }

  void add_state(const JointMoments& moments, std::size_t state, std::size_t column,
                 double precision, System& system) const {
    const std::size_t equation = state * blocks_.columns + column;
    // An intercept that is held, or drawn to a prior, ties the slopes to the means by this weight.
    const bool held = frozen_intercepts_[equation];
    const double pull = prior_.means_weight[equation / blocks_.width];
    const double tie = moments.weight() * (held ? 1 : pull / (pull + moments.weight()));
    const double* own = slopes(state, column);
    const double excess =
        moments.rest_mean(column, own) - (held ? intercepts_[equation] : prior_.means[equation]);

    const std::size_t size = system.free.size();
    for (std::size_t row = 0; row < size; ++row) {
      const std::size_t variable = blocks_.columns + system.free[row];
      const double mean = moments.mean(variable);
      double* curvature = &system.curvature[row * size];
      for (std::size_t index = 0; index < size; ++index) {
        const std::size_t other = blocks_.columns + system.free[index];
        curvature[index] +=
            precision * (moments.scatter(variable, other) + tie * mean * moments.mean(other));
      }
      curvature[row] += precision * rounding * moments.weight() * mean * mean;
      system.step[row] +=
          precision * (moments.rest_scatter(column, own, variable) + tie * mean * excess);
    }
  }

  void append_rests(const JointMoments& moments, std::size_t state, std::size_t first,
                    std::vector<double>& rests) const {
    const std::size_t end = first + blocks_.width;
    rests.push_back(moments.weight());
    for (std::size_t column = first; column < end; ++column) {
      rests.push_back(moments.rest_mean(column, slopes(state, column)));
    }
    for (std::size_t row = first; row < end; ++row) {
      for (std::size_t column = first; column < end; ++column) {
        const auto [low, high] = std::minmax(row, column);
        rests.push_back(moments.rest_scatter(low, slopes(state, low), high, slopes(state, high)));
      }
    }
  }

  NormalBlocks blocks_;
  NormalPrior prior_;
  std::size_t inputs_;
  std::span<const double> intercepts_;
  std::span<const double> spread_;
  std::span<double> slopes_;
  Frozen frozen_intercepts_;
  Frozen frozen_slopes_;
};

}  // namespace

Description estimate_regression(Description description, std::span<const double> statistics,
                                const Estimation& estimation) {
  const std::vector<double> rests = SlopeStep(description, estimation).run(statistics);
  return estimate_normal(std::move(description), rests, estimation);
}

}  // namespace onegin
