#include <fmt/core.h>

#include <algorithm>

#include "base/fail.hpp"
#include "io/csv_text.hpp"
#include "io/summary/grid.hpp"
#include "io/text.hpp"
#include "onegin/json.hpp"
#include "onegin/match_io.hpp"

namespace onegin {
namespace {

/// To each question, for some pairs. A list is empty if it was not asked for.
struct Answers {
  Answers(const PairHmm& model, std::span<const TextPair> pairs, const MatchQuestions& questions) {
    if (questions.edits) alignments = model.alignments(pairs, questions.execution);
    for (const PairAlignment& alignment : alignments) distances.push_back(alignment.distance);
    if (!questions.edits) distances = model.distances(pairs, questions.execution);
    if (questions.total) totals = model.log_probabilities(pairs, questions.execution);
  }

  std::vector<double> distances;
  std::vector<PairAlignment> alignments;
  std::vector<double> totals;
};

/// Calls `visit(position, symbol, position, symbol, probability)` for each likely pair of symbols.
template <class Visit>
void for_each_posterior(const PairHmm& model, const TextPair& pair, const MatchQuestions& questions,
                        Visit visit) {
  const std::vector<std::string_view> first = split_symbols(pair.first, model.tokens());
  const std::vector<std::string_view> second = split_symbols(pair.second, model.tokens());
  for (const auto& [row, column, probability] :
       model.posteriors(pair.first, pair.second, *questions.posteriors, questions.execution)) {
    visit(std::to_string(row), first[row], std::to_string(column), second[column], probability);
  }
}

const TextPair* checked(const TextPair& pair) {
  for (const std::string_view text : {pair.first, pair.second}) {
    const std::size_t offset = io::find_binary(text);
    if (offset == std::string_view::npos) continue;
    fail("byte {} of the {} string is not UTF-8 text", offset + 1,
         text.data() == pair.first.data() ? "first" : "second");
  }
  return &pair;
}

std::size_t count_edits(const PairAlignment& alignment, char edit) {
  return std::count(alignment.edits.begin(), alignment.edits.end(), edit);
}

/// As in "1X3=1X1=1I", which no spreadsheet takes for a formula.
std::string run_lengths(std::string_view edits) {
  std::string runs;
  while (!edits.empty()) {
    const std::size_t length = std::min(edits.find_first_not_of(edits[0]), edits.size());
    io::append_number(runs, length, edits[0]);
    edits.remove_prefix(length);
  }
  return runs;
}

}  // namespace

std::string summary(const PairHmm& model, const TextPair& pair, const MatchQuestions& questions) {
  const Answers answers(model, {checked(pair), 1}, questions);
  std::string text = fmt::format("Distance {:.10g}", answers.distances[0]);
  for (const PairAlignment& best : answers.alignments) {
    text += fmt::format(": {}, {}, {}", io::counted(count_edits(best, 'X'), "substitution"),
                        io::counted(count_edits(best, 'D'), "deletion"),
                        io::counted(count_edits(best, 'I'), "insertion"));
    if (best.edits.empty()) continue;
    text += "\n\n" + draw_alignment(pair, model.tokens(), best.edits);
    text.pop_back();
  }
  for (const double total : answers.totals) {
    text += fmt::format("\n\nLog-probability {:.4f} over all alignments", total);
    for (const PairAlignment& best : answers.alignments) {
      text += fmt::format(", and {:.4f} with this one", best.log_probability);
    }
  }
  if (!questions.posteriors) return text + '\n';
  io::Grid grid;
  grid.add({"Position", "first", "position", "second", "probability"});
  for_each_posterior(model, pair, questions,
                     [&](auto row, auto first, auto column, auto second, double probability) {
                       grid.add({row, io::printable(first), column, io::printable(second),
                                 io::rounded_probability(probability)});
                     });
  return text + "\n\n" + grid.text();
}

std::string match_json(const PairHmm& model, const TextPair& pair,
                       const MatchQuestions& questions) {
  const Answers answers(model, {checked(pair), 1}, questions);
  json::Members members = {{"distance", json::number(answers.distances[0])}};
  for (const PairAlignment& best : answers.alignments) {
    members.insert(members.end(), {{"substitutions", std::to_string(count_edits(best, 'X'))},
                                   {"deletions", std::to_string(count_edits(best, 'D'))},
                                   {"insertions", std::to_string(count_edits(best, 'I'))},
                                   {"edits", json::text(best.edits)},
                                   {"best_log_probability", json::number(best.log_probability)}});
  }
  for (const double total : answers.totals) {
    members.emplace_back("log_probability", json::number(total));
  }
  if (questions.posteriors) {
    std::vector<std::string> likely;
    for_each_posterior(model, pair, questions,
                       [&](auto row, auto /*first*/, auto column, auto /*second*/, double chance) {
                         likely.push_back(json::list(std::array{row, column, json::number(chance)},
                                                     json::Layout::one_line));
                       });
    members.emplace_back("posteriors", json::list(likely));
  }
  return json::object(members) + '\n';
}

std::string match_json(const PairHmm& model, const PairTable& table,
                       const MatchQuestions& questions) {
  const Answers answers(model, table.pairs(), questions);
  json::Members members = {{"distance", json::numbers(answers.distances)}};
  std::vector<std::string> edits;
  for (const PairAlignment& best : answers.alignments) edits.push_back(best.edits);
  if (questions.edits) members.emplace_back("edits", json::texts(edits));
  if (questions.total) members.emplace_back("log_probability", json::numbers(answers.totals));
  return json::object(members) + '\n';
}

void write_matches(Output& output, const PairHmm& model, const PairTable& table,
                   const MatchQuestions& questions) {
  const Answers answers(model, table.pairs(), questions);
  std::vector<std::string> added = {"distance"};
  if (questions.edits) added.emplace_back("cigar");
  if (questions.total) added.emplace_back("log_probability");
  std::string text = io::csv_header(table.rows().header, added);
  std::size_t pair = 0;
  for (const RowTexts::Block& block : table.rows().blocks) {
    for (std::size_t row = 0; row < block.rows.size(); ++row, ++pair) {
      text.append(block.row(row)) += ',';
      io::append_number(text, answers.distances[pair], ',');
      if (questions.edits) text += run_lengths(answers.alignments[pair].edits) + ',';
      if (questions.total) io::append_number(text, answers.totals[pair], ',');
      text.back() = '\n';
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace onegin
