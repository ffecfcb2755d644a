#include "onegin/write.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "emissions/combinations.hpp"
#include "io/csv_text.hpp"
#include "io/dataset/index_columns.hpp"
#include "io/dataset/roles.hpp"
#include "io/table/cells.hpp"
#include "io/table/scanner.hpp"
#include "io/text.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

using io::append_number;
using io::csv_cell;
using io::write_if_full;

std::vector<std::string> cells(std::span<const std::string> names) {
  std::vector<std::string> texts;
  for (const std::string& name : names) texts.push_back(csv_cell(name));
  return texts;
}

/// Adds an observation and a comma.
void append_value(std::string& text, double value, std::span<const std::string> symbols) {
  constexpr double exact_integers = 0x1p53;
  if (std::isnan(value)) {
    text += ',';
  } else if (!symbols.empty()) {
    text.append(symbols[static_cast<std::size_t>(value)]) += ',';
  } else if (value == std::floor(value) && std::abs(value) < exact_integers) {
    append_number(text, static_cast<std::int64_t>(value), ',');
  } else {
    append_number(text, value, ',');
  }
}

/// Writes the texts that `format(index, text)` makes on several threads, in order.
template <class Format>
void write_blocks(Output& output, std::size_t count, unsigned threads, Format format) {
  std::vector<std::string> texts(std::size_t{4} * thread_count(threads));
  for (std::size_t first = 0; first < count; first += texts.size()) {
    const std::size_t batch = std::min(texts.size(), count - first);
    parallel_for(batch, threads, [&](std::size_t index) {
      // Neighbouring strings share a cache line, so each grows apart from the others.
      std::string text = std::move(texts[index]);
      text.clear();
      format(first + index, text);
      texts[index] = std::move(text);
    });
    for (std::size_t index = 0; index < batch; ++index) output.write(texts[index]);
  }
}

/// Adds a state's cell, which ends in a comma, or its number if the states are too many to name.
void append_state(std::string& text, std::span<const std::string> cells, State state) {
  if (cells.empty()) return append_number(text, state, ',');
  text += cells[state];
}

/// The columns that are added to each row.
class ResultColumns {
 public:
  ResultColumns(const Hmm& model, const StepResults& results)
      : results_(results), sizes_(model.chain_sizes()) {
    const Schema schema = full_schema(model);
    if (results.paths.empty()) names_.emplace_back("state");
    for (std::size_t path = 1; path <= results.paths.size(); ++path) {
      names_.push_back("state_" + std::to_string(path));
    }
    for (std::size_t path = 1; path <= results.paths.size() && results.log_probabilities; ++path) {
      names_.push_back("log_probability_" + std::to_string(path));
      append_number(log_probabilities_, results.paths[path - 1].log_probability, ',');
    }
    for (const std::string& state : schema.states) {
      states_.push_back(csv_cell(state) + ',');
      if (results.probabilities != nullptr && sizes_.empty()) names_.push_back("p_" + state);
    }
    name_chain_columns();
    for (std::size_t at = 0; results.residuals != nullptr && at < results.residuals->columns();
         ++at) {
      const std::string& name = schema.columns[at].name;
      names_.push_back("residual_" + (name.empty() ? io::name_by_position(at) : name));
    }
  }

  std::string header(std::span<const std::string> input) const {
    return io::csv_header(input, names_);
  }

  bool are_just_states() const {
    return names_.size() == 1 && results_.paths.empty() && !states_.empty();
  }
  /// With a comma after it.
  std::string_view state(std::size_t step) const { return states_[results_.states[step]]; }

  void append(std::string& text, std::size_t step) const {
    if (results_.paths.empty()) append_state(text, states_, results_.states[step]);
    for (const Path& path : results_.paths) append_state(text, states_, path.states[step]);
    if (results_.log_probabilities) text += log_probabilities_;
    if (!sizes_.empty()) {
      for (const std::size_t own : split_combination(sizes_, results_.states[step]))
        append_number(text, own, ',');
    }
    if (results_.probabilities != nullptr) {
      for (const double value : results_.probabilities->row(step)) append_number(text, value, ',');
    }
    if (results_.residuals != nullptr) {
      for (const double value : results_.residuals->row(step)) append_value(text, value, {});
    }
    text.back() = '\n';
  }

