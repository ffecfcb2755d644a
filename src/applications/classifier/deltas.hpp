#pragma once

#include "onegin/classifier.hpp"

namespace onegin::classification {

/// Data as the models of the classes take them. Without deltas it only borrows.
class Extended {
 public:
  Extended(const Sequences& data, const Deltas& deltas);
  Extended(const Extended&) = delete;
  Extended& operator=(const Extended&) = delete;

  const Sequences& sequences() const { return sequences_; }

 private:
  Matrix values_;
  Sequences sequences_;
};

}  // namespace onegin::classification
