#include "io/source.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "base/fail.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

constexpr std::size_t chunk_size = megabyte / 4;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Turns each "\r" that ends a line alone into "\n". One at the very end waits for what follows.
void mend_line_ends(std::string& text, std::size_t from) {
  for (std::size_t at = text.find('\r', from); at != std::string::npos && at + 1 < text.size();
       at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

bool is_pipe(int descriptor) {
  struct stat status {};
  return descriptor >= 0 && fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

Source::Source(const std::string& path, const std::string& encoding, Pace pace)
    : name_(path == "-" ? "standard input" : path),
      encoding_(encoding),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      live_(pace == Pace::live && is_pipe(descriptor_)),
      file_(gzdopen(descriptor_, "rb"), gzclose),
      converter_(nullptr, [](void* handle) { return iconv_close(static_cast<iconv_t>(handle)); }) {
  if (!file_) fail("cannot read {}: {}", name_, std::strerror(errno));
  gzbuffer(file_.get(), chunk_size / 4);
  if (!encoding.empty()) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      fail("{} is not a known encoding; `iconv --list` names them", in_quotes(encoding));
    }
    converter_.reset(converter);
  }
  if (peek().starts_with(byte_order_mark)) pending_.erase(0, byte_order_mark.size());
}

std::string_view Source::peek() {
  if (pending_.size() < (live_ ? 1 : chunk_size / 2) && !ended_) read_more();
  return pending_;
}

std::string Source::peek_lines() {
  const std::string_view text = peek();
  return std::string(text.substr(0, ended_ ? text.size() : text.rfind('\n'))) + '\n';
}

std::size_t Source::stored_size() const {
  struct stat status {};
  return stat(name_.c_str(), &status) == 0 ? status.st_size : 0;
}

bool Source::next(Chunk& chunk, const Boundary& boundary) {
  peek();
  std::size_t size = 0;
  while (!ended_ && (size = boundary(pending_)) == 0) {
    if (pending_.size() > max_line) {
      check_text(std::string_view(pending_).substr(0, whole_characters(pending_)));
      fail("{}, line {}: longer than the limit of {} MB; is a quote left open?", name_, line_,
           max_line / megabyte);
    }
    // Doubling keeps the rescanning of a long line linear.
    for (const std::size_t goal = (live_ ? 1 : 2) * pending_.size();
         !ended_ && pending_.size() <= goal;) {
      read_more();
    }
  }
  if (ended_) size = pending_.size();
  check_text(std::string_view(pending_).substr(0, size));
  chunk.text.swap(pending_);
  pending_.assign(chunk.text, size);
  chunk.text.resize(size);
  chunk.line = line_;
  line_ += count_line_ends(chunk.text);
  chunk.last_line = line_;
  return size > 0;
}

void Source::read_more() {
  const std::size_t old_size = pending_.size();
  read_into(converter_ ? unconverted_ : pending_);
  if (converter_) convert();
  mend_line_ends(pending_, old_size == 0 ? 0 : old_size - 1);
}

void Source::read_waiting(std::string& bytes) {
  std::array<char, chunk_size / 4> buffer;
  const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
  if (count < 0) fail("cannot read {}: {}", name_, std::strerror(errno));
  bytes.append(buffer.data(), count);
  ended_ = count == 0;
}

void Source::read_into(std::string& bytes) {
  if (live_) return read_waiting(bytes);
  const std::size_t old_size = bytes.size();
  bytes.resize(old_size + chunk_size);
  const std::size_t count = std::max(0, gzread(file_.get(), &bytes[old_size], chunk_size));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail("cannot read {}: {}", name_, std::strerror(errno));
  if (status != Z_OK) fail("{}: the gzip data are damaged or cut short", name_);
  bytes.resize(old_size + count);
  ended_ = count < chunk_size;
  bytes_read_ += count;
  if (bytes_read_ > max_inflated &&
      bytes_read_ / max_inflation > static_cast<std::size_t>(gzoffset(file_.get()))) {
    fail("{}: grows more than {} times when decompressed; if that is meant, run gunzip first",
         name_, max_inflation);
  }
}

void Source::convert() {
  char* from = unconverted_.data();
  std::size_t left = unconverted_.size();
  std::size_t room = 4 * left;
  const std::size_t old_size = pending_.size();
  pending_.resize(old_size + room);
  char* to = &pending_[old_size];
  iconv(static_cast<iconv_t>(converter_.get()), &from, &left, &to, &room);
  const bool cut_in_character = errno == EINVAL && !ended_;
  pending_.resize(pending_.size() - room);
  if (left > 0 && !cut_in_character) {
    fail("{}, line {}: the text is not {}", name_, line_ + count_line_ends(pending_), encoding_);
  }
  unconverted_.erase(0, unconverted_.size() - left);
}

void Source::check_text(std::string_view text) const {
  const std::size_t at = find_binary(text);
  if (at == std::string_view::npos) return;
  fail(
      "{}, line {}: byte 0x{:02X} is not UTF-8 text; save the file as UTF-8 (a workbook as CSV) or "
      "give its "
      "--encoding, such as windows-1252 or utf-16",
      name_, line_ + count_line_ends(text.substr(0, at)), static_cast<unsigned char>(text[at]));
}

std::size_t whole_characters(std::string_view text) {
  // The last character may be incomplete, so it waits. None has more than four bytes.
  std::size_t size = text.empty() ? 0 : text.size() - 1;
  while (size > 0 && size + 4 > text.size() && continues_character(text[size])) --size;
  return size;
}

}  // namespace onegin::io
