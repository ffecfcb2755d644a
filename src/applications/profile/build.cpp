#include "applications/profile/build.hpp"

#include <algorithm>
#include <cmath>

#include "applications/profile/alphabet.hpp"
#include "applications/profile/priors.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"

namespace onegin {
namespace profile {
namespace {

using Move = ProfileParameters::Move;

struct AlignedRow {
  std::vector<Code> codes;
  std::size_t residues = 0;
  /// The columns of which the row says something: all, unless it is a fragment.
  std::size_t first = 0;
  std::size_t last = 0;
};

/// The end gaps of a row with under half the residues of a long one are not deletions.
void mark_fragments(std::vector<AlignedRow>& rows) {
  std::vector<std::size_t> sizes;
  for (const AlignedRow& row : rows) sizes.push_back(row.residues);
  std::sort(sizes.begin(), sizes.end());
  if (sizes.back() == 0) fail("the alignment has no residues");
  for (AlignedRow& row : rows) {
    if (row.residues > 0 && 2 * row.residues >= sizes[sizes.size() * 3 / 4]) continue;
    while (row.first < row.last && row.codes[row.first] == Alphabet::gap) ++row.first;
    while (row.first < row.last && row.codes[row.last - 1] == Alphabet::gap) --row.last;
  }
}

std::vector<AlignedRow> encode_rows(const MultipleAlignment& alignment, const Alphabet& alphabet) {
  if (alignment.rows.empty()) fail("the alignment has no sequences");
  const std::size_t width = alignment.rows[0].letters.size();
  if (!alignment.reference.empty() && alignment.reference.size() != width) {
    fail("the reference has {} columns, but the alignment has {}", alignment.reference.size(),
         width);
  }
  std::vector<AlignedRow> rows;
  for (const NamedSequence& sequence : alignment.rows) {
    if (sequence.letters.size() != width) {
      fail("sequence {:?} has {} columns, but {:?} has {}; align them, or train a profile instead",
           sequence.name, sequence.letters.size(), alignment.rows[0].name, width);
    }
    alphabet.check(sequence);
    AlignedRow& row = rows.emplace_back(AlignedRow{.last = width});
    for (const char letter : sequence.letters) {
      row.codes.push_back(letter == '*' ? Alphabet::gap : alphabet.code(letter));
      if (row.codes.back() != Alphabet::gap) ++row.residues;
    }
  }
  mark_fragments(rows);
  return rows;
}

std::vector<bool> occupied_columns(std::span<const AlignedRow> rows,
                                   std::span<const double> weights, double occupancy) {
  std::vector<double> filled(rows[0].codes.size());
  std::vector<double> covered(filled.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    for (std::size_t column = rows[at].first; column < rows[at].last; ++column) {
      covered[column] += weights[at];
      if (rows[at].codes[column] != Alphabet::gap) filled[column] += weights[at];
    }
  }
  std::vector<bool> chosen;
  for (std::size_t column = 0; column < filled.size(); ++column) {
    chosen.push_back(filled[column] > 0 && filled[column] >= (occupancy - 1e-12) * covered[column]);
  }
  return chosen;
}

/// The position-based weights of Henikoff and Henikoff: each column's weight is divided equally
/// among its kinds of residue, and then among the rows that have each.
std::vector<double> position_weights(std::span<const AlignedRow> rows,
                                     const std::vector<bool>& columns, std::size_t residues) {
  Matrix counts = Matrix::filled(columns.size(), residues, 0);
  std::vector<double> kinds(columns.size());
  const auto visit = [&](const AlignedRow& row, auto take) {
    for (std::size_t column = row.first; column < row.last; ++column) {
      if (columns[column] && row.codes[column] < residues)
        take(column, counts(column, row.codes[column]));
    }
  };
  for (const AlignedRow& row : rows) {
    visit(row, [&](std::size_t column, double& count) { kinds[column] += count++ == 0 ? 1 : 0; });
  }
  std::vector<double> weights;
  for (const AlignedRow& row : rows) {
    double total = 0;
    double used = 0;
    visit(row, [&](std::size_t column, double count) {
      total += 1 / (kinds[column] * count);
      ++used;
    });
    weights.push_back(total / std::max(used, 1.0));
  }
  return weights;
}

/// What a row does at one node.
struct Visit {
  Code code = Alphabet::gap;
  std::vector<Code> inserted;
  bool covered = false;
  bool deleted = false;
};

/// The beginning, the nodes and the end. There is no move between an insert and a delete state, so
/// where they meet, an inserted residue takes the place of the deletion.
std::vector<Visit> trace(const AlignedRow& row, const std::vector<bool>& columns) {
  const bool whole = row.first == 0 && row.last == columns.size();
  std::vector<Visit> path{{.covered = whole}};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Code code = row.codes[column];
    if (columns[column]) {
      const bool covered = column >= row.first && column < row.last;
      path.push_back(
          {.code = code, .covered = covered, .deleted = covered && code == Alphabet::gap});
    } else if (code != Alphabet::gap) {
      path.back().inserted.push_back(code);
    }
  }
  path.push_back({.covered = whole});
  for (std::size_t node = 0; node + 1 < path.size(); ++node) {
    std::vector<Code>& inserted = path[node].inserted;
    for (const std::size_t side : {node, node + 1}) {
      if (!path[side].deleted || inserted.empty()) continue;
      const auto taken = side == node ? inserted.begin() : inserted.end() - 1;
      path[side].code = *taken;
      path[side].deleted = false;
      inserted.erase(taken);
    }
  }
  return path;
}

void count_path(std::span<const Visit> path, double weight, const Alphabet& alphabet,
                ProfileParameters& counts) {
  for (std::size_t node = 0; node + 1 < path.size(); ++node) {
    const Visit& here = path[node];
    for (std::size_t at = 0; here.code != Alphabet::gap && at < alphabet.size(); ++at) {
      counts.match(node - 1, at) += weight * alphabet.shares(here.code)[at];
    }
    if (!here.covered || !path[node + 1].covered) continue;
    const std::span<double> moves = counts.transitions.row(node);
    if (!here.inserted.empty()) {
      moves[Move::match_insert] += weight;
      moves[Move::insert_insert] += weight * static_cast<double>(here.inserted.size() - 1);
      moves[Move::insert_match] += weight;
    } else if (here.deleted) {
      moves[path[node + 1].deleted ? Move::delete_delete : Move::delete_match] += weight;
    } else {
      moves[path[node + 1].deleted ? Move::match_delete : Move::match_match] += weight;
    }
  }
}

Matrix match_means(const Matrix& counts, double scale, const Priors& priors) {
  Matrix means = Matrix::unset(counts.rows(), counts.columns());
  for (std::size_t node = 0; node < counts.rows(); ++node) {
    priors.estimate_match(counts.row(node), scale, means.row(node));
  }
  return means;
}

Matrix move_means(Matrix moves, double scale, const Priors& priors) {
  for (std::size_t node = 0; node < moves.rows(); ++node) {
    const std::span<double> row = moves.row(node);
    for (std::size_t move = 0; move < row.size(); ++move) {
      row[move] = scale * row[move] + priors.moves[move];
    }
    const bool last = node + 1 == moves.rows();
    if (last) row[Move::match_delete] = 0;
    if (last || node == 0) row[Move::delete_delete] = 0;
    for (std::size_t group = 0; group + 1 < move_groups.size(); ++group) {
      const auto part =
          row.subspan(move_groups[group], move_groups[group + 1] - move_groups[group]);
      const double total = sum(part);
      for (double& value : part) value /= total;
    }
  }
  return moves;
}

/// The factor on the counts, at most 1, that leaves the profile as informative as its priors ask;
/// or more so if it is short, so that a typical member can still reach 45 bits.
double thinning(const ProfileParameters& counts, const Priors& priors) {
  const auto nodes = static_cast<double>(counts.match.rows());
  const double goal =
      std::max(priors.information, (45 + std::log2(nodes * (nodes + 1) / 2)) / nodes);
  const auto shortfall = [&](double scale) {
    return goal - mean_information(match_means(counts.match, scale, priors),
                                   Alphabet::of(counts.molecule));
  };
  if (shortfall(1) >= 0) return 1;
  return find_crossing(shortfall, 0.01 / static_cast<double>(counts.sequences), 1);
}

void check_options(const ProfileOptions& options) {
  if (const double part = options.occupancy.value_or(0); !(part >= 0 && part <= 1)) {
    fail("the occupancy is {}; it must be from 0 to 1", part);
  }
  if (const double count = options.effective_sequences.value_or(1); !(count > 0 && count <= 1e9)) {
    fail("the effective number of sequences is {}; it must be above 0 and at most 1e9", count);
  }
}

}  // namespace

Estimated estimate(const MultipleAlignment& alignment, const ProfileOptions& options) {
  check_options(options);
  const Molecule molecule = options.molecule ? *options.molecule : guess_molecule(alignment.rows);
  const Alphabet& alphabet = Alphabet::of(molecule);
  const std::vector<AlignedRow> rows = encode_rows(alignment, alphabet);
  std::vector<double> weights;
  for (const AlignedRow& row : rows) weights.push_back(row.residues > 0 ? 1 : 0);
  const double count = sum(weights);
  const auto match_columns = [&] {
    if (!alignment.reference.empty() && !options.occupancy) return alignment.reference;
    return occupied_columns(rows, weights, options.occupancy.value_or(0.5));
  };
  if (options.weighted) {
    const std::vector<double> shares = position_weights(rows, match_columns(), alphabet.size());
    const double total = sum(shares);
    for (std::size_t at = 0; total > 0 && at < rows.size(); ++at)
      weights[at] = shares[at] * count / total;
  }
  const std::vector<bool> columns = match_columns();
  const std::size_t nodes = std::count(columns.begin(), columns.end(), true);
  if (nodes == 0) fail("no column is a match column; give a lower occupancy");

  ProfileParameters result{alignment.family,
                           molecule,
                           Matrix::filled(nodes, alphabet.size(), 0),
                           Matrix::unset(nodes + 1, alphabet.size()),
                           Matrix::filled(nodes + 1, Move::moves, 0),
                           static_cast<std::size_t>(count)};
  for (std::size_t at = 0; at < rows.size(); ++at) {
    count_path(trace(rows[at], columns), weights[at], alphabet, result);
  }
  const Priors& priors = Priors::of(molecule);
  result.effective_sequences =
      options.effective_sequences ? *options.effective_sequences : count * thinning(result, priors);
  result.match = match_means(result.match, result.effective_sequences / count, priors);
  result.transitions = move_means(result.transitions, result.effective_sequences / count, priors);
  for (std::size_t node = 0; node <= nodes; ++node) {
    std::copy_n(alphabet.background().begin(), alphabet.size(), result.insert.row(node).begin());
  }
  return {std::move(result), std::move(weights), columns};
}

}  // namespace profile

Profile build_profile(const MultipleAlignment& alignment, const ProfileOptions& options) {
  return Profile(profile::estimate(alignment, options).parameters);
}

}  // namespace onegin
