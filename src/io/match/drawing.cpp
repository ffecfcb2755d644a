#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "onegin/match_io.hpp"

namespace onegin {
namespace {

/// Control characters would break the rows, so they show as Unicode's pictures of them.
std::string pictured(std::string_view symbol) {
  std::string shown;
  for (const char byte : symbol) {
    const bool control = static_cast<unsigned char>(byte) < ' ';
    shown += control ? std::string{'\xE2', '\x90', static_cast<char>(0x80 + byte)}
                     : std::string(1, byte);
  }
  return shown;
}

}  // namespace

std::string draw_alignment(const TextPair& pair, Tokens tokens, std::string_view edits) {
  constexpr std::size_t page_width = 80;
  const std::size_t space = tokens == Tokens::words ? 1 : 0;
  const std::vector<std::string_view> first = split_symbols(pair.first, tokens);
  const std::vector<std::string_view> second = split_symbols(pair.second, tokens);
  std::string drawing;
  std::array<std::string, 3> rows;
  std::size_t used = 0;
  const auto end_block = [&] {
    if (!drawing.empty()) drawing += '\n';
    for (std::string& row : rows) {
      drawing += row.substr(0, row.find_last_not_of(' ') + 1) + '\n';
      row.clear();
    }
    used = 0;
  };
  for (std::size_t row = 0, column = 0; const char edit : edits) {
    std::array<std::string, 3> cells = {edit == 'I' ? "" : pictured(first.at(row++)),
                                        std::string(1, edit == '=' ? '|' : edit),
                                        edit == 'D' ? "" : pictured(second.at(column++))};
    const std::size_t width =
        std::max({display_width(cells[0]), display_width(cells[2]), std::size_t{1}});
    if (used > 0 && used + width > page_width) end_block();
    for (std::size_t line = 0; line < 3; ++line) {
      if (cells[line].empty()) cells[line].assign(width, '-');
      // A combining mark has no width, and sits on the space that goes before it.
      if (display_width(cells[line]) == 0) cells[line].insert(0, 1, ' ');
      rows[line].append(cells[line]).append(width + space - display_width(cells[line]), ' ');
    }
    used += width + space;
  }
  if (used > 0) end_block();
  return drawing;
}

}  // namespace onegin
