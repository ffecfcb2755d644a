#include "io/table/table_reader.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/dataset/roles.hpp"
#include "io/limits.hpp"
#include "io/table/convert.hpp"
#include "io/table/scanner.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Kind = Field::Kind;

/// A whole number of batches for any threads, so that those do not decide where pieces are cut.
constexpr std::size_t chunks_between_overflows = 16;

/// Up to `count` chunks of whole records, the last of which ends in "\n" and has something in it.
void read_chunks(Source& source, char delimiter, std::size_t count, std::vector<Chunk>& chunks) {
  const auto boundary = [&](std::string_view text) { return whole_records(text, delimiter); };
  chunks.resize(count);
  for (std::size_t index = 0; index < count; ++index) {
    std::string& text = chunks[index].text;
    if (source.next(chunks[index], boundary) && text.back() != '\n') text += '\n';
    text.resize(without_empty_end(text, delimiter));
    if (text.empty()) return chunks.resize(index);
  }
}

void report_guesses(const Layout& layout, const Header& header,
                    std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& text) { warnings.push_back(layout.file + ": " + text); };
  if (header.titles > 0) warn(counted(header.titles, "line") + " above the table skipped");
  if (header.row_names)
    warn("the header is one name short, so each row is taken to begin with its name");
  if (layout.delimiter == no_delimiter)
    warn("read as one column with commas in its numbers; --delimiter , would divide it");
}

/// A sum under a column of dates or numbers would pass for a step when that column is not read.
void refuse_totals(const Chunk& last, const Layout& layout) {
  const std::string_view text = last.text;
  if (text.size() < 2 || layout.fields[0].kind != Kind::skipped) return;
  const std::size_t start = text.rfind('\n', text.size() - 2) + 1;
  const std::string first =
      name_key(text.substr(start, text.find(layout.delimiter, start) - start));
  if (first == "total" || first == "totals" || first == "grandtotal" || first == "\"total\"") {
    fail("{}, line {}: a row of totals is not a step; remove it", layout.file,
         last.line + count_line_ends(text) - 1);
  }
}

/// Room that is reserved costs nothing until it is written, and saves copying the column.
void resize(TableColumn& column, std::size_t rows, std::size_t expected) {
  const auto fit = [&](auto& cells) {
    if (rows > cells.capacity()) cells.reserve(std::max({rows, expected, 2 * cells.capacity()}));
    cells.resize(rows);
  };
  std::visit(fit, column.cells);
}

}  // namespace

void TableReader::read(Source& source) {
  const char delimiter =
      options_.delimiter != 0 ? options_.delimiter : best_excerpt(source.peek_lines()).delimiter;
  const std::size_t batch = std::min<std::size_t>(
      4 * std::bit_floor(thread_count(options_.threads)), chunks_between_overflows);
  std::vector<Chunk> chunks;
  std::vector<Chunk> ahead;
  read_chunks(source, delimiter, 1, chunks);
  if (chunks.empty()) fail("{} is empty", source.name());
  const Layout layout = open(source.name(), chunks[0], delimiter);
  places_.begin_file(source.name(), rows_);
  table_.lengths.push_back(0);
  table_.ids.push_back(source.name());
  for (std::size_t done = 0; !chunks.empty(); chunks.swap(ahead), done += batch) {
    if (source.peek().empty()) refuse_totals(chunks.back(), layout);
    parse(chunks, layout, source.stored_size(),
          [&] { read_chunks(source, delimiter, batch, ahead); });
    const bool may_cut =
        (done % chunks_between_overflows == 0 || ahead.empty()) && table_.lengths.back() > 0;
    if (may_cut && rows_ >= most_rows_held()) overflow();
  }
  if (table_.lengths.back() == 0) fail("{} has no rows of data", source.name());
}

std::size_t TableReader::most_rows_held() const {
  // A cell and its value; the row's place in two orders, and its state.
  return overflow_.rows(16 * fields_.size() + 20 + text_bytes_ / (rows_ + 1));
}

