#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "onegin/views.hpp"

// What the views ask of their subject.

namespace onegin::views {

/// One column of the data.
class Variable {
 public:
  enum class Kind { number, count, angle, symbol };

  Variable(const Subject& subject, std::size_t column);

  /// NaN if it is missing. An angle lies between -pi and pi.
  double operator()(std::size_t step) const;
  /// The `most` commonest symbols, or all in their order if they are no more.
  std::vector<std::size_t> common_symbols(std::size_t most) const;
  std::string symbol_name(std::size_t symbol) const;

  std::size_t column;
  std::string name;
  Kind kind = Kind::number;
  bool emitted;  ///< Or else it is a regressor or a covariate.

 private:
  const Subject& subject_;
};

/// Those of the selection that the model emits.
std::vector<Variable> emitted_variables(const Subject& subject);

/// Grey if the state has no colour of its own.
int colour_of(const Subject& subject, std::size_t state);

/// Such as "state 2", or just the name if it is no number.
std::string state_label(const Subject& subject, std::size_t state);

/// Such as "0,1,0", for each combination of so many states. They are numbered unless named.
std::vector<std::string> combination_names(std::span<const std::size_t> sizes,
                                           std::span<const std::string> names = {});

std::string sequence_id(const Subject& subject, std::size_t sequence);

/// The positions of the `most` largest weights, largest first, or all in order if they are no more.
std::vector<std::size_t> heaviest(std::span<const double> weights, std::size_t most);

/// A figure without charts.
Figure omitted(std::string title, std::string cause);

inline constexpr const char* inexact_cause =
    "This needs exact inference, and these chains are too many for that.";

}  // namespace onegin::views
