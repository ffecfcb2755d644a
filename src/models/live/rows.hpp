#pragma once

#include <cstddef>

#include "onegin/error.hpp"
#include "onegin/sequences.hpp"

namespace onegin {

/// Writes `count` rows from `first` on, whatever their type, one after another.
inline void copy_rows(const Sequences& data, std::size_t first, std::size_t count, double* out) {
  for (std::size_t row = first; row < first + count; ++row) {
    for (std::size_t column = 0; column < data.columns(); ++column)
      *out++ = data.value(row, column);
  }
}

/// Returns `take()`, which gives a stream one row of some data. A stream counts rows from its own
/// beginning, so its errors get the row's place in the data instead.
template <class Take>
auto renumbering(std::size_t sequence, std::size_t step, std::size_t row, Take take) {
  try {
    return take();
  } catch (const DataError& error) {
    throw DataError(row, error.column, error.cause);
  } catch (const ImpossibleSequence&) {
    throw ImpossibleSequence(sequence, step);
  }
}

}  // namespace onegin