void TableReader::overflow() {
  const std::size_t last = rows_ - 1;
  Table next{.lengths = {1},
             .ids = {table_.ids.back()},
             .named = table_.named,
             .name = table_.name,
             .unread = table_.unread};
  std::vector<Dictionary> dictionaries(fields_.size());
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const TableColumn& column = table_.columns[index];
    TableColumn& kept =
        next.columns.emplace_back(TableColumn{.name = column.name, .dates = column.dates});
    if (const auto* numbers = column.numbers()) {
      kept.cells = TableColumn::Numbers{(*numbers)[last]};
    } else {
      const std::int32_t code = column.code(last);
      kept.cells = TableColumn::Codes{
          code < 0 ? code : dictionaries[index].add(dictionaries_[index].texts()[code])};
    }
  }
  RowTexts::Block text;
  if (texts_ != nullptr) {
    text.text = texts_->blocks.back().row(texts_->blocks.back().rows.size() - 1);
    text.rows = {{0, static_cast<std::uint32_t>(text.text.size())}};
  }
  Places places = places_.from(last);
  overflow_.take(finish());
  table_ = std::move(next);
  dictionaries_ = std::move(dictionaries);
  places_ = std::move(places);
  if (texts_ != nullptr) texts_->blocks = {std::move(text)};
  rows_ = 1;
  text_bytes_ = 0;
}

void TableReader::parse(std::span<Chunk> chunks, const Layout& layout, std::size_t file_size,
                        const std::function<void()>& meanwhile) {
  std::vector<std::size_t> firsts = {rows_};
  std::size_t bytes = 1;
  for (const Chunk& chunk : chunks) {
    firsts.push_back(firsts.back() + most_rows(chunk, layout));
    bytes += chunk.text.size();
  }
  const std::size_t added = firsts.back() - rows_;
  const std::size_t expected =
      std::min(added * (file_size / bytes + 1) / 8 * 9,
               most_rows_held() + added * (chunks_between_overflows / chunks.size() + 1));
  std::vector<TableColumn*> targets(layout.fields.size());
  for (std::size_t column = 0; column < table_.columns.size(); ++column) {
    resize(table_.columns[column], firsts.back(), expected);
    targets[positions_[column]] = &table_.columns[column];
  }
  std::vector<Piece> pieces(chunks.size());
  parallel_for(1 + chunks.size(), options_.threads, [&](std::size_t task) {
    if (task == 0) return meanwhile();
    const std::size_t index = task - 1;
    pieces[index] = parse_piece(chunks[index], layout, targets, firsts[index], texts_ != nullptr);
  });
  for (std::size_t index = 0; index < pieces.size(); ++index)
    add(std::move(pieces[index]), firsts[index], layout);
}

Layout TableReader::open(const std::string& file, Chunk& chunk, char delimiter) {
  const Excerpt excerpt(chunk.text, delimiter);
  if (excerpt.width == 0)
    fail("{} has only comments, or begins with a quote that is never closed", file);
  for (const Record& record : excerpt.records) {
    if (record.cells.size() > max_columns)
      fail("{}, line {}: more than the limit of {} columns", file, record.line, max_columns);
  }
  const Header header = find_header(excerpt, options_.header, choices_);
  Layout layout = plan_layout(excerpt, header, choices_, options_);
  layout.file = file;
  report_guesses(layout, header, table_.warnings);
  if (table_.lengths.empty()) {
    adopt_columns(layout, header);
  } else {
    match_columns(layout, header);
  }
  const std::size_t start =
      header.first_record == 0 ? 0 : excerpt.records[header.first_record - 1].end;
  chunk.line += count_line_ends(std::string_view(chunk.text).substr(0, start));
  chunk.text.erase(0, start);
  return layout;
}

