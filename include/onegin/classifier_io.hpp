#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/classifier.hpp"
#include "onegin/dataset.hpp"
#include "onegin/output.hpp"
#include "onegin/read.hpp"

// Classifiers on tables, text and WAV files, and their results as text (docs/classify.md).

namespace onegin {

/// What the data of a classifier are.
struct ExampleChoices {
  Choices choices;
  ReadOptions reading;
  /// Without one, a file's class is the name of its folder or, if all share a folder, its own.
  std::string class_column;
  FrontEnd front_end;
  /// Those of an existing classifier. With any, the data need not say what their classes are.
  std::vector<std::string> known_classes;

  /// Makes the data match a classifier.
  void follow(const Classifier& classifier);
};

/// Sequences, with their classes as far as they are known.
struct Examples {
  Dataset data;
  Classes classes;
  std::string class_column;
  FrontEnd front_end;
};

/// Unless the choices name the columns, those that never change within a sequence are left out,
/// with a warning.
Examples arrange_examples(Table table, const ExampleChoices& choices);

/// Reads what `read_table` does, WAV files, folders of either, or a table that lists WAV files.
Examples read_examples(std::span<const std::string> paths, const ExampleChoices& choices);

/// With the schema and families of the data, and with their warnings before its own.
ClassifierFit fit_classifier(const Examples& examples, ClassifierOptions options = {});

void save(const Classifier& classifier, const std::string& path);
Classifier load_classifier(const std::string& path);
std::string to_json(const Classifier& classifier);
/// `name` stands for the file in messages.
Classifier classifier_from_json(std::string_view text, const std::string& name = "model");

/// For a person to read.
std::string summary(const Classifier& classifier);
std::string summary(const ClassifierFit& fit);
std::string summary(const Confusion& confusion);
/// One JSON object.
std::string to_json(const ClassifierFit& fit);
std::string to_json(const Confusion& confusion);

// These write CSV, with the id of the sequence in the first column.

/// `predicted`, and for each class `p_NAME` and, if asked, `log_likelihood_NAME`.
void write_predictions(Output& output, const Classifier& classifier, const Dataset& data,
                       const Predictions& predictions, bool log_likelihoods = false);
/// `word`, `start` and `end` and, for a classifier that takes audio, the same in seconds.
void write_words(Output& output, const Classifier& classifier, const Dataset& data,
                 std::span<const Words> words);
/// The class if it is known, the columns, and their deltas up to this order.
void write_features(Output& output, const Examples& examples, std::size_t order);

}  // namespace onegin
