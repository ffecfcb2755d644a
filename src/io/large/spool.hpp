#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/binary_file.hpp"
#include "base/hash.hpp"
#include "onegin/dataset.hpp"
#include "onegin/pieces.hpp"

namespace onegin::io {

/// Parsed pieces in a temporary file, so that later passes need not parse again.
class Spool final : public Pieces {
 public:
  /// The first `lags` rows of a sequence do not count among the `rows`.
  explicit Spool(std::size_t lags = 0) : lags_(lags) {}

  void add(const Dataset& data);

  double rows() const override { return rows_; }
  std::uint64_t fingerprint() const override { return hash_.value(); }
  std::size_t count() const override { return entries_.size(); }
  /// An error in the data gets its place, as near as it is known.
  void visit(std::size_t index, const Work& work) const override;

 private:
  /// The file holds each piece's lengths, weights, labels and values in turn.
  struct Entry {
    std::uint64_t offset = 0;
    std::size_t rows = 0;
    std::size_t sequences = 0;
    std::size_t weights = 0;
    std::size_t labels = 0;
    ValueType type = ValueType::float64;
    bool packed = false;  ///< A byte for each value, of which 255 is missing.
    std::string place;    ///< Of the first row.
  };

  template <class Values>
  void write(const Values& values) {
    file_.append(values);
    hash_.add(values);
  }
  void run(const Entry& entry, const Sequences& piece, const Work& work) const;

  std::size_t lags_;
  BinaryFile file_;
  Hash hash_;
  std::vector<Entry> entries_;
  std::vector<std::string> columns_;
  double rows_ = 0;
};

}  // namespace onegin::io
