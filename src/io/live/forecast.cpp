#include <fmt/core.h>

#include "io/csv_text.hpp"
#include "io/dataset/roles.hpp"
#include "onegin/streams.hpp"

namespace onegin {
namespace {

using io::append_number;

std::vector<std::string> result_names(const Schema& schema, const Forecast& forecast,
                                      std::span<const double> levels) {
  std::vector<std::string> names = {"step"};
  for (const std::string& state : schema.states) names.push_back("p_" + state);
  for (std::size_t at = 0; at < forecast.columns.size(); ++at) {
    const Column& column = schema.columns[at];
    const std::string name = column.name.empty() ? io::name_by_position(at) : column.name;
    for (std::size_t symbol = 0; symbol < forecast.columns[at].probabilities.columns(); ++symbol) {
      names.push_back(
          fmt::format("p_{}_{}", name,
                      column.symbols.empty() ? std::to_string(symbol) : column.symbols[symbol]));
    }
    if (forecast.columns[at].means.empty()) continue;
    names.push_back(name + "_mean");
    for (const double level : levels) names.push_back(fmt::format("{}_q{}", name, level));
  }
  return names;
}

void append_step(std::string& text, const Forecast& forecast, std::size_t step) {
  const auto append = [&](const Matrix& table) {
    for (const double value : table.row(step)) append_number(text, value, ',');
  };
  append_number(text, step + 1, ',');
  append(forecast.states);
  for (const ColumnForecast& column : forecast.columns) {
    if (!column.means.empty()) append_number(text, column.means[step], ',');
    append(column.quantiles);
    append(column.probabilities);
  }
  text.back() = '\n';
}

}  // namespace

void write_forecasts(Output& output, const Hmm& model, const Dataset& data,
                     const ForecastOptions& options) {
  const Sequences sequences = data.sequences();
  std::vector<std::string> id_names;
  if (!data.schema().by.empty() || sequences.count() > 1) {
    id_names.push_back(data.schema().by.empty() ? "sequence" : io::guarded(data.schema().by));
  }
  Schema schema = full_schema(model);
  schema.columns = data.schema().columns;
  std::string text;
  for (std::size_t sequence = 0; sequence < sequences.count(); ++sequence) {
    Stream stream(model);
    data.explaining([&] { stream.push(sequences, sequence); });
    const Forecast ahead = forecast(stream, options);
    if (sequence == 0)
      text = io::csv_header(id_names, result_names(schema, ahead, options.quantiles));
    for (std::size_t step = 0; step < options.steps; ++step) {
      if (!id_names.empty()) text += io::csv_cell(data.ids()[sequence]) + ',';
      append_step(text, ahead, step);
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
