#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace onegin::io {

/// The file and line of each row, kept only where a row is not on the line after the last.
class Places {
 public:
  struct Mark {
    std::size_t row = 0;
    std::size_t line = 0;
  };

  void begin_file(std::string name, std::size_t row) { files_.push_back({row, std::move(name)}); }
  void add(Mark mark) { marks_.push_back(mark); }

  /// "sales.csv, line 212".
  std::string operator()(std::size_t row) const;

  /// For a table whose first row is this one.
  Places from(std::size_t row) const;

 private:
  struct File {
    std::size_t row;
    std::string name;
  };

  const File& file_of(std::size_t row) const;
  std::size_t line_of(std::size_t row) const;

  std::vector<File> files_;
  std::vector<Mark> marks_;
};

}  // namespace onegin::io
