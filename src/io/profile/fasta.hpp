#pragma once

#include <string_view>

#include "io/source.hpp"
#include "onegin/profile.hpp"

namespace onegin::io {

/// Unlike Lines, it takes a chromosome on one line.
class FastaRecords {
 public:
  explicit FastaRecords(Source& source) : source_(source) {}

  bool next(NamedSequence& record);

 private:
  bool has_text();
  /// A line, or a part of a very long one.
  std::string_view take();

  Source& source_;
  Chunk chunk_;
  std::string_view rest_;
  std::size_t line_ = 1;  ///< On which `rest_` begins.
};

}  // namespace onegin::io
