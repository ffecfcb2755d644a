#include "io/classifier/recordings.hpp"

#include <algorithm>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

struct Recording {
  Matrix features;
  double rate = 0;
};

Recording read_recording(const std::string& path, const FrontEnd& front_end) {
  const Audio audio = read_wav(path);
  try {
    Matrix features = mfcc(audio, front_end);
    if (features.rows() == 0) {
      fail("its {} are less than one frame of {} seconds", counted(audio.samples.size(), "sample"),
           front_end.window);
    }
    return {std::move(features), audio.rate};
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

}  // namespace

bool is_wav(std::string_view path) {
  return path.size() > 4 && path[path.size() - 4] == '.' && lower_case(path).ends_with(".wav");
}

Table read_recordings(const std::vector<std::string>& paths, const FrontEnd& front_end,
                      unsigned threads) {
  front_end.check();
  std::vector<Recording> recordings(paths.size());
  parallel_for(paths.size(), threads, [&](std::size_t file) {
    recordings[file] = read_recording(paths[file], front_end);
  });

  Table table{.ids = paths, .divided_by = "file", .name = paths.front()};
  for (std::string& name : front_end.names()) table.columns.push_back({std::move(name)});
  for (std::size_t file = 0; file < paths.size(); ++file) {
    const auto [features, rate] = std::move(recordings[file]);
    table.lengths.push_back(features.rows());
    for (std::size_t column = 0; column < features.columns(); ++column) {
      auto& cells = std::get<TableColumn::Numbers>(table.columns[column].cells);
      for (std::size_t row = 0; row < features.rows(); ++row)
        cells.push_back(features(row, column));
    }
    if (rate < static_cast<double>(front_end.rate) && table.warnings.empty()) {
      table.warnings.push_back(fmt::format(
          "{} has {} samples a second, so it is silent in the highest filters of a front end for "
          "{}; train one for the lower rate",
          paths[file], rate, front_end.rate));
    }
  }
  table.place = [paths, lengths = table.lengths](std::size_t row) {
    std::size_t file = 0;
    while (row >= lengths[file]) row -= lengths[file++];
    return fmt::format("{}, frame {}", paths[file], row);
  };
  return table;
}

TableColumn* find_listed_files(Table& table) {
  for (TableColumn& column : table.columns) {
    if (column.texts.empty() || !std::ranges::all_of(column.texts, is_wav)) continue;
    return 2 * column.texts.size() > column.size() ? &column : nullptr;
  }
  return nullptr;
}

TableColumn per_sequence(std::string name, std::span<const std::string> texts,
                         std::span<const std::size_t> lengths) {
  Dictionary distinct;
  TableColumn::Codes codes;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    codes.insert(codes.end(), lengths[index],
                 texts[index].empty() ? -1 : distinct.add(texts[index]));
  }
  return {std::move(name), std::move(codes), distinct.take()};
}

}  // namespace onegin::io
