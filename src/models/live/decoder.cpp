#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "inference/operators.hpp"
#include "models/silent.hpp"
#include "onegin/error.hpp"
#include "onegin/stream.hpp"

namespace onegin {

Decoder::Decoder(Stream stream, std::size_t max_delay)
    : stream_(std::move(stream)),
      max_delay_(max_delay),
      end_(stream_.model().expansion().end),
      predicted_(stream_.log_predicted()) {
  const Hmm& model = stream_.model();
  if (!model.plain() && model.structure() == nullptr) {
    const Expansion best = close_over_silence(
        {{model.start().begin(), model.start().end()}, model.transitions()}, Routes::best);
    end_ = best.end;
    for (std::size_t at = 0; stream_.state().steps == 0 && at < predicted_.size(); ++at) {
      predicted_[at] = std::log(best.start[at]);
    }
  }
  predicted_.resize(model.expansion().transitions.nodes(), -infinity);
}

std::vector<State> Decoder::step(std::span<const double> row) {
  const Transitions& transitions = stream_.model().expansion().transitions;
  const std::size_t nodes = transitions.nodes();
  const Scratch<> logs(transitions.states());
  stream_.step(row, logs.span());

  const Scratch<> predicted(nodes);
  const Scratch<> scores(nodes);
  const Scratch<std::uint16_t> pointers(nodes);
  std::copy_n(predicted_.begin(), nodes, predicted.data());
  constexpr auto best = kernels::Arithmetic::best;
  kernels::Totals totals;
  kernels::sweep(best, 1, transitions.operators().fastest(best, inference::Direction::forward, 1),
                 {.count = 1,
                  .emissions = {logs.data()},
                  .filtered = {scores.data()},
                  .pointers = {pointers.data()}},
                 predicted.data(), totals);
  std::copy_n(predicted.data(), nodes, predicted_.begin());
  scores_.assign(scores.data(), scores.data() + logs.size());
  pointers_.insert(pointers_.end(), pointers.data(), pointers.data() + nodes);

  std::vector<State> settled = agreed();
  if (waiting() - settled.size() > max_delay_) {
    settled = trace(waiting(), argmax(scores_));
    settled.resize(waiting() - max_delay_);
  }
  pointers_.erase(pointers_.begin(),
                  pointers_.begin() + std::ssize(settled) * std::ssize(predicted_));
  return settled;
}

std::vector<State> Decoder::rest() const {
  if (waiting() == 0) return {};
  const std::vector<double> scores = final_scores();
  if (scores[argmax(scores)] == -infinity) throw ImpossibleSequence(0, stream_.state().steps - 1);
  return trace(waiting(), argmax(scores));
}

std::vector<double> Decoder::final_scores() const {
  std::vector<double> scores = scores_;
  for (std::size_t state = 0; state < end_.size(); ++state) scores[state] += std::log(end_[state]);
  return scores;
}

std::size_t Decoder::source(std::size_t row, std::size_t state) const {
  do {
    state = pointers_[row * predicted_.size() + state];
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
  const std::vector<double> ending = final_scores();
  if (ending[argmax(ending)] > -infinity) survivors.push_back(argmax(ending));
  for (std::size_t state = 0; state < scores_.size(); ++state) {
    if (predicted_[state] > -infinity) survivors.push_back(source(waiting() - 1, state));
  }
  for (std::size_t rows = waiting();; --rows) {
    std::sort(survivors.begin(), survivors.end());
    survivors.erase(std::unique(survivors.begin(), survivors.end()), survivors.end());
    if (survivors.size() == 1) return trace(rows, survivors[0]);
    if (rows == 1) return {};
    for (std::size_t& state : survivors) state = source(rows - 2, state);
  }
}

}  // namespace onegin
