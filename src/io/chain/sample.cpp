#include <utility>

#include "io/csv_text.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/random.hpp"

namespace onegin {

void write_sample(Output& output, const MarkovChain& chain, const SampleOptions& options,
                  std::span<const State> history) {
  const Schema& schema = chain.schema();
  const bool with_ids = options.sequences > 1 || !schema.by.empty();
  std::string text = with_ids ? io::csv_cell(schema.by.empty() ? "sequence" : schema.by) + ',' : "";
  text += io::csv_cell(schema.columns[0].name.empty() ? "state" : schema.columns[0].name) + '\n';
  std::vector<std::string> cells;
  for (State state = 0; std::cmp_less(state, chain.states()); ++state) {
    cells.push_back(io::csv_cell(chain.name(state)) + '\n');
  }
  Random seeds(options.seed);
  for (std::size_t sequence = 0; sequence < options.sequences; ++sequence) {
    const std::uint64_t seed = sequence == 0 ? options.seed : seeds();
    for (const State state : chain.sample(options.steps, seed, history)) {
      if (with_ids) io::append_number(text, sequence, ',');
      text += cells[state];
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
