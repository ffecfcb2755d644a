#include "base/dictionary.hpp"

#include <utility>

#include "base/fail.hpp"

namespace onegin {

Dictionary::Dictionary(std::span<const std::string> texts) {
  for (const std::string& text : texts) add(text);
}

std::vector<std::string> Dictionary::take() { return std::exchange(*this, {}).texts_; }

std::int32_t Dictionary::insert(std::string_view text) {
  if (texts_.size() == most_texts) {
    fail("there are more than the limit of {} different texts", most_texts);
  }
  const auto code = static_cast<std::int32_t>(texts_.size());
  texts_.emplace_back(text);
  place({key_of(text), code});
  if (2 * texts_.size() > slots_.size()) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.code >= 0) place(slot);
    }
  }
  return code;
}

void Dictionary::place(Slot slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = home(slot.key) & mask;
  while (slots_[index].code >= 0) index = (index + 1) & mask;
  slots_[index] = slot;
}

}  // namespace onegin
