#include <algorithm>
#include <cmath>
#include <string>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "emissions/conditional/history.hpp"
#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/layout.hpp"
#include "kernels/tally.hpp"
#include "onegin/random.hpp"
#include "onegin/regression.hpp"

namespace onegin {
namespace {

Description conform_lagged(Description description) {
  const Parameter* given = find_parameter(description, "probabilities");
  std::string axes = "KMM";
  if (given != nullptr && given->shape.size() > axes.size()) axes.resize(given->shape.size(), 'M');
  return conform(std::move(description), {{"probabilities", Domain::distribution, axes}});
}

/// A run is a symbol with those before it, read as one number with the oldest digit first. The
/// statistics are counts, [run][state].
class LaggedCategorical final : public Emissions {
 public:
  explicit LaggedCategorical(Description description)
      : description_(conform_lagged(std::move(description))),
        symbols_(table().shape.back()),
        runs_(table().values.size() / states()),
        stride_(kernels::look_up_stride(states())),
        logs_((runs_ + 1) * stride_, 0.0) {
    for (std::size_t index = 0; index < table().values.size(); ++index) {
      logs_[index % runs_ * stride_ + index / runs_] = std::log(table().values[index]);
    }
  }

  std::size_t states() const override { return table().shape[0]; }
  std::size_t columns() const override { return 1; }
  std::size_t lags() const override { return table().shape.size() - 2; }
  Description describe() const override { return description_; }

  std::string objection(std::size_t /*column*/, double value) const override {
    if (count_support.holds(value) && value < static_cast<double>(symbols_)) return "";
    return fmt::format("{} is not one of the symbols 0 to {}", value, symbols_ - 1);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const Scratch runs(rows.count * lanes);
    return holds_symbols(rows) && kernels::look_up(number_runs(rows, runs.data()), logs_.data(),
                                                   runs_, stride_, states(), out, nullptr);
  }

  std::vector<Section> statistics_layout() const override { return {{runs_ * states()}}; }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    const Scratch runs(rows.count * lanes);
    kernels::tally(number_runs(rows, runs.data()), runs_, weights, states(), statistics.data());
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    std::vector<double> counts(statistics.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
      counts[index] = statistics[index % runs_ * states() + index / runs_];
    }
    Description next = description_;
    estimate_distributions(counts, estimation, next.parameters[0]);
    return construct<LaggedCategorical>(std::move(next));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_dirichlet_prior(table(), estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    row[0] = not_a_number;
    sample_after(state, random, row, 0);
  }

  /// An earlier symbol that is missing is drawn evenly.
  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    std::size_t context = state;
    for (std::size_t lag = lags(); lag > 0; --lag) {
      const double symbol = *(row.data() - lag * stride);
      context = context * symbols_ +
                (std::isnan(symbol) ? random() % symbols_ : static_cast<std::size_t>(symbol));
    }
    row[0] = static_cast<double>(random.choose({&table().values[context * symbols_], symbols_}));
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    Matrix average = Matrix::filled(1, symbols_, 0);
    const double share = static_cast<double>(symbols_) / static_cast<double>(runs_);
    for (std::size_t run = 0; run < runs_; ++run) {
      average(0, run % symbols_) += share * table().values[state * runs_ + run];
    }
    return categorical(average)->moments(0, column);
  }

 private:
  const Parameter& table() const { return description_.parameters[0]; }

  bool holds_symbols(const Tiles& rows) const {
    const auto limit = static_cast<double>(symbols_);
    const auto is_wrong = [&](double value) {
      return value < 0 || value >= limit || (value > 0 && value != static_cast<State>(value));
    };
    for (std::size_t tile = 0; tile < rows.count; ++tile) {
      if (std::any_of(rows.at(tile, 0), rows.at(tile, 0) + lanes, is_wrong)) return false;
    }
    return true;
  }

  /// A run with a missing symbol is missing.
  Tiles number_runs(const Tiles& rows, double* runs) const {
    const auto base = static_cast<double>(symbols_);
    std::fill_n(runs, rows.count * lanes, 0.0);
    for (std::size_t lag = lags() + 1; lag-- > 0;) {
      const Tiles digits = lag == 0 ? rows : earlier(rows, lag);
      for (std::size_t tile = 0; tile < rows.count; ++tile) {
        double* run = runs + tile * lanes;
        std::transform(run, run + lanes, digits.at(tile, 0), run,
                       [&](double older, double digit) { return older * base + digit; });
      }
    }
    return {runs, rows.count, 1, lanes, rows.missing};
  }

  Description description_;
  std::size_t symbols_;
  std::size_t runs_;
  std::size_t stride_;
  Buffer<double> logs_;  ///< [run][state], and then zeros for a missing run.
};

}  // namespace

extern const Family lagged_categorical_family{"lagged-categorical", construct<LaggedCategorical>};

EmissionsPtr lagged_categorical(const Matrix& probabilities, std::size_t lags) {
  const std::size_t symbols = probabilities.columns();
  const double contexts = std::pow(symbols, lags);
  const auto rows = static_cast<double>(probabilities.rows());
  if (lags == 0 || contexts == 0 || std::fmod(rows, contexts) != 0) {
    fail("{} lags of {} symbols do not make {} rows of probabilities", lags, symbols, rows);
  }
  Parameter table = to_parameter("probabilities", probabilities);
  table.shape = {static_cast<std::size_t>(rows / contexts)};
  table.shape.resize(lags + 2, symbols);
  return construct<LaggedCategorical>({"lagged-categorical", {table}});
}

}  // namespace onegin
