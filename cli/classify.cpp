#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "fit_options.hpp"
#include "onegin/classifier_io.hpp"
#include "progress.hpp"
#include "saving.hpp"

namespace onegin::cli {
namespace {

/// The data of every subcommand, and the classifier of those that apply one.
struct ExampleInput {
  Input input;
  ExampleChoices choices;
  std::string model_path;
  std::string output_path;
  bool json = false;

  void add_options(Command& command) {
    input.add_options(command, {"--labels"});
    std::ranges::find(command.options, "DATA", &Option::names)->help =
        "Tables, FASTA, text, WAV files, folders of them, or a table that lists WAV files";
    command.add("Columns", {text("--class", "COLUMN", choices.class_column,
                                 "Each sequence's class; by default the model's column, or else\n"
                                 "the names of the folders or files")});
  }

  void add_front_end_options(Command& command) {
    FrontEnd& front_end = choices.front_end;
    command.add(
        "Audio",
        {count("--rate", front_end.rate, 1,
               "The filters reach up to half of this; by default 8000"),
         count("--filters", front_end.filters, 1, "By default 26"),
         count("--coefficients", front_end.coefficients, 1, "By default 13"),
         number("--window", front_end.window, "The seconds that a frame covers; by default 0.025"),
         number("--step", front_end.step, "The seconds between frames; by default 0.01")});
  }

  Examples read(const Classifier* classifier = nullptr) {
    choices.choices = input.choices;
    choices.reading = input.reading;
    if (classifier != nullptr) choices.follow(*classifier);
    return read_examples(input.paths, choices);
  }

  std::pair<Classifier, Examples> read_with_classifier() {
    input.check_apart_from(model_path);
    Classifier classifier = load_classifier(model_path);
    Examples examples = read(&classifier);
    input.warn(examples.data.warnings());
    return {std::move(classifier), std::move(examples)};
  }

  Predictions predict(const Classifier& classifier, const Dataset& data) const {
    return data.explaining([&] { return classifier.predict(data.sequences(), input.execution()); });
  }
};

struct ClassTraining : ExampleInput {
  ClassifierOptions options;
  Saving saving;

  ClassifierFit train(const Examples& examples) {
    const ProgressLine line(input.quiet, options.progress);
    options.threads = input.reading.threads;
    return fit_classifier(examples, options);
  }

  void run() {
    saving.check();
    const Examples examples = read();
    if (examples.classes.names.empty() && choices.class_column.empty()) {
      throw UsageError("name the classes with --class COLUMN, or give a folder for each class");
    }
    const ClassifierFit fit = train(examples);
    input.warn(fit.warnings);
    saving.keep(fit.classifier);
    saving.tell(saving.json ? to_json(fit) : summary(fit));
  }
};

Command class_train_command() {
  const auto training = std::make_shared<ClassTraining>();
  ClassifierOptions& options = training->options;
  Command command{
      "train",
      "Train a model for each class",
      "  onegin classify train features.csv --by utterance --class digit -o model.json\n"
      "  onegin classify train recordings/ --topology left-right -o words.json",
      {training->saving.path_option(), training->saving.json_option(),
       family_option(training->input.choices),
       choice<ClassPriors>("--priors", "counted|uniform", options.priors,
                           "Of the classes; by default their shares of the sequences"),
       count("--seed", options.seed, 0, "By default 0, so runs repeat")},
      [training] { training->run(); }};
  command.add(
      "Shape (chosen on held-out sequences unless given)",
      {states_option(options.states),
       choice<Topology>("--topology", "ergodic|left-right", options.topology, "The possible moves"),
       choice<Covariance>("--covariance", "full|diagonal|tied|spherical", options.covariance,
                          "Of Gaussian columns"),
       {"--mixtures", "N", "Components in each state",
        [&options](const std::string& value) { options.mixtures = to_count(value, 1); }},
       choice<std::size_t>("--deltas", "0|1|2", options.deltas,
                           "Add the slopes of Gaussian columns, and the slopes of those"),
       optional_number("--floor", options.floor,
                       "The least variance of a state, as a share of that within a class"),
       {"--lags", "N", "Earlier symbols on which a symbol depends",
        [&options](const std::string& value) { options.lags = to_count(value); }}});
  training->add_options(command);
  training->add_front_end_options(command);
  return command;
}

struct ClassPredicting : ExampleInput {
  bool log_likelihoods = false;

