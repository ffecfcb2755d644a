#include "io/live/reader.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/limits.hpp"
#include "io/table/convert.hpp"
#include "io/table/piece.hpp"
#include "io/table/scanner.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

using Kind = Field::Kind;

constexpr std::size_t most_read_at_once = 8 * megabyte;
/// The same warning may recur for ever, each time with another line.
constexpr std::size_t most_warnings = 20;

bool arrives_at_once(const LiveInput& input) {
  if (input.reading.format.value_or(input.choices.model->format) != Format::table) return true;
  if (input.paths.size() != 1) return true;
  if (input.paths[0] == "-") return false;
  struct stat status {};
  if (stat(input.paths[0].c_str(), &status) != 0) return true;  // It may be a pattern.
  return S_ISREG(status.st_mode) && static_cast<std::size_t>(status.st_size) <= most_read_at_once;
}

const std::string& or_else(const std::string& given, const std::string& remembered) {
  return given.empty() ? remembered : given;
}

/// Whole records, with any rows of empty cells after them.
std::size_t ready(std::string_view text, char delimiter) {
  const std::size_t size = whole_records(text, delimiter);
  const std::size_t lines = text.rfind('\n') + 1;
  return text.substr(size, lines - size).find('"') == std::string_view::npos ? lines : size;
}

/// Turns each chunk of a table into an Arrival. The first rows settle what the columns are.
class LiveReader {
 public:
  LiveReader(const LiveInput& input, const Listener& listener)
      : input_(input), listener_(listener), choices_(input.choices) {
    choices_.keep_times = !or_else(choices_.time, choices_.model->time).empty();
  }

  void read_at_once() {
    RowTexts texts;
    Table table = read_table(input_.paths, choices_, input_.reading, &texts);
    const Arrival arrival{Dataset(std::move(table), choices_), std::move(texts)};
    listener_.header(arrival.texts.header);
    hand_over(arrival);
  }

  void read_in_chunks() {
    // An interval that each chunk found for itself would depend on how the rows were timed.
    if (choices_.model->interval.unit == Interval::Unit::unknown) choices_.gaps = Gaps::ignore;
    Source source(input_.paths[0], input_.reading.encoding, Source::Pace::live);
    layout_ = {.file = source.name(), .delimiter = input_.reading.delimiter};
    const auto boundary = [&](std::string_view text) {
      return ready(text, layout_.delimiter == 0 ? ',' : layout_.delimiter);
    };
    for (Chunk chunk; source.next(chunk, boundary);) {
      if (chunk.text.back() != '\n') chunk.text += '\n';
      if (!layout_.fields.empty() || open(chunk)) take(chunk);
    }
  }

 private:
  /// Returns whether the table's rows have begun, and then leaves only them in the chunk.
  bool open(Chunk& chunk) {
    opening_ += chunk.text;
    if (opening_.size() > max_line) fail("{} does not begin with a table", layout_.file);
    const char delimiter = input_.reading.delimiter;
    const Excerpt excerpt = delimiter == 0 ? best_excerpt(opening_) : Excerpt(opening_, delimiter);
    if (excerpt.width == 0) return false;
    const Header header = find_header(excerpt, input_.reading.header, choices_);
    const bool has_rows = header.first_record < excerpt.records.size();
    // Only the rows can show whether a space parts two names or lies within one.
    if ((has_rows || excerpt.delimiter != ' ') && !std::exchange(announced_, true)) {
      listener_.header(header.names);
    }
    if (!has_rows) return false;

    const std::string file = layout_.file;
    layout_ = plan_layout(excerpt, header, choices_, input_.reading);
    layout_.file = file;
    named_ = header.present;
    settle_columns();
    const std::size_t start = excerpt.records[header.first_record].offset;
    chunk.line = excerpt.records[header.first_record].line;
    chunk.text = opening_.substr(start);
    return true;
  }

