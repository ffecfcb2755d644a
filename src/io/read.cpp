#include "onegin/read.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>

#include "base/fail.hpp"
#include "io/overflow.hpp"
#include "io/patterns.hpp"
#include "io/symbol_reader.hpp"
#include "io/table/excerpt.hpp"
#include "io/table/table_reader.hpp"
#include "io/text.hpp"

namespace onegin {
namespace {

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  std::string name = lower_case(path);
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](std::string_view extension) { return name.ends_with(extension); });
}

/// A model of one column of symbols also takes them as running text.
Format format_for_model(const Schema& model, std::string_view first_line) {
  if (model.format != Format::table) {
    const bool sampled = first_line.ends_with(fmt::format("{},state", io::symbol_column));
    return sampled ? Format::table : model.format;
  }
  if (model.columns.size() != 1) return Format::table;
  const std::vector<std::string>& symbols = model.columns[0].symbols;
  const auto is_symbol = [&](std::string_view text) {
    return std::find(symbols.begin(), symbols.end(), text) != symbols.end();
  };
  if (is_symbol(first_line)) return Format::table;
  if (is_symbol(first_line.substr(0, first_line.find(' ')))) return Format::words;
  const bool spelt = !first_line.empty() &&
                     std::all_of(first_line.begin(), first_line.end(), [&](const char& letter) {
                       return is_symbol({&letter, 1});
                     });
  return spelt ? Format::characters : Format::table;
}

Format detect_format(io::Source& source, const Choices& choices, const ReadOptions& options) {
  if (options.format) return *options.format;
  // A classifier looks for its column of classes, which running text lacks.
  const bool model_decides = choices.model && choices.model->format == Format::table;
  const bool names_columns = !choices.columns.empty() || !choices.time.empty() ||
                             (!choices.labels.empty() && !model_decides) ||
                             (!choices.by.empty() && choices.by != "line");
  if (has_extension(source.name(), {".csv", ".tsv"}) || names_columns || options.delimiter != 0 ||
      options.header) {
    return Format::table;
  }
  const std::string lines = source.peek_lines();
  const std::string_view text = io::trimmed(lines);
  if (text.starts_with('>') || has_extension(source.name(), {".fa", ".fasta", ".fna", ".faa"}))
    return Format::fasta;
  if (choices.model)
    return format_for_model(*choices.model, io::trimmed(text.substr(0, text.find('\n'))));
  constexpr std::size_t too_short_for_text = 20;
  const bool text_file = has_extension(source.name(), {".txt"});
  if ((!text_file && text.size() < too_short_for_text) || io::looks_like_table(lines))
    return Format::table;
  return Format::characters;
}

template <class Reader>
Table read_all(Reader reader, io::Source& first, std::span<const std::string> paths,
               const ReadOptions& options) {
  reader.read(first);
  for (const std::string& path : paths.subspan(1)) {
    io::Source source(path, options.encoding);
    reader.read(source);
  }
  return reader.finish();
}

}  // namespace

std::vector<std::string> io::expand_patterns(std::span<const std::string> patterns) {
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns) {
    glob_t found{};
    if (access(pattern.c_str(), F_OK) != 0 && glob(pattern.c_str(), 0, nullptr, &found) == 0) {
      paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    } else {
      paths.push_back(pattern);
    }
    globfree(&found);
  }
  return paths;
}

Table io::read_table(std::span<const std::string> patterns, const Choices& choices,
                     const ReadOptions& options, RowTexts* rows, const Overflow& overflow) {
  if (patterns.empty()) fail("there is no file to read");
  const std::vector<std::string> paths = expand_patterns(patterns);
  Source first(paths[0], options.encoding);
  const Format format = detect_format(first, choices, options);
  if (format == Format::table) {
    return read_all(TableReader(choices, options, rows, overflow, paths.size() > 1), first, paths,
                    options);
  }
  Table table = read_all(SymbolReader(format, choices, overflow), first, paths, options);
  if (format == Format::characters && !options.format && !choices.model) {
    table.warnings.push_back(
        table.name +
        ": read as characters, without its line ends; --format can say words or table instead");
  }
  return table;
}

Table read_table(std::span<const std::string> paths, const Choices& choices,
                 const ReadOptions& options, RowTexts* rows) {
  return io::read_table(paths, choices, options, rows, {});
}

}  // namespace onegin
