#include "applications/profile/paths.hpp"

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "onegin/builder.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace profile {
namespace {

using Move = ProfileParameters::Move;

/// Adds the moves out of one node's states.
void add_node(Builder& builder, const ProfileParameters& profile, std::size_t node, double ragged) {
  const std::size_t nodes = profile.match.rows();
  const auto name = [](char kind, std::size_t number) { return kind + std::to_string(number); };
  const auto move = [&](const std::string& from, const std::string& to, double probability) {
    if (probability > 0) builder.move(from, to, probability);
  };
  const std::span<const double> moves = profile.transitions.row(node);
  const std::string match = node == 0 ? "begin" : name('M', node);
  const std::string insert = name('I', node);
  // With ragged ends, a path passes through "enter" after the first flank and "leave" before the
  // last.
  const bool first = ragged > 0 && node == 0;
  const std::string next = first ? "enter" : node == nodes ? "end" : name('M', node + 1);
  const double early = node > 0 && node < nodes ? ragged : 0;
  move(match, next,
       (1 - early) * (moves[Move::match_match] + (first ? moves[Move::match_delete] : 0)));
  move(match, insert, (1 - early) * moves[Move::match_insert]);
  move(match, name('D', node + 1), first ? 0 : (1 - early) * moves[Move::match_delete]);
  move(match, "leave", early);
  move(insert, next, moves[Move::insert_match]);
  move(insert, insert, moves[Move::insert_insert]);
  if (node == 0) return;
  move(name('D', node), next, moves[Move::delete_match]);
  move(name('D', node), name('D', node + 1), moves[Move::delete_delete]);
}

void add_ragged_ends(Builder& builder, const ProfileParameters& profile, double ragged) {
  const std::size_t nodes = profile.match.rows();
  const double whole = 1 - ragged * static_cast<double>(nodes - 1);
  const double skip = profile.transitions(0, Move::match_delete);
  builder.silent("enter").move("enter", "M1", whole * (1 - skip)).move("enter", "D1", whole * skip);
  for (std::size_t node = 2; node <= nodes; ++node)
    builder.move("enter", fmt::format("M{}", node), ragged);
  builder.silent("leave").move("leave", "end", 0.5).move("leave", fmt::format("I{}", nodes), 0.5);
}

/// One row: a match column for each node, and before each and after the last `widths` for inserts.
/// The first flank is pushed against the profile, and other inserts against the node before them.
std::string aligned_row(std::string_view letters, std::span<const State> path,
                        std::span<const std::size_t> widths) {
  const std::size_t nodes = widths.size() - 1;
  std::string row;
  std::size_t at = 0;
  for (std::size_t node = 0; node <= nodes; ++node) {
    const auto here = [&](std::size_t state) {
      return at < path.size() && std::cmp_equal(path[at], state);
    };
    if (node > 0) row += static_cast<char>(here(node - 1) ? std::toupper(letters[at++]) : '-');
    std::string inserted;
    while (here(nodes + node)) inserted += static_cast<char>(std::tolower(letters[at++]));
    inserted.resize(std::min(inserted.size(), widths[node]));
    inserted.insert(node == 0 ? 0 : inserted.size(), widths[node] - inserted.size(), '.');
    row += inserted;
  }
  return row;
}

}  // namespace

Hmm to_hmm(const ProfileParameters& profile, double ragged) {
  const std::size_t nodes = profile.match.rows();
  if (3 * nodes + 5 > max_states) {
    fail("the profile has {} nodes; only a search takes more than {}", nodes, (max_states - 5) / 3);
  }
  Builder builder;
  builder.silent("begin").start("begin");
  for (std::size_t node = 1; node <= nodes; ++node) {
    builder.state(fmt::format("M{}", node)).silent(fmt::format("D{}", node));
  }
  for (std::size_t node = 0; node <= nodes; ++node) {
    add_node(builder.state(fmt::format("I{}", node)), profile, node, ragged);
  }
  if (ragged > 0) add_ragged_ends(builder, profile, ragged);
  std::vector<double> emissions(profile.match.values().begin(), profile.match.values().end());
  emissions.insert(emissions.end(), profile.insert.values().begin(), profile.insert.values().end());
  Schema schema{.columns = {{}}, .format = Format::fasta};
  for (const char letter : Alphabet::of(profile.molecule).residues())
    schema.columns[0].symbols.emplace_back(1, letter);
  return builder.silent("end").build(
      categorical({2 * nodes + 1, profile.match.columns(), emissions}), schema);
}

