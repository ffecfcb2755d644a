#include <algorithm>

#include "base/fail.hpp"
#include "io/dataset/roles.hpp"
#include "io/lines.hpp"
#include "io/profile/fasta.hpp"
#include "io/text.hpp"
#include "onegin/match_io.hpp"

namespace onegin {
namespace {

std::string_view cell_of(const TableColumn& column, std::size_t row) {
  const std::int32_t code = column.code(row);
  return code < 0 ? std::string_view() : column.texts[code];
}

/// A quotation begins with ">" too, but then has spaces in its second line.
bool begins_as_fasta(std::string_view lines) {
  const std::string_view rest = lines.substr(lines.find('\n') + 1);
  const std::string_view second = io::trimmed(rest.substr(0, rest.find('\n')));
  return lines.starts_with('>') && second.find(' ') == std::string_view::npos;
}

std::string only_record(io::Source& source) {
  io::FastaRecords records(source);
  NamedSequence record;
  records.next(record);
  if (NamedSequence second; records.next(second)) {
    fail("{}, line {}: a second record; give each sequence a file of its own", source.name(),
         second.line);
  }
  for (char& letter : record.letters) {
    if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
  }
  return std::move(record.letters);
}

/// Among words, nothing else tells a first pair from a header.
bool look_like_a_pair(const std::string& first, const std::string& second) {
  return 2 * PairHmm().distance(first, second) <=
         static_cast<double>(std::max(io::count_characters(first), io::count_characters(second)));
}

}  // namespace

std::string read_text_to_match(const std::string& path, const std::string& encoding) {
  io::Source source(path, encoding);
  if (begins_as_fasta(source.peek_lines())) return only_record(source);
  io::Lines lines(source);
  std::string text;
  for (std::string_view line; lines.next(line);)
    text.append(lines.number() > 1 ? "\n" : "").append(line);
  return text;
}

PairTable::PairTable(const std::string& path, const std::vector<std::string>& columns,
                     ReadOptions options) {
  options.format = Format::table;
  options.all_text = true;
  table_ = read_table({&path, 1}, {.columns = columns}, options, &rows_);
  std::vector<const TableColumn*> sides;
  for (const std::string& name : columns) sides.push_back(&io::column_named(table_, name));
  for (const TableColumn& column : table_.columns) {
    if (columns.empty() && !column.name.empty()) sides.push_back(&column);
  }
  if (sides.size() != 2) {
    fail("{}: a pair takes 2 columns, not {}; name them with --columns, from {}", table_.name,
         sides.size(), io::listed(rows_.header));
  }
  if (table_.named && columns.empty() && !options.header &&
      look_like_a_pair(sides[0]->name, sides[1]->name)) {
    table_.warnings.push_back(fmt::format(
        "{}: {} and {} were read as names of columns; if they are a pair, give --header no",
        table_.name, io::in_quotes(sides[0]->name), io::in_quotes(sides[1]->name)));
  }
  pairs_.reserve(table_.rows());
  for (std::size_t row = 0; row < table_.rows(); ++row) {
    pairs_.emplace_back(cell_of(*sides[0], row), cell_of(*sides[1], row));
  }
}

}  // namespace onegin
