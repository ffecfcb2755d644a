#include "common.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>

#include "onegin/model_file.hpp"

namespace onegin::cli {
namespace {

char to_delimiter(const std::string& value) {
  if (value == "tab" || value == "\\t") return '\t';
  if (value == "space") return ' ';
  if (value.size() != 1 || value == "\"" || value == "\n" || value == "\r") {
    throw UsageError("give one character, tab or space");
  }
  return value[0];
}

char to_decimal(const std::string& value) {
  if (value == "." || value == ",") return value[0];
  return to_choice(value, "point|comma") == 0 ? '.' : ',';
}

std::size_t to_bytes(std::string value) {
  constexpr std::string_view units = "KMGT";
  for (char& letter : value)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (value.ends_with('B')) value.pop_back();
  const std::size_t unit = value.empty() ? units.npos : units.find(value.back());
  const double count = unit == units.npos ? 0 : to_number(value.substr(0, value.size() - 1));
  const double bytes = std::ldexp(count, 10 * static_cast<int>(unit + 1));
  if (!(bytes >= 1 && bytes < 1e19)) throw UsageError("give a size such as 500M or 2G");
  return static_cast<std::size_t>(bytes);
}

Options column_options(Choices& choices) {
  return {
      list("--columns", choices.columns,
           "Columns to model; by default the model's, or all but the indices"),
      text("--by", "COLUMN", choices.by,
           "Rows with one id form one sequence; for text, `--by line`"),
      text("--time", "COLUMN", choices.time, "Order each sequence by this column"),
      choice<Gaps>("--gaps", "missing|ignore", choices.gaps,
                   "Whether gaps in a regular --time are missing steps (the default)"),
      text("--labels", "COLUMN", choices.labels, "Known states; an empty cell is unknown"),
      text("--weights", "COLUMN", choices.weights, "Each sequence's weight"),
  };
}

Options file_options(ReadOptions& reading, Choices& choices) {
  return {
      choice<Format>("--format", "table|fasta|characters|words", reading.format,
                     "How the data divide into observations"),
      encoding_option(reading.encoding),
      {"--delimiter", "C", "A character, tab or space",
       [&](const std::string& value) { reading.delimiter = to_delimiter(value); }},
      {"--decimal", "point|comma", "The decimal mark",
       [&](const std::string& value) { reading.decimal = to_decimal(value); }},
      choice<bool>("--header", "no|yes", reading.header, "Whether the first row names the columns"),
      choice<DateOrder>("--dates", "automatic|day-first|month-first", choices.dates,
                        "How to read 03/04/2025"),
  };
}

}  // namespace

void warn(const std::string& warning) {
  std::fprintf(stderr, "onegin: warning: %s\n", warning.c_str());
}

Option model_argument(std::string& path) { return text("MODEL", "FILE", path, "A model file"); }

Option output_option(std::string& path) {
  path.assign(1, '-');
  return text("-o,--output", "FILE", path, "Write here instead of to standard output");
}

Option threads_option(unsigned& threads) {
  return count("--threads", threads, 0, "By default all usable cores");
}

Option quiet_option(bool& quiet) {
  return flag("-q,--quiet", quiet, "No progress and no warnings");
}

Option encoding_option(std::string& encoding) {
  return text("--encoding", "NAME", encoding, "Such as windows-1252 or utf-16, if not UTF-8");
}

Options sample_options(SampleOptions& options) {
  return {count("--steps", options.steps, 1, "Of each sequence; by default 100"),
          count("--sequences", options.sequences, 1, "By default 1"),
          count("--seed", options.seed, 0, "By default 0, so runs repeat")};
}

Option Input::memory_option() {
  return {"--memory", "SIZE",
          "Read data in pieces if they need more than this, such as 2G; by default all there is",
          [this](const std::string& value) { memory = to_bytes(value); }};
}

void Input::add_options(Command& command, const std::vector<std::string>& unused) {
  command.add("Options", {{"DATA", "FILE...",
                           "Tables, FASTA or text, with or without gzip; - is standard input",
                           [this](const std::string& path) { paths.push_back(path); }, true},
                          threads_option(reading.threads),
                          quiet_option(quiet)});
  command.add("Columns", column_options(choices));
  command.add("Files (found from each file unless given)", file_options(reading, choices));
  std::erase_if(command.options,
                [&](const Option& option) { return std::ranges::count(unused, option.names) > 0; });
}

void Input::check_apart_from(const std::string& model_path) const {
  if (model_path == "-" && std::count(paths.begin(), paths.end(), "-") > 0) {
    throw UsageError("the model and the data cannot both come from standard input");
  }
}

Hmm Input::follow(const std::string& model_path) {
  check_apart_from(model_path);
  Hmm model = load(model_path);
  choices.model = full_schema(model);
  if (!model.exact()) warn(std::vector<std::string>{inexact_warning});
  return model;
}

Dataset Input::read() const { return Dataset(read_table(paths, choices, reading), choices); }

void Input::warn(std::span<const std::string> warnings) const {
  if (quiet) return;
  for (const std::string& warning : warnings) cli::warn(warning);
}

Matrix read_given(const Hmm& model, const std::string& path) {
  const std::size_t count = model.given_columns();
  if ((count > 0) == path.empty()) {
    throw UsageError("give --given for a model with regressors or covariates, and for no other");
  }
  if (count == 0) return {};
  const std::vector<Column> columns = full_schema(model).columns;
  Input input;
  input.paths = {path};
  input.choices.model = {.columns = {columns.end() - static_cast<int>(count), columns.end()}};
  const Dataset data = input.read();
  input.warn(data.warnings());
  const Sequences rows = data.sequences();
  Matrix given = Matrix::unset(rows.rows(), count);
  for (std::size_t cell = 0; cell < rows.rows() * count; ++cell) {
    given.values()[cell] = rows.value(cell / count, cell % count);
  }
  return given;
}

}  // namespace onegin::cli
