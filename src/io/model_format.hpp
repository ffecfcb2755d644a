#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "onegin/hmm.hpp"
#include "onegin/json.hpp"

// What the reader and the writer of model files agree on.

namespace onegin::io {

inline constexpr std::size_t model_version = 1;

/// In the order of their enumerations.
inline constexpr std::array<std::string_view, 4> format_names = {"table", "fasta", "characters",
                                                                 "words"};
inline constexpr std::array<std::string_view, 6> unit_names = {"unknown", "row",          "number",
                                                               "second",  "business-day", "month"};

json::Members model_members(const Hmm& model);

}  // namespace onegin::io
