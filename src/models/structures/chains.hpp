#pragma once

#include <cstddef>
#include <vector>

#include "onegin/structure.hpp"

namespace onegin {

/// Several hidden chains. A step changes one chain at a time, each through a layer of silent nodes,
/// so the product of their transitions is never formed.
class Chains final : public Structure {
 public:
  explicit Chains(const Description& description);

  std::size_t states() const override { return states_; }
  bool may_be_stationary() const override { return factorial(); }
  Expansion expand(const EmissionsPtr& emissions) const override;
  Description counts(const Expansion& expansion, const Statistics& statistics) const override;

  const std::vector<std::size_t>& sizes() const { return sizes_; }
  const std::vector<double>& start(std::size_t chain) const;
  const std::vector<double>& transitions(std::size_t chain) const;
  /// Whether each chain is its own only parent.
  bool factorial() const;
  /// In the expansion.
  double nodes() const;

 private:
  /// A node of layer m holds the new states of the first m chains, and the old ones of these.
  std::vector<std::size_t> remembered(std::size_t layer) const;
  double layer_size(std::size_t layer) const;
  /// Calls visit(from, to, chain, element of its transitions) for each entry of the expansion.
  template <class Visit>
  void for_each_entry(Visit visit) const;

  std::vector<std::size_t> sizes_;
  std::vector<std::vector<std::size_t>> parents_;
  std::size_t states_ = 1;
};

}  // namespace onegin
