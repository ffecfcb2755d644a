#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "models/factorial/standardised.hpp"
#include "models/structures/chains.hpp"

namespace onegin {

/// A chain's change from one state to another.
struct Switch {
  std::size_t chain = 0;
  std::size_t entry = 0;  ///< Of its transitions.
  double log_odds = 0;    ///< Roughly, of this in any one row.
  std::vector<double> jump;
};

/// Switches of different chains whose jumps add up to about that of a row from the one before.
struct Explanation {
  std::array<std::uint32_t, 3> switches{};
  std::uint32_t count = 0;
  double density = 1;  ///< Of the row's jump, relative to that of a typical error.
};

/// The likeliest explanations of each row. A first row has none, nor has one beside a missing row.
class Explanations {
 public:
  Explanations(const Chains& chains, const Standardised& data);

  std::span<const Switch> switches() const { return switches_; }
  std::span<const Explanation> of(std::size_t row) const {
    return std::span(all_).subspan(offsets_[row], offsets_[row + 1] - offsets_[row]);
  }

 private:
  std::vector<Switch> switches_;  ///< The likeliest first.
  std::vector<Explanation> all_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace onegin
