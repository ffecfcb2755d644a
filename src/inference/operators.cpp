#include "inference/operators.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "base/numbers.hpp"

namespace onegin::inference {
namespace {

double convert(double weight, Arithmetic arithmetic) {
  return arithmetic == Arithmetic::best ? std::log(weight) : std::max(weight, likelihood_floor);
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

// Two threads may both prepare one; unlike a lock, that cannot be left held by a fork.
const kernels::Operator& Operators::prepared(Arithmetic arithmetic, Direction direction,
                                             bool dense) const {
  auto& slot = slots_[4 * static_cast<std::size_t>(arithmetic) +
                      2 * static_cast<std::size_t>(direction) + static_cast<std::size_t>(dense)];
  const kernels::Operator* ready = slot.load();
  if (ready != nullptr) return *ready;
  auto made = std::make_unique<kernels::Operator>(dense ? make_dense(arithmetic, direction)
                                                        : make_lists(arithmetic, direction));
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

kernels::Operator Operators::make_dense(Arithmetic arithmetic, Direction direction) const {
  using kernels::panel_size;
  kernels::Operator made{.states = states_, .nodes = states_, .dense = true};
  made.weights.assign(round_up(states_, panel_size) * states_,
                      arithmetic == Arithmetic::best ? -infinity : 0);
  for_each_nonzero(direction, [&](std::size_t source, std::size_t target, std::size_t entry) {
    made.weights[(target / panel_size * states_ + source) * panel_size + target % panel_size] =
        convert(weights_[entry], arithmetic);
  });
  return made;
}

kernels::Operator Operators::make_lists(Arithmetic arithmetic, Direction direction) const {
  const bool wide = arithmetic == Arithmetic::wide;
  kernels::Operator made{
      .states = states_, .nodes = nodes(), .silent_falling = direction == Direction::backward};
  made.weights.resize(nonzeros_);
  made.exponents.resize(wide ? nonzeros_ : 0);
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
    if (wide) {
      int exponent = 0;
      made.weights[at] = std::frexp(weights_[entry], &exponent);
      made.exponents[at] = exponent;
    } else {
      made.weights[at] = convert(weights_[entry], arithmetic);
    }
  });
  return made;
}

}  // namespace onegin::inference
