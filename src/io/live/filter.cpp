#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "io/csv_text.hpp"
#include "io/live/reader.hpp"
#include "io/live/rows.hpp"
#include "io/symbol_reader.hpp"

namespace onegin {
namespace {

using io::append_number;

void append_probabilities(std::string& text, std::span<const double> probabilities) {
  for (const double probability : probabilities) append_number(text, probability, ',');
}

std::vector<std::string_view> texts_by_row(const RowTexts& texts) {
  std::vector<std::string_view> rows;
  for (const RowTexts::Block& block : texts.blocks) {
    for (std::size_t row = 0; row < block.rows.size(); ++row) rows.push_back(block.row(row));
  }
  return rows;
}

/// The options of the command that make such a follower.
std::string spell_delay(const Follower& follower) {
  const Backlog* backlog = backlog_of(follower);
  if (backlog == nullptr) return "";
  const bool smooths = std::holds_alternative<Smoother>(follower);
  return fmt::format("{} {}", smooths ? "--lag" : "--viterbi --max-delay", backlog->delay);
}

class Answers {
 public:
  Answers(Output& output, Streams& streams, const Choices& choices, const FilterOptions& options)
      : output_(output),
        streams_(streams),
        choices_(choices),
        options_(options),
        missing_(streams.model().columns(), not_a_number) {
    for (const std::string& name : choices_.model->states)
      states_.push_back(io::csv_cell(name) + ',');
    for (auto& [id, entry] : streams_.entries) adopt(entry);
  }

  void begin(const std::vector<std::string>& names) {
    std::vector<std::string> added = {"state"};
    for (const std::string& state : choices_.model->states) added.push_back("p_" + state);
    added.emplace_back("log_likelihood");
    const std::string& symbol = choices_.model->columns[0].name;
    const std::vector<std::string> of_symbols = {
        "sequence", "position", symbol.empty() ? std::string(io::symbol_column) : symbol};
    const std::string header = io::csv_header(names.empty() ? of_symbols : names, added);
    if (header != streams_.header && streams_.waiting_rows() > 0)
      fail("rows of other columns still wait; answer them first, with --finish and no input");
    streams_.header = header;
    output_.write(header);
    begun_ = true;
  }

  void take(const io::Arrival& arrival) {
    std::vector<Streams::Entry*> entries;
    std::vector<double*> times;
    for (const std::string& id : arrival.data.ids()) {
      const bool known = streams_.entries.contains(id);
      entries.push_back(&streams_[id]);
      if (!known) adopt(*entries.back());
      times.push_back(&entries.back()->time);
    }
    const std::vector<std::string_view> texts = texts_by_row(arrival.texts);
    io::for_each_live_row(arrival.data, times, choices_, [&](const io::LiveRow& row) {
      Streams::Entry& entry = *entries[row.sequence];
      if (row.gap > 0) cross_gap(entry, row);
      if (texts.empty()) {
        spell_symbol(arrival.data, row, entry);
      } else {
        cells_ = texts[row.index];
      }
      cells_ += ',';
      answer(entry, row.values, cells_);
    });
    flush();
  }

  /// Answers the rows that still wait, with what is known.
  void finish() {
    if (!begun_ && streams_.waiting_rows() > 0) text_ = streams_.header;
    for (auto& [id, entry] : streams_.entries) {
      if (const auto* smoother = std::get_if<Smoother>(&entry.follower))
        release(entry, smoother->rest());
      if (const auto* decoder = std::get_if<Decoder>(&entry.follower))
        release(entry, decoder->rest());
      entry.follower = Stream(stream_of(entry.follower));
    }
  }

  void flush() {
    output_.write(text_);
    text_.clear();
  }

 private:
  /// Gives an entry the follower that the options ask for.
  void adopt(Streams::Entry& entry) const {
    const Stream& stream = stream_of(entry.follower);
    Follower wanted = options_.lag         ? Follower(Smoother(stream, *options_.lag))
                      : options_.max_delay ? Follower(Decoder(stream, *options_.max_delay))
                                           : Follower(stream);
    const std::string saved = spell_delay(entry.follower);
    if (spell_delay(wanted) == saved) return;
    if (!entry.waiting.empty())
      fail("rows wait in the saved state under {}; give that again, and --finish to end it", saved);
    entry.follower = std::move(wanted);
  }

