#include <algorithm>

#include "io/csv_text.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/results/positions.hpp"
#include "io/results/result_columns.hpp"
#include "io/table/scanner.hpp"
#include "onegin/write.hpp"

namespace onegin {
namespace {

/// The input's own words for the time of a step.
class TimeLabels {
 public:
  TimeLabels(const Dataset& data, const RowTexts& rows, std::size_t steps)
      : rows_(rows), firsts_(io::first_rows(rows)) {
    const io::NameIndex modelled(data.schema().column_names());
    const auto is_time = [&](const std::string& name) {
      return data.index().empty() ? io::is_name_of_time(name) && !modelled.find(name)
                                  : name == data.index();
    };
    column_ = std::find_if(rows.header.begin(), rows.header.end(), is_time) - rows.header.begin();
    if (!exist()) return;
    row_at_.assign(steps, data.rows());
    for (std::size_t row = 0; row < data.rows(); ++row) row_at_[data.step_of(row)] = row;
  }

  bool exist() const { return column_ < rows_.header.size(); }

  /// Empty for a step in a gap.
  std::string at(std::size_t step) const {
    const std::size_t row = row_at_[step];
    if (row == firsts_.back()) return "";
    const std::size_t block = io::interval_of(firsts_, row);
    const std::string record = std::string(rows_.blocks[block].row(row - firsts_[block])) + '\n';
    io::Scanner scanner(record, ',');
    for (std::size_t column = 0; column < column_; ++column) scanner.cell();
    return io::csv_cell(scanner.cell());
  }

 private:
  const RowTexts& rows_;
  std::vector<std::size_t> firsts_;
  std::size_t column_;
  std::vector<std::size_t> row_at_;
};

}  // namespace

SegmentWriter::SegmentWriter(Output& output, const Hmm& model)
    : output_(output), names_(io::csv_cells(full_schema(model).states)) {}

void SegmentWriter::write(const Dataset& data, const RowTexts& rows,
                          std::span<const State> states) {
  const Sequences sequences = data.sequences();
  const TimeLabels times(data, rows, states.size());
  if (data.position().first)
    text_ = times.exist() ? "sequence,state,start,end,length,from,to\n"
                          : "sequence,state,start,end,length\n";
  for (std::size_t sequence = 0; sequence < sequences.count(); ++sequence) {
    const std::string id = io::csv_cell(data.ids()[sequence]);
    const std::size_t first = sequences.offsets()[sequence];
    const std::size_t last =
        std::min(sequences.offsets()[sequence + 1], io::own_rows(data, states.size()));
    const std::size_t earlier = io::earlier_steps(data, sequence);
    for (std::size_t start = first, end = first; start < last; start = end) {
      while (end < last && states[end] == states[start]) ++end;
      if (start > first || earlier == 0 || states[start] != run_.state) {
        end_run();
        run_ = {id, states[start], earlier + start - first};
        if (times.exist()) run_.from = times.at(start) + ',';
      }
      run_.end = earlier + end - first;
      if (times.exist()) run_.to = times.at(end - 1) + ',';
    }
  }
  if (!data.position().last) return;
  end_run();
  output_.write(text_);
}

void SegmentWriter::end_run() {
  if (run_.end == run_.start) return;
  text_ += run_.id + ',' + (names_.empty() ? std::to_string(run_.state) : names_[run_.state]) + ',';
  for (const std::size_t number : {run_.start + 1, run_.end, run_.end - run_.start})
    io::append_number(text_, number, ',');
  text_.append(run_.from).append(run_.to).back() = '\n';
  io::write_if_full(output_, text_);
}

}  // namespace onegin
