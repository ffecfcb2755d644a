#include "io/csv_text.hpp"
#include "onegin/write.hpp"

namespace onegin {

void write_scores(Output& output, const FileScore& score) {
  std::string text = "sequence,steps,log_likelihood\n";
  for (std::size_t sequence = 0; sequence < score.ids.size(); ++sequence) {
    text += io::csv_cell(score.ids[sequence]) + ',';
    io::append_number(text, score.lengths[sequence], ',');
    io::append_number(text, score.log_likelihoods[sequence], '\n');
    io::write_if_full(output, text);
  }
  output.write(text);
}

}  // namespace onegin
