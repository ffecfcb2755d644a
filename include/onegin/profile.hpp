#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

// Profile HMMs of protein and nucleic acid families (docs/profile.md). "onegin/profile_io.hpp" has
// their files.

namespace onegin {

enum class Molecule { protein, dna, rna };

/// Letters are in either case, and may be ambiguity codes or "*". Gaps are "-", ".", "_" or "~".
struct NamedSequence {
  std::string name;
  std::string letters;
  std::size_t line = 0;  ///< On which it begins, if it comes from a file.
};

struct FamilyName {
  std::string name;
  std::string accession;
  std::string description;
};

struct MultipleAlignment {
  FamilyName family;
  std::vector<NamedSequence> rows;  ///< All of one length.
  std::vector<bool> reference;      ///< Whether each column is a match column; or empty.
};

/// Where the local scores of random sequences lie, in bits, as in the STATS lines of HMMER.
struct ProfileCalibration {
  double slope = 0;     ///< Of the log of all three tails.
  double ungapped = 0;  ///< The location of the Gumbel distribution of the filter's score.
  double viterbi = 0;   ///< The same for the best path.
  double forward = 0;   ///< Where the exponential tail of the reported score would reach 1.
};

/// A profile of M nodes as plain data. Node 0 is the beginning, and has only an insert state.
struct ProfileParameters {
  /// The columns of `transitions`. An insert state lies after the match state of its node.
  enum Move : std::size_t {
    match_match,
    match_insert,
    match_delete,
    insert_match,
    insert_insert,
    delete_match,
    delete_delete,
    moves
  };

  FamilyName family;
  Molecule molecule = Molecule::protein;
  Matrix match;        ///< M x 20 or M x 4: nodes 1 to M, with the residues in alphabetical order.
  Matrix insert;       ///< The same for nodes 0 to M.
  Matrix transitions;  ///< Out of nodes 0 to M. A move to a match state from node M is to the end.
  std::size_t sequences = 0;       ///< That it was estimated from, if known.
  double effective_sequences = 0;  ///< What those were counted as.
  std::optional<ProfileCalibration> calibration;
};

/// Immutable, cheap to copy and safe to share among threads.
class Profile {
 public:
  /// Throws Error unless the parts agree in size and each distribution sums to 1. Without a
  /// calibration, it scores random sequences to find one.
  explicit Profile(ProfileParameters parameters);

  const ProfileParameters& parameters() const { return *parameters_; }
  const std::string& name() const { return parameters_->family.name; }
  std::size_t length() const { return parameters_->match.rows(); }
  /// The residues, in the order of the columns of the emissions.
  std::string residues() const;
  /// The likeliest residue of each node, in capitals where it is conserved.
  std::string consensus() const;

  /// The model of whole sequences, with states M1..., I0... and silent states "begin", D1... and
  /// "end". It emits positions in `residues()`.
  Hmm hmm() const;

 private:
  std::shared_ptr<const ProfileParameters> parameters_;
};

struct ProfileOptions {
  std::optional<Molecule> molecule;  ///< By default as the letters suggest.
  /// A match column has a residue in at least this part of the sequences. By default the
  /// alignment's reference decides, or else a half.
  std::optional<double> occupancy;
  /// Whether similar sequences share their weight.
  bool weighted = true;
  /// What all the sequences count as against the pseudo-counts. By default, few enough to leave
  /// room for remote members of the family.
  std::optional<double> effective_sequences;
};

Profile build_profile(const MultipleAlignment& alignment, const ProfileOptions& options = {});

struct ProfileTraining {
  ProfileOptions estimation;
  std::string name = "profile";
  std::size_t starts = 3;  ///< Each grows from another of the sequences.
  unsigned threads = 0;
  /// Called after each round with the sequences' mean score in bits. Throw from it to stop.
  std::function<void(double)> progress;
};

/// From unaligned sequences, by Baum-Welch, with nodes added and removed between its rounds.
Profile train_profile(std::span<const NamedSequence> sequences, ProfileTraining options = {});

/// Each sequence's best path through the profile, of which a fragment uses only a part. Inserted
/// residues and those beyond the ends are in lower case and padded with "."; a deletion is "-".
MultipleAlignment align(const Profile& profile, std::span<const NamedSequence> sequences,
                        Execution execution = {});

/// In both, a sequence may hold any number of domains, anywhere.
enum class SearchMode {
  local,   ///< A domain matches any stretch of the profile.
  global,  ///< A domain runs through the whole profile.
};

struct ProfileSearch {
  SearchMode mode = SearchMode::local;
  double evalue = 10;  ///< The largest that makes a hit.
  /// Filters nothing out and reports every sequence, though only hits get domains and a bias.
  bool max = false;
  bool both_strands = true;  ///< Of DNA and RNA.
  bool correct_bias = true;
  unsigned threads = 0;
  /// Called on the calling thread, between batches, with the sequences done. Throw from it to stop.
  std::function<void(std::size_t)> progress;
};

struct ProfileScore {
  double bits = 0;       ///< The log-odds of all alignments together, against random residues.
  double bias = 0;       ///< The bits that composition alone explains.
  double evalue = 0;     ///< How many random sequences of the search would reach `bits - bias`.
  bool reverse = false;  ///< Whether it is of the reverse complement.
};

/// Positions are counted from 1 on the given strand, and include both ends.
struct ProfileDomain : ProfileScore {
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t profile_start = 0;
  std::size_t profile_end = 0;
};

/// The score is that of the better strand.
struct ProfileHit : ProfileScore {
  std::string sequence;
  std::size_t index = 0;  ///< Among the sequences, from 0.
  std::size_t length = 0;
  std::vector<ProfileDomain> domains;  ///< Of both strands, in the order of their starts.
};

struct ProfileHits {
  std::vector<std::vector<ProfileHit>> hits;  ///< For each profile, the most significant first.
  std::size_t sequences = 0;
  std::vector<std::string> warnings;
};

/// Overwrites its argument with the next sequence, or returns false. Any thread may call it, but
/// only one at a time.
using SequenceSource = std::function<bool(NamedSequence&)>;

/// Reads the sequences once, a batch at a time, and ignores their gaps.
ProfileHits search(std::span<const Profile> profiles, const SequenceSource& source,
                   const ProfileSearch& options = {});
ProfileHits search(std::span<const Profile> profiles, std::span<const NamedSequence> sequences,
                   const ProfileSearch& options = {});

}  // namespace onegin
