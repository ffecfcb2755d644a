#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"

// Data that are never in memory all at once (docs/large-data.md).

namespace onegin {

/// All that training asks of data that lie elsewhere, such as on a disk or on other machines.
class Corpus {
 public:
  virtual ~Corpus() = default;

  /// Each counted with the weight of its sequence.
  virtual double rows() const = 0;
  /// A hash of the data, by which a checkpoint knows them.
  virtual std::uint64_t fingerprint() const = 0;
  /// Without any labels.
  virtual double log_likelihood(const Hmm& model, Execution execution) const = 0;
  virtual Statistics statistics(const Hmm& model, Execution execution) const = 0;
};

/// A corpus that can be read a piece at a time, in any order. Each piece begins with the last row
/// of the one before, as Cuts describes.
class Pieces : public Corpus {
 public:
  using Work = std::function<void(const Sequences&)>;

  virtual std::size_t count() const = 0;
  virtual void visit(std::size_t index, const Work& work) const = 0;

  /// One pass.
  double log_likelihood(const Hmm& model, Execution execution) const final;
  /// A pass forwards and one backwards.
  Statistics statistics(const Hmm& model, Execution execution) const final;
  /// With these, each piece's posteriors are those of the whole.
  std::vector<Cuts> cuts_for_posteriors(const Hmm& model, Execution execution) const;
  /// With these, each piece's `viterbi` is its part of the best path of the whole.
  std::vector<Cuts> cuts_for_viterbi(const Hmm& model, Execution execution) const;

 private:
  std::vector<Cuts> open_cuts(const Hmm& model) const;
  void sweep_forward(const Hmm& model, std::vector<Cuts>& cuts, std::size_t end,
                     const Work& work) const;
  void sweep_backward(std::vector<Cuts>& cuts, std::size_t first, const Work& work) const;
};

/// The `exit` of a piece while nothing is known of the next.
std::vector<double> unknown_cut(const Hmm& model);

/// Gives `next` what it needs of `piece`, whose cuts have just been run forwards.
void hand_on(const Hmm& model, const Sequences& piece, Cuts& next);

/// Each counted with the weight of its sequence. A piece that is not the last leaves out one.
double weighted_rows(const Sequences& data, bool last = true);

/// A hash of the values, lengths, labels and weights.
std::uint64_t fingerprint(const Sequences& data);

/// Stretches from all over a corpus, and its extreme values: few enough to search for a model on.
struct CorpusExcerpt {
  std::size_t columns = 0;
  std::vector<double> values;
  std::vector<std::size_t> lengths;
  std::vector<State> labels;

  /// Adds a piece's share of a corpus that has `corpus_rows` in all, whatever their weights.
  void add(const Sequences& piece, std::size_t corpus_rows);
  Sequences sequences() const;

 private:
  void copy(const Sequences& piece, std::size_t first, std::size_t end);
};

/// Throws Error for options that need all the data at hand.
void check_for_corpus(const FitOptions& options);

/// Searches on the excerpt, and trains on the whole corpus by expectation-maximisation.
Fit fit(const Corpus& corpus, const Sequences& excerpt, const FitOptions& options = {});

}  // namespace onegin
