#include <algorithm>
#include <list>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/csv_text.hpp"
#include "io/live/reader.hpp"
#include "io/symbol_reader.hpp"
#include "models/live/rows.hpp"

namespace onegin {
namespace {

using io::append_number;

/// A step whose answer needs later rows.
struct Waiting {
  std::string
      cells;  ///< The input's, and a comma. Empty for a step in a gap, which is not written.
  std::vector<double> filtered;
  double log_likelihood = 0;
};

/// One id.
struct Track {
  Streams::Entry& entry;
  std::optional<Smoother> smoother;
  std::optional<Decoder> decoder;
  std::list<Waiting> waiting;
};

class Answers {
 public:
  Answers(Output& output, Streams& streams, const LiveInput& input, const FilterOptions& options)
      : output_(output),
        streams_(streams),
        choices_(input.choices),
        options_(options),
        row_(streams.model().columns()),
        missing_(row_.size(), not_a_number) {
    for (const std::string& name : choices_.model->states)
      states_.push_back(io::csv_cell(name) + ',');
  }

  void begin(const std::vector<std::string>& names) {
    std::vector<std::string> added = {"state"};
    for (const std::string& state : choices_.model->states) added.push_back("p_" + state);
    added.emplace_back("log_likelihood");
    const std::vector<std::string> of_symbols = {"sequence", "position",
                                                 std::string(io::symbol_column)};
    output_.write(io::csv_header(names.empty() ? of_symbols : names, added));
  }

  /// Takes the rows in their order, and before each any earlier steps of its sequence.
  void take(const io::Arrival& arrival) {
    const Dataset& data = arrival.data;
    const Sequences sequences = data.sequences();
    const std::span<const std::size_t> offsets = sequences.offsets();
    std::vector<Track*> tracks;
    for (std::size_t at = 0; at < sequences.count(); ++at) tracks.push_back(&track(arrival.id(at)));
    std::vector<std::size_t> next(offsets.begin(), offsets.end());
    for (std::size_t row = 0; row < data.rows(); ++row) {
      const std::size_t last = data.step_of(row);
      const std::size_t sequence =
          std::upper_bound(offsets.begin(), offsets.end(), last) - offsets.begin() - 1;
      for (std::size_t& step = next[sequence]; step <= last; ++step) {
        take_step(*tracks[sequence], arrival, sequences, sequence, step);
      }
    }
  }

  /// Answers the rows that still wait, with what is known.
  void finish() {
    flush();
    for (Track& own : tracks_) {
      if (own.smoother) release(own, own.smoother->rest());
      if (own.decoder) release(own, own.decoder->rest());
    }
    flush();
  }

  void flush() {
    output_.write(text_);
    text_.clear();
  }

 private:
  void take_step(Track& own, const io::Arrival& arrival, const Sequences& sequences,
                 std::size_t sequence, std::size_t step) {
    const std::size_t position = step - sequences.offsets()[sequence];
    const std::size_t row = arrival.row_at[step];
    std::size_t gap = position == 0 ? arrival.gap_before(row, own.entry.time, choices_) : 0;
    copy_rows(sequences, step, 1, row_.data());
    cells_.clear();
    if (row < arrival.rows.size()) cells_.append(arrival.rows[row]) += ',';
    if (arrival.rows.empty()) spell(arrival.data, sequence, position);
    arrival.data.explaining([&] {
      renumbering(sequence, position, step, [&] {
        for (; gap > 0; --gap) answer(own, missing_, "");
        answer(own, row_, cells_);
      });
    });
    if (row < arrival.times.size()) own.entry.time = arrival.times[row];
  }

  Track& track(const std::string& id) {
    Track*& found = by_id_[id];
    if (found != nullptr) return *found;
    found = &tracks_.emplace_back(Track{streams_[id]});
    if (options_.lag) found->smoother.emplace(found->entry.stream, *options_.lag);
    if (options_.max_delay) found->decoder.emplace(found->entry.stream, *options_.max_delay);
    return *found;
  }

