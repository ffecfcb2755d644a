#pragma once

#include <cstddef>
#include <vector>

#include "onegin/views.hpp"

namespace onegin::views {

/// The first steps of the data, for a check that would cost too much on them all.
class Beginning {
 public:
  /// It takes no more than `most` steps, nor more than a large model can hold in memory, and ends
  /// with a sequence if it can.
  Beginning(const Subject& subject, std::size_t most);

  /// With angles between -pi and pi. It borrows from this object.
  Sequences sequences() const;
  /// Says so in the figure, if there are later steps.
  void note_in(Figure& figure) const;

 private:
  const Subject& subject_;
  Matrix values_;
  std::vector<std::size_t> lengths_;
};

}  // namespace onegin::views
