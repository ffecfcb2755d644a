#include "io/large/piece_reader.hpp"

#include <algorithm>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "base/memory.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/observations.hpp"
#include "io/dataset/roles.hpp"
#include "io/limits.hpp"
#include "io/overflow.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

/// The rest is for the threads' working memory, and for buffers while they grow.
std::size_t room_for_rows(std::size_t memory) {
  constexpr std::size_t working = 256 * megabyte;
  return std::max(memory / 16, (memory - std::min(memory, working)) / 3);
}

/// At the end, so that the earlier pieces keep their numbers.
void add_new_texts(const Table& table, TableColumn& column, std::vector<std::string>& known) {
  if (table.format == Format::table && are_numerals(known)) to_numbers(table, column);
  to_text(column);
  Dictionary texts(known);
  for (const std::size_t code : natural_order(column.texts)) texts.add(column.texts[code]);
  known = texts.take();
}

}  // namespace

PieceReader::PieceReader(const Files& files, std::size_t results_per_row, RowTexts* rows)
    : files_(files), results_per_row_(results_per_row), rows_(rows), choices_(files.choices) {}

Census PieceReader::read(const Use& use) && {
  const Overflow overflow{room_for_rows(files_.memory > 0 ? files_.memory : usable_memory()),
                          results_per_row_,
                          [&](Table table) { take(std::move(table), false, use); }};
  take(read_table(files_.paths, files_.choices, files_.reading, rows_, overflow), true, use);
  return std::move(census_);
}

void PieceReader::take(Table table, bool last, const Use& use) {
  table.position = {census_.pieces == 0, last, earlier_steps_};
  if (!choices_.model && !last && table.format != Format::table && is_empty(table.columns[0])) {
    // A chromosome may begin with millions of N's.
    choices_.model = {.columns = {{table.columns[0].name}}};
  }
  if (choices_.model && !files_.choices.model) learn(table, *choices_.model);
  const Dataset data(std::move(table), choices_);
  census_.add(data);
  if (!data.position().whole()) {
    require_new_ids(data);
    choices_.model = data.schema();
    if (!files_.choices.model) choices_.columns.clear();  // The schema has the regressors too.
    const Sequences steps = data.sequences();
    if (steps.count() > 1) earlier_steps_ = 0;
    earlier_steps_ += steps.rows() - steps.offsets()[steps.count() - 1] - 1;
  }
  use(data);
}

void PieceReader::learn(Table& table, Schema& schema) const {
  for (Column& column : schema.columns) {
    if (table.format == Format::table && column.symbols.empty()) continue;
    const bool two_numbers = column.symbols.size() == 2 && are_numerals(column.symbols);
    add_new_texts(table, column_named(table, column.name), column.symbols);
    if (table.format == Format::table && two_numbers && column.symbols.size() > 2)
      refuse_third_number(table, column);
  }
  if (!choices_.labels.empty())
    add_new_texts(table, column_named(table, choices_.labels), schema.states);
}

/// The whole column would have been taken for numbers, unless the user said otherwise.
void PieceReader::refuse_third_number(const Table& table, const Column& column) const {
  const auto is_this = [&](const auto& entry) {
    return name_key(entry.first) == name_key(column.name);
  };
  if (!choices_.family.empty() ||
      std::any_of(choices_.families.begin(), choices_.families.end(), is_this)) {
    return;
  }
  fail("column {} has only two values before {}, and more after it; give its family, such as {}",
       in_quotes(column.name), table.where(0), choices_.spell("family", column.name + "=gaussian"));
}

void PieceReader::require_new_ids(const Dataset& data) {
  if (data.schema().format != Format::table || data.schema().by.empty()) return;
  const std::vector<std::string>& ids = data.ids();
  for (std::size_t sequence = data.position().first ? 0 : 1; sequence < ids.size(); ++sequence) {
    if (id_hashes_.insert(std::hash<std::string>()(ids[sequence])).second) continue;
    refuse_disorder(data.place(data.sequences().offsets()[sequence]), choices_);
  }
}

}  // namespace onegin::io
