#include "onegin/read.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "io/excerpt.hpp"
#include "io/symbol_reader.hpp"
#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace onegin {
namespace {

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  std::string name = io::lower_case(path);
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
  const bool names_columns = !choices.columns.empty() || !choices.time.empty() ||
                             !choices.labels.empty() ||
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
Table read_all(Reader reader, io::Source& first, std::span<const std::string> others,
               const ReadOptions& options) {
  reader.read(first);
  for (const std::string& path : others) {
    io::Source source(path, options.encoding);
    reader.read(source);
  }
  return reader.finish();
}

}  // namespace

Table read_table(std::span<const std::string> paths, const Choices& choices,
                 const ReadOptions& options, RowTexts* rows) {
  if (paths.empty()) fail("there is no file to read");
  io::Source first(paths[0], options.encoding);
  const Format format = detect_format(first, choices, options);
  if (format == Format::table)
    return read_all(io::TableReader(choices, options, rows), first, paths.subspan(1), options);
  Table table = read_all(io::SymbolReader(format, choices), first, paths.subspan(1), options);
  if (format == Format::characters && !options.format && !choices.model) {
    table.warnings.push_back(
        table.name +
        ": read as characters, without its line ends; --format can say words or table instead");
  }
  return table;
}

}  // namespace onegin
