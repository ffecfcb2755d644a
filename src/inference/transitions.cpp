#include "onegin/transitions.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "inference/operators.hpp"

namespace onegin {
namespace {

/// Which entries exist. Models that differ only in their weights share one.
struct Pattern {
  Pattern(std::size_t states, std::size_t silent) : states(states) {
    if (states == 0 || states > max_states || silent > max_states - states) {
      fail("a model has from 1 to {} states, not {}", max_states, states + silent);
    }
    offsets.resize(states + silent + 1);
  }

  std::size_t states;

  std::vector<std::size_t> offsets;
  std::vector<std::uint32_t> destinations;
};

}  // namespace

struct Transitions::Storage {
  Storage(std::shared_ptr<const Pattern> entries, std::vector<double> values)
      : pattern(std::move(entries)),
        weights(std::move(values)),
        operators(pattern->states, pattern->offsets, pattern->destinations, weights) {
    for (std::size_t from = 0; from + 1 < pattern->offsets.size(); ++from) {
      for (std::size_t at = pattern->offsets[from]; at < pattern->offsets[from + 1]; ++at) {
        if (weights[at] >= 0 && weights[at] <= 1 + sum_tolerance) continue;
        fail("transitions[{}][{}] is {}, which is not a probability", from,
             pattern->destinations[at], weights[at]);
      }
    }
  }

  std::shared_ptr<const Pattern> pattern;
  std::vector<double> weights;
  inference::Operators operators;
};

Transitions::Transitions(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}

Transitions::Transitions(const Matrix& weights) {
  const std::size_t states = weights.rows();
  if (weights.columns() != states) {
    fail("the transitions are {} x {}; they need a row and a column for each state", states,
         weights.columns());
  }
  auto pattern = std::make_shared<Pattern>(states, 0);
  pattern->destinations.resize(states * states);
  for (std::size_t from = 0; from < states; ++from) {
    pattern->offsets[from + 1] = (from + 1) * states;
    std::uint32_t* row = &pattern->destinations[from * states];
    std::iota(row, row + states, 0);
  }
  storage_ = std::make_shared<Storage>(
      std::move(pattern), std::vector<double>(weights.values().begin(), weights.values().end()));
}

Transitions::Transitions(std::initializer_list<std::initializer_list<double>> rows)
    : Transitions(Matrix(rows)) {}

Transitions Transitions::sparse(std::size_t states, std::vector<Transition> entries,
                                std::size_t silent) {
  auto pattern = std::make_shared<Pattern>(states, silent);
  const std::size_t nodes = states + silent;
  const auto place = [](const Transition& entry) { return std::tie(entry.from, entry.to); };
  std::sort(entries.begin(), entries.end(),
            [&](const auto& left, const auto& right) { return place(left) < place(right); });
  std::vector<double> weights;
  for (const Transition& entry : entries) {
    if (entry.from >= nodes || entry.to >= nodes) {
      fail("a transition goes from state {} to state {}, but the states are 0 to {}", entry.from,
           entry.to, nodes - 1);
    }
    if (entry.to >= states && entry.to <= entry.from) {
      fail("silent node {} leads to silent node {}; it may only lead to a higher one", entry.from,
           entry.to);
    }
    if (!weights.empty() && place(entry) == place(entries[weights.size() - 1])) {
      fail("the transition from state {} to state {} is given twice", entry.from, entry.to);
    }
    ++pattern->offsets[entry.from + 1];
    pattern->destinations.push_back(static_cast<std::uint32_t>(entry.to));
    weights.push_back(entry.weight);
  }
  std::partial_sum(pattern->offsets.begin(), pattern->offsets.end(), pattern->offsets.begin());
  return Transitions(std::make_shared<Storage>(std::move(pattern), std::move(weights)));
}

Transitions Transitions::with_weights(std::vector<double> weights) const {
  if (weights.size() != storage_->weights.size()) {
    fail("there are {} weights for {} transitions", weights.size(), storage_->weights.size());
  }
  return Transitions(std::make_shared<Storage>(storage_->pattern, std::move(weights)));
}

std::size_t Transitions::states() const { return storage_->pattern->states; }

std::size_t Transitions::nodes() const { return offsets().size() - 1; }

std::span<const std::size_t> Transitions::offsets() const { return storage_->pattern->offsets; }

std::span<const std::uint32_t> Transitions::destinations() const {
  return storage_->pattern->destinations;
}

std::span<const double> Transitions::weights() const { return storage_->weights; }

const inference::Operators& Transitions::operators() const { return storage_->operators; }

std::size_t Transitions::entry(std::size_t from, std::size_t to) const {
  const Pattern& pattern = *storage_->pattern;
  const std::uint32_t* all = pattern.destinations.data();
  const std::size_t begin = pattern.offsets[from];
  const std::size_t end = pattern.offsets[from + 1];
  if (end - begin == pattern.offsets.size() - 1) return begin + to;
  const std::size_t found = std::lower_bound(all + begin, all + end, to) - all;
  return found < end && all[found] == to ? found : pattern.destinations.size();
}

double Transitions::operator()(std::size_t from, std::size_t to) const {
  const std::size_t found = entry(from, to);
  return found < weights().size() ? weights()[found] : 0;
}

Matrix Transitions::matrix() const {
  Matrix matrix = Matrix::filled(nodes(), nodes(), 0);
  for (std::size_t from = 0; from < nodes(); ++from) {
    for (std::size_t at = offsets()[from]; at < offsets()[from + 1]; ++at) {
      matrix(from, destinations()[at]) = weights()[at];
    }
  }
  return matrix;
}

}  // namespace onegin
