#include "io/piece.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/cells.hpp"
#include "io/dates.hpp"
#include "io/dictionary.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Kind = Field::Kind;

/// Parses the cells of one field. It throws Error with the cause alone.
class FieldParser {
 public:
  FieldParser(const Field& field, char delimiter, std::size_t most_rows)
      : field_(field),
        point_is_decimal_(field.decimal == '.' || (field.decimal == 0 && delimiter != ';')) {
    if (holds_numbers()) {
      numbers_.resize(most_rows);
    } else if (field.kind != Kind::skipped) {
      codes_.resize(most_rows);
    }
  }

  void read(Scanner& scanner, std::size_t row) {
    if (field_.kind == Kind::skipped) return scanner.skip_cell();
    if (field_.kind == Kind::number && point_is_decimal_ && scanner.number(numbers_[row])) return;
    store(scanner.cell(), row);
  }

  void store(std::string_view cell, std::size_t row) {
    if (holds_numbers()) {
      numbers_[row] = field_.kind == Kind::date ? date(trimmed(cell)) : number(trimmed(cell));
    } else if (field_.kind != Kind::skipped) {
      codes_[row] = code(cell);
    }
  }

  TableColumn finish(std::size_t rows) {
    if (field_.kind == Kind::skipped) return {};
    if (holds_numbers()) {
      numbers_.resize(rows);
      return {.cells = std::move(numbers_)};
    }
    codes_.resize(rows);
    return {.cells = std::move(codes_), .texts = texts_.take()};
  }

 private:
  bool holds_numbers() const { return field_.kind == Kind::number || field_.kind == Kind::date; }

  double number(std::string_view cell) const {
    const bool needs_point = point_is_decimal_ && cell.find(',') == std::string_view::npos;
    const bool either = field_.decimal == 0 && !needs_point;
    const auto value = parse_number(cell, field_.decimal == ',' ? ',' : '.');
    const auto other = either ? parse_number(cell, ',') : std::nullopt;
    if (value && other && *value != *other && !is_missing(cell)) {
      fail("{} may be {} or {}; give the decimal mark with --decimal point or --decimal comma",
           in_quotes(cell), *value, *other);
    }
    if (value || other) return value ? *value : *other;
    if (is_missing_number(cell)) return not_a_number;
    if (content_of(cell) == Content::number) {
      fail("{} has another decimal mark than the rest; mend the cell or give --decimal",
           in_quotes(cell));
    }
    fail(
        "{} is not a number; mend the cell, or for a column of symbols give --family "
        "{}=categorical",
        in_quotes(cell), printable(field_.name));
  }

  static double date(std::string_view cell) {
    if (const auto value = parse_date(cell)) return *value;
    if (is_missing_number(cell)) return not_a_number;
    fail("{} is not a date like those around it; write dates as 2025-04-03", in_quotes(cell));
  }

  std::int32_t code(std::string_view cell) {
    cell = unguarded(cell);
    // Ids come in runs, and a text seen before is known not to stand for a missing value.
    if (last_ >= 0 && texts_.texts()[last_] == cell) return last_;
    last_ = texts_.find(cell);
    if (last_ < 0 && !(field_.kind == Kind::name ? cell.empty() : is_missing(cell)))
      last_ = texts_.add(cell);
    return last_;
  }

  const Field& field_;
  bool point_is_decimal_;
  TableColumn::Numbers numbers_;
  TableColumn::Codes codes_;
  Dictionary texts_;
  std::int32_t last_ = -1;
};

class PieceParser {
 public:
  PieceParser(const Chunk& chunk, const Layout& layout, bool keep_texts)
      : text_(chunk.text),
        layout_(layout),
        scanner_(chunk.text, layout.delimiter, chunk.line),
        keep_texts_(keep_texts) {
    // A row takes a line, and a byte for each field.
    const std::size_t most_rows =
        std::min(count_line_ends(text_), text_.size() / layout.fields.size() + 1);
    for (const Field& field : layout.fields)
      parsers_.emplace_back(field, layout.delimiter, most_rows);
    if (keep_texts) piece_.texts.rows.reserve(most_rows);
  }

  Piece parse() {
    try {
      while (!scanner_.done()) next_record();
    } catch (const Error& error) {
      const bool in_cell = field_ < parsers_.size();
      fail("{}, line {}{}: {}", layout_.file, line_,
           in_cell ? ", column " + in_quotes(layout_.fields[field_].name) : "", error.what());
    }
    for (FieldParser& parser : parsers_) piece_.columns.push_back(parser.finish(piece_.rows));
    return std::move(piece_);
  }

 private:
  void next_record() {
    const Scanner::Line kind = scanner_.look();
    if (kind == Scanner::Line::blank ||
        (kind == Scanner::Line::delimiters && !layout_.bare_rows_are_steps)) {
      return scanner_.skip_line();
    }
    if (piece_.rows == 0 || scanner_.line() != line_ + 1)
      piece_.marks.push_back({piece_.rows, scanner_.line()});
    line_ = scanner_.line();
    if (kind == Scanner::Line::delimiters && piece_.bare_row_line == 0)
      piece_.bare_row_line = line_;
    if (keep_texts_ && layout_.delimiter != ',') {
      read_rewriting();
    } else {
      read_in_place();
    }
    while (!scanner_.record_ended()) {
      if (!scanner_.cell().empty()) refuse_width("more than");
    }
    ++piece_.rows;
  }

  template <class Read>
  void for_each_field(Read read) {
    const std::size_t count = parsers_.size();
    for (field_ = 0; field_ < count; ++field_) {
      if (field_ > 0 && scanner_.record_ended()) refuse_width(fmt::format("only {} of", field_));
      read(parsers_[field_]);
    }
  }

  void read_in_place() {
    const char* first = scanner_.position();
    for_each_field([&](FieldParser& parser) { parser.read(scanner_, piece_.rows); });
    if (!keep_texts_) return;
    const char* last = scanner_.position() - 1;
    if (last > first && last[-1] == '\r') --last;
    keep(first - text_.data(), last - first);
  }

  void read_rewriting() {
    std::string& text = piece_.texts.text;
    const std::size_t first = text.size();
    for_each_field([&](FieldParser& parser) {
      const std::string_view cell = scanner_.cell();
      parser.store(cell, piece_.rows);
      if (field_ > 0) text += ',';
      append_cell(text, cell);
    });
    keep(first, text.size() - first);
  }

  void keep(std::size_t first, std::size_t size) {
    piece_.texts.rows.push_back(
        {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(size)});
  }

  [[noreturn]] void refuse_width(std::string_view amount) {
    field_ = parsers_.size();
    fail("the row has {} the table's {}; mend it, or give --delimiter", amount,
         counted(parsers_.size(), "column"));
  }

  std::string_view text_;
  const Layout& layout_;
  Scanner scanner_;
  bool keep_texts_;
  std::vector<FieldParser> parsers_;
  Piece piece_;
  std::size_t line_ = 0;   ///< On which the current record began.
  std::size_t field_ = 0;  ///< The one being read.
};

}  // namespace

Piece parse_piece(Chunk& chunk, const Layout& layout, bool keep_texts) {
  Piece piece = PieceParser(chunk, layout, keep_texts).parse();
  if (keep_texts && layout.delimiter == ',') piece.texts.text = std::move(chunk.text);
  return piece;
}

}  // namespace onegin::io
