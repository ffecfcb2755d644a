#include "inference/operators.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "base/numbers.hpp"

namespace onegin::inference {
namespace {

using kernels::Layout;

/// Makes room for `count` weights, all zero.
void clear(kernels::Operator& made, Arithmetic arithmetic, std::size_t count) {
  made.weights.assign(count, arithmetic == Arithmetic::best ? -infinity : 0);
  if (arithmetic == Arithmetic::wide) made.exponents.assign(count, -infinity);
}

void place(kernels::Operator& made, Arithmetic arithmetic, std::size_t at, double weight) {
  if (arithmetic == Arithmetic::wide) {
    int exponent = 0;
    made.weights[at] = std::frexp(weight, &exponent);
    made.exponents[at] = exponent;
  } else {
    made.weights[at] =
        arithmetic == Arithmetic::best ? std::log(weight) : std::max(weight, likelihood_floor);
  }
}

}  // namespace

Operators::Operators(std::size_t states, std::span<const std::size_t> offsets,
                     std::span<const std::uint32_t> destinations, std::span<const double> weights)
    : states_(states),
      offsets_(offsets),
      destinations_(destinations),
      weights_(weights),
      nonzeros_(weights.size() - std::count(weights.begin(), weights.end(), 0.0)) {}

Operators::~Operators() {
  for (const auto& slot : slots_) delete slot.load();
}

const kernels::Operator& Operators::fastest(Arithmetic arithmetic, Direction direction,
                                            std::size_t width) const {
  if (dense() && arithmetic != Arithmetic::wide)
    return prepared(arithmetic, direction, Layout::panels);
  if (width > 1 || nodes() > states_ || nonzeros_ == 0) return listed(arithmetic, direction);
  if (diagonals_ == 0) diagonals_ = shifts(direction).size();
  const bool banded =
      2 * diagonals_ * divide_up(states_, kernels::panel_size) <= nonzeros_ + states_;
  return prepared(arithmetic, direction, banded ? Layout::diagonals : Layout::lists);
}

// Two threads may both prepare one; unlike a lock, that cannot be left held by a fork.
const kernels::Operator& Operators::prepared(Arithmetic arithmetic, Direction direction,
                                             Layout layout) const {
  auto& slot = slots_[6 * static_cast<std::size_t>(arithmetic) +
                      3 * static_cast<std::size_t>(direction) + static_cast<std::size_t>(layout)];
  const kernels::Operator* ready = slot.load();
  if (ready != nullptr) return *ready;
  auto made = std::make_unique<kernels::Operator>(
      kernels::Operator{layout, states_, nodes(), direction == Direction::backward});
  if (layout == Layout::panels) fill_panels(*made, arithmetic, direction);
  if (layout == Layout::diagonals) fill_diagonals(*made, arithmetic, direction);
  if (layout == Layout::lists) fill_lists(*made, arithmetic, direction);
  return slot.compare_exchange_strong(ready, made.get()) ? *made.release() : *ready;
}

/// Calls visit(source, target, entry), with each target's sources rising.
template <class Visit>
void Operators::for_each_nonzero(Direction direction, Visit visit) const {
  for (std::size_t from = 0; from < nodes(); ++from) {
    for (std::size_t entry = offsets_[from]; entry < offsets_[from + 1]; ++entry) {
      if (weights_[entry] == 0) continue;
      const std::size_t to = destinations_[entry];
      direction == Direction::forward ? visit(from, to, entry) : visit(to, from, entry);
    }
  }
}

Buffer<std::ptrdiff_t> Operators::shifts(Direction direction) const {
  std::vector<bool> used(2 * states_);
  for_each_nonzero(direction, [&](std::size_t source, std::size_t target, std::size_t /*entry*/) {
    used[states_ + source - target] = true;
  });
  Buffer<std::ptrdiff_t> found;
  for (std::size_t at = 0; at < used.size(); ++at) {
    if (used[at]) found.push_back(static_cast<std::ptrdiff_t>(at - states_));
  }
  return found;
}

void Operators::fill_panels(kernels::Operator& made, Arithmetic arithmetic,
                            Direction direction) const {
  clear(made, arithmetic,
        round_up(states_, kernels::panel_size) * states_ + 3 * kernels::panel_size);
  for_each_nonzero(direction, [&](std::size_t source, std::size_t target, std::size_t entry) {
    place(made, arithmetic, kernels::panel_index(states_, source, target), weights_[entry]);
  });
}

void Operators::fill_diagonals(kernels::Operator& made, Arithmetic arithmetic,
                               Direction direction) const {
  const std::size_t padded = round_up(states_, kernels::panel_size);
  made.shifts = shifts(direction);
  clear(made, arithmetic, made.shifts.size() * padded);
  for_each_nonzero(direction, [&](std::size_t source, std::size_t target, std::size_t entry) {
    const auto shift = static_cast<std::ptrdiff_t>(source - target);
    const std::size_t diagonal =
        std::lower_bound(made.shifts.begin(), made.shifts.end(), shift) - made.shifts.begin();
    place(made, arithmetic, diagonal * padded + target, weights_[entry]);
  });
}

void Operators::fill_lists(kernels::Operator& made, Arithmetic arithmetic,
                           Direction direction) const {
  clear(made, arithmetic, nonzeros_);
  made.sources.resize(nonzeros_);
  made.entries.resize(nonzeros_);
  // offsets[j + 1] is first where list j begins, and has moved on to its end once it is filled.
  made.offsets.assign(nodes() + 2, 0);
  for_each_nonzero(direction, [&](std::size_t /*source*/, std::size_t target,
                                  std::size_t /*entry*/) { ++made.offsets[target + 2]; });
  std::partial_sum(made.offsets.begin(), made.offsets.end(), made.offsets.begin());
  for_each_nonzero(direction, [&](std::size_t source, std::size_t target, std::size_t entry) {
    const std::size_t at = made.offsets[target + 1]++;
    made.sources[at] = static_cast<std::uint32_t>(source);
    made.entries[at] = static_cast<std::uint32_t>(entry);
    place(made, arithmetic, at, weights_[entry]);
  });
}

}  // namespace onegin::inference
