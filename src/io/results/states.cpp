#include <algorithm>
#include <array>

#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "io/csv_text.hpp"
#include "io/results/positions.hpp"
#include "io/results/result_columns.hpp"
#include "onegin/write.hpp"

namespace onegin {
namespace {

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

/// The usual case, sized first so that each row is two plain copies.
template <class StepOf>
void append_states(std::string& text, const RowTexts::Block& block, std::size_t count,
                   const io::ResultColumns& columns, StepOf step_of) {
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

void write_symbols(Output& output, const Dataset& data, const io::ResultColumns& columns,
                   unsigned threads) {
  constexpr std::size_t block = 16384;
  const Sequences sequences = data.sequences();
  const std::span<const std::size_t> offsets = sequences.offsets();
  const std::vector<std::string> ids = io::csv_cells(data.ids());
  const std::vector<std::string> symbols = io::csv_cells(data.schema().columns[0].symbols);
  const std::size_t steps = io::own_rows(data, sequences.rows());
  const std::array<std::string, 3> names = {"sequence", "position", data.schema().columns[0].name};
  if (data.position().first) output.write(columns.header(names));
  write_blocks(output, divide_up(steps, block), threads, [&](std::size_t index, std::string& text) {
    std::size_t sequence = io::interval_of(offsets, index * block);
    for (std::size_t step = index * block; step < std::min(steps, (index + 1) * block); ++step) {
      while (step >= offsets[sequence + 1]) ++sequence;
      text.append(ids[sequence]) += ',';
      io::append_number(text, io::earlier_steps(data, sequence) + step - offsets[sequence] + 1,
                        ',');
      io::append_value(text, sequences.value(step, 0), symbols);
      columns.append(text, step);
    }
  });
}

}  // namespace

void write_states(Output& output, const Hmm& model, const Dataset& data, const RowTexts& rows,
                  const StepResults& results, Execution execution) {
  const io::ResultColumns columns(model, results);
  if (data.schema().format != Format::table)
    return write_symbols(output, data, columns, execution.threads);
  const std::vector<std::size_t> firsts = io::first_rows(rows);
  if (data.position().first) output.write(columns.header(rows.header));
  write_blocks(
      output, rows.blocks.size(), execution.threads, [&](std::size_t index, std::string& text) {
        const RowTexts::Block& block = rows.blocks[index];
        const std::size_t count =
            std::min(block.rows.size(), io::own_rows(data, data.rows()) - firsts[index]);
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

}  // namespace onegin
