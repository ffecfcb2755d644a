#pragma once

#include <cstddef>
#include <vector>

namespace onegin {

/// A run of `count` like records among the statistics of an emission family.
///
/// With `dimensions` 0 a record is a plain sum. With D > 0 it is a set of centred moments,
/// 1 + D + D * D numbers: the total weight, the mean, and the scatter about that mean. Centred
/// moments keep their digits on data far from zero, and add whichever model produced them.
struct Section {
  std::size_t count = 0;
  std::size_t dimensions = 0;

  std::size_t record_size() const { return 1 + dimensions + dimensions * dimensions; }
  std::size_t size() const { return count * record_size(); }
  bool operator==(const Section&) const = default;
};

/// What training needs to know about some data: the result of an E-step.
///
/// Statistics of separate data add, so threads, files and machines are all combined in one way.
struct Statistics {
  double log_likelihood = 0;
  std::vector<double> start;        ///< Expected number of sequences that begin in each state.
  std::vector<double> end;          ///< Expected number that end in each state.
  std::vector<double> transitions;  ///< Expected uses of each entry of the model's Transitions.
  std::vector<Section> layout;      ///< How `emissions` is divided.
  std::vector<double> emissions;

  /// Throws Error if the two come from models of different shapes.
  Statistics& operator+=(const Statistics& other);
  /// As if every sequence's weight had been multiplied by `factor`.
  Statistics& operator*=(double factor);

  friend Statistics operator+(Statistics left, const Statistics& right) { return left += right; }
};

}  // namespace onegin