  /// A few rows cannot show which columns are empty or only index them, so that goes by the name
  /// and the kind, and columns that are met by position are chosen once.
  void settle_columns() {
    const Schema& model = *choices_.model;
    const std::vector<std::string> wanted = wanted_columns(choices_);
    std::vector<std::string> roles = {or_else(choices_.by, model.by),
                                      or_else(choices_.time, model.time)};
    std::erase(roles, "");
    const NameIndex among_roles(roles);
    const NameIndex among_wanted(wanted);
    std::vector<std::string> free;
    for (Field& field : layout_.fields) {
      if (field.kind == Kind::skipped || among_roles.find(field.name)) continue;
      const bool index =
          field.kind == Kind::date || field.name.empty() || is_name_of_time(field.name);
      if (index && !among_wanted.find(field.name) && layout_.fields.size() > model.columns.size()) {
        field.kind = Kind::skipped;
      } else {
        free.push_back(field.name);
      }
    }
    const bool by_position = !named_ || wanted.empty() || wanted[0] == name_by_position(0);
    if (by_position && choices_.columns.empty() && free.size() == model.columns.size()) {
      choices_.columns = free;
    }
  }

  /// A chunk with a bad row is halved, so that the rows before that one are still answered.
  void take(const Chunk& chunk) {
    std::optional<Arrival> arrival;
    try {
      arrival = parse(chunk);
    } catch (const Error&) {
      const std::string_view text = chunk.text;
      const std::size_t half =
          ready(text.substr(0, text.find('\n', text.size() / 2 - 1) + 1), layout_.delimiter);
      const std::size_t cut =
          half < text.size() ? half : ready(text.substr(0, half - 1), layout_.delimiter);
      if (cut == 0) throw;
      const std::size_t line = chunk.line + count_line_ends(text.substr(0, cut));
      take({chunk.text.substr(0, cut), chunk.line, line});
      return take({chunk.text.substr(cut), line, chunk.last_line});
    }
    if (arrival) hand_over(*arrival);
  }

  std::optional<Arrival> parse(Chunk chunk) const {
    Table table{.named = named_, .name = layout_.file};
    table.columns.reserve(layout_.fields.size());
    std::vector<TableColumn*> targets;
    for (const Field& field : layout_.fields) {
      targets.push_back(field.kind == Kind::skipped ? nullptr : &table.columns.emplace_back());
      if (targets.back() == nullptr) {
        table.unread.push_back(field.name);
      } else {
        *targets.back() = column_for(field);
        resize(*targets.back(), most_rows(chunk, layout_));
      }
    }
    Piece piece = parse_piece(chunk, layout_, targets, 0, true);
    if (piece.rows == 0) return std::nullopt;
    Places places;
    places.begin_file(layout_.file, 0);
    for (const Places::Mark mark : piece.marks) places.add(mark);
    table.place = std::move(places);
    for (std::size_t field = 0; field < targets.size(); ++field) {
      if (targets[field] == nullptr) continue;
      resize(*targets[field], piece.rows);
      targets[field]->texts = std::move(piece.texts[field]);
      if (layout_.fields[field].kind == Kind::undecided && are_all_numbers(targets[field]->texts)) {
        to_numbers(table, *targets[field]);
      }
    }
    RowTexts texts;
    texts.blocks.push_back(std::move(piece.echo));
    return Arrival{Dataset(std::move(table), choices_), std::move(texts)};
  }

  static TableColumn column_for(const Field& field) {
    if (field.kind != Kind::number && field.kind != Kind::date) {
      return {field.name, TableColumn::Codes()};
    }
    return {.name = field.name, .dates = field.kind == Kind::date};
  }

  static void resize(TableColumn& column, std::size_t rows) {
    std::visit([&](auto& cells) { cells.resize(rows); }, column.cells);
  }

  void hand_over(const Arrival& arrival) {
    for (const std::string& warning : arrival.data.warnings()) {
      if (!input_.warn || warned_.size() == most_warnings || !warned_.insert(warning).second)
        continue;
      input_.warn(warning + (warned_.size() == most_warnings ? " (no more warnings follow)" : ""));
    }
    listener_.rows(arrival);
  }

  const LiveInput& input_;
  const Listener& listener_;
  Choices choices_;
  Layout layout_;
  std::string opening_;  ///< The text up to the first rows.
  bool announced_ = false;
  bool named_ = true;
  std::set<std::string> warned_;
};

}  // namespace

void read_live(const LiveInput& input, const Listener& listener) {
  if (!input.choices.model) fail("a live table needs the schema of its model");
  LiveReader reader(input, listener);
  arrives_at_once(input) ? reader.read_at_once() : reader.read_in_chunks();
}

}  // namespace onegin::io
