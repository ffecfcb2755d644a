#include "onegin/error.hpp"

#include <fmt/core.h>

namespace onegin {

DataError::DataError(std::size_t row, std::size_t column, const std::string& cause)
    : Error(fmt::format("row {}, column {}: {}", row, column, cause)),
      row(row),
      column(column),
      cause(cause) {}

ImpossibleSequence::ImpossibleSequence(std::size_t sequence, std::size_t step)
    : Error(fmt::format("sequence {} is impossible under the model: no path survives step {}",
                        sequence, step)),
      sequence(sequence),
      step(step) {}

}  // namespace onegin
