#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/scratch.hpp"
#include "inference/batch.hpp"

// One pass over a batch, block by block. Each returns false as soon as scaled arithmetic proves
// too narrow; the blocks that it has reported by then are exact.

namespace onegin::inference {

/// How many steps of an array are kept.
enum class Keep { latest, block, all };

/// An array with `size` elements for each step of a batch that is kept.
template <class T = double>
class History {
 public:
  History(const Batch& batch, std::size_t size, Keep keep)
      : size_(size), keep_(keep), values_(size * steps_kept(batch, keep)) {}

  /// The steps of the block that begins at `step`.
  kernels::PerStep<T> block(std::size_t step) const {
    return {values_.data() + (keep_ == Keep::all ? step * size_ : 0),
            keep_ == Keep::latest ? 0 : static_cast<std::ptrdiff_t>(size_)};
  }
  bool whole() const { return keep_ == Keep::all; }

 private:
  static std::size_t steps_kept(const Batch& batch, Keep keep) {
    if (keep == Keep::latest) return 1;
    return keep == Keep::all ? batch.steps() : batch.block() + 1;
  }

  std::size_t size_;
  Keep keep_;
  Scratch<T> values_;
};

/// Called with a block's first step and its length.
using BlockDone = std::function<void(std::size_t, std::size_t)>;

struct ForwardPass {
  ForwardPass(const Batch& batch, Keep keep_emissions, Keep keep_filtered);

  /// Sets each leg's `reached`, `score` and `last_state`.
  bool run(const BlockDone& done = {}) const;

  const Batch& batch;
  History<> emissions;
  History<> filtered;
  /// The recursions that share each leg's emissions: its `entry` and `reached` hold that many
  /// vectors, on one scale.
  std::size_t fan = 1;
  kernels::PerStep<std::uint16_t> pointers;  ///< For all the steps, if wanted.
};

struct BackwardPass {
  /// Computes the emissions again unless `emissions` has kept them all.
  BackwardPass(const Batch& batch, const History<>& emissions);

  /// Sets each leg's `returned`. When a block is done, `filtered` holds the step after it too.
  bool run(const BlockDone& done = {}) const;

  const Batch& batch;
  const History<>& emissions;
  History<> predicted;
  History<> filtered;
};

}  // namespace onegin::inference
