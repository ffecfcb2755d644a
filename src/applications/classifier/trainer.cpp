#include "applications/classifier/trainer.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "emissions/description.hpp"
#include "onegin/builder.hpp"
#include "onegin/random.hpp"
#include "training/search/race.hpp"
#include "training/search/starts.hpp"

namespace onegin::classification {
namespace {

using training::ColumnProfile;

/// Added to every count, so that nothing which one class never showed is all but impossible in it.
constexpr double pseudo_count = 0.1;

// A pass costs about one product for each parameter and row. Passes of fewer products than usual
// get more starts and iterations.
constexpr double usual_products = 2e7;
constexpr double most_breadth = 4;
constexpr double usual_starts = 3;
constexpr double usual_lap = 2;
constexpr double usual_iterations = 6;
constexpr double tolerance_per_row = 1e-4;

/// From the lower quartile of the distances between rows of one class, which neither outliers nor
/// states that lie far apart inflate.
double typical_variance(const Sequences& data, std::size_t column, const Portion& portion,
                        const ColumnProfile& profile) {
  constexpr std::size_t draws = 2000;
  constexpr double normal_quartile = 0.4506;  // Of the distance between two standard normal values.
  Random random(0);
  std::vector<double> distances;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::vector<training::Piece>& pieces = portion[draw % portion.size()];
    const auto any_value = [&] {
      const training::Piece& piece = pieces[random() % pieces.size()];
      return data.value(piece.first + random() % piece.length, column);
    };
    const double first = any_value();
    const double distance = std::abs(any_value() - first);
    if (distance > 0) distances.push_back(distance);
  }
  if (distances.empty()) return std::pow(1e3 * profile.resolution, 2);
  std::sort(distances.begin(), distances.end());
  return std::pow(distances[distances.size() / 4] / normal_quartile, 2);
}

Hyperparameters smoothing(const Description& emissions) {
  Hyperparameters priors = {{"probabilities", {1 + pseudo_count}},
                            {"weights", {1 + pseudo_count}},
                            {"successes", {1 + pseudo_count}},
                            {"failures", {1 + pseudo_count}},
                            {"events", {pseudo_count}},
                            {"exposure", {1e-6}}};
  std::erase_if(priors, [&](const auto& prior) { return !takes_prior(emissions, prior.first); });
  priors["transitions"] = {1 + pseudo_count};
  return priors;
}

/// The fewer rows a class has for each covariance, the less it may depart from what is typical.
std::vector<double> floors_for(const ClassShape& shape, std::size_t rows,
                               std::vector<double> variances) {
  const bool joint = shape.covariance == Covariance::full || shape.covariance == Covariance::tied;
  const auto width = static_cast<double>(joint ? variances.size() : 1);
  const std::size_t groups =
      shape.covariance == Covariance::tied ? 1 : shape.states * shape.mixtures;
  const double share =
      width / (width + static_cast<double>(rows - 1) / static_cast<double>(groups));
  for (double& variance : variances) variance *= std::max(share, shape.floor);
  return variances;
}

std::vector<State> even_segments(const Sequences& data, std::size_t states) {
  std::vector<State> labels;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t length = data.offsets()[sequence + 1] - data.offsets()[sequence];
    for (std::size_t step = 0; step < length; ++step) {
      labels.push_back(static_cast<State>(step * std::min(states, length) / length));
    }
  }
  return labels;
}

/// One class's way to its model. The reference of `specification` is a model whose states are
/// alike.
struct Lesson {
  const training::Specification& specification;
  const Sequences& data;
  std::span<const ColumnProfile> columns;
  training::Monitor& monitor;
  double breadth;
  double iterations;

  Hmm finish(training::Run run) const {
    run.advance(run.iterations() + std::lround(iterations * breadth),
                tolerance_per_row * specification.rows());
    return run.estimate().model;
  }

  Hmm ergodic() const {
    const training::Estimator estimator(specification, data, monitor);
    const training::Starts starts(estimator, columns);
    const auto start = [&](std::size_t number) {
      Random random(specification.options().seed, number);
      return starts.fresh(number, random);
    };
    if (starts.groups() == 1) return finish({estimator, start(0)});
    training::Race race(estimator);
    const std::size_t count = std::lround(usual_starts * breadth);
    return finish(race.run(count, start, std::lround(usual_lap * breadth)).front().run);
  }

  /// Any state may lead to the end, so that no sequence is too short for the model.
  Hmm left_right() const {
    const std::size_t states = specification.reference().states();
    const std::vector<State> labels = even_segments(data, states);
    const Sequences segmented = data.with_labels(labels);
    const training::Estimator on_segments(specification, segmented, monitor);
    Random random(specification.options().seed);
    std::vector<double> ends(states, 1e-3);
    ends.back() = 0.1;
    FitOptions options = specification.options();
    options.init = with_end(training::Starts(on_segments, columns).fresh(0, random), ends);
    const training::Specification ending(data, options, states, columns);
    const training::Estimator estimator(ending, data, monitor);
    return finish({estimator, ending.admit(ending.reference())});
  }
};

}  // namespace

