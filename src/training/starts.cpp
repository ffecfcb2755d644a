#include "training/starts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"
#include "training/assignment.hpp"

namespace onegin::training {
namespace {

/// What is left of the ways into a state that is taken out. Some is, since labels or structural
/// zeros may leave a sequence no other way.
constexpr double remnant = 1e-100;

void shun(std::span<double> probabilities, std::size_t state) {
  probabilities[state] *= remnant;
  const double total = sum(probabilities);
  for (double& probability : probabilities) probability /= total;
}

Hmm without_state(const Hmm& model, std::size_t state) {
  std::vector<double> start(model.start().begin(), model.start().end());
  shun(start, state);
  Matrix moves = model.transitions().matrix();
  for (std::size_t from = 0; from < moves.rows(); ++from) shun(moves.row(from), state);
  return model.with(start, moves, model.emissions());
}

}  // namespace

Starts::Starts(const Estimator& estimator, std::span<const ColumnProfile> columns)
    : estimator_(estimator),
      specification_(estimator.specification()),
      data_(estimator.data()),
      partitioner_(data_, columns),
      left_right_(specification_.options().topology == Topology::left_right),
      symbolic_(std::any_of(columns.begin(), columns.end(), [](const ColumnProfile& column) {
        return column.symbolic() || column.distinct == 2;
      })) {
  const Description description = specification_.reference().emissions()->describe();
  if (description.family == "mixture") components_ = make_emissions(description.parts.front());
}

Recipe Starts::draw_recipe(std::size_t rows, std::size_t groups, Random& random) const {
  const bool careful = random.uniform() < 0.5;
  if (left_right_) return {.view = View::position, .careful = careful};
  const double longest = std::max(3.0, static_cast<double>(rows) / static_cast<double>(8 * groups));
  const double reach = random.uniform();
  const auto window = static_cast<std::size_t>(3 * std::pow(longest / 3, reach * reach));
  const View by_spread = symbolic_ ? View::value : View::spread;
  const std::array recipes{Recipe{View::value, 1, careful},    Recipe{View::value, window, careful},
                           Recipe{by_spread, 1, careful},      Recipe{by_spread, window, careful},
                           Recipe{View::position, 1, careful}, Recipe{View::previous, 1, careful},
                           Recipe{View::next, 1, careful},     Recipe{View::value, 1, false, true}};
  const std::array odds{4.0, 4.0, 1.0, 1.5, 0.5, 1.0, 1.0, 3.0};
  return recipes[random.choose(odds, sum(odds))];
}

Hmm Starts::fresh(std::size_t number, Random& random) const {
  const std::span<const State> labels = data_.labels();
  if (number == 0 && !labels.empty()) return model_of({labels.begin(), labels.end()}, random);
  const std::size_t states = specification_.reference().states();
  std::vector<std::size_t> rows(data_.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const Recipe recipe = number == 0 ? Recipe{.view = left_right_ ? View::position : View::value}
                                    : draw_recipe(rows.size(), states, random);
  std::vector<State> assignment = partitioner_.divide(rows, states, recipe, random);
  if (left_right_) order_by_position(assignment, partitioner_.positions(), states);
  if (!labels.empty()) match_labels(assignment, labels, states);
  return model_of(std::move(assignment), random);
}

std::vector<Starts::Vacancy> Starts::vacancies(const Hmm& model, std::size_t count,
                                               Random& random) const {
  std::vector<double> remaining;
  for (std::size_t state = 0; state < model.states(); ++state) {
    remaining.push_back(without_state(model, state).log_likelihood(data_, estimator_.execution()));
    estimator_.monitor().count(remaining.back());
  }
  std::vector<Vacancy> vacancies;
  while (vacancies.size() < std::min(count, model.states())) {
    const std::size_t state = argmax(remaining);
    remaining[state] = -infinity;
    vacancies.push_back({state, draw_assignment(without_state(model, state), data_, random,
                                                estimator_.execution())});
  }
  return vacancies;
}

Hmm Starts::split(const Vacancy& vacancy, std::size_t state, Random& random) const {
  const std::size_t states = specification_.reference().states();
  std::vector<State> assignment = vacancy.assignment;
  const std::vector<std::size_t> rows = rows_of(assignment, state);
  const std::vector<State> halves =
      partitioner_.divide(rows, 2, draw_recipe(rows.size(), 2, random), random);
  for (const std::size_t row : rows_of(assignment, vacancy.state)) {
    if (row > 0) assignment[row] = assignment[row - 1];
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    assignment[rows[index]] = static_cast<State>(halves[index] == 0 ? state : vacancy.state);
  }
  if (left_right_) order_by_position(assignment, partitioner_.positions(), states);
  if (!data_.labels().empty()) match_labels(assignment, data_.labels(), states);
  return model_of(std::move(assignment), random);
}

Hmm Starts::model_of(std::vector<State> assignment, Random& random) const {
  // EM takes long to revive a symbol that a state began without, but numbers need no such help.
  const double blur =
      symbolic_ ? 0.2 * (0.1 + random.uniform()) : 0.02 * std::pow(random.uniform(), 3);
  const Hmm& blank = specification_.reference();
  const EmissionsPtr emissions =
      components_ ? mixtures_of(assignment, blur, random) : blank.emissions();
  Statistics statistics = chain_statistics(blank.transitions(), data_, assignment);
  statistics.layout = emissions->statistics_layout();
  statistics.emissions = emission_statistics(*emissions, data_, assignment, blur);
  const Hmm alike =
      blank.with({blank.start().begin(), blank.start().end()}, blank.transitions(), emissions);
  return specification_.admit(alike.reestimate(statistics, specification_.estimation()));
}

/// Clusters each state's rows again, for its components.
EmissionsPtr Starts::mixtures_of(std::span<const State> assignment, double blur,
                                 Random& random) const {
  const std::size_t states = specification_.reference().states();
  const std::size_t each = components_->states() / states;
  std::vector<State> finer(assignment.size(), unlabelled);
  for (std::size_t state = 0; state < states; ++state) {
    const std::vector<std::size_t> rows = rows_of(assignment, state);
    const std::vector<State> groups = partitioner_.divide(rows, each, {}, random);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      finer[rows[index]] = static_cast<State>(state * each) + groups[index];
    }
  }
  const std::vector<double> statistics = emission_statistics(*components_, data_, finer, blur);
  return mixture(Matrix::filled(states, each, 1 / static_cast<double>(each)),
                 components_->reestimate(statistics, specification_.estimation()));
}

}  // namespace onegin::training