  /// FASTA and running text have no rows to repeat.
  void spell_symbol(const Dataset& data, const io::LiveRow& row, const Streams::Entry& entry) {
    const std::vector<std::string>& symbols = data.schema().columns[0].symbols;
    cells_ = io::csv_cell(data.ids()[row.sequence]) + ',';
    append_number(cells_, stream_of(entry.follower).state().steps + 1, ',');
    if (!std::isnan(row.values[0]))
      cells_ += io::csv_cell(symbols.at(static_cast<std::size_t>(row.values[0])));
  }

  /// A copy goes first, so that a row which is refused leaves its gap to be crossed later.
  void cross_gap(Streams::Entry& entry, const io::LiveRow& row) {
    Stream scout = stream_of(entry.follower);
    io::step_across_gap(scout, row);
    for (std::size_t step = 0; step < row.gap; ++step) answer(entry, missing_, "");
  }

  /// A step without cells is not written.
  void answer(Streams::Entry& entry, std::span<const double> row, std::string_view cells) {
    if (auto* smoother = std::get_if<Smoother>(&entry.follower)) {
      const Matrix smoothed = smoother->step(row);
      std::string& after = entry.waiting.emplace_back(Streams::Waiting{std::string(cells)}).after;
      append_number(after, smoother->stream().last_log_likelihood(), '\n');
      release(entry, smoothed);
    } else if (auto* decoder = std::get_if<Decoder>(&entry.follower)) {
      const std::vector<State> settled = decoder->step(row);
      std::string& after = entry.waiting.emplace_back(Streams::Waiting{std::string(cells)}).after;
      append_filtered(after, decoder->stream());
      release(entry, settled);
    } else {
      auto& stream = std::get<Stream>(entry.follower);
      stream.step(row);
      if (cells.empty()) return;
      begin_row(cells, argmax(stream.probabilities()));
      append_filtered(text_, stream);
    }
  }

  static void append_filtered(std::string& text, const Stream& stream) {
    append_probabilities(text, stream.probabilities());
    append_number(text, stream.last_log_likelihood(), '\n');
  }

  void release(Streams::Entry& entry, const Matrix& smoothed) {
    for (std::size_t row = 0; row < smoothed.rows(); ++row)
      release_oldest(entry, argmax(smoothed.row(row)), smoothed.row(row));
  }

  void release(Streams::Entry& entry, const std::vector<State>& states) {
    for (const State state : states) release_oldest(entry, state, {});
  }

  void release_oldest(Streams::Entry& entry, std::size_t state, std::span<const double> smoothed) {
    if (const Streams::Waiting& oldest = entry.waiting.front(); !oldest.before.empty()) {
      begin_row(oldest.before, state);
      append_probabilities(text_, smoothed);
      text_ += oldest.after;
    }
    entry.waiting.pop_front();
  }

  void begin_row(std::string_view cells, std::size_t state) {
    io::write_if_full(output_, text_);
    text_.append(cells) += states_[state];
  }

  Output& output_;
  Streams& streams_;
  const Choices& choices_;
  const FilterOptions& options_;
  std::vector<std::string> states_;
  std::vector<double> missing_;
  std::string cells_;
  std::string text_;
  bool begun_ = false;
};

}  // namespace

void filter_table(Output& output, Streams& streams, const LiveInput& input,
                  const FilterOptions& options) {
  if (options.lag && options.max_delay) fail("give a lag or a Viterbi delay, not both");
  if (!input.choices.model) fail("a live table needs the schema of its model");
  Answers answers(output, streams, input.choices, options);
  try {
    io::read_live(input, {[&](const std::vector<std::string>& names) { answers.begin(names); },
                          [&](const io::Arrival& arrival) {
                            answers.take(arrival);
                            if (options.answered) options.answered();
                          }});
  } catch (const Error&) {
    if (options.ending == Ending::always) answers.finish();
    answers.flush();
    throw;
  }
  if (options.ending != Ending::never) answers.finish();
  answers.flush();
}

}  // namespace onegin
