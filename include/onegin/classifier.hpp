#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "onegin/audio.hpp"
#include "onegin/fit.hpp"
#include "onegin/hmm.hpp"

// Classification of whole sequences, with one model for each class (docs/classify.md).

namespace onegin {

/// Slopes over five rows, as further columns.
struct Deltas {
  static constexpr std::size_t most = 2;

  std::size_t order = 0;  ///< 1 adds the slopes of `columns`, and 2 also the slopes of those.
  std::vector<std::size_t> columns;

  std::size_t added() const { return order * columns.size(); }
  /// The data, followed by the added columns.
  Matrix extend(const Sequences& data) const;
  /// With "d_x" and "dd_x" for a column "x".
  std::vector<Column> extend(std::vector<Column> names) const;
};

struct ClassModel {
  std::string name;
  double prior = 0;
  Hmm model;  ///< Of the data with their deltas.
};

/// A row for each sequence, and a column for each class.
struct Predictions {
  Matrix log_likelihoods;
  Matrix posteriors;
  std::vector<State> classes;  ///< The most probable; the first of equals.
};

/// What a classifier remembers of its data, besides the schema of its models.
struct ClassifierInput {
  std::string class_column;
  Deltas deltas;
  FrontEnd front_end;
};

/// Immutable, and safe to share among threads.
class Classifier {
 public:
  /// Throws Error unless the names differ, the priors sum to 1 and the models take the same data.
  explicit Classifier(std::vector<ClassModel> classes, ClassifierInput input = {});

  const std::vector<ClassModel>& classes() const { return classes_; }
  std::vector<std::string> names() const;
  const ClassifierInput& input() const { return input_; }
  /// Of the data that it takes, which are without the deltas. Give it to `Choices::model`.
  const Schema& schema() const { return schema_; }
  /// Whether each of its columns is one that the front end gives.
  bool takes_audio() const;

  /// Throws Error if a sequence is impossible in every class. An empty one keeps the priors.
  Predictions predict(const Sequences& data, Execution execution = {}) const;

 private:
  std::vector<ClassModel> classes_;
  ClassifierInput input_;
  Schema schema_;
};

/// The class of each sequence.
struct Classes {
  std::vector<std::string> names;
  std::vector<State> of;  ///< Positions in `names`, or `unlabelled`.
};

/// What the models of all the classes have in common.
struct ClassShape {
  Topology topology = Topology::ergodic;
  std::size_t states = 1;
  Covariance covariance = Covariance::diagonal;
  std::size_t mixtures = 1;
  std::size_t deltas = 0;
  /// The least variance of a state in any direction, as a share of that which is typical within a
  /// class. Classes of few rows get a higher one.
  double floor = 0.25;
  std::size_t lags = 0;

  bool operator==(const ClassShape&) const = default;
};

enum class ClassPriors { counted, uniform };

/// Whatever part of the shape is not given is chosen on held-out sequences.
struct ClassifierOptions {
  std::optional<Topology> topology;
  StateRange states;
  std::optional<Covariance> covariance;
  std::optional<std::size_t> mixtures;
  std::optional<std::size_t> deltas;  ///< Their order. Only Gaussian columns have any.
  std::optional<double> floor;
  std::optional<std::size_t> lags;  ///< Only for data that are all symbols.
  ClassPriors priors = ClassPriors::counted;
  std::vector<std::string> families;  ///< As in EmissionShape.
  Schema schema;
  std::uint64_t seed = 0;
  unsigned threads = 0;
  std::function<void(const Progress&)> progress;  ///< As in FitOptions.
};

/// A shape that was tried, and how it did on the held-out sequences.
struct ShapeTrial {
  ClassShape shape;
  std::size_t errors = 0;
  double soft_error = 0;  ///< The error rate, with near misses and narrow wins counted in part.
};

struct ClassifierFit {
  Classifier classifier;
  ClassShape shape;
  std::size_t held_out = 0;  ///< Sequences, or pieces of them.
  std::vector<ShapeTrial> trials;
  std::vector<std::string> warnings;
};

/// Unlabelled sequences are left out. The result depends on the seed, not on the threads.
ClassifierFit fit_classifier(const Sequences& data, const Classes& classes,
                             const ClassifierOptions& options = {});

/// How often each class was taken for each other.
struct Confusion {
  /// Classes of `truth` that the classifier lacks come after its own, and are always errors.
  Confusion(const Classifier& classifier, const Classes& truth, std::span<const State> predicted);

  std::vector<std::string> names;
  Matrix counts;  ///< A row for each true class, and a column for each of the classifier's.
  std::size_t sequences = 0;  ///< Whose class is known.
  std::size_t correct = 0;

  double accuracy() const { return static_cast<double>(correct) / static_cast<double>(sequences); }
};

/// A stretch of a sequence that one class explains.
struct Word {
  State word = 0;         ///< Its class.
  std::size_t start = 0;  ///< Rows are counted from 0 in the sequence.
  std::size_t end = 0;    ///< The first row after it.
};

using Words = std::vector<Word>;

/// For each sequence, the best path through the classes' models joined in a loop. Each word after
/// the first costs `penalty` in log-likelihood: by default 2 for each column, deltas included.
std::vector<Words> recognise(const Classifier& classifier, const Sequences& data,
                             std::optional<double> penalty = {}, Execution execution = {});

/// For each sequence, where the words of its transcript lie.
std::vector<Words> align(const Classifier& classifier, const Sequences& data,
                         std::span<const std::vector<std::string>> transcripts,
                         Execution execution = {});

}  // namespace onegin
