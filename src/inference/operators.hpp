#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/sweep.hpp"

namespace onegin::inference {

using kernels::Arithmetic;

/// Whether a recursion runs with time or against it.
enum class Direction { forward, backward };

/// Transitions in the layouts that the kernels read, each prepared when it is first needed.
class Operators {
 public:
  /// Borrows the arrays of a Transitions.
  Operators(std::size_t states, std::span<const std::size_t> offsets,
            std::span<const std::uint32_t> destinations, std::span<const double> weights);
  Operators(const Operators&) = delete;
  Operators& operator=(const Operators&) = delete;
  ~Operators();

  std::size_t nonzeros() const { return nonzeros_; }
  /// Whether a full matrix product beats following the entries that are not zero.
  bool dense() const {
    return nodes() == states_ && (states_ <= 4 || 3 * nonzeros_ > states_ * states_);
  }

  const kernels::Operator& fastest(Arithmetic arithmetic, Direction direction,
                                   std::size_t width) const;
  const kernels::Operator& listed(Arithmetic arithmetic, Direction direction) const {
    return prepared(arithmetic, direction, kernels::Layout::lists);
  }

 private:
  std::size_t nodes() const { return offsets_.size() - 1; }
  const kernels::Operator& prepared(Arithmetic arithmetic, Direction direction,
                                    kernels::Layout layout) const;
  void fill_panels(kernels::Operator& made, Arithmetic arithmetic, Direction direction) const;
  void fill_diagonals(kernels::Operator& made, Arithmetic arithmetic, Direction direction) const;
  void fill_lists(kernels::Operator& made, Arithmetic arithmetic, Direction direction) const;
  Buffer<std::ptrdiff_t> shifts(Direction direction) const;
  template <class Visit>
  void for_each_nonzero(Direction direction, Visit visit) const;

  std::size_t states_;
  std::span<const std::size_t> offsets_;
  std::span<const std::uint32_t> destinations_;
  std::span<const double> weights_;
  std::size_t nonzeros_;
  mutable std::atomic<std::size_t> diagonals_ = 0;  ///< Counted when first needed.
  mutable std::array<std::atomic<const kernels::Operator*>, 18> slots_{};
};

}  // namespace onegin::inference