void TableReader::adopt_columns(const Layout& layout, const Header& header) {
  table_.name = layout.file;
  table_.named = header.present;
  first_names_ = header.names;
  for (std::size_t position = 0; position < layout.fields.size(); ++position) {
    const Field& field = layout.fields[position];
    if (field.kind == Kind::skipped) {
      table_.unread.push_back(field.name);
    } else {
      fields_.push_back(field);
      positions_.push_back(position);
      table_.columns.push_back({.name = field.name, .dates = field.kind == Kind::date});
      if (field.kind != Kind::number && field.kind != Kind::date)
        table_.columns.back().cells = TableColumn::Codes();
    }
  }
  dictionaries_.resize(fields_.size());
}

void TableReader::match_columns(Layout& layout, const Header& header) {
  const bool by_position =
      (!header.present || !table_.named) && header.names.size() == first_names_.size();
  const std::vector<std::string>& names = by_position ? first_names_ : header.names;
  const auto same = [](const std::string& left, const std::string& right) {
    return name_key(left) == name_key(right);
  };
  if (texts_ != nullptr &&
      !std::equal(names.begin(), names.end(), first_names_.begin(), first_names_.end(), same)) {
    fail(
        "{} has other columns than {}, or another order, so their rows cannot be written as one "
        "table; take them one at a time",
        layout.file, table_.name);
  }
  for (Field& field : layout.fields) field.kind = Kind::skipped;
  const NameIndex index(names);
  for (std::size_t column = 0; column < fields_.size(); ++column) {
    const auto found = index.find(fields_[column].name);
    if (!found || layout.fields[*found].kind != Kind::skipped) {
      fail("{} has no column {}, which {} has", layout.file, in_quotes(fields_[column].name),
           table_.name);
    }
    layout.fields[*found].kind = fields_[column].kind;
    positions_[column] = *found;
  }
}

void TableReader::add(Piece piece, std::size_t first_row, const Layout& layout) {
  for (std::size_t column = 0; column < table_.columns.size(); ++column) {
    auto& cells = table_.columns[column].cells;
    if (auto* codes = std::get_if<TableColumn::Codes>(&cells)) {
      std::vector<std::int32_t> shared = {-1};
      for (const std::string& text : piece.texts[positions_[column]])
        shared.push_back(dictionaries_[column].add(text));
      const std::int32_t* own = codes->data() + first_row;
      std::transform(own, own + piece.rows, codes->data() + rows_,
                     [&](std::int32_t code) { return shared[code + 1]; });
    } else if (first_row > rows_) {
      double* numbers = std::get<TableColumn::Numbers>(cells).data();
      std::copy_n(numbers + first_row, piece.rows, numbers + rows_);
    }
  }
  for (const Places::Mark mark : piece.marks) places_.add({rows_ + mark.row, mark.line});
  if (texts_ != nullptr && piece.rows > 0) {
    text_bytes_ += piece.echo.text.capacity() + piece.rows * sizeof(RowTexts::Block::Extent);
    texts_->blocks.push_back(std::move(piece.echo));
  }
  if (piece.bare_row_line > 0 && !std::exchange(warned_of_bare_rows_, true)) {
    table_.warnings.push_back(
        fmt::format("{}, line {}: a row of empty cells counts as a missing step", layout.file,
                    piece.bare_row_line));
  }
  rows_ += piece.rows;
  table_.lengths.back() += piece.rows;
}

Table TableReader::finish() {
  table_.place = std::move(places_);
  if (texts_ != nullptr) texts_->header = first_names_;
  if (!several_files_) table_.ids = {"0"};
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    TableColumn& column = table_.columns[index];
    resize(column, rows_, 0);
    column.texts = dictionaries_[index].take();
    if (fields_[index].kind == Kind::undecided && are_all_numbers(column.texts))
      to_numbers(table_, column);
  }
  return std::move(table_);
}

}  // namespace onegin::io
