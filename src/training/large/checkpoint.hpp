#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/binary_file.hpp"
#include "base/hash.hpp"
#include "onegin/hmm.hpp"

namespace onegin::training {

/// A journal of the passes that a fit has made over its data.
///
/// A fit is determined by the results of its passes. So one that is run again and takes them from
/// here retraces its course to the bit, at once, and no part of training has state to save. Each
/// result is filed under a hash of all that it depends on, so those of another fit do no harm.
class Checkpoint {
 public:
  /// With no path it keeps nothing. Throws Error if some other file is there.
  explicit Checkpoint(std::string path);

  /// The result of `pass`, from the journal if it is there. Threads call it at once.
  Statistics recall(const std::function<Hash()>& key, const std::function<Statistics()>& pass);
  /// Removes the file.
  void discard();

 private:
  using Clock = std::chrono::steady_clock;

  void open();
  /// Reads the record at `offset` and moves past it. Nothing if it was not written whole.
  std::optional<std::vector<double>> read(std::uint64_t& offset, std::uint64_t& key) const;
  void write(std::uint64_t key, const std::vector<double>& record);

  std::string path_;
  Clock::time_point begun_ = Clock::now();
  std::mutex mutex_;
  std::optional<BinaryFile> file_;
  std::unordered_map<std::uint64_t, std::uint64_t> offsets_;  ///< Of earlier runs' records.
};

/// Of the parameters of a model whose emissions describe them all.
Hash hash_of(const Hmm& model);

}  // namespace onegin::training
