#include "io/table/header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/dictionary.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/cells.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

/// Judges the records at the top of an excerpt.
class Judge {
 public:
  Judge(const Excerpt& excerpt, const Choices& choices)
      : records_(excerpt.records), width_(excerpt.width), choices_(choices) {
    for (std::size_t column = 0; column < width_; ++column) {
      const Content content = excerpt.content(column);
      if (content == Content::number || content == Content::date) typed_.push_back(column);
    }
    constexpr std::size_t most_titles = 30;
    while (top_ + 1 < records_.size() && records_[top_ + 1].comment && records_[top_].comment)
      ++top_;
    limit_ = std::min(records_.size(), top_ + most_titles);
  }

  std::optional<std::size_t> header() const {
    if (const auto named = with_wanted_names()) return named;
    std::optional<std::size_t> best;
    for (std::size_t index = start(); index < limit_ && !is_data(index); ++index) {
      if (!is_wide_enough(index)) continue;
      if (!best || is_better(index, *best)) best = index;
      if (typed_.empty() && !is_title(index) && names_in(index) + 1 >= width_) break;
    }
    return best;
  }

  /// The first record that is as wide as the table and no title.
  std::size_t first_full() const {
    for (std::size_t index = top_; index < limit_; ++index) {
      if (!records_[index].comment && (is_data(index) || cells(index).size() >= width_))
        return index;
    }
    return top_;
  }

 private:
  const std::vector<std::string>& cells(std::size_t index) const { return records_[index].cells; }

  /// R leaves the column of row names out of the header.
  bool is_wide_enough(std::size_t index) const {
    const std::size_t size = cells(index).size();
    return records_[index].comment ? size == width_ : size + 1 >= width_;
  }

  std::size_t names_in(std::size_t index) const {
    return std::min<std::size_t>(
        width_, std::count_if(cells(index).begin(), cells(index).end(),
                              [](const std::string& cell) { return !is_missing_number(cell); }));
  }

  bool is_title(std::size_t index) const {
    const std::string& first = cells(index)[0];
    const bool set_apart =
        index + 1 < records_.size() &&
        (records_[index + 1].after_blank || cells(index + 1) == std::vector<std::string>(1));
    if (records_[index].comment || first.ends_with(':') || first.starts_with("sep=")) return true;
    if (width_ > 1 && names_in(index) == 1) return !first.empty();
    return set_apart && (cells(index).size() != width_ || first.find(' ') != std::string::npos);
  }

  bool is_better(std::size_t index, std::size_t best) const {
    if (names_in(index) == 0) return false;
    if (is_title(best) && !is_title(index)) return true;
    return names_in(index) > names_in(best) &&
           (!cells(best)[0].empty() || names_in(best) + 1 < width_);
  }

  std::size_t count_typed(std::size_t index, bool words) const {
    return std::count_if(typed_.begin(), typed_.end(), [&](std::size_t column) {
      if (column >= cells(index).size()) return false;
      const Content content = content_of(cells(index)[column]);
      return content != Content::missing && (content == Content::word) == words;
    });
  }

  /// A block of notes may look like data, but a blank line parts it from a row of names.
  std::size_t start() const {
    for (std::size_t index = top_ + 1; width_ > 1 && !typed_.empty() && index < limit_; ++index) {
      if (records_[index].after_blank && names_in(index) == width_ &&
          count_typed(index, true) == typed_.size() && typed_.size() > 1) {
        return index;
      }
    }
    return top_;
  }

  /// Whether the cells count from 0 as the default names of pandas do, above other numbers.
  bool is_numbered(std::size_t index) const {
    const bool indexed = cells(index)[0].empty();
    for (std::size_t column = indexed ? 1 : 0, name = 0; column < cells(index).size(); ++column) {
      if (cells(index)[column] != std::to_string(name++)) return false;
    }
    const auto has_point = [](const Record& record) {
      return record.cells.back().find('.') != std::string::npos;
    };
    return cells(index).size() > 1 &&
           (indexed || (index + 1 < limit_ &&
                        std::all_of(&records_[index + 1], records_.data() + limit_, has_point)));
  }

