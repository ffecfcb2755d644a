#include "onegin/stream.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/lone_row.hpp"
#include "models/live/forward_step.hpp"
#include "models/live/rows.hpp"

namespace onegin {
namespace {

std::size_t recent_rows(const Hmm& model) { return model.lags() + 1; }

StreamState first_state(const Hmm& model) {
  const Expansion& chain = model.expansion();
  return {.filtered = std::vector<double>(chain.start.size()),
          .predicted = first_weights(chain.start, chain.transitions.nodes()),
          .recent = std::vector<double>(recent_rows(model) * model.columns(), not_a_number)};
}

const LoneRowEmissions* lone_row_emissions(const Expansion& chain) {
  if (chain.start.size() > kernels::panel_size) return nullptr;
  return dynamic_cast<const LoneRowEmissions*>(chain.emissions.get());
}

void check_state(const Hmm& model, const StreamState& state) {
  const std::size_t states = model.expansion().start.size();
  const std::size_t nodes = model.expansion().transitions.nodes();
  const std::span<const double> predicted = state.predicted;
  if (state.filtered.size() != states ||
      (predicted.size() != nodes && predicted.size() != 2 * nodes) ||
      state.recent.size() != recent_rows(model) * model.columns()) {
    fail("this stream's state comes from a model of another shape");
  }
  constexpr double most = 0x1p64;
  const auto all = [](std::span<const double> values, double least, double greatest) {
    return std::all_of(values.begin(), values.end(),
                       [=](double value) { return value >= least && value <= greatest; });
  };
  if (!all(state.filtered, 0, 1 + sum_tolerance) || !all(predicted.first(nodes), 0, most) ||
      !all(predicted.subspan(nodes), -infinity, std::log2(most)) ||
      !all({&state.total, 1}, kernels::least_exact_weight, most)) {
    fail("this stream's state has a weight that is out of range");
  }
}

}  // namespace

Stream::Stream(const Hmm& model) : Stream(model, first_state(model)) {}

Stream::Stream(const Stream& other) : Stream(other.model_, other.state_) {
  last_log_likelihood_ = other.last_log_likelihood_;
}

Stream::Stream(Hmm model, StreamState state)
    : model_(std::move(model)),
      state_(std::move(state)),
      recent_(state_.recent.data(), ValueType::float64, recent_rows(model_), model_.columns()),
      pooled_(model_.expansion().reported.empty() ? 0 : model_.states()),
      lone_row_(lone_row_emissions(model_.expansion())) {
  check_state(model_, state_);
  state_.filtered.reserve(kernels::panel_size);
  state_.predicted.reserve(
      std::max(2 * model_.expansion().transitions.nodes(), kernels::panel_size));
  pool();
}

double Stream::step(std::span<const double> row) {
  std::array<double, kernels::panel_size * lanes> logs;
  if (lone_row_ != nullptr && row.size() == recent_.columns() &&
      lone_row_->lone_log_likelihoods(row, logs.data())) {
    const auto result = step_in_registers(model_.expansion().transitions, logs.data(), state_);
    if (result) return record(*result);
  }
  return step_with(row, nullptr);
}

void Stream::step(std::span<const double> row, std::span<double> log_likelihoods) {
  if (log_likelihoods.size() != state_.filtered.size()) {
    fail("there is room for {} states, not {}", log_likelihoods.size(), state_.filtered.size());
  }
  step_with(row, log_likelihoods.data());
}

double Stream::step_with(std::span<const double> row, double* log_likelihoods) {
  if (row.size() != recent_.columns()) {
    fail("the row has {} values, but the model has {} columns", row.size(), recent_.columns());
  }
  const std::size_t last = recent_.rows() - 1;
  double* recent = state_.recent.data();
  for (std::size_t at = 0; at < row.size(); ++at) recent[last * row.size() + at] = row[at];
  RowEvidence evidence(*model_.expansion().emissions, recent_);
  try {
    if (log_likelihoods != nullptr) evidence.load(kernels::Arithmetic::best, last, log_likelihoods);
    const double result = forward_step(model_.expansion().transitions, evidence, last, state_);
    if (result == -infinity) throw ImpossibleSequence(0, state_.steps);
    std::copy_n(recent + row.size(), last * row.size(), recent);
    return record(result);
  } catch (const DataError& error) {
    throw DataError(state_.steps, error.column, error.cause);
  }
}

Filtered Stream::push(const Sequences& data, std::size_t sequence) {
  const std::size_t width = recent_.columns();
  if (sequence >= data.count()) fail("there is no sequence {} among {}", sequence, data.count());
  if (data.columns() != width) {
    fail("the data have {} columns, but the model has {}", data.columns(), width);
  }
  if (!data.labels().empty()) fail("a stream takes no labels; filter the whole sequence instead");
  const std::size_t first = data.offsets()[sequence];
  const std::size_t count = data.offsets()[sequence + 1] - first;
  const std::size_t lags = recent_.rows() - 1;
  Matrix rows = Matrix::unset(lags + count, width);
  std::copy_n(state_.recent.begin(), lags * width, rows.values().begin());
  copy_rows(data, first, count, rows.values().data() + lags * width);
  const Sequences joined(rows);
  RowEvidence evidence(*model_.expansion().emissions, joined);

  Stream next = *this;
  Filtered result{Matrix::unset(count, model_.states()), std::vector<double>(count)};
  try {
    for (std::size_t row = 0; row < count; ++row) {
      const double own =
          forward_step(model_.expansion().transitions, evidence, lags + row, next.state_);
      if (own == -infinity) throw ImpossibleSequence(sequence, row);
      result.log_likelihoods[row] = next.record(own);
      std::copy_n(next.probabilities().begin(), model_.states(),
                  result.probabilities.row(row).begin());
    }
  } catch (const DataError& error) {
    throw DataError(first + error.row - lags, error.column, error.cause);
  }
  std::copy_n(rows.values().last(lags * width).begin(), lags * width, next.state_.recent.begin());
  *this = std::move(next);
  return result;
}

/// Counts a row whose weights have been taken, and returns its log-likelihood.
double Stream::record(double log_likelihood) {
  ++state_.steps;
  state_.log_likelihood += log_likelihood;
  last_log_likelihood_ = log_likelihood;
  if (!pooled_.empty()) pool();
  return log_likelihood;
}

void Stream::pool() {
  const std::vector<std::size_t>& reported = model_.expansion().reported;
  std::fill(pooled_.begin(), pooled_.end(), 0.0);
  for (std::size_t at = 0; at < reported.size(); ++at) pooled_[reported[at]] += state_.filtered[at];
}

std::vector<double> Stream::log_predicted() const {
  const std::size_t nodes = model_.expansion().transitions.nodes();
  const std::vector<double>& weights = state_.predicted;
  std::vector<double> logs(state_.filtered.size());
  for (std::size_t state = 0; state < logs.size(); ++state) {
    logs[state] = std::log(weights[state] / state_.total);
    if (weights.size() > nodes) logs[state] += weights[nodes + state] * std::numbers::ln2;
  }
  return logs;
}

const Stream& stream_of(const Follower& follower) {
  if (const auto* smoother = std::get_if<Smoother>(&follower)) return smoother->stream();
  if (const auto* decoder = std::get_if<Decoder>(&follower)) return decoder->stream();
  return std::get<Stream>(follower);
}

const Backlog* backlog_of(const Follower& follower) {
  if (const auto* smoother = std::get_if<Smoother>(&follower)) return &smoother->backlog();
  if (const auto* decoder = std::get_if<Decoder>(&follower)) return &decoder->backlog();
  return nullptr;
}

}  // namespace onegin
