#include "io/csv_text.hpp"
#include "io/dataset/roles.hpp"
#include "io/results/result_columns.hpp"
#include "onegin/random.hpp"
#include "onegin/write.hpp"

namespace onegin {

void write_sample(Output& output, const Hmm& model, const SampleOptions& options) {
  const Schema schema = full_schema(model);
  const bool with_ids = options.sequences > 1 || !schema.by.empty();
  std::vector<std::string> header;
  if (with_ids) header.push_back(schema.by.empty() ? "sequence" : io::guarded(schema.by));
  std::vector<std::vector<std::string>> symbols;
  for (const Column& column : schema.columns) {
    header.push_back(column.name.empty() ? io::name_by_position(symbols.size())
                                         : io::guarded(column.name));
    symbols.push_back(io::csv_cells(column.symbols));
  }
  StepResults results;
  const io::ResultColumns columns(model, results);
  std::string text = columns.header(header);
  Random seeds(options.seed);
  for (std::size_t sequence = 0; sequence < options.sequences; ++sequence) {
    const Sample sample =
        model.sample(options.steps, sequence == 0 ? options.seed : seeds(), options.given);
    results.states = sample.states;
    for (std::size_t step = 0; step < sample.states.size(); ++step) {
      if (with_ids) io::append_number(text, sequence, ',');
      for (std::size_t column = 0; column < symbols.size(); ++column) {
        io::append_value(text, sample.observations(step, column), symbols[column]);
      }
      columns.append(text, step);
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
