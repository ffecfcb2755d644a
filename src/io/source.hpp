#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace onegin::io {

/// A piece of a file, in valid UTF-8.
struct Chunk {
  std::string text;
  std::size_t line = 1;  ///< On which it begins.
  std::size_t last_line = 1;
};

/// A file or standard input ("-"), compressed or not, read a chunk at a time. The text has no
/// byte-order mark, and its lines end in "\n" or "\r\n".
class Source {
 public:
  /// The size of the longest start of a text that can be parsed without the rest.
  using Boundary = std::function<std::size_t(std::string_view)>;

  /// A live source takes what a pipe holds and does not wait for more, which rules out gzip there.
  enum class Pace { batch, live };

  /// `encoding` is a name that iconv knows, or empty for UTF-8.
  explicit Source(const std::string& path, const std::string& encoding = "",
                  Pace pace = Pace::batch);

  const std::string& name() const { return name_; }
  /// The text ahead, not yet checked: all of it, or a large piece.
  std::string_view peek();
  /// The first whole lines of that, or else the start of one, ending in "\n".
  std::string peek_lines();
  /// The bytes that a regular file takes; otherwise 0.
  std::size_t stored_size() const;
  /// Refills `chunk`, reusing its memory. False when nothing is left.
  bool next(Chunk& chunk, const Boundary& boundary);

 private:
  void read_more();
  void read_into(std::string& bytes);
  void read_waiting(std::string& bytes);
  void convert();
  void check_text(std::string_view text) const;

  std::string name_;
  std::string encoding_;
  int descriptor_;  ///< Closed with `file_`.
  bool live_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<void, int (*)(void*)> converter_;
  std::string unconverted_;
  std::string pending_;
  std::size_t line_ = 1;
  std::size_t bytes_read_ = 0;
  bool ended_ = false;
};

/// The boundary of a text that may be cut between any two characters.
std::size_t whole_characters(std::string_view text);

}  // namespace onegin::io
