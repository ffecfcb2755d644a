#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "onegin/hmm.hpp"

// Inference on rows as they arrive, in memory that does not grow (docs/streams.md). An object
// follows one sequence, and belongs to one thread at a time. A call that throws DataError or
// ImpossibleSequence leaves it as it was.

namespace onegin {

class LoneRowEmissions;

/// All that a stream remembers. Its states are those of the model's expansion.
struct StreamState {
  std::size_t steps = 0;
  double log_likelihood = 0;
  std::vector<double> filtered;  ///< Probabilities at the last row, and zeros before the first.
  /// Weights for the next row, followed by a power of two for each while they need the range.
  std::vector<double> predicted;
  double total = 1;  ///< What the filtered weights sum to, on the scale of the predicted ones.
  std::vector<double> recent;  ///< The rows that the emissions look back on, and room for one more.
};

/// Results for each row, given the rows up to it.
struct Filtered {
  Matrix probabilities;                 ///< T x K.
  std::vector<double> log_likelihoods;  ///< Of the row given those before it: low is surprising.
};

/// Filters a sequence, with the results of Hmm::filter.
class Stream {
 public:
  explicit Stream(const Hmm& model);
  /// Resumes. Throws Error if the state does not suit a model of this shape.
  Stream(Hmm model, StreamState state);
  Stream(const Stream& other);
  Stream(Stream&&) noexcept = default;
  Stream& operator=(const Stream& other) { return *this = Stream(other); }
  Stream& operator=(Stream&&) noexcept = default;
  ~Stream() = default;

  /// Takes one row, and returns its log-likelihood given those before it. Only the first call
  /// for a model or on a thread allocates.
  double step(std::span<const double> row);
  /// Takes the rows of one of the sequences.
  Filtered push(const Sequences& data, std::size_t sequence = 0);

  const Hmm& model() const { return model_; }
  const StreamState& state() const { return state_; }
  /// Of the model's K states at the last row.
  std::span<const double> probabilities() const {
    return pooled_.empty() ? state_.filtered : pooled_;
  }
  /// Of all the rows so far, as the beginning of a sequence.
  double log_likelihood() const { return state_.log_likelihood; }
  /// Of the last row since it began or resumed, given those before it.
  double last_log_likelihood() const { return last_log_likelihood_; }

  /// For each state of the expansion, the log of its weight before the next row is seen.
  std::vector<double> log_predicted() const;
  /// The same as `step`, but it writes the row's log-likelihood under each state of the expansion.
  void step(std::span<const double> row, std::span<double> log_likelihoods);

 private:
  double step_with(std::span<const double> row, double* log_likelihoods);
  double record(double log_likelihood);
  void pool();

  Hmm model_;
  StreamState state_;
  Sequences recent_;                  ///< A view of `state_.recent`.
  std::vector<double> pooled_;        ///< Empty unless the expansion has states of its own.
  const LoneRowEmissions* lone_row_;  ///< The emissions, if they offer it and the states are few.
  double last_log_likelihood_ = 0;
};

/// What a Smoother or Decoder remembers beside its stream: the rows that it has not yet answered,
/// oldest first. For each row there is a logarithm for each state of the model's expansion.
struct Backlog {
  std::size_t delay = 0;          ///< The most rows that may wait.
  std::vector<double> predicted;  ///< The weights before each row, and before the next.
  std::vector<double> evidence;   ///< Each row's likelihoods.

  std::size_t rows() const { return evidence.size() / (predicted.size() - evidence.size()); }
};

/// Gives each row's state probabilities once `lag` more rows have been seen. A row costs time in
/// proportion to the lag.
class Smoother {
 public:
  Smoother(const Stream& stream, std::size_t lag);
  /// Resumes. Throws Error if the backlog does not suit the stream's model.
  Smoother(Stream stream, Backlog backlog);

  const Stream& stream() const { return stream_; }
  const Backlog& backlog() const { return backlog_; }

  /// The probabilities of the row `lag` before this one; no row until there is one.
  Matrix step(std::span<const double> row);
  /// Those of the rows still waiting, if the sequence ends here.
  Matrix rest() const;

 private:
  Matrix smooth(bool ends) const;

  Stream stream_;
  Backlog backlog_;
  Expansion chain_;  ///< Its data are the backlog's evidence.
};

/// Gives the states of Hmm::viterbi, each as soon as all the paths that may yet win agree on it.
class Decoder {
 public:
  static constexpr std::size_t default_delay = 1000;

  /// A row that has waited for `max_delay` more takes its state from the best path so far.
  explicit Decoder(const Stream& stream, std::size_t max_delay = default_delay);
  /// Resumes. Throws Error if the backlog does not suit the stream's model.
  Decoder(Stream stream, const Backlog& backlog);

  const Stream& stream() const { return stream_; }
  const Backlog& backlog() const { return backlog_; }

  /// The states that this row settles, oldest first.
  std::vector<State> step(std::span<const double> row);
  /// Those of the rows still waiting, if the sequence ends here.
  std::vector<State> rest() const;

 private:
  void extend(std::span<const double> evidence);
  /// The state at a waiting row of the best path that is in `state` at the next.
  std::size_t source(std::size_t row, std::size_t state) const;
  /// The first `rows` waiting rows of the best path that is in `state` at the last of them.
  std::vector<State> trace(std::size_t rows, std::size_t state) const;
  std::vector<State> agreed() const;
  std::vector<double> final_scores() const;

  Stream stream_;
  Backlog backlog_;
  std::vector<double> end_;
  std::vector<double> scores_;           ///< Of the best path to each state at the last row.
  std::vector<std::uint16_t> pointers_;  ///< For each waiting row and node.
};

/// Any of the three ways to follow a sequence.
using Follower = std::variant<Stream, Smoother, Decoder>;

const Stream& stream_of(const Follower& follower);
/// Null for a Stream.
const Backlog* backlog_of(const Follower& follower);

}  // namespace onegin
