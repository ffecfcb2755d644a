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

/// The values of the key "model", and the commands that take each.
inline constexpr std::array<std::string_view, 6> model_kinds = {"hmm",    "chain",   "classifier",
                                                                "tagger", "profile", "pair"};
inline constexpr std::array<std::string_view, 6> model_commands = {
    "`onegin score` and `onegin decode`",
    "`onegin chain`",
    "`onegin classify`",
    "`onegin tag`",
    "`onegin profile`",
    "`onegin match`"};

/// In the order of their enumerations.
inline constexpr std::array<std::string_view, 4> format_names = {"table", "fasta", "characters",
                                                                 "words"};
inline constexpr std::array<std::string_view, 6> unit_names = {"unknown", "row",          "number",
                                                               "second",  "business-day", "month"};

json::Members model_members(const Hmm& model);

}  // namespace onegin::io
