#include "io/profile/fasta.hpp"

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "io/profile/words.hpp"
#include "onegin/profile_io.hpp"

namespace onegin {
namespace io {

bool FastaRecords::has_text() {
  const auto boundary = [](std::string_view text) {
    const std::size_t lines = text.rfind('\n') + 1;
    return lines > 0 || text.starts_with('>') ? lines : whole_characters(text);
  };
  if (rest_.empty() && source_.next(chunk_, boundary)) rest_ = chunk_.text;
  return !rest_.empty();
}

std::string_view FastaRecords::take() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  if (line.size() < rest_.size()) ++line_;
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  return line.starts_with(';') ? "" : trimmed(line);
}

bool FastaRecords::next(NamedSequence& record) {
  while (has_text() && rest_[0] != '>') {
    const std::size_t line = line_;
    if (take().empty()) continue;
    fail("{}, line {}: not FASTA, in which a line with > and a name comes first", source_.name(),
         line);
  }
  if (!has_text()) return false;
  record.line = line_;
  std::string_view header = take().substr(1);
  record.name = header.empty() ? fmt::format("line-{}", record.line) : take_word(header);
  record.letters.clear();
  while (has_text() && rest_[0] != '>') record.letters += take();
  return true;
}

}  // namespace io

SequenceSource open_fasta(const std::string& path, const std::string& encoding) {
  const auto source = std::make_shared<io::Source>(path, encoding);
  return [source, records = std::make_shared<io::FastaRecords>(*source)](NamedSequence& record) {
    return records->next(record);
  };
}

std::vector<NamedSequence> read_fasta(const std::string& path, const std::string& encoding) {
  const SequenceSource source = open_fasta(path, encoding);
  std::vector<NamedSequence> records;
  for (NamedSequence record; source(record);) records.push_back(record);
  return records;
}

std::string to_fasta(std::span<const NamedSequence> sequences) {
  std::string text;
  for (const NamedSequence& sequence : sequences) {
    text += fmt::format(">{}\n{}\n", io::one_word(sequence.name), sequence.letters);
  }
  return text;
}

}  // namespace onegin
