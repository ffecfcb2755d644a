#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "io/text.hpp"

// Lines of a Graphviz graph.

namespace onegin::io {

/// In a label a backslash starts an escape and an ampersand an entity.
inline std::string dot_node(std::size_t state, std::string_view name) {
  std::string label;
  for (const char letter : printable(name)) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return fmt::format("  s{} [label=\"{}\"];\n", state, label);
}

/// `note` follows the probability, and is already escaped.
inline std::string dot_edge(std::size_t from, std::size_t to, double probability,
                            std::string_view note = "") {
  return fmt::format("  s{} -> s{} [label=\"{:.3g}{}\"];\n", from, to, probability, note);
}

}  // namespace onegin::io
