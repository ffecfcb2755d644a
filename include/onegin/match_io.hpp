#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/match.hpp"
#include "onegin/output.hpp"
#include "onegin/read.hpp"

// The files and reports of string matching (docs/match.md). "-" is standard input or output.

namespace onegin {

/// A saved model loads again to the bit.
std::string to_json(const PairHmm& model);
void save(const PairHmm& model, const std::string& path);
/// `name` stands for the file in messages.
PairHmm pair_hmm_from_json(std::string_view text, const std::string& name = "model");
PairHmm load_pair_hmm(const std::string& path);

std::string summary(const PairHmm& model);
std::string summary(const PairFit& fit);
std::string to_json(const PairFit& fit);

/// A file's lines joined by "\n"; or, of FASTA, the letters of its one record in capitals.
std::string read_text_to_match(const std::string& path, const std::string& encoding = "");

/// Two columns of a table, as they were written.
class PairTable {
 public:
  /// With no `columns`, the table must have just two.
  explicit PairTable(const std::string& path, const std::vector<std::string>& columns = {},
                     ReadOptions options = {});
  PairTable(const PairTable&) = delete;
  PairTable& operator=(const PairTable&) = delete;

  /// They point into this object.
  std::span<const TextPair> pairs() const { return pairs_; }
  const RowTexts& rows() const { return rows_; }
  std::span<const std::string> warnings() const { return table_.warnings; }

 private:
  RowTexts rows_;
  Table table_;
  std::vector<TextPair> pairs_;
};

/// What to find besides the distance.
struct MatchQuestions {
  bool edits = false;
  bool total = false;
  /// Of one pair: the least probability of the posteriors to list.
  std::optional<double> posteriors;
  Execution execution;
};

/// The first text over the second, with a mark between them for each edit.
std::string draw_alignment(const TextPair& pair, Tokens tokens, std::string_view edits);

std::string summary(const PairHmm& model, const TextPair& pair, const MatchQuestions& questions);
std::string match_json(const PairHmm& model, const TextPair& pair, const MatchQuestions& questions);
/// A list for each answer, with a value for each pair.
std::string match_json(const PairHmm& model, const PairTable& table,
                       const MatchQuestions& questions);
/// The table's rows as CSV, with a column for each answer.
void write_matches(Output& output, const PairHmm& model, const PairTable& table,
                   const MatchQuestions& questions);

}  // namespace onegin
