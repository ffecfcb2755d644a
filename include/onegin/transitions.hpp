#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "onegin/matrix.hpp"

namespace onegin {

namespace inference {
class Operators;
}

/// The most states, with silent nodes, that a hidden chain may have.
inline constexpr std::size_t max_states = 65535;

struct Transition {
  std::size_t from = 0;
  std::size_t to = 0;
  double weight = 0;
};

/// The weights, each from 0 to 1, of moving between hidden states. Immutable and cheap to copy.
///
/// It holds a list of entries, ordered by origin and then by destination: all K x K of them when
/// made from a matrix. Time is spent only on the entries that are not zero.
class Transitions {
 public:
  Transitions(const Matrix& weights);  // NOLINT(google-explicit-constructor): the same table
  Transitions(std::initializer_list<std::initializer_list<double>> rows);
  /// Moves that are not listed have weight zero.
  ///
  /// The indices from `states` up are `silent` nodes, which emit nothing: one step leads from a
  /// state through any number of them to a state. Between two of them, moves go to the higher.
  static Transitions sparse(std::size_t states, std::vector<Transition> entries,
                            std::size_t silent = 0);

  /// The same entries with other weights.
  Transitions with_weights(std::vector<double> weights) const;

  std::size_t states() const;
  /// The states and the silent nodes.
  std::size_t nodes() const;
  /// The entries that leave node i are those from offsets()[i] up to offsets()[i + 1].
  std::span<const std::size_t> offsets() const;
  std::span<const std::uint32_t> destinations() const;
  std::span<const double> weights() const;

  /// The position of a move among the entries, or their number if it is not one of them.
  std::size_t entry(std::size_t from, std::size_t to) const;
  double operator()(std::size_t from, std::size_t to) const;
  Matrix matrix() const;

  /// The weights in the layouts that the recursions read.
  const inference::Operators& operators() const;

 private:
  struct Storage;
  explicit Transitions(std::shared_ptr<Storage> storage);

  std::shared_ptr<const Storage> storage_;
};

}  // namespace onegin
