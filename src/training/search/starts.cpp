#include "training/search/starts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/numbers.hpp"
#include "training/search/assignment.hpp"
#include "training/search/mixtures.hpp"

namespace onegin::training {
namespace {

/// What is left of the ways into a state that is taken out. Some is, since labels or structural
/// zeros may leave a sequence no other way.
constexpr double remnant = 1e-100;

constexpr double shaken_share = 0.25;

void shun(std::span<double> probabilities, std::size_t state) {
  probabilities[state] *= remnant;
  const double total = sum(probabilities);
  for (double& probability : probabilities) probability /= total;
}

}  // namespace

Hmm without_state(const Hmm& model, std::size_t state) {
  std::vector<double> start(model.start().begin(), model.start().end());
  shun(start, state);
  Matrix moves = model.transitions().matrix();
  for (std::size_t from = 0; from < moves.rows(); ++from) shun(moves.row(from), state);
  return model.with(start, moves, model.emissions());
}

Starts::Starts(const Estimator& estimator, std::span<const ColumnProfile> columns)
    : estimator_(estimator),
      specification_(estimator.specification()),
      data_(estimator.data()),
      partitioner_(data_, columns),
      left_right_(specification_.options().topology == Topology::left_right),
      symbolic_(std::any_of(
          columns.begin(), columns.end(),
          [](const ColumnProfile& column) { return column.symbolic() || column.distinct == 2; })),
      states_(specification_.reference().states()),
      groups_(states_) {
  const Description description = specification_.reference().emissions()->describe();
  if (description.family != "mixture") return;
  components_ = make_emissions(description.parts.front());
  if (!left_right_ && data_.labels().empty()) groups_ = components_->states();
}

Recipe Starts::draw_recipe(std::size_t rows, std::size_t groups, Random& random) const {
  const bool careful = random.uniform() < 0.5;
  if (left_right_) return {.view = View::position, .careful = careful};
  // Regimes may last any time, but short ones are commoner.
  const double longest = std::max(3.0, static_cast<double>(rows) / static_cast<double>(8 * groups));
  const double reach = random.uniform();
  const auto window = static_cast<std::size_t>(3 * std::pow(longest / 3, reach * reach));
  const View spread = symbolic_ ? View::value : View::spread;
  const std::array<Recipe, 8> recipes{{{View::value, 1, careful},
                                       {View::value, window, careful},
                                       {.careful = false, .scrambled = true},
                                       {spread, window, careful},
                                       {spread, 1, careful},
                                       {View::previous, 1, careful},
                                       {View::next, 1, careful},
                                       {View::position, 1, careful}}};
  constexpr std::array<double, 8> odds{8, 8, 6, 3, 2, 2, 2, 1};
  return recipes[random.choose(odds, sum(odds))];
}

Hmm Starts::fresh(std::size_t number, Random& random) const {
  if (number == 0 && !data_.labels().empty()) return from_states(data_.labels(), random);
  std::vector<std::size_t> rows(data_.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const Recipe recipe = number == 0 ? Recipe{.view = left_right_ ? View::position : View::value}
                                    : draw_recipe(rows.size(), states_, random);
  // Single values tell components apart, but all else that a recipe may look at tells states apart.
  if (recipe.view == View::value && recipe.window == 1 && !recipe.scrambled) {
    return from_groups(partitioner_.divide(rows, groups_, recipe, random), random);
  }
  std::vector<State> states = partitioner_.divide(rows, states_, recipe, random);
  renumber(states);
  return from_states(states, random);
}

std::vector<Starts::Vacancy> Starts::vacancies(const Hmm& model, std::size_t count,
                                               Random& random) const {
  const Hmm whole = groups_ > states_ ? expand_mixtures(model) : model;
  std::vector<double> remaining;
  for (std::size_t group = 0; group < groups_; ++group) {
    remaining.push_back(without_state(whole, group).log_likelihood(data_, estimator_.execution()));
    estimator_.monitor().count(remaining.back());
  }
  std::vector<Vacancy> vacancies;
  while (vacancies.size() < std::min(count, groups_)) {
    const std::size_t group = argmax(remaining);
    remaining[group] = -infinity;
    const Path path = without_state(whole, group)
                          .sample_paths(data_, 1, random(), estimator_.execution())
                          .front();
    vacancies.push_back({group, {path.states.begin(), path.states.end()}});
  }
  return vacancies;
}

Hmm Starts::split(const Vacancy& vacancy, std::size_t group, Random& random) const {
  std::vector<State> assignment = vacancy.assignment;
  const std::vector<std::size_t> rows = rows_of(assignment, group);
  const bool by_value = groups_ > states_ && random.uniform() < 0.5;
  const Recipe recipe = by_value ? Recipe{} : draw_recipe(rows.size(), 2, random);
  const std::vector<State> halves = partitioner_.divide(rows, 2, recipe, random);
  for (const std::size_t row : rows_of(assignment, vacancy.group)) {
    if (row > 0) assignment[row] = assignment[row - 1];
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    assignment[rows[index]] = static_cast<State>(halves[index] == 0 ? group : vacancy.group);
  }
  return from_groups(std::move(assignment), random);
}

/// Gives the states the numbers that the topology or the labels call for.
void Starts::renumber(std::vector<State>& assignment) const {
  if (left_right_) order_by_position(assignment, partitioner_.positions(), states_);
  if (!data_.labels().empty()) match_labels(assignment, data_.labels(), states_);
}

std::vector<State> Starts::into_components(std::span<const State> states, Random& random) const {
  const std::size_t each = components_->states() / states_;
  std::vector<State> components(states.size(), unlabelled);
  for (std::size_t state = 0; state < states_; ++state) {
    const std::vector<std::size_t> rows = rows_of(states, state);
    const std::vector<State> parts = partitioner_.divide(rows, each, {}, random);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      components[rows[index]] = static_cast<State>(state * each) + parts[index];
    }
  }
  return components;
}

Hmm Starts::from_groups(std::vector<State> assignment, Random& random) const {
  if (groups_ == states_) {
    renumber(assignment);
    return from_states(assignment, random);
  }
  group_components(assignment, states_, groups_ / states_);
  return from_components(assignment, random);
}

Hmm Starts::from_states(std::span<const State> states, Random& random) const {
  if (components_) return from_components(into_components(states, random), random);
  return estimate(specification_.reference().emissions(), states, draw_blur(random), random);
}

Hmm Starts::from_components(std::span<const State> components, Random& random) const {
  const std::size_t each = components_->states() / states_;
  const double blur = draw_blur(random);
  const EmissionsPtr parts = components_->reestimate(
      emission_statistics(*components_, data_, components, blur), specification_.estimation());
  std::vector<State> states(components.begin(), components.end());
  for (State& state : states)
    state = state == unlabelled ? state : state / static_cast<State>(each);
  const Matrix even = Matrix::filled(states_, each, 1 / static_cast<double>(each));
  return estimate(mixture(even, parts), states, blur, random);
}

/// EM takes long to revive a symbol that a state began without, but numbers need little such help.
double Starts::draw_blur(Random& random) const {
  const double draw = random.uniform();
  return symbolic_ ? 0.02 + 0.2 * draw : 0.02 * draw * draw * draw;
}

Hmm Starts::estimate(const EmissionsPtr& emissions, std::span<const State> states, double blur,
                     Random& random) const {
  const Hmm& blank = specification_.reference();
  Statistics statistics = chain_statistics(blank.transitions(), data_, states);
  // Where states overlap, the moves counted from an assignment say little about the real ones.
  if (random.uniform() < shaken_share) {
    for (double& count : statistics.transitions) count *= std::exp(2 * random.normal());
  }
  statistics.layout = emissions->statistics_layout();
  statistics.emissions = emission_statistics(*emissions, data_, states, blur);
  return specification_.admit(
      blank.with(emissions).reestimate(statistics, specification_.estimation()));
}

}  // namespace onegin::training