std::size_t rows_of(std::span<const training::Piece> pieces) {
  std::size_t rows = 0;
  for (const training::Piece& piece : pieces) rows += piece.length;
  return rows;
}

Trainer::Trainer(const Sequences& data, const Classes& classes, const ClassifierOptions& options,
                 training::Monitor& monitor)
    : data_(data),
      classes_(classes),
      options_(options),
      monitor_(monitor),
      whole_(classes.names.size()),
      priors_(classes.names.size()) {
  for (const training::Piece& piece : training::cut(data, data.rows())) {
    const State label = classes.of[piece.sequence];
    if (label == unlabelled) continue;
    whole_[label].push_back(piece);
    priors_[label] += data.weights().empty() ? 1 : data.weights()[piece.sequence];
  }
  for (std::size_t label = 0; label < whole_.size(); ++label) {
    if (whole_[label].empty()) fail("class \"{}\" has no rows to learn from", classes.names[label]);
  }
  if (options.priors == ClassPriors::uniform) std::fill(priors_.begin(), priors_.end(), 1);
  const double total = sum(priors_);
  for (double& prior : priors_) prior /= total;
  const std::vector<ColumnProfile>& columns = features(0).columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].family == "gaussian") gaussian_.push_back(column);
  }
}

double Trainer::alphabet() const {
  double symbols = 0;
  for (const ColumnProfile& column : features_[0]->columns) {
    if (!column.symbolic()) return 0;
    symbols = std::max(symbols, column.most.value + 1);
  }
  return symbols;
}

const Trainer::Features& Trainer::features(std::size_t order) {
  if (features_[order]) return *features_[order];
  auto made = std::make_unique<Features>(data_, deltas(order));
  const Sequences& data = made->data.sequences();
  FitOptions& options = made->options;
  options = {.emissions = {options_.families},
             .schema = options_.schema,
             .seed = options_.seed,
             .threads = options_.threads};
  options.schema.states.clear();
  options.schema.columns = deltas(order).extend(options_.schema.columns);
  if (order > 0) {
    options.emissions.families.assign(data.columns(), "gaussian");
    for (std::size_t column = 0; column < data_.columns(); ++column) {
      options.emissions.families[column] = features(0).columns[column].family;
    }
  }
  made->columns = training::profile_columns(data, options);
  for (std::size_t column = 0; column < data.columns(); ++column) {
    made->variances.push_back(typical_variance(data, column, whole_, made->columns[column]));
  }
  features_[order] = std::move(made);
  return *features_[order];
}

std::vector<ClassModel> Trainer::train(const ClassShape& shape, const Portion& portion,
                                       Purpose purpose) {
  monitor_.begin(shape.states, purpose == Purpose::trial ? "choosing" : "training");
  const Features& all = features(shape.deltas);
  FitOptions shared = all.options;
  shared.topology = shape.topology;
  shared.emissions.covariance = shape.covariance;
  shared.emissions.mixtures = shape.mixtures;
  shared.emissions.lags = shape.lags;
  // The alphabets and ranges are those of all the data, so each class can take what any can.
  const training::Specification pooled(all.data.sequences(), shared, shape.states, all.columns);
  shared.init = pooled.reference();
  shared.estimation.priors = smoothing(shared.init->emissions()->describe());

  double products = 0;
  for (const auto& pieces : portion) {
    products += static_cast<double>(rows_of(pieces) * pooled.free_parameters());
  }
  const double breadth = std::clamp(std::sqrt(usual_products / products), 1.0, most_breadth);
  const double iterations = usual_iterations * (purpose == Purpose::trial ? 1 : 2);

  std::vector<std::optional<Hmm>> models(portion.size());
  // With more threads than classes, the threads do better within each class.
  const unsigned threads = thread_count(options_.threads) > portion.size() ? 1 : options_.threads;
  parallel_for(portion.size(), threads, [&](std::size_t label) {
    const training::Excerpt excerpt(all.data.sequences(), portion[label]);
    const Sequences& data = excerpt.sequences();
    FitOptions options = shared;
    options.estimation.variance_floors = floors_for(shape, data.rows(), all.variances);
    const training::Specification specification(data, options, shape.states, all.columns);
    const Lesson lesson{specification, data, all.columns, monitor_, breadth, iterations};
    models[label] = shape.topology == Topology::ergodic ? lesson.ergodic() : lesson.left_right();
  });
  std::vector<ClassModel> classes;
  for (std::size_t label = 0; label < models.size(); ++label) {
    classes.push_back({classes_.names[label], priors_[label], std::move(*models[label])});
  }
  return classes;
}

}  // namespace onegin::classification
