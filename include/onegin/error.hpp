#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace onegin {

/// Bad data, a bad model or bad options. The message says what is wrong and where.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A value that the model cannot take. Readers of files restate it with a line and a column name.
class DataError : public Error {
 public:
  DataError(std::size_t row, std::size_t column, const std::string& cause);

  std::size_t row;     ///< Counted from 0 over all sequences.
  std::size_t column;  ///< Counted from 0.
  std::string cause;
};

/// A sequence of probability zero, which has neither a path nor posteriors.
class ImpossibleSequence : public Error {
 public:
  ImpossibleSequence(std::size_t sequence, std::size_t step);

  std::size_t sequence;  ///< Counted from 0.
  std::size_t step;      ///< The first that no path survives, counted from 0 in the sequence.
};

}  // namespace onegin
