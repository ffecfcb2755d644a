#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace onegin {

/// Arrays on disk, as this machine holds them. Throws Error if the system refuses.
class BinaryFile {
 public:
  /// A temporary one, which has no name and so is gone however the process ends.
  BinaryFile();
  /// Creates the file if there is none.
  explicit BinaryFile(const std::string& path);
  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  std::uint64_t size() const { return size_; }
  void truncate(std::uint64_t size);

  template <class Values>
  void append(const Values& values) {
    append_bytes(std::as_bytes(std::span(values)));
  }
  /// Fills `values`, and moves `offset` past them.
  template <class Values>
  void read(std::uint64_t& offset, Values& values) const {
    read_bytes(offset, std::as_writable_bytes(std::span(values)));
  }

 private:
  void append_bytes(std::span<const std::byte> bytes);
  void read_bytes(std::uint64_t& offset, std::span<std::byte> bytes) const;
  [[noreturn]] void refuse(const char* verb) const;

  std::string name_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace onegin
