#include <algorithm>

#include "applications/profile/build.hpp"
#include "applications/profile/paths.hpp"
#include "applications/profile/scorer.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "onegin/fit.hpp"

namespace onegin {
namespace profile {
namespace {

constexpr std::size_t most_rounds = 8;
constexpr std::size_t iterations_per_round = 4;
/// A round that adds fewer bits than this to the mean score is the last.
constexpr double least_gain = 0.1;
/// In a round, the profile that it starts from weighs as much as this many sequences.
constexpr double inertia = 20;
/// The rounds see no more sequences than this. Any others are aligned and counted at the end.
constexpr std::size_t most_in_rounds = 100;

struct Grown {
  ProfileParameters parameters;
  double mean_bits = -infinity;
};

std::vector<double> prior_around(std::span<const double> probabilities) {
  std::vector<double> concentrations;
  for (const double probability : probabilities)
    concentrations.push_back(1 + inertia * probability);
  return concentrations;
}

/// At most `count`, evenly spaced and clear of the ends.
std::vector<NamedSequence> spaced(std::span<const NamedSequence> sequences, std::size_t count) {
  count = std::min(count, sequences.size());
  std::vector<NamedSequence> chosen;
  for (std::size_t at = 1; at <= count; ++at)
    chosen.push_back(sequences[at * sequences.size() / (count + 1)]);
  return chosen;
}

/// Where sequences go on beyond their domain, what lies there gets aligned too. This is how many of
/// the first nodes are of that kind: together, they clearly have under half the mean information.
std::size_t idle_nodes(const std::vector<double>& bits) {
  const double half_mean = sum(bits) / static_cast<double>(2 * bits.size());
  std::vector<double> shortfalls{0};
  for (const double own : bits) shortfalls.push_back(shortfalls.back() + half_mean - own);
  const std::size_t count = argmax(shortfalls);
  return shortfalls[count] > 4 * half_mean ? count : 0;
}

class ProfileTrainer {
 public:
  /// Keeps references to both. The options must name the molecule.
  ProfileTrainer(std::span<const NamedSequence> sequences, const ProfileTraining& options)
      : sequences_(sequences),
        options_(options),
        molecule_(*options.estimation.molecule),
        unaligned_(sequences, molecule_) {}

  /// Rounds of Baum-Welch, from the profile of one sequence.
  Grown grow(const NamedSequence& seed) const {
    Estimated current = estimate({.rows = {seed}}, {.molecule = molecule_});
    current.weights.assign(sequences_.size(), 1);
    Grown best;
    for (std::size_t round = 0; round < most_rounds; ++round) {
      current = rebuild(baum_welch(current));
      const double bits = mean_bits(current.parameters);
      if (options_.progress) options_.progress(bits);
      const double gain = bits - best.mean_bits;
      if (gain > 0) best = {current.parameters, bits};
      if (gain < least_gain) break;
    }
    return best;
  }

  ProfileParameters count_all(const ProfileParameters& profile) const {
    return rebuild(unaligned_.aligner(profile)).parameters;
  }

 private:
  Hmm baum_welch(const Estimated& from) const {
    const Hmm model = unaligned_.aligner(from.parameters);
    FitOptions options{.start = Start::free,
                       .init = model,
                       .textbook = true,
                       .max_iterations = iterations_per_round,
                       .threads = options_.threads};
    options.estimation.priors = {
        {"transitions", prior_around(model.transitions().weights())},
        {"probabilities", prior_around(model.emissions()->describe().parameters[0].values)}};
    std::vector<bool>& inserts = options.estimation.frozen["probabilities"];
    inserts.resize(from.parameters.match.rows(), false);
    inserts.resize(model.states(), true);
    return fit(unaligned_.data().with_weights(from.weights), options).model;
  }

  /// From the alignment that the model gives. That drops the nodes which most sequences skip, and
  /// adds nodes where most insert.
  Estimated rebuild(const Hmm& model) const {
    MultipleAlignment alignment =
        unaligned_.align(model, Unaligned::Flanking::drop, {options_.threads});
    Estimated whole = estimate(alignment, options_.estimation);
    const std::vector<double> bits = information(whole.parameters.match, Alphabet::of(molecule_));
    const std::size_t before = idle_nodes(bits);
    const std::size_t after = idle_nodes({bits.rbegin(), bits.rend()});
    if (before + after == 0 || before + after >= bits.size()) return whole;
    std::vector<std::size_t> columns;
    for (std::size_t at = 0; at < whole.columns.size(); ++at) {
      if (whole.columns[at]) columns.push_back(at);
    }
    for (NamedSequence& row : alignment.rows) {
      row.letters.erase(columns[bits.size() - 1 - after] + 1).erase(0, columns[before]);
    }
    return estimate({.rows = std::move(alignment.rows)}, options_.estimation);
  }

  double mean_bits(const ProfileParameters& profile) const {
    std::vector<std::vector<Code>> codes(sequences_.size());
    for (std::size_t at = 0; at < codes.size(); ++at)
      Alphabet::of(molecule_).encode(sequences_[at], codes[at]);
    const Sweeper sweeper = make_sweeper(search_weights(profile, SearchMode::local));
    return sum(forward_bits(sweeper, std::vector<Codes>(codes.begin(), codes.end()))) /
           static_cast<double>(codes.size());
  }

  std::span<const NamedSequence> sequences_;
  const ProfileTraining& options_;
  Molecule molecule_;
  Unaligned unaligned_;
};

/// Residues only, and shortest first, so that those in the middle are neither fragments nor
/// fusions.
std::vector<NamedSequence> bare_by_length(std::span<const NamedSequence> sequences) {
  std::vector<NamedSequence> bare(sequences.begin(), sequences.end());
  for (NamedSequence& one : bare)
    std::erase_if(one.letters, [](char letter) { return letter == '*' || is_gap(letter); });
  std::erase_if(bare, [](const NamedSequence& one) { return one.letters.empty(); });
  std::stable_sort(bare.begin(), bare.end(), [](const auto& left, const auto& right) {
    return left.letters.size() < right.letters.size();
  });
  return bare;
}

}  // namespace
}  // namespace profile

Profile train_profile(std::span<const NamedSequence> sequences, ProfileTraining options) {
  using namespace profile;
  if (options.starts == 0) fail("training needs at least one start");
  options.estimation.molecule = options.estimation.molecule.value_or(guess_molecule(sequences));
  options.estimation.occupancy = options.estimation.occupancy.value_or(0.5);
  const std::vector<NamedSequence> all = bare_by_length(sequences);
  // A giant among them would cost more time and memory than all the rest.
  const auto giants = std::partition_point(all.begin(), all.end(), [&](const NamedSequence& one) {
    return one.letters.size() <= 5 * all[all.size() / 2].letters.size();
  });
  const std::vector<NamedSequence> sample = spaced({all.begin(), giants}, most_in_rounds);
  const ProfileTrainer trainer(sample, options);
  Grown best;
  for (const NamedSequence& seed : spaced(sample, options.starts)) {
    Grown grown = trainer.grow(seed);
    if (grown.mean_bits > best.mean_bits) best = std::move(grown);
  }
  if (all.size() > sample.size())
    best.parameters = ProfileTrainer(all, options).count_all(best.parameters);
  best.parameters.family.name = options.name;
  return Profile(std::move(best.parameters));
}

}  // namespace onegin
