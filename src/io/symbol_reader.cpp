#include "io/symbol_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "io/limits.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::uint8_t no_code = TableColumn::missing_byte;
/// For a code, its value and its state.
constexpr std::size_t bytes_per_row = 12;
/// What a sequence's id, place and length take, counted in rows.
constexpr std::size_t rows_per_sequence = 20;

/// A line of residues may be cut anywhere, but a header stays whole.
std::size_t whole_headers(std::string_view text) {
  const std::size_t last_line = text.rfind('\n') + 1;
  const bool header = last_line < text.size() && (text[last_line] == '>' || text[last_line] == ';');
  return header ? last_line : whole_characters(text);
}

std::size_t whole_words(std::string_view text) { return text.find_last_of(" \t\n") + 1; }

}  // namespace

SymbolReader::SymbolReader(Format format, const Choices& choices, const Overflow& overflow)
    : choices_(choices),
      overflow_(overflow),
      most_rows_(overflow.rows(bytes_per_row)),
      by_line_(format != Format::fasta &&
               (choices.by == "line" || (choices.model && choices.model->by == "line"))),
      column_{std::string(symbol_column), TableColumn::Bytes()} {
  table_.format = format;
  table_.named = false;
  letters_.fill(no_code);
}

void SymbolReader::read(Source& source) {
  files_.push_back(source.name());
  // Room that is reserved costs nothing until it is written, and saves copying a genome.
  if (column_.size() == 0) {
    std::get<TableColumn::Bytes>(column_.cells)
        .reserve(std::min(source.stored_size(), most_rows_ + megabyte));
  }
  bool empty = true;
  line_ = 1;
  line_begun_ = false;
  const Format format = table_.format;
  if (format != Format::fasta && !by_line_) begin_sequence(source.name());
  const auto for_text = format == Format::words ? whole_words : whole_characters;
  for (Chunk chunk; source.next(chunk, format == Format::fasta ? whole_headers : for_text);) {
    const std::size_t before = column_.size();
    for (std::string_view text = chunk.text; !text.empty();) {
      const std::size_t end = std::min(text.find('\n'), text.size());
      add_line(text.substr(0, end));
      line_begun_ = end == text.size();
      line_ += line_begun_ ? 0 : 1;
      text.remove_prefix(std::min(end + 1, text.size()));
    }
    empty = empty && column_.size() == before;
    if (column_.size() + rows_per_sequence * starts_.size() >= most_rows_ && !empty &&
        starts_.back().row < column_.size()) {
      overflow();
    }
  }
  if (empty) fail("{} has no symbols", source.name());
}

void SymbolReader::overflow() {
  const std::size_t last = column_.size() - 1;
  const std::int32_t code = column_.code(last);
  const bool narrow = std::holds_alternative<TableColumn::Bytes>(column_.cells);
  Start start = starts_.back();
  start.earlier += last - std::exchange(start.row, 0);
  Table next{.ids = {table_.ids.back()}, .format = table_.format, .named = false};
  overflow_.take(finish());
  table_ = std::move(next);
  starts_ = {start};
  column_ = {std::string(symbol_column), TableColumn::Codes{code}};
  if (narrow) column_.cells = TableColumn::Bytes{static_cast<std::uint8_t>(code)};
  std::visit([&](auto& cells) { cells.reserve(last + megabyte); }, column_.cells);
}

void SymbolReader::add_line(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.empty()) return;
  if (table_.format == Format::fasta) return add_fasta(line);
  if (by_line_ && !line_begun_) {
    begin_sequence(files_.size() == 1 ? std::to_string(line_)
                                      : fmt::format("{}:{}", files_.back(), line_));
  }
  table_.format == Format::words ? add_words(line) : add_characters(line);
}

