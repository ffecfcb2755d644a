#pragma once

#include <string>
#include <string_view>

namespace onegin {

/// Where a result goes. A file appears whole, on `commit`, or not at all; "-" is standard output.
/// Each function throws Error if the system refuses, as it does when the disk is full.
class Output {
 public:
  explicit Output(std::string path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  /// Throws what the constructor would, and leaves no trace.
  static void check(const std::string& path);

  /// Unbuffered, so pass large pieces.
  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void refuse() const;

  std::string path_;
  std::string target_;     ///< The file behind any links.
  std::string temporary_;  ///< Empty for a stream or a device, which is written in place.
  int descriptor_ = -1;
};

/// The whole of an Output's life.
void write_file(const std::string& path, std::string_view text);

}  // namespace onegin
