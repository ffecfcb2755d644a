#pragma once

#include <span>

#include "applications/tagger/parameters.hpp"
#include "onegin/tagger.hpp"

namespace onegin::tagging {

/// Throws Error unless each word has a tag. `index` is the sentence's, for the message.
void require_tags(const Sentence& sentence, std::size_t index);

Parameters estimate(std::span<const Sentence> sentences);

}  // namespace onegin::tagging