  /// FASTA and running text have no rows to repeat.
  void spell(const Dataset& data, std::size_t sequence, std::size_t position) {
    const std::vector<std::string>& symbols = data.schema().columns[0].symbols;
    cells_ = io::csv_cell(data.ids()[sequence]) + ',';
    append_number(cells_, position + 1, ',');
    if (!std::isnan(row_[0])) cells_ += io::csv_cell(symbols.at(static_cast<std::size_t>(row_[0])));
    cells_ += ',';
  }

  void answer(Track& own, std::span<const double> row, std::string_view cells) {
    const double log_likelihood = own.entry.stream.step(row);
    const std::span<const double> filtered = own.entry.stream.probabilities();
    if (!own.smoother && !own.decoder)
      return write(cells, argmax(filtered), filtered, log_likelihood);
    own.waiting.push_back({std::string(cells), {filtered.begin(), filtered.end()}, log_likelihood});
    own.smoother ? release(own, own.smoother->step(row)) : release(own, own.decoder->step(row));
  }

  void release(Track& own, const Matrix& smoothed) {
    for (std::size_t row = 0; row < smoothed.rows(); ++row, own.waiting.pop_front()) {
      const Waiting& oldest = own.waiting.front();
      write(oldest.cells, argmax(smoothed.row(row)), smoothed.row(row), oldest.log_likelihood);
    }
  }

  void release(Track& own, const std::vector<State>& states) {
    for (std::size_t row = 0; row < states.size(); ++row, own.waiting.pop_front()) {
      const Waiting& oldest = own.waiting.front();
      write(oldest.cells, states[row], oldest.filtered, oldest.log_likelihood);
    }
  }

  void write(std::string_view cells, std::size_t state, std::span<const double> probabilities,
             double log_likelihood) {
    if (cells.empty()) return;
    text_.append(cells) += states_[state];
    for (const double probability : probabilities) append_number(text_, probability, ',');
    append_number(text_, log_likelihood, '\n');
    io::write_if_full(output_, text_);
  }

  Output& output_;
  Streams& streams_;
  const Choices& choices_;
  const FilterOptions& options_;
  std::vector<std::string> states_;
  std::list<Track> tracks_;  ///< In order of first appearance.
  std::unordered_map<std::string, Track*> by_id_;
  std::vector<double> row_;  ///< The values of the row being taken, as `cells_` is its text.
  std::vector<double> missing_;
  std::string cells_;
  std::string text_;
};

}  // namespace

void filter_table(Output& output, Streams& streams, const LiveInput& input,
                  const FilterOptions& options) {
  if (options.lag && options.max_delay) fail("give a lag or a Viterbi delay, not both");
  if (!input.choices.model) fail("a live table needs the schema of its model");
  Answers answers(output, streams, input, options);
  try {
    io::read_live(input, {[&](const std::vector<std::string>& names) { answers.begin(names); },
                          [&](const io::Arrival& arrival) {
                            answers.take(arrival);
                            answers.flush();
                            if (options.answered) options.answered();
                          }});
  } catch (const Error&) {
    answers.finish();
    throw;
  }
  answers.finish();
}

void learn_table(OnlineFit& fit, const LiveInput& input, const std::function<void()>& taken) {
  std::unordered_map<std::string, double> times;
  const auto take = [&](const io::Arrival& arrival) {
    const Dataset& data = arrival.data;
    const Sequences sequences = data.sequences();
    const std::span<const std::size_t> row_at = arrival.row_at;
    for (std::size_t sequence = 0; sequence < sequences.count(); ++sequence) {
      const std::string id = arrival.id(sequence);
      if (!arrival.times.empty()) {
        double& time = times.try_emplace(id, not_a_number).first->second;
        const std::size_t gap =
            arrival.gap_before(row_at[sequences.offsets()[sequence]], time, input.choices);
        if (gap > 0) fit.push(Matrix::filled(gap, sequences.columns(), not_a_number), 0, id);
        time = arrival.times[row_at[sequences.offsets()[sequence + 1] - 1]];
      }
      data.explaining([&] { fit.push(sequences, sequence, id); });
    }
    taken();
  };
  io::read_live(input, {[](const std::vector<std::string>& /*names*/) {}, take});
  fit.finish();
  if (fit.rows() == 0) fail("there are no rows to learn from");
}

}  // namespace onegin
