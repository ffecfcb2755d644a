#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/audio.hpp"
#include "onegin/table.hpp"

// WAV files as tables of features.

namespace onegin::io {

bool is_wav(std::string_view path);

/// Each file is a sequence, whose id is its path.
Table read_recordings(const std::vector<std::string>& paths, const FrontEnd& front_end,
                      unsigned threads);

/// The column that names a WAV file in each row, if the table is such a list. A table of features
/// that names their files is not one, as it repeats each name in a run of rows.
TableColumn* find_listed_files(Table& table);

/// A column of text with one of `texts` throughout each sequence; an empty text is missing.
TableColumn per_sequence(std::string name, std::span<const std::string> texts,
                         std::span<const std::size_t> lengths);

}  // namespace onegin::io
