#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "applications/match/batches.hpp"
#include "applications/match/total.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "training/convergence.hpp"
#include "training/monitor.hpp"

namespace onegin::match {
namespace {

/// Edits of a lower posterior are not counted, which keeps the list of pairs short.
constexpr double least_count = 1e-6;

/// The E-step's expected counts.
struct EditCounts {
  /// The code of no symbol.
  static constexpr std::uint32_t gap = -1;

  void add(const EditCounts& other) {
    log_likelihood += other.log_likelihood;
    for (std::size_t from = 0; from < 3; ++from) {
      for (std::size_t to = 0; to < 3; ++to) moves[from][to] += other.moves[from][to];
    }
    for (const auto& [key, count] : other.edits) edits[key] += count;
  }

  void add(const Model& model, const CodedPair& pair, Execution execution) {
    const std::vector<Code> places = model.places(pair);
    const auto count = [&](const Passing& point) {
      for (const Move move : {pairing, deletion, insertion}) {
        for (std::size_t to = 0; to < 3; ++to) moves[move][to] += point.moves[move][to];
        if (point.row + point.column == 0 || point.arrival(move) < least_count) continue;
        const std::uint32_t first = move == insertion ? gap : places[pair.first[point.row - 1]];
        const std::uint32_t second = move == deletion ? gap : places[pair.second[point.column - 1]];
        edits[pair_key(first, second)] += point.arrival(move);
      }
    };
    log_likelihood +=
        for_each_passing(Lattice(model, model.weights, pair, execution), least_count, count);
  }

  double log_likelihood = 0;
  kernels::PairMoves moves{};
  std::unordered_map<std::uint64_t, double> edits;
};

EditCounts expected_counts(const Model& model, std::span<const TextPair> examples,
                           Execution execution) {
  const auto batches = batches_of(examples, 50'000);
  std::vector<EditCounts> parts(batches.size());
  parallel_for(batches.size(), thread_count(execution.threads), [&](std::size_t batch) {
    Encoder encoder(model.tokens);
    for (const TextPair& pair : batches[batch]) {
      parts[batch].add(model, encoder.encode(pair), execution);
    }
  });
  for (std::size_t batch = 1; batch < parts.size(); ++batch) parts[0].add(parts[batch]);
  return std::move(parts[0]);
}

/// The start of training, and the mode of its prior: texts mostly agree, and a symbol is edited as
/// often as it occurs.
PairProbabilities plain_guess(std::span<const TextPair> examples, Tokens tokens) {
  Dictionary alphabet;
  std::vector<double> frequencies;
  for (const auto& [first, second] : examples) {
    for (const std::string_view text : {first, second}) {
      for (const std::string_view symbol : split_symbols(text, tokens)) {
        const Code code = alphabet.add(symbol);
        frequencies.resize(alphabet.texts().size(), 1);
        ++frequencies[code];
      }
    }
  }
  frequencies.push_back(1);
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (double& frequency : frequencies) frequency /= total;
  return {.symbols = alphabet.take(),
          .transitions = {{0.9, 0.05, 0.05}, {0.6, 0.3, 0.1}, {0.6, 0.1, 0.3}},
          .deletions = frequencies,
          .insertions = frequencies,
          .frequencies = frequencies,
          .end = 0.05,
          .copy = 0.85,
          .chance = 0.1};
}

/// The M-step. Each distribution has a pseudo-count for each state or symbol, spread as the guess
/// says.
class Reestimate {
 public:
  Reestimate(const PairProbabilities& guess, const EditCounts& counts, std::size_t examples)
      : result(guess) {
    std::vector<double> deleted(guess.frequencies.size());
    std::vector<double> inserted(guess.frequencies.size());
    for (const auto& [key, count] : counts.edits) {
      const std::uint32_t first = key >> 32;
      const std::uint32_t second = key;
      if (first == EditCounts::gap) {
        inserted[second] = count;
      } else if (second == EditCounts::gap) {
        deleted[first] = count;
      } else {
        result.pairs.push_back({first, second, count});
      }
    }
    update(result.deletions, deleted);
    update(result.insertions, inserted);
    for (std::size_t from = 0; from < 3; ++from) {
      update(result.transitions.row(from), counts.moves[from]);
    }
    update_pairs(static_cast<double>(examples));
  }

  PairProbabilities result;
  double log_prior = 0;  ///< Less that of the guess.

 private:
  void note(double count, double pseudo_count) {
    log_prior += pseudo_count * std::log1p(count / pseudo_count);
  }

  void update(std::span<double> probabilities, std::span<const double> counts) {
    const auto strength = static_cast<double>(counts.size());
    const double total = std::accumulate(counts.begin(), counts.end(), strength);
    log_prior += strength * std::log(strength / total);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      note(counts[index], strength * probabilities[index]);
      probabilities[index] = (counts[index] + strength * probabilities[index]) / total;
    }
  }

  /// The same, but the pseudo-counts of the pairs stay apart, as copy and chance.
  void update_pairs(double ends) {
    std::sort(result.pairs.begin(), result.pairs.end(), [](const auto& one, const auto& other) {
      return std::tie(one.first, one.second) < std::tie(other.first, other.second);
    });
    const std::vector<double>& frequencies = result.frequencies;
    const auto strength = static_cast<double>(frequencies.size());
    double total = strength + ends;
    note(ends, strength * result.end);
    for (const auto& [first, second, count] : result.pairs) {
      const double given =
          result.chance * frequencies[second] + (first == second ? result.copy : 0);
      note(count, strength * frequencies[first] * given);
      total += count;
    }
    log_prior += strength * std::log(strength / total);
    for (SymbolPair& pair : result.pairs) pair.probability /= total;
    result.end = (ends + strength * result.end) / total;
    result.copy *= strength / total;
    result.chance *= strength / total;
  }
};

PairFit climb(std::span<const TextPair> examples, const PairFitOptions& options,
              training::Monitor& monitor) {
  const PairProbabilities guess = plain_guess(examples, options.tokens);
  const double tolerance = options.tolerance * static_cast<double>(examples.size());
  PairProbabilities current = guess;
  PairFit fit;
  for (double log_prior = 0, gain = 0;; ++fit.iterations) {
    const EditCounts counts =
        expected_counts(Model(current, options.tokens), examples, {options.threads});
    monitor.count(counts.log_likelihood);
    fit.log_likelihood = counts.log_likelihood;
    fit.history.push_back(counts.log_likelihood + log_prior);
    if (fit.iterations > 0) {
      const double previous = std::exchange(gain, fit.history.back() - fit.history.end()[-2]);
      fit.converged = training::remaining_gain(gain, previous) < tolerance;
    }
    if (fit.converged || fit.iterations == options.max_iterations) break;
    Reestimate next(guess, counts, examples.size());
    current = std::move(next.result);
    log_prior = next.log_prior;
  }
  fit.model = PairHmm(std::move(current), options.tokens);
  return fit;
}

}  // namespace
}  // namespace onegin::match

onegin::PairFit onegin::fit_pairs(std::span<const TextPair> examples,
                                  const PairFitOptions& options) {
  if (examples.empty()) fail("there are no pairs to learn from");
  if (!(options.tolerance >= 0)) fail("tolerance is {}; it must be from 0 up", options.tolerance);
  training::Monitor monitor;
  monitor.begin(3, "learning edits");
  PairFit fit;
  monitor.watch([&] { fit = match::climb(examples, options, monitor); }, options.progress);
  return fit;
}
