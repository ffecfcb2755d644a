#include "io/dictionary.hpp"

#include <utility>

#include "base/fail.hpp"
#include "io/limits.hpp"

namespace onegin::io {

Dictionary::Dictionary(std::span<const std::string> texts) {
  for (const std::string& text : texts) add(text);
}

std::vector<std::string> Dictionary::take() { return std::exchange(*this, {}).texts_; }

std::int32_t Dictionary::insert(std::size_t slot, std::string_view text) {
  if (texts_.size() == max_symbols) {
    fail("a column has more than the limit of {} different texts", max_symbols);
  }
  const auto code = static_cast<std::int32_t>(texts_.size());
  texts_.emplace_back(text);
  slots_[slot] = code;
  if (2 * texts_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), -1);
    for (std::int32_t old = 0; old <= code; ++old) slots_[slot_of(texts_[old])] = old;
  }
  return code;
}

}  // namespace onegin::io
