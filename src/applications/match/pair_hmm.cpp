#include <algorithm>
#include <utility>

#include "applications/match/batches.hpp"
#include "applications/match/best.hpp"
#include "applications/match/levenshtein.hpp"
#include "applications/match/total.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"

namespace onegin {
namespace {

using match::CodedPair;
using match::Lattice;

constexpr std::size_t cells_per_batch = 200'000;
/// Unit costs are quicker, and need many pairs of each length to fill the lanes.
constexpr std::size_t cells_per_unit_batch = 200'000'000;

PairAlignment completed(const match::Model& model, double distance, std::string edits) {
  const auto is_gap = [](char edit) { return edit == 'D' || edit == 'I'; };
  const std::size_t symbols = 2 * edits.size() - std::count_if(edits.begin(), edits.end(), is_gap);
  return {distance, model.log_probability(symbols, -model.sharpness * distance), std::move(edits)};
}

PairAlignment alignment_of(const match::Model& model, const CodedPair& pair, Execution execution) {
  std::string edits;
  const double distance = match::least_cost(model, pair, execution, edits);
  return completed(model, distance, std::move(edits));
}

double log_probability_of(const match::Model& model, const CodedPair& pair, Execution execution) {
  const Lattice lattice(model, model.checked_weights(), pair, execution);
  return model.log_probability(pair.first.size() + pair.second.size(), match::log_total(lattice));
}

/// `run(batch, results)` fills in the results of one batch.
template <class Result, class Run>
std::vector<Result> in_batches(std::span<const TextPair> pairs, std::size_t most_cells,
                               Execution execution, Run run) {
  std::vector<Result> results(pairs.size());
  const auto batches = match::batches_of(pairs, most_cells);
  parallel_for(batches.size(), thread_count(execution.threads), [&](std::size_t batch) {
    run(batches[batch], &results[batches[batch].data() - pairs.data()]);
  });
  return results;
}

template <class Result>
std::vector<Result> for_all(const match::Model& model, std::span<const TextPair> pairs,
                            Execution execution,
                            Result (*find)(const match::Model&, const CodedPair&, Execution)) {
  return in_batches<Result>(pairs, cells_per_batch, execution, [&](auto batch, Result* results) {
    match::Encoder encoder(model.tokens);
    for (const TextPair& pair : batch) *results++ = find(model, encoder.encode(pair), execution);
  });
}

}  // namespace

PairHmm::PairHmm(const EditCosts& costs, Tokens tokens)
    : model_(std::make_shared<match::Model>(costs, tokens)) {}

PairHmm::PairHmm(PairProbabilities probabilities, Tokens tokens)
    : model_(std::make_shared<match::Model>(std::move(probabilities), tokens)) {}

Tokens PairHmm::tokens() const { return model_->tokens; }

const EditCosts* PairHmm::costs() const { return std::get_if<EditCosts>(&model_->parameters); }

const PairProbabilities* PairHmm::probabilities() const {
  return std::get_if<PairProbabilities>(&model_->parameters);
}

double PairHmm::distance(std::string_view first, std::string_view second,
                         Execution execution) const {
  return match::least_cost(*model_, match::Encoder(tokens()).encode({first, second}), execution);
}

PairAlignment PairHmm::align(std::string_view first, std::string_view second,
                             Execution execution) const {
  return alignment_of(*model_, match::Encoder(tokens()).encode({first, second}), execution);
}

double PairHmm::log_probability(std::string_view first, std::string_view second,
                                Execution execution) const {
  return log_probability_of(*model_, match::Encoder(tokens()).encode({first, second}), execution);
}

std::vector<SymbolPair> PairHmm::posteriors(std::string_view first, std::string_view second,
                                            double least, Execution execution) const {
  if (!(least > 0 && least <= 1)) fail("least is {}; it must be above 0 and at most 1", least);
  const Lattice lattice(*model_, model_->checked_weights(),
                        match::Encoder(tokens()).encode({first, second}), execution);
  std::vector<SymbolPair> likely;
  match::for_each_passing(lattice, least, [&](const match::Passing& point) {
    const double probability = std::min(point.arrival(match::pairing), 1.0);
    if (point.row > 0 && probability >= least) {
      likely.push_back({point.row - 1, point.column - 1, probability});
    }
  });
  return likely;
}

std::vector<double> PairHmm::distances(std::span<const TextPair> pairs, Execution execution) const {
  if (!model_->is_levenshtein()) return for_all(*model_, pairs, execution, match::least_cost);
  return in_batches<double>(pairs, cells_per_unit_batch, execution,
                            [&](auto batch, double* results) {
                              match::levenshtein_distances(batch, tokens(), results, nullptr);
                            });
}

std::vector<PairAlignment> PairHmm::alignments(std::span<const TextPair> pairs,
                                               Execution execution) const {
  if (!model_->is_levenshtein()) return for_all(*model_, pairs, execution, alignment_of);
  const auto run = [&](std::span<const TextPair> batch, PairAlignment* results) {
    std::vector<double> distances(batch.size());
    std::vector<std::string> edits(batch.size());
    match::levenshtein_distances(batch, tokens(), distances.data(), edits.data());
    for (std::size_t pair = 0; pair < batch.size(); ++pair) {
      results[pair] = completed(*model_, distances[pair], std::move(edits[pair]));
    }
  };
  return in_batches<PairAlignment>(pairs, cells_per_unit_batch, execution, run);
}

std::vector<double> PairHmm::log_probabilities(std::span<const TextPair> pairs,
                                               Execution execution) const {
  return for_all(*model_, pairs, execution, log_probability_of);
}

}  // namespace onegin
