#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "applications/profile/alphabet.hpp"
#include "io/lines.hpp"
#include "io/profile/fasta.hpp"
#include "io/profile/words.hpp"
#include "onegin/profile_io.hpp"

namespace onegin {
namespace {

using io::take_word;

/// One alignment of a Stockholm file, from after its first line.
class StockholmReader {
 public:
  explicit StockholmReader(io::Lines& lines) : lines_(lines) {}

  MultipleAlignment read() {
    for (std::string_view line; lines_.next(line);) {
      const std::string_view word = take_word(line);
      if (word == "//") return finish();
      if (word.starts_with('#')) {
        annotate(word, line);
      } else if (!word.empty()) {
        add_piece(std::string(word), line);
      }
    }
    lines_.refuse("the file ends before the // that closes an alignment; is it cut short?");
  }

 private:
  void annotate(std::string_view kind, std::string_view line) {
    const std::string_view tag = take_word(line);
    FamilyName& family = result_.family;
    if (kind == "#=GC" && tag == "RF") {
      for (const char mark : line) result_.reference.push_back(!profile::is_gap(mark));
    }
    if (kind != "#=GF") return;
    if (tag == "ID") family.name = line;
    if (tag == "AC") family.accession = line;
    if (tag == "DE") family.description.append(family.description.empty() ? "" : " ").append(line);
  }

  void add_piece(const std::string& name, std::string_view line) {
    const std::string_view letters = take_word(line);
    if (letters.empty() || !line.empty())
      lines_.refuse("expected a name and then its letters, with no space among them");
    const auto [place, fresh] = numbers_.emplace(name, result_.rows.size());
    if (fresh) result_.rows.push_back({name, "", lines_.number()});
    std::string& row = result_.rows[place->second].letters;
    if (place->second == 0) block_start_ = row.size();
    if (row.size() != block_start_) {
      lines_.refuse("sequence {} is {}", io::in_quotes(name),
                    row.size() > block_start_ ? "given twice in this block"
                                              : "missing from an earlier block");
    }
    row += letters;
    const NamedSequence& first = result_.rows[0];
    if (row.size() == first.letters.size()) return;
    lines_.refuse("sequence {} has {} columns here, but {} has {}", io::in_quotes(name),
                  letters.size(), io::in_quotes(first.name), first.letters.size() - block_start_);
  }

  MultipleAlignment finish() {
    if (result_.rows.empty()) lines_.refuse("the alignment has no sequences");
    const std::size_t width = result_.rows[0].letters.size();
    for (const NamedSequence& row : result_.rows) {
      if (row.letters.size() != width)
        lines_.refuse("sequence {} is missing from the last block", io::in_quotes(row.name));
    }
    if (!result_.reference.empty() && result_.reference.size() != width) {
      lines_.refuse("the RF annotation has {} columns, but the alignment has {}",
                    result_.reference.size(), width);
    }
    return std::move(result_);
  }

