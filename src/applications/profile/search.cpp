#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "applications/profile/domains.hpp"
#include "applications/profile/significance.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"

namespace onegin {
namespace profile {
namespace {

constexpr std::size_t batch_residues = 1'000'000;
constexpr std::size_t task_residues = 8'000;
/// A database of one batch is filtered only if the residues times the nodes are more than this.
constexpr std::size_t unfiltered_cells = 200'000'000;
/// The part of unrelated sequences that pass the filter.
constexpr double passing = 0.05;
/// A domain beside the best is left out if more random sequences than this would have its score.
constexpr double weakest_domain = 0.01;

struct SequenceBatch {
  std::size_t first = 0;  ///< The number of sequences before it.
  bool last = false;
  std::vector<std::string> empty;  ///< The names of the sequences without residues.
  std::vector<std::string> names;
  std::vector<Code> codes;
  std::vector<std::size_t> offsets;
  std::vector<std::size_t> tasks;  ///< The sequence at which each begins, and then their number.

  void read(const SequenceSource& source, const Alphabet& alphabet, std::size_t before) {
    first = before;
    empty.clear();
    names.clear();
    codes.clear();
    offsets = tasks = {0};
    for (NamedSequence sequence; !full();) {
      if ((last = !source(sequence))) break;
      if (codes.size() - offsets[tasks.back()] + names.size() - tasks.back() >= task_residues)
        tasks.push_back(names.size());
      alphabet.encode(sequence, codes);
      if (codes.size() == offsets.back()) empty.push_back(sequence.name);
      names.push_back(sequence.name);
      offsets.push_back(codes.size());
    }
    tasks.push_back(names.size());
  }

  /// It takes more residues if they are in too few sequences to keep threads busy.
  bool full() const {
    return codes.size() + names.size() >= (tasks.size() < 16 ? 64 : 1) * batch_residues;
  }

  Codes sequence(std::size_t at) const {
    return Codes(codes).subspan(offsets[at], offsets[at + 1] - offsets[at]);
  }
};

/// The search of one batch with one profile.
class BatchScan {
 public:
  BatchScan(const Profile& profile, const Significance& significance, const SequenceBatch& batch,
            const ProfileSearch& options, std::size_t strands)
      : alphabet_(Alphabet::of(profile.parameters().molecule)),
        significance_(significance),
        batch_(batch),
        options_(options),
        strands_(strands),
        finder_(profile.parameters(), options.mode),
        threshold_(ungapped_threshold(*profile.parameters().calibration, passing)),
        log_limit_(std::log(options.evalue /
                            static_cast<double>(strands * (batch.first + batch.names.size())))) {
    const bool small =
        batch.first == 0 && batch.last && batch.codes.size() * profile.length() <= unfiltered_cells;
    if (!options.max && !small) filter_.emplace(finder_.weights().odds);
  }

  /// More sequences can only raise an E-value, so these include all the eventual hits.
  std::vector<ProfileHit> run(std::size_t task) const {
    const std::size_t first = batch_.tasks[task];
    std::vector<ProfileHit> hits;
    std::vector<std::vector<Code>> complements;
    std::vector<Codes> passed;
    std::vector<std::pair<std::size_t, bool>> owners;
    for (std::size_t at = first; at < batch_.tasks[task + 1]; ++at) {
      Codes codes = batch_.sequence(at);
      hits.push_back({{.bits = -infinity}, {}, batch_.first + at, codes.size()});
      for (std::size_t strand = 0; strand < strands_ && !codes.empty(); ++strand) {
        if (strand == 1) codes = complements.emplace_back(alphabet_.reverse_complement(codes));
        if (filter_ && ungapped_bits(*filter_, codes) < threshold_) continue;
        passed.push_back(codes);
        owners.emplace_back(at - first, strand == 1);
      }
    }
    const std::vector<double> bits = forward_bits(finder_.sweeper(), passed);
    for (std::size_t at = 0; at < passed.size(); ++at) {
      add_strand(passed[at], bits[at], owners[at].second, hits[owners[at].first]);
    }
    std::erase_if(hits, [&](const ProfileHit& hit) {
      return !options_.max && !significant(hit.bits, hit.length);
    });
    for (ProfileHit& hit : hits) hit.sequence = batch_.names[hit.index - batch_.first];
    return hits;
  }

 private:
  bool significant(double bits, std::size_t length) const {
    return bits > -infinity && significance_.log_probability(bits, length) <= log_limit_;
  }

  void add_strand(Codes codes, double bits, bool reverse, ProfileHit& hit) const {
    const Decoding decoding = significant(bits, codes.size()) ? finder_.decode(codes) : Decoding{};
    const double kept = options_.correct_bias ? 1 : 0;
    if (bits > hit.bits) static_cast<ProfileScore&>(hit) = {bits, kept * decoding.bias, 0, reverse};
    for (ProfileDomain domain : decoding.domains) {
      domain.bias *= kept;
      domain.reverse = reverse;
      if (reverse)
        domain.start = hit.length + 1 - std::exchange(domain.end, hit.length + 1 - domain.start);
      hit.domains.push_back(domain);
    }
  }

