#include "onegin/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/fail.hpp"

namespace onegin {

Output::Output(std::string path) : path_(std::move(path)) {
  struct stat existing {};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  if (path_ == "-" || path_ == "/dev/stdout") {
    path_ = "standard output";
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && access(path_.c_str(), W_OK) != 0) refuse();
    static std::atomic<unsigned> serial;
    std::array<char, PATH_MAX> resolved{};
    target_ = realpath(path_.c_str(), resolved.data()) == nullptr ? path_ : resolved.data();
    temporary_ = fmt::format("{}.{}-{}.tmp", target_, getpid(), serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (exists && descriptor_ >= 0) fchmod(descriptor_, existing.st_mode);
  }
  if (descriptor_ < 0) refuse();
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::check(const std::string& path) {
  struct stat existing {};
  // Opening a named pipe would be seen by its reader.
  if (stat(path.c_str(), &existing) != 0 || !S_ISFIFO(existing.st_mode)) const Output trial(path);
}

void Output::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno != EINTR) {
      refuse();
    }
  }
}

void Output::commit() {
  if (temporary_.empty()) return;
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    refuse();
  }
  temporary_.clear();
}

void Output::refuse() const { fail("cannot write {}: {}", path_, std::strerror(errno)); }

void write_file(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.commit();
}

}  // namespace onegin
