#include "applications/tagger/guesser.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "onegin/random.hpp"

namespace onegin::tagging {
namespace {

constexpr std::size_t passes = 6;
constexpr double learning_rate = 0.3;
/// The precision of the normal prior on each weight.
constexpr double shrinkage = 0.5;
/// A feature of fewer words is left out.
constexpr double fewest_words = 2;

void add_scores(std::span<const TagWeight> weights, double strength, std::span<double> scores) {
  for (const auto& [tag, weight] : weights) scores[tag] += strength * weight;
}

void to_probabilities(std::span<double> scores) {
  // Among hundreds of tags most are this far behind, and are not worth an exponential.
  constexpr double negligible = -12;
  subtract_largest(scores);
  for (double& score : scores) score = score < negligible ? 0 : std::exp(score);
  const double scale = 1 / sum(scores);
  for (double& score : scores) score *= scale;
}

/// Stochastic gradient descent with a step of its own for each weight (AdaGrad).
class Descent {
 public:
  Descent(const Parameters& parameters, const Describer& describer)
      : errors_(parameters.boundary()) {
    for (std::size_t code = 0; code < parameters.words.rows.size(); ++code) {
      Example example{parameters.words.rows[code]};
      describer.describe(Spelling(parameters.words.keys.texts()[code]),
                         [&](std::string_view name, double strength) {
                           for (const TagWeight& count : example.counts)
                             weights_.add(name, {count.tag, 0});
                           example.features.push_back({weights_.keys.find(name), strength});
                         });
      examples_.push_back(std::move(example));
    }
    words_.resize(weights_.rows.size());
    for (const Example& example : examples_) {
      for (const Feature& feature : example.features) ++words_[feature.code];
    }
    for (std::size_t code = 0; code < words_.size(); ++code) {
      if (words_[code] < fewest_words) weights_.rows[code].clear();
      squares_.emplace_back(weights_.rows[code].size(), 1.0);
    }
  }

  void pass(Random& random) {
    std::shuffle(examples_.begin(), examples_.end(), random);
    for (const Example& example : examples_) learn(example);
  }

  /// To two decimals, which is as accurate and halves the model file.
  TagTable rounded_weights() const {
    TagTable kept;
    for (std::size_t code = 0; code < words_.size(); ++code) {
      for (const auto& [tag, weight] : weights_.rows[code]) {
        const double rounded = std::round(100 * weight) / 100;
        if (rounded != 0) kept.row(weights_.keys.texts()[code]).push_back({tag, rounded});
      }
    }
    return kept;
  }

 private:
  struct Feature {
    std::int32_t code = 0;
    double strength = 0;
  };
  struct Example {
    std::span<const TagWeight> counts;
    std::vector<Feature> features;
  };

  void learn(const Example& example) {
    std::fill(errors_.begin(), errors_.end(), 0.0);
    for (const auto& [code, strength] : example.features)
      add_scores(weights_.rows[code], strength, errors_);
    to_probabilities(errors_);
    add_scores(example.counts, -1 / total_weight(example.counts), errors_);
    for (const auto& [code, strength] : example.features) {
      const double pull = shrinkage / words_[code];
      double* square = squares_[code].data();
      for (auto& [tag, weight] : weights_.rows[code]) {
        const double slope = strength * errors_[tag] + pull * weight;
        *square += slope * slope;
        weight -= learning_rate * slope / std::sqrt(*square++);
      }
    }
  }

  std::vector<Example> examples_;
  TagTable weights_;
  std::vector<double> words_;                 ///< That have each feature.
  std::vector<std::vector<double>> squares_;  ///< Of each weight's slopes so far.
  std::vector<double> errors_;
};

}  // namespace

TagTable fit_guesser(const Parameters& parameters, const Describer& describer) {
  Descent descent(parameters, describer);
  Random random(0);
  for (std::size_t pass = 0; pass < passes; ++pass) descent.pass(random);
  return descent.rounded_weights();
}

std::vector<double> guess(const Parameters& parameters, const Describer& describer,
                          const Spelling& spelling) {
  std::vector<double> scores(parameters.boundary());
  describer.describe(spelling, [&](std::string_view name, double strength) {
    add_scores(parameters.features.find(name), strength, scores);
  });
  to_probabilities(scores);
  return scores;
}

}  // namespace onegin::tagging