void SymbolReader::add_fasta(std::string_view line) {
  if (!line_begun_ && line[0] == ';') return;
  if (!line_begun_ && line[0] == '>') {
    line.remove_prefix(1);
    return begin_sequence(std::string(take_word(line)));
  }
  if (starts_.empty() || starts_.back().file + 1 < files_.size()) begin_sequence(files_.back());
  auto& bytes = std::get<TableColumn::Bytes>(column_.cells);
  const std::size_t old_size = bytes.size();
  bytes.resize(old_size + line.size());
  std::uint8_t* next = &bytes[old_size];
  for (const char& letter : line) {
    std::uint8_t& code = letters_[static_cast<unsigned char>(letter)];
    if (code == no_code) {
      if (is_space(letter)) continue;
      const char capital =
          letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
      if ((capital < 'A' || capital > 'Z') && letter != '-' && letter != '.' && letter != '*') {
        fail("{}, line {}, column {}: {} does not begin with a letter of DNA or protein",
             files_.back(), line_, &letter - line.data() + 1,
             in_quotes(line.substr(&letter - line.data())));
      }
      code = symbols_.add({&capital, 1});
    }
    *next++ = code;
  }
  bytes.resize(next - bytes.data());
}

void SymbolReader::add_characters(std::string_view line) {
  while (!line.empty()) {
    const std::size_t size =
        std::find_if_not(line.begin() + 1, line.end(), continues_character) - line.begin();
    add(line.substr(0, size));
    line.remove_prefix(size);
  }
}

void SymbolReader::add_words(std::string_view line) {
  for (line = trimmed(line); !line.empty();) add(take_word(line));
}

void SymbolReader::add(std::string_view symbol) {
  const std::int32_t code = symbols_.add(symbol);
  if (auto* bytes = std::get_if<TableColumn::Bytes>(&column_.cells)) {
    if (code < no_code) return bytes->push_back(code);
    column_.cells = TableColumn::Codes(bytes->begin(), bytes->end());
  }
  std::get<TableColumn::Codes>(column_.cells).push_back(code);
}

void SymbolReader::begin_sequence(std::string id) {
  starts_.push_back({column_.size(), files_.size() - 1, line_});
  table_.ids.push_back(std::move(id));
}

/// Gaps, and the letters that stand for any of several, are missing unless the model has them.
void SymbolReader::mark_ambiguous_letters() {
  const std::vector<std::size_t> counts = count_texts(column_);
  const std::vector<std::string> known =
      choices_.model ? choices_.model->columns[0].symbols : std::vector<std::string>();
  const auto is_among = [](const std::string& letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  std::size_t others = 0;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (!is_among(column_.texts[code], "ACGTUN-.")) others += counts[code];
  }
  const bool nucleic =
      nucleic_.value_or(known.empty() ? 10 * others < column_.size() : known.size() <= 5);
  nucleic_ = nucleic;
  std::array<std::uint8_t, 256> codes{};
  std::vector<std::string> kept;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    const std::string& letter = column_.texts[code];
    const bool ambiguous = is_among(letter, nucleic ? "NRYSWKMBDHVX-.*" : "XBZJ-.*") &&
                           std::count(known.begin(), known.end(), letter) == 0;
    codes[code] = ambiguous ? no_code : kept.size();
    if (!ambiguous) kept.push_back(letter);
  }
  if (kept.size() == counts.size()) return;
  for (std::uint8_t& byte : std::get<TableColumn::Bytes>(column_.cells)) byte = codes[byte];
  column_.texts = std::move(kept);
}

Table SymbolReader::finish() {
  column_.texts = symbols_.texts();
  if (table_.format == Format::fasta) mark_ambiguous_letters();
  for (std::size_t index = 0; index < starts_.size(); ++index) {
    const std::size_t end = index + 1 < starts_.size() ? starts_[index + 1].row : column_.size();
    table_.lengths.push_back(end - starts_[index].row);
  }
  table_.name = files_[0];
  if (by_line_) table_.divided_by = "line";
  table_.columns.push_back(std::move(column_));
  table_.place = [files = files_, starts = std::move(starts_)](std::size_t row) {
    const Start start = std::partition_point(
        starts.begin(), starts.end(), [&](const Start& other) { return other.row <= row; })[-1];
    return fmt::format("{}, symbol {} of the sequence from line {}", files[start.file],
                       start.earlier + row - start.row + 1, start.line);
  };
  return std::move(table_);
}

}  // namespace onegin::io
