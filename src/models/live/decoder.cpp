#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "inference/operators.hpp"
#include "models/live/backlog.hpp"
#include "models/silent.hpp"
#include "onegin/error.hpp"
#include "onegin/stream.hpp"

namespace onegin {
namespace {

bool has_silent_states(const Hmm& model) { return !model.plain() && model.structure() == nullptr; }

/// The expansion sums over the routes through silent states, where a path takes the best.
Expansion best_routes(const Hmm& model) {
  return close_over_silence({{model.start().begin(), model.start().end()}, model.transitions()},
                            Routes::best);
}

std::vector<double> first_scores(const Stream& stream) {
  if (stream.state().steps > 0 || !has_silent_states(stream.model())) return stream.log_predicted();
  std::vector<double> scores = best_routes(stream.model()).start;
  for (double& score : scores) score = std::log(score);
  return scores;
}

std::size_t nodes_of(const Stream& stream) {
  return stream.model().expansion().transitions.nodes();
}

}  // namespace

Decoder::Decoder(const Stream& stream, std::size_t max_delay)
    : Decoder(stream, Backlog{max_delay, first_scores(stream)}) {}

Decoder::Decoder(Stream stream, const Backlog& backlog)
    : stream_(std::move(stream)), scores_(stream_.state().filtered.size()) {
  const Hmm& model = stream_.model();
  const std::size_t states = scores_.size();
  check_backlog(backlog, states);
  end_ = has_silent_states(model) ? best_routes(model).end : model.expansion().end;
  backlog_ = {backlog.delay, {backlog.predicted.data(), backlog.predicted.data() + states}};
  for (std::size_t row = 0; row < backlog.rows(); ++row) {
    extend(std::span(backlog.evidence).subspan(row * states, states));
    if (scores_[argmax(scores_)] == -infinity) fail("no path survives the waiting rows");
  }
}

std::vector<State> Decoder::step(std::span<const double> row) {
  const Scratch<> logs(scores_.size());
  stream_.step(row, logs.span());
  extend(logs.span());
  std::vector<State> settled = agreed();
  if (backlog_.rows() - settled.size() > backlog_.delay) {
    settled = trace(backlog_.rows(), argmax(scores_));
    settled.resize(backlog_.rows() - backlog_.delay);
  }
  drop_oldest(backlog_, settled.size(), scores_.size());
  pointers_.erase(pointers_.begin(), pointers_.begin() + static_cast<std::ptrdiff_t>(
                                                             settled.size() * nodes_of(stream_)));
  return settled;
}

void Decoder::extend(std::span<const double> evidence) {
  const std::size_t states = evidence.size();
  const std::size_t nodes = nodes_of(stream_);
  const Scratch<> logs(states);
  const Scratch<> predicted(nodes);
  const Scratch<> scores(nodes);
  const Scratch<std::uint16_t> pointers(nodes);
  std::copy_n(evidence.begin(), states, logs.data());
  std::copy_n(std::span(backlog_.predicted).last(states).begin(), states, predicted.data());
  constexpr auto best = kernels::Arithmetic::best;
  const inference::Operators& operators = stream_.model().expansion().transitions.operators();
  kernels::Totals totals;
  kernels::sweep(best, 1, operators.fastest(best, inference::Direction::forward, 1),
                 {.count = 1,
                  .emissions = {logs.data()},
                  .filtered = {scores.data()},
                  .pointers = {pointers.data()}},
                 predicted.data(), totals);
  append_logs(backlog_.evidence, evidence);
  append_logs(backlog_.predicted, predicted.span().first(states));
  scores_.assign(scores.data(), scores.data() + states);
  pointers_.insert(pointers_.end(), pointers.data(), pointers.data() + nodes);
}

std::vector<State> Decoder::rest() const {
  if (backlog_.rows() == 0) return {};
  const std::vector<double> scores = final_scores();
  if (scores[argmax(scores)] == -infinity) throw ImpossibleSequence(0, stream_.state().steps - 1);
  return trace(backlog_.rows(), argmax(scores));
}

std::vector<double> Decoder::final_scores() const {
  std::vector<double> scores = scores_;
  for (std::size_t state = 0; state < end_.size(); ++state) scores[state] += std::log(end_[state]);
  return scores;
}

std::size_t Decoder::source(std::size_t row, std::size_t state) const {
  const std::size_t nodes = nodes_of(stream_);
  do {
    state = pointers_[row * nodes + state];
  } while (state >= scores_.size());
  return state;
}

std::vector<State> Decoder::trace(std::size_t rows, std::size_t state) const {
  std::vector<State> path(rows);
  for (std::size_t row = rows; row-- > 0;) {
    path[row] = static_cast<State>(stream_.model().expansion().reported_as(state));
    if (row > 0) state = source(row - 1, state);
  }
  return path;
}

/// The paths that may yet win are the best into each state of the next row, and the best to end.
std::vector<State> Decoder::agreed() const {
  std::vector<std::size_t> survivors;
  const std::span<const double> predicted = std::span(backlog_.predicted).last(scores_.size());
  const std::vector<double> ending = final_scores();
  if (ending[argmax(ending)] > -infinity) survivors.push_back(argmax(ending));
  for (std::size_t state = 0; state < scores_.size(); ++state) {
    if (predicted[state] > -infinity) survivors.push_back(source(backlog_.rows() - 1, state));
  }
  for (std::size_t rows = backlog_.rows();; --rows) {
    std::sort(survivors.begin(), survivors.end());
    survivors.erase(std::unique(survivors.begin(), survivors.end()), survivors.end());
    if (survivors.size() == 1) return trace(rows, survivors[0]);
    if (rows == 1) return {};
    for (std::size_t& state : survivors) state = source(rows - 2, state);
  }
}

}  // namespace onegin
