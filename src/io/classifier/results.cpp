#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "io/csv_text.hpp"
#include "io/text.hpp"
#include "onegin/classifier_io.hpp"

namespace onegin {
namespace {

/// A missing value is an empty cell.
void append_cells(std::string& text, std::span<const double> values) {
  for (const double value : values) {
    if (std::isnan(value)) {
      text += ',';
    } else {
      io::append_number(text, value, ',');
    }
  }
}

/// The header of a table whose first column holds the ids.
std::string header_after_ids(const Dataset& data, std::span<const std::string> names) {
  const std::array id = {data.schema().by.empty() ? "sequence" : io::guarded(data.schema().by)};
  return io::csv_header(id, names);
}

}  // namespace

void write_predictions(Output& output, const Classifier& classifier, const Dataset& data,
                       const Predictions& predictions, bool log_likelihoods) {
  const std::vector<std::string> classes = classifier.names();
  std::vector<std::string> names = {"predicted"};
  for (const std::string& name : classes) names.push_back("p_" + name);
  if (log_likelihoods) {
    for (const std::string& name : classes) names.push_back("log_likelihood_" + name);
  }
  std::string text = header_after_ids(data, names);
  for (std::size_t row = 0; row < data.ids().size(); ++row) {
    text +=
        io::csv_cell(data.ids()[row]) + ',' + io::csv_cell(classes[predictions.classes[row]]) + ',';
    append_cells(text, predictions.posteriors.row(row));
    if (log_likelihoods) append_cells(text, predictions.log_likelihoods.row(row));
    text.back() = '\n';
    io::write_if_full(output, text);
  }
  output.write(text);
}

void write_words(Output& output, const Classifier& classifier, const Dataset& data,
                 std::span<const Words> words) {
  const bool timed = classifier.takes_audio();
  const auto seconds = [&](std::size_t frames) {
    return static_cast<double>(frames) * classifier.input().front_end.step;
  };
  std::vector<std::string> names = {"word", "start", "end"};
  if (timed) names.insert(names.end(), {"start_seconds", "end_seconds"});
  std::string text = header_after_ids(data, names);
  for (std::size_t sequence = 0; sequence < words.size(); ++sequence) {
    for (const auto& [word, start, end] : words[sequence]) {
      text += fmt::format("{},{},{},{}", io::csv_cell(data.ids()[sequence]),
                          io::csv_cell(classifier.classes()[word].name), start, end);
      text += timed ? fmt::format(",{:.12g},{:.12g}\n", seconds(start), seconds(end)) : "\n";
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

void write_features(Output& output, const Examples& examples, std::size_t order) {
  const Dataset& data = examples.data;
  const Classes& classes = examples.classes;
  const Sequences sequences = data.sequences();
  Deltas deltas{order};
  for (const Column& column : data.schema().columns) {
    if (!column.symbols.empty()) {
      fail("column {} holds symbols, and features are numbers", io::in_quotes(column.name));
    }
    deltas.columns.push_back(deltas.columns.size());
  }
  const Matrix values = deltas.extend(sequences);
  std::vector<std::string> names =
      Schema{.columns = deltas.extend(data.schema().columns)}.column_names();
  if (!classes.names.empty()) {
    names.insert(names.begin(), examples.class_column.empty() ? "class" : examples.class_column);
  }
  std::string text = header_after_ids(data, names);
  for (std::size_t sequence = 0; sequence < sequences.count(); ++sequence) {
    std::string lead = io::csv_cell(data.ids()[sequence]) + ',';
    if (classes.of[sequence] != unlabelled)
      lead += io::csv_cell(classes.names[classes.of[sequence]]);
    if (!classes.names.empty()) lead += ',';
    for (auto row = sequences.offsets()[sequence]; row < sequences.offsets()[sequence + 1]; ++row) {
      text += lead;
      append_cells(text, values.row(row));
      text.back() = '\n';
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
