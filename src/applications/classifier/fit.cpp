#include <algorithm>

#include "applications/classifier/scores.hpp"
#include "applications/classifier/search.hpp"
#include "base/fail.hpp"

namespace onegin {
namespace classification {
namespace {

constexpr std::size_t most_asked_components = 4096;

void check_request(const Sequences& data, const Classes& classes,
                   const ClassifierOptions& options) {
  check_labels(classes, data.count());
  if (classes.names.size() < 2) {
    fail("a classifier needs at least 2 classes, but the data have {}", classes.names.size());
  }
  if (data.rows() == 0 || data.columns() == 0) fail("there are no data to fit");
  const auto [least, most] = options.states;
  if (least > most)
    fail("the numbers of states run from {} to {}; put the smaller first", least, most);
  const std::size_t mixtures = options.mixtures.value_or(1);
  if (mixtures == 0 || std::max<std::size_t>(most, 1) > most_asked_components / mixtures) {
    fail("a class has from 1 to {} states, counting each component of a mixture",
         most_asked_components);
  }
  if (options.deltas > Deltas::most) {
    fail("deltas go up to order {}, not {}", Deltas::most, *options.deltas);
  }
  if (const double floor = options.floor.value_or(0); !(floor >= 0 && floor <= 1)) {
    fail("the floor is {}; it must be from 0 to 1", floor);
  }
}

ClassifierFit choose_and_train(Trainer& trainer) {
  const auto [shape, held_out, trials] = choose_shape(trainer);
  return {Classifier(trainer.train(shape, trainer.whole(), Trainer::Purpose::result),
                     {.deltas = trainer.deltas(shape.deltas)}),
          shape, held_out, trials};
}

}  // namespace
}  // namespace classification

ClassifierFit fit_classifier(const Sequences& data, const Classes& classes,
                             const ClassifierOptions& options) {
  classification::check_request(data, classes, options);
  training::Monitor monitor;
  classification::Trainer trainer(data, classes, options, monitor);
  if (options.lags > 0U && trainer.alphabet() == 0) {
    fail("lags are for data that are all symbols; numbers take deltas");
  }
  std::optional<ClassifierFit> fit;
  monitor.watch([&] { fit = classification::choose_and_train(trainer); }, options.progress);
  if (const auto unknown = std::ranges::count(classes.of, unlabelled); unknown > 0) {
    fit->warnings.push_back(fmt::format("{} of {} sequences have no class, and are left out",
                                        unknown, classes.of.size()));
  }
  return std::move(*fit);
}

}  // namespace onegin