  io::Lines& lines_;
  MultipleAlignment result_;
  std::map<std::string, std::size_t> numbers_;
  std::size_t block_start_ = 0;
};

std::vector<MultipleAlignment> read_stockholm(io::Source& source) {
  io::Lines lines(source);
  std::vector<MultipleAlignment> alignments;
  for (std::string_view line; lines.next(line);) {
    if (io::trimmed(line).empty()) continue;
    if (!line.starts_with("# STOCKHOLM")) {
      lines.refuse("not an alignment, which begins with \"# STOCKHOLM 1.0\" or, in FASTA, with >");
    }
    alignments.push_back(StockholmReader(lines).read());
  }
  if (alignments.empty()) fail("{} is empty", source.name());
  return alignments;
}

/// In A2M and A3M, capitals and "-" stand in match columns.
bool in_match_column(unsigned char letter) { return letter == '-' || std::isupper(letter) != 0; }

std::vector<bool> case_pattern(const NamedSequence& row) {
  std::vector<bool> pattern(row.letters.size());
  std::transform(row.letters.begin(), row.letters.end(), pattern.begin(), in_match_column);
  return pattern;
}

/// Adds the dots that A3M leaves out, if the rows have the same match columns.
void pad_inserts(std::vector<NamedSequence>& rows) {
  std::vector<std::vector<std::string>> pieces;  // Each begins at a match column, but the first.
  for (const NamedSequence& row : rows) {
    std::vector<std::string>& own = pieces.emplace_back(1);
    for (const char letter : row.letters)
      (in_match_column(letter) ? own.emplace_back() : own.back()) += letter;
    if (own.size() != pieces[0].size() ||
        std::none_of(row.letters.begin(), row.letters.end(), in_match_column))
      return;
  }
  for (NamedSequence& row : rows) row.letters.clear();
  for (std::size_t node = 0; node < pieces[0].size(); ++node) {
    std::size_t width = 0;
    for (const auto& own : pieces) width = std::max(width, own[node].size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      rows[at].letters.append(pieces[at][node]).append(width - pieces[at][node].size(), '.');
    }
  }
}

MultipleAlignment read_aligned_fasta(io::Source& source) {
  MultipleAlignment result;
  std::vector<NamedSequence>& rows = result.rows;
  io::FastaRecords records(source);
  for (NamedSequence row; records.next(row); rows.push_back(row))
    std::erase_if(row.letters, io::is_space);
  if (rows.empty()) fail("{} has no sequences", source.name());
  const auto ragged = [&] {
    return std::find_if(rows.begin(), rows.end(), [&](const auto& row) {
      return row.letters.size() != rows[0].letters.size();
    });
  };
  if (ragged() != rows.end()) pad_inserts(rows);
  if (const auto row = ragged(); row != rows.end()) {
    fail(
        "{}, line {}: sequence {} has {} columns, but {} has {}; align them, or train a profile "
        "instead",
        source.name(), row->line, io::in_quotes(row->name), row->letters.size(),
        io::in_quotes(rows[0].name), rows[0].letters.size());
  }
  const std::vector<bool> pattern = case_pattern(rows[0]);
  const bool mixed =
      std::adjacent_find(pattern.begin(), pattern.end(), std::not_equal_to()) != pattern.end();
  if (mixed && std::all_of(rows.begin(), rows.end(),
                           [&](const auto& row) { return case_pattern(row) == pattern; })) {
    result.reference = pattern;
  }
  return result;
}

}  // namespace

std::string family_of_file(const std::string& path) {
  const std::string file = path.substr(path.rfind('/') + 1);
  return path == "-" ? "" : file.substr(0, file.find('.'));
}

std::vector<MultipleAlignment> read_alignments(const std::string& path,
                                               const std::string& encoding) {
  io::Source source(path, encoding);
  std::vector<MultipleAlignment> alignments = io::trimmed(source.peek()).starts_with('>')
                                                  ? std::vector{read_aligned_fasta(source)}
                                                  : read_stockholm(source);
  for (std::size_t at = 0; at < alignments.size(); ++at) {
    std::string& name = alignments[at].family.name;
    if (name.empty())
      name = family_of_file(path) + (alignments.size() > 1 ? fmt::format("-{}", at + 1) : "");
  }
  return alignments;
}

std::string to_stockholm(const MultipleAlignment& alignment) {
  constexpr std::string_view reference_label = "#=GC RF";
  std::size_t margin = reference_label.size();
  for (const NamedSequence& row : alignment.rows) margin = std::max(margin, row.name.size());
  std::string text = "# STOCKHOLM 1.0\n";
  if (!alignment.family.name.empty())
    text += fmt::format("#=GF ID {}\n", io::one_word(alignment.family.name));
  std::set<std::string> names;
  for (const NamedSequence& row : alignment.rows) {
    const std::string name = io::one_word(row.name);
    if (!names.insert(name).second || name.starts_with('#') || name.starts_with("//")) {
      fail(
          "Stockholm needs distinct names that do not begin with # or //, unlike {}; write FASTA "
          "instead",
          io::in_quotes(name));
    }
    text += fmt::format("{:{}} {}\n", name, margin, row.letters);
  }
  if (!alignment.reference.empty()) {
    text += fmt::format("{:{}} ", reference_label, margin);
    for (const bool match : alignment.reference) text += match ? 'x' : '.';
    text += '\n';
  }
  return text + "//\n";
}

}  // namespace onegin