 private:
  void name_chain_columns() {
    for (std::size_t chain = 0; chain < sizes_.size(); ++chain)
      names_.push_back("chain_" + std::to_string(chain));
    for (std::size_t chain = 0; chain < sizes_.size() && results_.probabilities != nullptr;
         ++chain) {
      for (std::size_t state = 0; state < sizes_[chain]; ++state)
        names_.push_back(fmt::format("p_chain_{}_{}", chain, state));
    }
  }

  const StepResults& results_;
  std::vector<std::size_t> sizes_;  ///< Of several hidden chains.
  std::vector<std::string> names_;
  std::vector<std::string> states_;
  std::string log_probabilities_;
};

/// The usual case, sized first so that each row is two plain copies.
template <class StepOf>
void append_states(std::string& text, const RowTexts::Block& block, std::size_t count,
                   const ResultColumns& columns, StepOf step_of) {
  std::size_t size = 0;
  for (std::size_t row = 0; row < count; ++row)
    size += block.rows[row].size + 1 + columns.state(step_of(row)).size();
  text.resize(size);
  char* next = text.data();
  for (std::size_t row = 0; row < count; ++row) {
    next = std::copy_n(&block.text[block.rows[row].first], block.rows[row].size, next);
    *next++ = ',';
    for (const char letter : columns.state(step_of(row))) *next++ = letter;
    next[-1] = '\n';
  }
}

/// The row at which each block starts.
std::vector<std::size_t> first_rows(const RowTexts& rows) {
  std::vector<std::size_t> firsts = {0};
  for (const RowTexts::Block& block : rows.blocks)
    firsts.push_back(firsts.back() + block.rows.size());
  return firsts;
}

/// The last of the rising `offsets` that is not beyond `position`.
std::size_t interval_of(std::span<const std::size_t> offsets, std::size_t position) {
  return std::upper_bound(offsets.begin(), offsets.end(), position) - offsets.begin() - 1;
}

/// Leaves out a row that the next piece begins with.
std::size_t own(const Dataset& data, std::size_t rows) {
  return rows - (data.position().last ? 0 : 1);
}

std::size_t earlier_steps(const Dataset& data, std::size_t sequence) {
  return sequence == 0 ? data.position().earlier_steps : 0;
}

void write_symbols(Output& output, const Dataset& data, const ResultColumns& columns,
                   unsigned threads) {
  constexpr std::size_t block = 16384;
  const Sequences sequences = data.sequences();
  const std::span<const std::size_t> offsets = sequences.offsets();
  const std::vector<std::string> ids = cells(data.ids());
  const std::vector<std::string> symbols = cells(data.schema().columns[0].symbols);
  const std::size_t steps = own(data, sequences.rows());
  if (data.position().first)
    output.write(columns.header(std::array<std::string, 3>{"sequence", "position", "symbol"}));
  write_blocks(output, divide_up(steps, block), threads, [&](std::size_t index, std::string& text) {
    std::size_t sequence = interval_of(offsets, index * block);
    for (std::size_t step = index * block; step < std::min(steps, (index + 1) * block); ++step) {
      while (step >= offsets[sequence + 1]) ++sequence;
      text.append(ids[sequence]) += ',';
      append_number(text, earlier_steps(data, sequence) + step - offsets[sequence] + 1, ',');
      append_value(text, sequences.value(step, 0), symbols);
      columns.append(text, step);
    }
  });
}

/// The input's own words for the time of a step.
class TimeLabels {
 public:
  TimeLabels(const Dataset& data, const RowTexts& rows, std::size_t steps)
      : rows_(rows), firsts_(first_rows(rows)) {
    column_ = std::find_if(rows.header.begin(), rows.header.end(),
                           [&](const std::string& name) {
                             return data.index().empty()
                                        ? io::is_name_of_time(name) &&
                                              !io::find_name(data.schema().column_names(), name)
                                        : name == data.index();
                           }) -
              rows.header.begin();
    if (!exist()) return;
    row_at_.assign(steps, data.rows());
    for (std::size_t row = 0; row < data.rows(); ++row) row_at_[data.step_of(row)] = row;
  }

  bool exist() const { return column_ < rows_.header.size(); }

