#include "io/table/excerpt.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/dictionary.hpp"
#include "io/limits.hpp"
#include "io/table/cells.hpp"
#include "io/table/dates.hpp"
#include "io/table/scanner.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t most_records = 400;
constexpr std::size_t most_comments = 10000;

std::vector<Record> first_records(std::string_view text, char delimiter) {
  std::vector<Record> records;
  Scanner scanner(text, delimiter);
  std::size_t comments = 0;
  bool after_blank = false;
  while (!scanner.done() && records.size() < most_records + std::min(comments, most_comments)) {
    if (scanner.look() != Scanner::Line::filled) {
      scanner.skip_line();
      after_blank = true;
      continue;
    }
    const std::size_t offset = scanner.position() - text.data();
    Record record{{},
                  offset,
                  0,
                  scanner.line(),
                  std::exchange(after_blank, false),
                  text.substr(offset).starts_with("# ")};
    if (record.comment) {
      ++comments;
      scanner = Scanner(text.substr(offset + 2), delimiter, record.line);
    }
    try {
      do {
        record.cells.emplace_back(scanner.cell());
      } while (!scanner.record_ended() && record.cells.size() <= max_columns);
    } catch (const Error&) {
      break;  // If this is the right delimiter, the reader reports it with its place.
    }
    record.end = scanner.position() - text.data();
    records.push_back(std::move(record));
    if (!scanner.record_ended()) break;
  }
  return records;
}

bool has_numbers_or_dates(const Excerpt& excerpt) {
  for (std::size_t column = 0; column < excerpt.width; ++column) {
    const Content content = excerpt.content(column);
    if (content == Content::number || content == Content::date) return true;
  }
  return false;
}

/// Whether a header without a comma stands right above numbers such as 1,5.
bool is_one_column_with_commas(const Excerpt& lines) {
  const std::vector<Record>& records = lines.records;
  if (records.size() < 3 || records[1].after_blank ||
      records[0].cells[0].find(',') != std::string::npos)
    return false;
  const auto is_number = [](const Record& record) {
    return is_missing_number(record.cells[0]) || parse_number(record.cells[0], ',');
  };
  const auto has_comma = [](const Record& record) {
    return record.cells[0].find(',') != std::string::npos;
  };
  return !is_number(records[0]) && std::all_of(records.begin() + 1, records.end(), is_number) &&
         std::count_if(records.begin(), records.end(), has_comma) >= 2;
}

bool has_commas_only_in_numbers(const Excerpt& excerpt) {
  const auto is_sound = [](const std::string& cell) {
    return cell.find(',') == std::string::npos ||
           (!cell.ends_with(',') && content_of(cell) == Content::number);
  };
  const std::vector<Record>& records = excerpt.records;
  return std::all_of(records.data() + records.size() / 2, records.data() + records.size(),
                     [&](const Record& record) {
                       return std::all_of(record.cells.begin(), record.cells.end(), is_sound);
                     });
}

}  // namespace

Content content_of(std::string_view cell) {
  cell = trimmed(cell);
  if (is_missing_number(cell)) return Content::missing;
  if (parse_number(cell, '.') || parse_number(cell, ',')) return Content::number;
  const bool date =
      parse_date(cell, DateOrder::day_first) || parse_date(cell, DateOrder::month_first);
  return date ? Content::date : Content::word;
}

Excerpt::Excerpt(std::string_view text, char delimiter)
    : delimiter(delimiter), records(first_records(text, delimiter)) {
  std::map<std::size_t, double> counts;
  double total = 0;
  for (const Record& record : records) {
    if (record.comment) continue;
    ++counts[record.cells.size()];
    ++total;
  }
  for (const auto& [cells, count] : counts) {
    if (count / total < uniformity) continue;
    uniformity = count / total;
    width = cells;
  }
}

Content Excerpt::content(std::size_t column, std::size_t first_record) const {
  std::array<std::size_t, 4> counts{};
  for (std::size_t index = first_record; index < records.size(); ++index) {
    const Record& record = records[index];
    if (record.comment || record.cells.size() < width || record.cells.size() <= column) continue;
    ++counts[static_cast<int>(content_of(record.cells[column]))];
  }
  counts[static_cast<int>(Content::missing)] = 0;
  return static_cast<Content>(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

Excerpt best_excerpt(std::string_view text) {
  if (Excerpt lines(text, no_delimiter); is_one_column_with_commas(lines)) return lines;
  Excerpt best(text, ',');
  for (const char delimiter : {'|', ';', '\t'}) {
    Excerpt other(text, delimiter);
    if (other.width > 1 && (best.width <= 1 || other.uniformity >= best.uniformity))
      best = std::move(other);
  }
  Excerpt aligned(text, ' ');
  const bool rivals = best.delimiter == ',' && aligned.uniformity > best.uniformity &&
                      has_commas_only_in_numbers(aligned);
  if (best.width > 1 && !rivals) return best;
  const bool divided =
      aligned.width > 1 &&
      (aligned.uniformity == 1 || (aligned.uniformity > 0.5 && has_numbers_or_dates(aligned)));
  return divided ? aligned : best;
}

bool looks_like_table(std::string_view text) {
  constexpr std::size_t longest_value = 32;
  const Excerpt excerpt = best_excerpt(text);
  const std::vector<Record>& records = excerpt.records;
  if (records.size() < 2) return false;
  const bool typed = has_numbers_or_dates(excerpt) && excerpt.uniformity >= 0.5;
  if (excerpt.width > 1) return typed || excerpt.uniformity > 0.9;
  Dictionary lines;
  for (const Record& record : records) lines.add(record.cells[0]);
  const bool repeated = 3 * lines.texts().size() <= 2 * records.size();
  return records[records.size() / 2].cells[0].size() <= longest_value && (typed || repeated);
}

}  // namespace onegin::io
