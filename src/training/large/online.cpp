#include "onegin/online.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "models/live/rows.hpp"
#include "onegin/pieces.hpp"

namespace onegin {
namespace {

constexpr std::size_t simulated_rows = 10000;
constexpr double anchored_share = 0.01;
/// Keeps what has not happened lately from becoming impossible.
constexpr double pseudo_count = 1e-4;

/// The model's given columns for a simulation, from the rows of `data` over and over.
Matrix repeat_given(const Hmm& model, const Sequences& data) {
  const std::size_t emitted = model.columns() - model.given_columns();
  Matrix given = Matrix::unset(simulated_rows, model.given_columns());
  for (std::size_t row = 0; row < given.rows(); ++row) {
    for (std::size_t column = 0; column < given.columns(); ++column) {
      given(row, column) = data.value(row % data.rows(), emitted + column);
    }
  }
  return given;
}

void check_values(const Emissions& emissions, const Sequences& data, std::size_t sequence) {
  if (data.columns() != emissions.columns()) {
    fail("the data have {} columns, but the model has {}", data.columns(), emissions.columns());
  }
  if (!data.labels().empty() || !data.weights().empty()) {
    fail("a running sequence takes no labels or weights; give whole sequences instead");
  }
  for (auto row = data.offsets()[sequence]; row < data.offsets()[sequence + 1]; ++row) {
    for (std::size_t column = 0; column < data.columns(); ++column) {
      const double value = data.value(row, column);
      const std::string cause = std::isnan(value) ? "" : emissions.objection(column, value);
      if (!cause.empty()) throw DataError(row, column, cause);
    }
  }
}

/// The rest is checked where statistics are added and pieces are run.
void check_online_state(const Hmm& model, const OnlineState& state) {
  const auto sound = [](const std::optional<Statistics>& counts) {
    return !counts || (counts->end.size() == counts->start.size() &&
                       counts->emissions.size() == layout_size(counts->layout));
  };
  const auto whole_rows = [&](const auto& entry) {
    return entry.second.values.size() % model.columns() == 0;
  };
  if (!sound(state.memory) || !sound(state.anchor) ||
      !std::all_of(state.running.begin(), state.running.end(), whole_rows)) {
    fail("this state of online training comes from a model of another shape");
  }
}

}  // namespace

OnlineFit::OnlineFit(Hmm model, OnlineOptions options, OnlineState state)
    : model_(std::move(model)), options_(std::move(options)), state_(std::move(state)) {
  check_online_state(model_, state_);
  if (std::isnan(options_.half_life) || options_.half_life <= 0) {
    fail("the half-life is {}; give a number of rows above 0", options_.half_life);
  }
  if (!std::isfinite(options_.prior_rows) || options_.prior_rows < 0) {
    fail("the prior rows are {}; give a number from 0 up", options_.prior_rows);
  }
  if (options_.batch == 0) fail("a batch needs at least 1 row");
  for (const char* name : {"start", "transitions", "probabilities", "weights"}) {
    options_.estimation.priors.try_emplace(name, 1, 1 + pseudo_count);
  }
}

void OnlineFit::add(const Sequences& data, Execution execution) {
  if (data.rows() > 0) learn(data, data.rows(), execution);
}

void OnlineFit::push(const Sequences& data, std::size_t sequence, const std::string& id) {
  if (sequence >= data.count()) fail("there is no sequence {} among {}", sequence, data.count());
  check_values(*model_.expansion().emissions, data, sequence);
  const std::size_t width = data.columns();
  OnlineState::Running& running = state_.running[id];
  const std::size_t first = data.offsets()[sequence];
  for (std::size_t row = first; row < data.offsets()[sequence + 1]; ++row) {
    running.values.resize(running.values.size() + width);
    copy_rows(data, row, 1, &running.values[running.values.size() - width]);
    if (running.values.size() / width > options_.batch) learn_piece(running, false);
  }
}

void OnlineFit::finish() {
  for (auto& entry : std::exchange(state_.running, {})) {
    if (!entry.second.values.empty()) learn_piece(entry.second, true);
  }
}

void OnlineFit::learn_piece(OnlineState::Running& running, bool ends) {
  OnlineState::Running piece = std::exchange(running, {});
  const std::size_t width = model_.columns();
  const Sequences rows(piece.values.data(), ValueType::float64, piece.values.size() / width, width);
  if (!ends) piece.cuts.exit = unknown_cut(model_);
  const Sequences batch = rows.with_cuts(piece.cuts);
  try {
    learn(batch, rows.rows() - (ends ? 0 : 1), {.threads = 1});
  } catch (const ImpossibleSequence& error) {
    fail("row {} of a batch of {} is impossible under the model", error.step + 1, rows.rows());
  }
  const std::span<const double> shared = std::span(piece.values).last(width);
  running.values.assign(shared.begin(), shared.end());
  hand_on(model_, batch, running.cuts);
}

void OnlineFit::learn(const Sequences& data, std::size_t rows, Execution execution) {
  Statistics statistics = model_.statistics(data, execution);
  const double log_likelihood = statistics.log_likelihood;
  if (!state_.memory && options_.prior_rows > 0) imagine_past(data);
  if (state_.memory) {
    Statistics faded = *state_.memory;
    faded *= std::exp2(-static_cast<double>(rows) / options_.half_life);
    statistics += faded;
  }
  model_ = model_.reestimate(state_.anchor ? statistics + *state_.anchor : statistics,
                             options_.estimation);
  state_.memory = std::move(statistics);
  state_.rows += rows;
  state_.log_likelihood += log_likelihood;
}

void OnlineFit::imagine_past(const Sequences& data) {
  const Matrix past = model_.sample(simulated_rows, 0, repeat_given(model_, data)).observations;
  Statistics statistics = model_.statistics(past);
  state_.memory = statistics *= options_.prior_rows / static_cast<double>(past.rows());
  state_.anchor = statistics *= anchored_share;
}

}  // namespace onegin
