#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/estimation.hpp"
#include "emissions/lone_row.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/layout.hpp"
#include "kernels/tally.hpp"
#include "onegin/error.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

/// Built on first use: most models are only ever asked for one of their tables.
class LazyTable {
 public:
  template <class Fill>
  const double* get(std::size_t size, Fill fill) const {
    std::call_once(once_, [&] {
      values_.assign(size, 0.0);
      fill(values_.data());
    });
    return values_.data();
  }

 private:
  mutable std::once_flag once_;
  mutable Buffer<double> values_;
};

bool is_symbol(double value, std::size_t symbols) {
  return count_support.holds(value) && value < static_cast<double>(symbols);
}

std::string symbol_objection(double value, std::size_t symbols) {
  if (is_symbol(value, symbols)) return "";
  return fmt::format("{} is not one of the symbols 0 to {}", value, symbols - 1);
}

/// The statistics are counts, [symbol][state].
class Categorical final : public Emissions, public LoneRowEmissions {
 public:
  explicit Categorical(Description description)
      : description_(
            conform(std::move(description), {{"probabilities", Domain::distribution, "KM"}})),
        states_(table().shape[0]),
        symbols_(table().shape[1]) {}

  std::size_t states() const override { return states_; }
  std::size_t columns() const override { return 1; }
  Description describe() const override { return description_; }

  std::string objection(std::size_t /*column*/, double value) const override {
    return symbol_objection(value, symbols_);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const std::size_t stride = kernels::look_up_stride(states_);
    return kernels::look_up(rows, log_table(), symbols_, stride, states_, out, nullptr);
  }

  bool lone_log_likelihoods(std::span<const double> row, double* out) const override {
    if (!is_symbol(row[0], symbols_)) return false;
    const double* logs =
        log_table() + static_cast<std::size_t>(row[0]) * kernels::look_up_stride(states_);
    for (std::size_t state = 0; state < states_; ++state) out[state * lanes] = logs[state];
    return true;
  }

  bool likelihoods(const Tiles& rows, double* out, double* offsets) const override {
    const std::size_t stride = kernels::look_up_stride(states_ + 1);
    const double* relative = relative_.get((symbols_ + 1) * stride, [&](double* row) {
      for (std::size_t symbol = 0; symbol < symbols_; ++symbol, row += stride) {
        fill_relative(symbol, row);
      }
      std::fill_n(row, states_, 1.0);
    });
    return kernels::look_up(rows, relative, symbols_, stride, states_, out, offsets);
  }

  std::vector<Section> statistics_layout() const override { return {{symbols_ * states_}}; }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    kernels::tally(rows, symbols_, weights, states_, statistics.data());
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    Description next = description_;
    estimate_distributions(counts_by_state(statistics).span(), estimation, next.parameters[0]);
    return construct<Categorical>(std::move(next));
  }

  double log_prior(const Estimation& estimation) const override {
    return log_dirichlet_prior(table(), estimation);
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    const double* sums = cumulative(state);
    const double point = random.uniform() * sums[symbols_ - 1];
    row[0] = static_cast<double>(std::upper_bound(sums, sums + symbols_ - 1, point) - sums);
  }

  double cdf(std::size_t state, std::size_t /*column*/, double value) const override {
    if (value < 0) return 0;
    if (value < static_cast<double>(symbols_ - 1)) {
      return cumulative(state)[static_cast<std::size_t>(value)];
    }
    return 1;
  }

  Moments moments(std::size_t state, std::size_t /*column*/) const override {
    Moments result;
    double symbol = 0;
    for (const double probability : probabilities(state)) result.mean += probability * symbol++;
    double deviation = -result.mean;
    for (const double probability : probabilities(state)) {
      result.variance += probability * deviation * deviation;
      ++deviation;
    }
    return result;
  }

 private:
  const Parameter& table() const { return description_.parameters[0]; }

  std::span<const double> probabilities(std::size_t state) const {
    return {&table().values[state * symbols_], symbols_};
  }

  /// [symbol][state], and then zeros for a missing symbol.
  const double* log_table() const {
    const std::size_t stride = kernels::look_up_stride(states_);
    return logs_.get((symbols_ + 1) * stride, [&](double* row) {
      for (std::size_t symbol = 0; symbol < symbols_; ++symbol, row += stride) {
        for (std::size_t state = 0; state < states_; ++state) {
          row[state] = std::log(probabilities(state)[symbol]);
        }
      }
    });
  }

  const double* cumulative(std::size_t state) const {
    return state * symbols_ + cumulative_.get(states_ * symbols_, [&](double* sums) {
      for (std::size_t row = 0; row < states_; ++row) {
        sums = std::partial_sum(probabilities(row).begin(), probabilities(row).end(), sums);
      }
    });
  }

  /// A symbol's probabilities divided by their largest, and then the log of that.
  void fill_relative(std::size_t symbol, double* row) const {
    for (std::size_t state = 0; state < states_; ++state) row[state] = probabilities(state)[symbol];
    const double largest = *std::max_element(row, row + states_);
    if (largest == 0) return;
    for (double& value : std::span(row, states_)) {
      if (value > 0) value = std::max(value / largest, likelihood_floor);
    }
    row[states_] = std::log(largest);
  }

  Scratch<> counts_by_state(std::span<const double> statistics) const {
    Scratch counts(states_ * symbols_);
    for (std::size_t symbol = 0; symbol < symbols_; ++symbol) {
      for (std::size_t state = 0; state < states_; ++state) {
        counts[state * symbols_ + symbol] = statistics[symbol * states_ + state];
      }
    }
    return counts;
  }

  Description description_;
  std::size_t states_;
  std::size_t symbols_;
  LazyTable logs_;
  LazyTable relative_;
  LazyTable cumulative_;
};

std::vector<Parameter> blank_categorical(const Outline& outline) {
  const ColumnSummary& column = outline.columns[0];
  const std::size_t symbols =
      column.symbols > 0 ? column.symbols : static_cast<std::size_t>(column.most) + 1;
  std::vector<double> counts(symbols, 1);
  for (std::size_t row = 0; row < outline.data.rows(); ++row) {
    const double value = outline.data.value(row, outline.first);
    if (value >= static_cast<double>(symbols)) {
      throw DataError(row, outline.first, symbol_objection(value, symbols));
    }
    if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
  }
  Parameter table{"probabilities", {outline.states, symbols}};
  const std::size_t components = outline.shape.mixtures;
  for (std::size_t state = 0; state < outline.states; ++state) {
    // Each component of a mixture favours other symbols.
    std::vector<double> tilted = counts;
    for (std::size_t symbol = state % components; symbol < symbols; symbol += components) {
      tilted[symbol] *= 2;
    }
    const double total = sum(tilted);
    for (const double count : tilted) table.values.push_back(count / total);
  }
  return {table};
}

}  // namespace

extern const Family categorical_family{
    "categorical",
    construct<Categorical>,
    blank_categorical,
    {"a symbol, which is a whole number from 0 to 16777215", 0, 0x1p24 - 1, true},
    categorical_conjugate,
    false};

EmissionsPtr categorical(const Matrix& probabilities) {
  return construct<Categorical>({"categorical", {to_parameter("probabilities", probabilities)}});
}

}  // namespace onegin
