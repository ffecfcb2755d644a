#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "onegin/hmm.hpp"

namespace onegin {

struct OnlineOptions {
  /// The rows after which a row counts half as much. Infinity forgets nothing.
  double half_life = 1000;
  std::size_t batch = 100;  ///< The rows of a running sequence that are learnt from together.
  /// The first model counts as this many rows, which are simulated from it. A hundredth of them
  /// are never forgotten, so that a state that goes unseen stays sound.
  double prior_rows = 100;
  Estimation estimation;
};

/// Trains a model on data as they arrive, by stepwise EM (docs/streams.md): each batch's statistics
/// are added to the faded ones of those before it, and an M-step follows.
class OnlineFit {
 public:
  explicit OnlineFit(Hmm model, OnlineOptions options = {});

  const Hmm& model() const { return model_; }
  /// The rows that the model has learnt from.
  std::size_t rows() const { return rows_; }
  /// Of those rows, each under the model as it was before their batch.
  double log_likelihood() const { return log_likelihood_; }

  /// Learns from whole sequences, as one batch.
  void add(const Sequences& data, Execution execution = {});
  /// Takes one of the sequences as the next rows of the running sequence `id`. The result does not
  /// depend on how the rows are divided among calls. A batch that throws Error is dropped.
  void push(const Sequences& data, std::size_t sequence = 0, const std::string& id = "");
  /// Ends the running sequences, and learns from the rows that wait for their batch to fill.
  void finish();

 private:
  struct Running {
    std::vector<double> values;  ///< They begin with the last row of the batch before.
    std::vector<double> entry;   ///< As in Cuts.
  };

  void learn_piece(Running& running, bool ends);
  void learn(const Sequences& data, std::size_t rows, Execution execution);
  void imagine_past(const Sequences& data);

  Hmm model_;
  OnlineOptions options_;
  std::optional<Statistics> memory_;
  std::optional<Statistics> anchor_;
  std::map<std::string, Running> running_;
  std::size_t rows_ = 0;
  double log_likelihood_ = 0;
};

}  // namespace onegin