  bool is_symbol(std::size_t index, std::size_t column) const {
    const std::string& cell = cells(index)[column];
    const auto knows = [&](const Column& known) {
      return std::count(known.symbols.begin(), known.symbols.end(), cell) > 0;
    };
    const auto repeats = [&](const Record& record) {
      return column < record.cells.size() && record.cells[column] == cell;
    };
    return (choices_.model &&
            std::any_of(choices_.model->columns.begin(), choices_.model->columns.end(), knows)) ||
           std::any_of(records_.data() + index + 1, records_.data() + records_.size(), repeats);
  }

  bool is_data(std::size_t index) const {
    if (records_[index].comment || is_numbered(index)) return false;
    if (!typed_.empty())
      return count_typed(index, false) >= std::max<std::size_t>(1, count_typed(index, true));
    for (std::size_t column = 0; column < width_; ++column) {
      if (column == cells(index).size() || !is_symbol(index, column)) return false;
    }
    return true;
  }

  /// The last such record above the data, as a title may mention the names too.
  std::optional<std::size_t> with_wanted_names() const {
    const std::vector<std::string> wanted = wanted_columns(choices_);
    std::optional<std::size_t> last;
    for (std::size_t index = top_; !wanted.empty() && index < limit_; ++index) {
      if (last && is_data(index)) break;
      const NameIndex names(cells(index));
      const auto is_here = [&](const std::string& name) { return names.find(name).has_value(); };
      if (std::all_of(wanted.begin(), wanted.end(), is_here) && !is_data(index)) last = index;
    }
    return last;
  }

  const std::vector<Record>& records_;
  std::size_t width_;
  const Choices& choices_;
  std::vector<std::size_t> typed_;  ///< The columns of numbers or dates.
  std::size_t top_ = 0;             ///< Past all the leading comments but the last.
  std::size_t limit_ = 0;
};

/// Whether the rows have one cell more than the header because each begins with its name.
bool has_row_names(const Excerpt& excerpt, std::size_t header) {
  const std::span<const Record> rows = std::span(excerpt.records).subspan(header + 1);
  if (excerpt.records[header].cells.size() + 1 != excerpt.width || rows.size() < 2) return false;
  Dictionary names;
  for (const Record& row : rows) names.add(row.cells[0]);
  return names.texts().size() == rows.size() &&
         std::any_of(rows.begin(), rows.end(),
                     [](const Record& row) { return !row.cells.back().empty(); });
}

std::vector<std::string> distinct_names(const std::vector<std::string>& cells) {
  Dictionary names;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    std::string name(trimmed(unguarded(cells[column])));
    if (name.empty() && column > 0) name = name_by_position(column);
    while (names.find(name) >= 0) name += fmt::format(".{}", column + 1);
    names.add(name);
  }
  return names.take();
}

}  // namespace

Header find_header(const Excerpt& excerpt, std::optional<bool> present, const Choices& choices) {
  const Judge judge(excerpt, choices);
  std::optional<std::size_t> found = present == false ? std::nullopt : judge.header();
  const std::size_t top = found.value_or(judge.first_full());
  Header header;
  header.present = found || present == true;
  header.first_record = header.present ? top + 1 : top;
  header.titles = std::count_if(
      excerpt.records.data(), excerpt.records.data() + top,
      [](const Record& record) { return !record.comment && !record.cells[0].starts_with("sep="); });
  if (header.present) {
    std::vector<std::string> cells = excerpt.records[top].cells;
    header.row_names = has_row_names(excerpt, top);
    if (header.row_names) cells.insert(cells.begin(), "");
    if (cells.size() > excerpt.width && cells.back().empty()) cells.pop_back();
    header.names = distinct_names(cells);
  } else {
    for (std::size_t column = 0; column < excerpt.width; ++column)
      header.names.push_back(name_by_position(column));
  }
  return header;
}

}  // namespace onegin::io