  const Alphabet& alphabet_;
  const Significance& significance_;
  const SequenceBatch& batch_;
  const ProfileSearch& options_;
  std::size_t strands_;
  DomainFinder finder_;
  std::optional<kernels::UngappedProfile> filter_;
  double threshold_;
  double log_limit_;
};

/// Gives the E-values, now that the number of trials is known, and ranks by them.
void rank_hits(std::vector<ProfileHit>& hits, const Significance& significance, double trials,
               const ProfileSearch& options) {
  for (ProfileHit& hit : hits) {
    const auto evalue = [&](double bits) {
      return trials * std::exp(significance.log_probability(bits, hit.length));
    };
    if (evalue(hit.bits) > options.evalue) {
      hit.bias = 0;
      hit.domains.clear();
    }
    hit.evalue = evalue(hit.bits - hit.bias);
    double best = -infinity;
    for (ProfileDomain& domain : hit.domains) {
      domain.evalue = evalue(domain.bits - domain.bias);
      best = std::max(best, domain.bits);
    }
    std::erase_if(hit.domains, [&](const ProfileDomain& domain) {
      return domain.bits < best && domain.evalue > weakest_domain * trials;
    });
    std::sort(hit.domains.begin(), hit.domains.end(), [](const auto& left, const auto& right) {
      return std::pair(left.start, left.reverse) < std::pair(right.start, right.reverse);
    });
  }
  std::erase_if(hits,
                [&](const ProfileHit& hit) { return !options.max && hit.evalue > options.evalue; });
  const auto rank = [](const ProfileHit& hit) {
    return std::tuple(hit.evalue, hit.bias - hit.bits, hit.index);
  };
  std::sort(hits.begin(), hits.end(),
            [&](const auto& left, const auto& right) { return rank(left) < rank(right); });
}

const Alphabet& common_alphabet(std::span<const Profile> profiles) {
  if (profiles.empty()) fail("there is no profile to search with");
  const Alphabet& alphabet = Alphabet::of(profiles[0].parameters().molecule);
  for (const Profile& other : profiles) {
    if (other.parameters().match.columns() == alphabet.size()) continue;
    fail("the profile {:?} is of {} and {:?} is not; search with them separately",
         profiles[0].name(), alphabet.name(), other.name());
  }
  return alphabet;
}

/// All the letters of DNA are also amino acids, so nothing else would notice.
bool looks_nucleic(Codes codes, const Alphabet& amino_acids) {
  const Codes sample = codes.first(std::min<std::size_t>(codes.size(), 10'000));
  std::size_t bases = 0;
  for (const char letter : std::string_view("ACGTN"))
    bases += std::count(sample.begin(), sample.end(), amino_acids.code(letter));
  return sample.size() >= 50 && 20 * bases >= 19 * sample.size();
}

/// Adds the batch's hits to `hits`. One of the threads runs `meanwhile` first.
void scan_batch(const BatchScan& scan, std::size_t tasks, unsigned threads,
                const std::function<void()>& meanwhile, std::vector<ProfileHit>& hits) {
  std::vector<std::vector<ProfileHit>> parts(tasks);
  parallel_for(tasks + 1, threads, [&](std::size_t task) {
    if (task == 0) return meanwhile();
    parts[task - 1] = scan.run(task - 1);
  });
  for (auto& part : parts) std::move(part.begin(), part.end(), std::back_inserter(hits));
}

std::vector<std::string> search_warnings(std::size_t sequences, std::span<const std::string> empty,
                                         bool wrong_molecule) {
  std::vector<std::string> warnings;
  if (sequences == 0) warnings.emplace_back("there are no sequences to search");
  if (!empty.empty()) {
    warnings.push_back(fmt::format("{} of the {} sequences had no residues, first {:?}",
                                   empty.size(), sequences, empty[0]));
  }
  if (wrong_molecule)
    warnings.emplace_back("the sequences look like DNA, but the profile is of protein");
  return warnings;
}

}  // namespace
}  // namespace profile

ProfileHits search(std::span<const Profile> profiles, const SequenceSource& source,
                   const ProfileSearch& options) {
  using namespace profile;
  if (!(options.evalue > 0)) fail("the E-value is {}; it must be above 0", options.evalue);
  const Alphabet& alphabet = common_alphabet(profiles);
  const bool protein = profiles[0].parameters().molecule == Molecule::protein;
  const std::size_t strands = !protein && options.both_strands ? 2 : 1;
  SequenceBatch batch;
  SequenceBatch next;
  batch.read(source, alphabet, 0);
  const bool wrong_molecule = protein && looks_nucleic(batch.codes, alphabet);
  std::vector<Significance> significances;
  for (const Profile& one : profiles)
    significances.emplace_back(one, options.mode, options.threads);

  ProfileHits found{std::vector<std::vector<ProfileHit>>(profiles.size())};
  std::vector<std::string> empty;
  for (bool more = true; more; std::swap(batch, next)) {
    more = !batch.last;
    found.sequences += batch.names.size();
    empty.insert(empty.end(), batch.empty.begin(), batch.empty.end());
    for (std::size_t one = 0; one < profiles.size(); ++one) {
      const auto read_ahead = [&] {
        if (more && one == 0) next.read(source, alphabet, found.sequences);
      };
      scan_batch({profiles[one], significances[one], batch, options, strands},
                 batch.tasks.size() - 1, options.threads, read_ahead, found.hits[one]);
      if (options.progress) options.progress(found.sequences);
    }
  }
  for (std::size_t one = 0; one < profiles.size(); ++one) {
    rank_hits(found.hits[one], significances[one], static_cast<double>(strands * found.sequences),
              options);
  }
  found.warnings = search_warnings(found.sequences, empty, wrong_molecule);
  return found;
}

ProfileHits search(std::span<const Profile> profiles, std::span<const NamedSequence> sequences,
                   const ProfileSearch& options) {
  const auto source = [&](NamedSequence& next) {
    if (sequences.empty()) return false;
    next = sequences.front();
    sequences = sequences.subspan(1);
    return true;
  };
  return search(profiles, source, options);
}

}  // namespace onegin
