#include "base/binary_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/fail.hpp"

namespace onegin {

BinaryFile::BinaryFile() {
  const char* setting = std::getenv("TMPDIR");
  const std::string folder = setting != nullptr && *setting != '\0' ? setting : "/tmp";
  name_ = fmt::format("a temporary file in {} (TMPDIR names another folder)", folder);
  std::string path = folder + "/onegin-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) refuse("write");
  unlink(path.c_str());
}

BinaryFile::BinaryFile(const std::string& path)
    : name_(path), descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) refuse("write");
  size_ = lseek(descriptor_, 0, SEEK_END);
}

BinaryFile::~BinaryFile() { close(descriptor_); }

void BinaryFile::truncate(std::uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) refuse("write");
  size_ = size;
}

void BinaryFile::append_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_));
    if (count < 0) refuse("write");
    bytes = bytes.subspan(count);
    size_ += count;
  }
}

void BinaryFile::read_bytes(std::uint64_t& offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) refuse("read");
    if (count == 0) fail("{} was cut short while in use", name_);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void BinaryFile::refuse(const char* verb) const {
  fail("cannot {} {}: {}", verb, name_, std::strerror(errno));
}

}  // namespace onegin
