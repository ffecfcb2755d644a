#pragma once

#include <string>
#include <string_view>

#include "onegin/hmm.hpp"

// Models as JSON (docs/model-file.md). A saved model loads again to the bit.

namespace onegin {

/// Replaces the file at once or, on failure, not at all. "-" is standard output.
void save(const Hmm& model, const std::string& path);

/// Throws Error with the file, line, column and cause. "-" is standard input.
Hmm load(const std::string& path);

std::string to_json(const Hmm& model);

/// `name` stands for the file in messages.
Hmm from_json(std::string_view text, const std::string& name = "model");

}  // namespace onegin
