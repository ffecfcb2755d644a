#include <algorithm>
#include <filesystem>
#include <set>

#include "base/fail.hpp"
#include "io/classifier/examples.hpp"
#include "io/classifier/recordings.hpp"
#include "io/dataset/roles.hpp"
#include "io/patterns.hpp"
#include "io/table/convert.hpp"
#include "io/text.hpp"
#include "onegin/classifier_io.hpp"

namespace onegin {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// All the files below it but the hidden ones; only the WAV files if there are any.
Paths files_below(const std::string& folder) {
  Paths files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (!at->is_directory(error)) {
      files.push_back(at->path());
    }
  }
  if (error) fail("{}: {}", folder, error.message());
  if (files.empty()) fail("the folder {} has no files", folder);
  if (std::ranges::any_of(files, io::is_wav)) std::erase_if(files, std::not_fn(io::is_wav));
  std::ranges::sort(files);
  return files;
}

Paths files_named(std::span<const std::string> patterns) {
  Paths files;
  for (const std::string& path : io::expand_patterns(patterns)) {
    std::error_code ignored;
    const Paths more = fs::is_directory(path, ignored) ? files_below(path) : Paths{path};
    files.insert(files.end(), more.begin(), more.end());
  }
  if (files.empty()) fail("there is no file to read");
  return files;
}

/// None if the names say nothing: for one file or folder, or if they are not the known classes.
std::vector<std::string> classes_by_name(const Paths& files, const ExampleChoices& choices) {
  std::vector<std::string> folders;
  std::vector<std::string> stems;
  for (const std::string& file : files) {
    const fs::path path = fs::absolute(file).lexically_normal();
    folders.push_back(path.parent_path().filename());
    stems.push_back((path.extension() == ".gz" ? path.stem() : path).stem());
  }
  const std::set known(choices.known_classes.begin(), choices.known_classes.end());
  const auto fit = [&](const std::vector<std::string>& names) {
    const std::set distinct(names.begin(), names.end());
    return known.empty() ? distinct.size() > 1 : std::ranges::includes(known, distinct);
  };
  if (fit(folders)) return folders;
  // Recordings come many to a class.
  return fit(stems) && !io::is_wav(files.front()) ? stems : std::vector<std::string>();
}

std::vector<std::string> texts_of(TableColumn& column) {
  io::to_text(column);
  std::vector<std::string> texts;
  for (std::size_t row = 0; row < column.size(); ++row) {
    texts.push_back(column.code(row) < 0 ? "" : column.texts[column.code(row)]);
  }
  return texts;
}

/// The files are found from the folder of the list.
Table read_listed(Table& list, TableColumn& files, const ExampleChoices& choices) {
  const std::vector<std::string> names = texts_of(files);
  Paths paths;
  for (const std::string& name : names) {
    if (name.empty()) fail("{}: the cell names no file", list.where(paths.size(), files.name));
    paths.push_back(fs::path(list.name).parent_path() / name);
  }
  Table table = io::read_recordings(paths, choices.front_end, choices.reading.threads);
  table.name = list.name;
  TableColumn& ids =
      choices.choices.by.empty() ? files : io::column_named(list, choices.choices.by);
  table.ids = texts_of(ids);
  table.divided_by = ids.name;
  if (TableColumn* column = io::find_classes(list, choices)) {
    table.columns.push_back(io::per_sequence(column->name, texts_of(*column), table.lengths));
  }
  return table;
}

/// A table does not say where each of its files ends.
std::vector<std::size_t> rows_in_each(const Paths& files, const Table& table,
                                      ExampleChoices choices) {
  choices.reading.format = table.format;
  std::vector<std::size_t> rows;
  for (const std::string& file : files) {
    rows.push_back(read_table({&file, 1}, choices.choices, choices.reading).rows());
  }
  return rows;
}

}  // namespace

Examples read_examples(std::span<const std::string> paths, const ExampleChoices& choices) {
  const Paths files = files_named(paths);
  Choices reading = choices.choices;
  // Like labels, classes are read as they are written, and also beside a model's columns.
  reading.labels = choices.class_column;
  Table table = std::ranges::any_of(files, io::is_wav)
                    ? io::read_recordings(files, choices.front_end, choices.reading.threads)
                    : read_table(files, reading, choices.reading);
  if (TableColumn* listed = io::find_listed_files(table)) {
    if (files.size() > 1) fail("{} lists WAV files; give one such list at a time", table.name);
    return arrange_examples(read_listed(table, *listed, choices), choices);
  }
  const bool by_column = !choices.class_column.empty() && !io::is_wav(files.front());
  const auto classes = by_column ? std::vector<std::string>() : classes_by_name(files, choices);
  if (classes.empty()) return arrange_examples(std::move(table), choices);
  const bool one_each = files.size() == 1 || table.ids == files;
  const auto rows = files.size() == 1 ? std::vector{table.rows()}
                    : one_each        ? table.lengths
                                      : rows_in_each(files, table, choices);
  ExampleChoices named = choices;
  named.class_column = "class of the file";
  table.columns.push_back(io::per_sequence(named.class_column, classes, rows));
  Examples examples = arrange_examples(std::move(table), named);
  examples.class_column = choices.class_column;
  return examples;
}

}  // namespace onegin
