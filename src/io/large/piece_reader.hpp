#pragma once

#include <cstddef>
#include <functional>
#include <unordered_set>

#include "onegin/files.hpp"

namespace onegin::io {

/// Reads files as one dataset after another. The first settles the columns and their meaning for
/// the rest, and unless the choices have a model, later ones may add symbols and states.
class PieceReader {
 public:
  using Use = std::function<void(const Dataset&)>;

  /// `results_per_row` is the memory that the caller needs beyond a path. `rows` may be null.
  explicit PieceReader(const Files& files, std::size_t results_per_row = 0,
                       RowTexts* rows = nullptr);

  Census read(const Use& use) &&;

 private:
  void take(Table table, bool last, const Use& use);
  void learn(Table& table, Schema& schema) const;
  void refuse_third_number(const Table& table, const Column& column) const;
  void require_new_ids(const Dataset& data);

  const Files& files_;
  std::size_t results_per_row_;
  RowTexts* rows_;
  Choices choices_;
  Census census_;
  std::size_t earlier_steps_ = 0;
  std::unordered_set<std::size_t> id_hashes_;
};

}  // namespace onegin::io
