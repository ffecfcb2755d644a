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

/// All that online training remembers beside its model.
struct OnlineState {
  struct Running {
    std::vector<double> values;  ///< They begin with the last row of the batch before.
    Cuts cuts;                   ///< What that batch handed on.
  };

  std::size_t rows = 0;
  double log_likelihood = 0;
  std::optional<Statistics> memory;  ///< Of the batches so far, faded.
  std::optional<Statistics> anchor;  ///< Of the prior rows that never fade.
  std::map<std::string, Running> running;
};

/// Trains a model on data as they arrive, by stepwise EM (docs/streams.md): each batch's statistics
/// are added to the faded ones of those before it, and an M-step follows.
class OnlineFit {
 public:
  /// With a state it resumes, and throws Error unless that suits the model.
  explicit OnlineFit(Hmm model, OnlineOptions options = {}, OnlineState state = {});

  const Hmm& model() const { return model_; }
  const OnlineOptions& options() const { return options_; }
  const OnlineState& state() const { return state_; }
  /// The rows that the model has learnt from.
  std::size_t rows() const { return state_.rows; }
  /// Of those rows, each under the model as it was before their batch.
  double log_likelihood() const { return state_.log_likelihood; }

  /// Learns from whole sequences, as one batch.
  void add(const Sequences& data, Execution execution = {});
  /// Takes one of the sequences as the next rows of the running sequence `id`. The result does not
  /// depend on how the rows are divided among calls. A batch that throws Error is dropped.
  void push(const Sequences& data, std::size_t sequence = 0, const std::string& id = "");
  /// Ends the running sequences, and learns from the rows that wait for their batch to fill.
  void finish();

 private:
  void learn_piece(OnlineState::Running& running, bool ends);
  void learn(const Sequences& data, std::size_t rows, Execution execution);
  void imagine_past(const Sequences& data);

  Hmm model_;
  OnlineOptions options_;
  OnlineState state_;
};

}  // namespace onegin