Unaligned::Unaligned(std::span<const NamedSequence> sequences, Molecule molecule)
    : sequences_(sequences) {
  const Alphabet& alphabet = Alphabet::of(molecule);
  std::vector<Code> codes;
  for (const NamedSequence& sequence : sequences) {
    const std::size_t before = codes.size();
    alphabet.encode(sequence, codes);
    if (codes.size() > before) lengths_.push_back(codes.size() - before);
  }
  if (codes.empty()) fail("there is no sequence with any residues");
  for (const Code code : codes)
    values_.push_back(static_cast<float>(code < alphabet.size() ? code : not_a_number));
}

Hmm Unaligned::aligner(ProfileParameters profile) const {
  const std::size_t nodes = profile.match.rows();
  const std::span<const double> background = Alphabet::of(profile.molecule).background();
  // Flanks cost next to nothing for each residue, so that they neither attract nor repel.
  const double stop = static_cast<double>(lengths_.size()) /
                      static_cast<double>(values_.size() + 100 * lengths_.size());
  for (std::size_t node = 0; node <= nodes; ++node) {
    std::copy(background.begin(), background.end(), profile.insert.row(node).begin());
    if (node > 0 && node < nodes) continue;
    const std::span<double> moves = profile.transitions.row(node);
    moves[Move::match_match] = moves[Move::match_insert] = (1 - moves[Move::match_delete]) / 2;
    moves[Move::insert_match] = stop;
    moves[Move::insert_insert] = 1 - stop;
  }
  return to_hmm(profile, 0.5 / static_cast<double>(nodes));
}

MultipleAlignment Unaligned::align(const Hmm& model, Flanking flanking, Execution execution) const {
  const std::size_t nodes = model.states() / 2;
  const Path path = model.viterbi(data(), execution);
  std::vector<std::size_t> widths(nodes + 1);
  std::size_t at = 0;
  for (const std::size_t length : lengths_) {
    std::vector<std::size_t> uses(model.states());
    for (const std::size_t end = at + length; at < end; ++at) ++uses[path.states[at]];
    for (std::size_t node = 0; node <= nodes; ++node)
      widths[node] = std::max(widths[node], uses[nodes + node]);
  }
  if (flanking == Flanking::drop) widths.front() = widths.back() = 0;
  MultipleAlignment result;
  for (std::size_t node = 0; node <= nodes; ++node) {
    if (node > 0) result.reference.push_back(true);
    result.reference.insert(result.reference.end(), widths[node], false);
  }
  std::span<const State> rest = path.states;
  for (const NamedSequence& sequence : sequences_) {
    std::string letters = sequence.letters;
    std::erase_if(letters, is_gap);
    result.rows.push_back(
        {sequence.name, aligned_row(letters, rest.first(letters.size()), widths)});
    rest = rest.subspan(letters.size());
  }
  return result;
}

}  // namespace profile

MultipleAlignment align(const Profile& profile, std::span<const NamedSequence> sequences,
                        Execution execution) {
  const profile::Unaligned unaligned(sequences, profile.parameters().molecule);
  MultipleAlignment result = unaligned.align(unaligned.aligner(profile.parameters()),
                                             profile::Unaligned::Flanking::keep, execution);
  result.family = profile.parameters().family;
  return result;
}

}  // namespace onegin