  /// Empty for a step in a gap.
  std::string at(std::size_t step) const {
    const std::size_t row = row_at_[step];
    if (row == firsts_.back()) return "";
    const std::size_t block = interval_of(firsts_, row);
    const std::string record = std::string(rows_.blocks[block].row(row - firsts_[block])) + '\n';
    io::Scanner scanner(record, ',');
    for (std::size_t column = 0; column < column_; ++column) scanner.cell();
    return csv_cell(scanner.cell());
  }

 private:
  const RowTexts& rows_;
  std::vector<std::size_t> firsts_;
  std::size_t column_;
  std::vector<std::size_t> row_at_;
};

}  // namespace

void write_states(Output& output, const Hmm& model, const Dataset& data, const RowTexts& rows,
                  const StepResults& results, Execution execution) {
  const ResultColumns columns(model, results);
  if (data.schema().format != Format::table)
    return write_symbols(output, data, columns, execution.threads);
  const std::vector<std::size_t> firsts = first_rows(rows);
  if (data.position().first) output.write(columns.header(rows.header));
  write_blocks(
      output, rows.blocks.size(), execution.threads, [&](std::size_t index, std::string& text) {
        const RowTexts::Block& block = rows.blocks[index];
        const std::size_t count =
            std::min(block.rows.size(), own(data, data.rows()) - firsts[index]);
        if (columns.are_just_states()) {
          return append_states(text, block, count, columns,
                               [&](std::size_t row) { return data.step_of(firsts[index] + row); });
        }
        for (std::size_t row = 0; row < count; ++row) {
          text.append(block.row(row)) += ',';
          columns.append(text, data.step_of(firsts[index] + row));
        }
      });
}

SegmentWriter::SegmentWriter(Output& output, const Hmm& model)
    : output_(output), names_(cells(full_schema(model).states)) {}

void SegmentWriter::write(const Dataset& data, const RowTexts& rows,
                          std::span<const State> states) {
  const Sequences sequences = data.sequences();
  const TimeLabels times(data, rows, states.size());
  if (data.position().first)
    text_ = times.exist() ? "sequence,state,start,end,length,from,to\n"
                          : "sequence,state,start,end,length\n";
  for (std::size_t sequence = 0; sequence < sequences.count(); ++sequence) {
    const std::string id = csv_cell(data.ids()[sequence]);
    const std::size_t first = sequences.offsets()[sequence];
    const std::size_t last = std::min(sequences.offsets()[sequence + 1], own(data, states.size()));
    const std::size_t earlier = earlier_steps(data, sequence);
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
    append_number(text_, number, ',');
  text_.append(run_.from).append(run_.to).back() = '\n';
  write_if_full(output_, text_);
}

void write_scores(Output& output, const FileScore& score) {
  std::string text = "sequence,steps,log_likelihood\n";
  for (std::size_t sequence = 0; sequence < score.ids.size(); ++sequence) {
    text += csv_cell(score.ids[sequence]) + ',';
    append_number(text, score.lengths[sequence], ',');
    append_number(text, score.log_likelihoods[sequence], '\n');
    write_if_full(output, text);
  }
  output.write(text);
}

void write_sample(Output& output, const Hmm& model, const SampleOptions& options) {
  const Schema schema = full_schema(model);
  const bool with_ids = options.sequences > 1 || !schema.by.empty();
  std::vector<std::string> header;
  if (with_ids) header.push_back(schema.by.empty() ? "sequence" : io::guarded(schema.by));
  std::vector<std::vector<std::string>> symbols;
  for (const Column& column : schema.columns) {
    header.push_back(column.name.empty() ? io::name_by_position(symbols.size())
                                         : io::guarded(column.name));
    symbols.push_back(cells(column.symbols));
  }
  StepResults results;
  const ResultColumns columns(model, results);
  std::string text = columns.header(header);
  Random seeds(options.seed);
  for (std::size_t sequence = 0; sequence < options.sequences; ++sequence) {
    const Sample sample =
        model.sample(options.steps, sequence == 0 ? options.seed : seeds(), options.given);
    results.states = sample.states;
    for (std::size_t step = 0; step < sample.states.size(); ++step) {
      if (with_ids) append_number(text, sequence, ',');
      for (std::size_t column = 0; column < symbols.size(); ++column) {
        append_value(text, sample.observations(step, column), symbols[column]);
      }
      columns.append(text, step);
      write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