  void run() {
    const auto [classifier, examples] = read_with_classifier();
    const Predictions predictions = predict(classifier, examples.data);
    Output output(output_path);
    write_predictions(output, classifier, examples.data, predictions, log_likelihoods);
    output.commit();
    const Confusion confusion(classifier, examples.classes, predictions.classes);
    if (confusion.sequences > 0 && !input.quiet) fmt::print(stderr, "{}", summary(confusion));
  }
};

Command class_predict_command() {
  const auto job = std::make_shared<ClassPredicting>();
  Command command{
      "predict",
      "Give the likeliest class of each sequence, and the probability of each class",
      "  onegin classify predict model.json features.csv\n"
      "  onegin classify predict words.json hello.wav",
      {model_argument(job->model_path), output_option(job->output_path),
       flag("--log-likelihoods", job->log_likelihoods, "Add that under each class's model")},
      [job] { job->run(); }};
  job->add_options(command);
  return command;
}

Command class_score_command() {
  const auto job = std::make_shared<ExampleInput>();
  const auto run = [job] {
    const auto [classifier, examples] = job->read_with_classifier();
    const Confusion confusion(classifier, examples.classes,
                              job->predict(classifier, examples.data).classes);
    if (confusion.sequences == 0) {
      throw Error("no sequence has a known class; name their column with --class");
    }
    write_file(job->output_path, job->json ? to_json(confusion) : summary(confusion));
  };
  Command command{"score",
                  "Give the accuracy and the confusion matrix on sequences of known class",
                  "  onegin classify score model.json test.csv",
                  {model_argument(job->model_path), output_option(job->output_path),
                   flag("--json", job->json, "One JSON object instead of the summary")},
                  run};
  job->add_options(command);
  return command;
}

struct Recognising : ExampleInput {
  std::optional<double> penalty;
  std::vector<std::vector<std::string>> transcripts;

  void run() {
    const auto [classifier, examples] = read_with_classifier();
    Output output(output_path);
    write_words(output, classifier, examples.data, find_words(classifier, examples.data));
    output.commit();
  }

  std::vector<Words> find_words(const Classifier& classifier, const Dataset& data) const {
    return data.explaining([&] {
      return transcripts.empty()
                 ? recognise(classifier, data.sequences(), penalty, input.execution())
                 : align(classifier, data.sequences(), transcripts, input.execution());
    });
  }
};

Command class_words_command() {
  const auto job = std::make_shared<Recognising>();
  Command command{
      "words",
      "Recognise connected words, or align them to a transcript, with the time of each",
      "  onegin classify words digits.json number.wav\n"
      "  onegin classify words digits.json number.wav --transcript 4,0,4",
      {model_argument(job->model_path),
       output_option(job->output_path),
       optional_number("--penalty", job->penalty,
                       "The log-likelihood that a further word must gain; by default 2 a column"),
       {"--transcript", "A,B,...", "The words that were said; give it once for each sequence",
        [&all = job->transcripts](const std::string& value) { all.push_back(split(value)); },
        true}},
      [job] { job->run(); }};
  job->add_options(command);
  return command;
}

struct Featuring : ExampleInput {
  std::size_t deltas = 0;

  void run() {
    const Examples examples = read();
    input.warn(examples.data.warnings());
    Output output(output_path);
    write_features(output, examples, deltas);
    output.commit();
  }
};

Command class_features_command() {
  const auto job = std::make_shared<Featuring>();
  Command command{"features",
                  "Write the cepstral coefficients of WAV files, a row for each frame",
                  "  onegin classify features hello.wav --deltas 2\n"
                  "  onegin classify features recordings/ -o features.csv",
                  {output_option(job->output_path),
                   choice<std::size_t>("--deltas", "0|1|2", job->deltas,
                                       "Add their slopes, and the slopes of those; by default 0")},
                  [job] { job->run(); }};
  job->add_options(command);
  job->add_front_end_options(command);
  return command;
}

}  // namespace

Command classify_command() {
  return {.name = "classify",
          .summary = "Classify sequences or sounds with a model for each class",
          .examples =
              "  onegin classify train train.csv --by utterance --class digit -o model.json\n"
              "  onegin classify predict model.json test.csv",
          .commands = {class_train_command(), class_predict_command(), class_score_command(),
                       class_words_command(), class_features_command()}};
}

}  // namespace onegin::cli
