#include "io/table/piece.hpp"

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/table/cell_index.hpp"
#include "io/table/cells.hpp"
#include "io/table/dates.hpp"
#include "io/table/scanner.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Kind = Field::Kind;

std::string_view without_return(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

/// Parses the cells of one field. It throws Error with the cause alone.
class FieldParser {
 public:
  FieldParser(const Field& field, char delimiter, TableColumn* target, std::size_t first_row)
      : field_(field),
        point_is_decimal_(field.decimal == '.' || (field.decimal == 0 && delimiter != ';')),
        mark_(field.decimal == ',' ? ',' : '.'),
        plain_numbers_(field.kind == Kind::number && mark_ != delimiter &&
                       (point_is_decimal_ || mark_ == ',')) {
    if (target == nullptr) return;
    if (auto* numbers = std::get_if<TableColumn::Numbers>(&target->cells)) {
      numbers_ = numbers->data() + first_row;
    } else {
      codes_ = std::get<TableColumn::Codes>(target->cells).data() + first_row;
    }
  }

  void read(Scanner& scanner, std::size_t row) {
    if (!plain_numbers_ || !scanner.number(numbers_[row], mark_)) store(scanner.cell(), row);
  }

  void store(std::string_view cell, std::size_t row) {
    if (codes_ != nullptr) {
      const std::int32_t known = texts_.find(cell);
      codes_[row] = known >= 0 ? known : code(cell);
    } else if (numbers_ != nullptr) {
      numbers_[row] = field_.kind == Kind::date ? date(trimmed(cell)) : number(trimmed(cell));
    }
  }

  void read_column(const CellIndex& cells, std::size_t field) {
    const auto read_all = [&](auto quickly) {
      cells.for_each(field, field, [&, quickly](std::size_t row, std::string_view cell) {
        cell = without_return(cell);
        if (!quickly(cell, row)) store(trimmed(cell), row);
      });
    };
    if (codes_ != nullptr) {
      read_all([this](std::string_view cell, std::size_t row) {
        return (codes_[row] = texts_.find_padded(cell)) >= 0;
      });
    } else if (plain_numbers_) {
      read_all([numbers = numbers_, mark = mark_](std::string_view cell, std::size_t row) {
        return read_decimal(cell, numbers[row], mark);
      });
    } else if (numbers_ != nullptr) {
      read_all([](std::string_view /*cell*/, std::size_t /*row*/) { return false; });
    }
  }

  std::vector<std::string> take_texts() { return texts_.take(); }

 private:
  double number(std::string_view cell) const {
    if (is_missing(cell)) return not_a_number;
    const bool needs_point = point_is_decimal_ && cell.find(',') == std::string_view::npos;
    const bool either = field_.decimal == 0 && !needs_point;
    const auto value = parse_number(cell, mark_);
    const auto other = either ? parse_number(cell, ',') : std::nullopt;
    if (value && other && *value != *other) {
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

  double date(std::string_view cell) {
    if (const auto value = dates_(cell)) return *value;
    if (is_missing_number(cell)) return not_a_number;
    fail("{} is not a date like those around it; write dates as 2025-04-03, or remove the row",
         in_quotes(cell));
  }

  std::int32_t code(std::string_view cell) {
    return (field_.kind == Kind::name ? cell.empty() : is_missing(cell))
               ? -1
               : texts_.add(unguarded(cell));
  }

  const Field& field_;
  bool point_is_decimal_;
  char mark_;
  bool plain_numbers_;
  double* numbers_ = nullptr;
  std::int32_t* codes_ = nullptr;
  Dictionary texts_;
  DateParser dates_;
};

class PieceParser {
 public:
  PieceParser(Chunk& chunk, const Layout& layout, std::vector<FieldParser> parsers, bool echo)
      : chunk_(chunk), layout_(layout), echo_(echo), parsers_(std::move(parsers)) {
    if (echo) piece_.echo.rows.resize(most_rows(chunk, layout));
  }

  Piece parse() {
    if (!read_columns()) read_records();
    for (FieldParser& parser : parsers_) piece_.texts.push_back(parser.take_texts());
    if (echo_) piece_.echo.rows.resize(piece_.rows);
    return std::move(piece_);
  }

 private:
  /// The quick way, for plain text without faults. Returns whether it served.
  bool read_columns() {
    if (echo_ && layout_.delimiter != ',') return false;
    const CellIndex cells(chunk_.text, layout_.delimiter, parsers_.size());
    if (cells.rows() == 0) return false;
    try {
      for (std::size_t field = 0; field < parsers_.size(); ++field)
        parsers_[field].read_column(cells, field);
    } catch (const Error&) {
      return false;  // Reading by records finds the first fault, and its place.
    }
    if (echo_) {
      cells.for_each(0, parsers_.size() - 1, [&](std::size_t row, std::string_view text) {
        keep(row, text.data() - chunk_.text.data(), without_return(text).size());
      });
    }
    piece_.rows = cells.rows();
    piece_.marks = {{0, chunk_.line}};
    return true;
  }

  void read_records() {
    scanner_ = Scanner(chunk_.text, layout_.delimiter, chunk_.line);
    try {
      while (!scanner_.done()) next_record();
    } catch (const Error& error) {
      const bool in_cell = field_ < parsers_.size();
      fail("{}, line {}{}: {}", layout_.file, line_,
           in_cell ? ", column " + in_quotes(layout_.fields[field_].name) : "", error.what());
    }
  }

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
    if (echo_ && layout_.delimiter != ',') {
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
    if (!echo_) return;
    keep(piece_.rows, first - chunk_.text.data(),
         without_return({first, scanner_.position() - 1}).size());
  }

  void read_rewriting() {
    std::string& text = piece_.echo.text;
    const std::size_t first = text.size();
    for_each_field([&](FieldParser& parser) {
      const std::string_view cell = scanner_.cell();
      parser.store(cell, piece_.rows);
      if (field_ > 0) text += ',';
      append_cell(text, cell);
    });
    keep(piece_.rows, first, text.size() - first);
  }

  void keep(std::size_t row, std::size_t first, std::size_t size) {
    piece_.echo.rows[row] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(size)};
  }

  [[noreturn]] void refuse_width(std::string_view amount) {
    field_ = parsers_.size();
    fail("the row has {} the table's {}; mend or remove it, or give --delimiter", amount,
         counted(parsers_.size(), "column"));
  }

  Chunk& chunk_;
  const Layout& layout_;
  Scanner scanner_{{}, ','};
  bool echo_;
  std::vector<FieldParser> parsers_;
  Piece piece_;
  std::size_t line_ = 0;   ///< On which the current record began.
  std::size_t field_ = 0;  ///< The one being read.
};

}  // namespace

std::size_t most_rows(const Chunk& chunk, const Layout& layout) {
  // A row takes a line, and a byte for each field.
  return std::min(chunk.last_line - chunk.line + 1, chunk.text.size() / layout.fields.size() + 1);
}

Piece parse_piece(Chunk& chunk, const Layout& layout, std::span<TableColumn* const> targets,
                  std::size_t first_row, bool echo) {
  std::vector<FieldParser> parsers;
  parsers.reserve(targets.size());
  for (std::size_t field = 0; field < targets.size(); ++field)
    parsers.emplace_back(layout.fields[field], layout.delimiter, targets[field], first_row);
  Piece piece = PieceParser(chunk, layout, std::move(parsers), echo).parse();
  if (echo && layout.delimiter == ',') piece.echo.text = std::move(chunk.text);
  return piece;
}

}  // namespace onegin::io
