#include "training/uncertainty/relabel.hpp"

#include <algorithm>
#include <numeric>

#include "base/numbers.hpp"
#include "emissions/description.hpp"
#include "onegin/families.hpp"
#include "training/canonical.hpp"
#include "training/options.hpp"
#include "training/uncertainty/intervals.hpp"

namespace onegin::training {
namespace {

/// The Hungarian method: each row is seated by the cheapest chain of moves, under prices that make
/// every seated row content with its column.
class Matching {
 public:
  explicit Matching(const Matrix& gains)
      : gains_(gains), size_(gains.rows()), owners_(size_ + 1, size_), prices_(size_ + 1) {
    for (std::size_t row = 0; row < size_; ++row) seat(row);
  }

  std::vector<std::size_t> columns() const {
    std::vector<std::size_t> columns(size_);
    for (std::size_t column = 0; column < size_; ++column) columns[owners_[column]] = column;
    return columns;
  }

 private:
  double profit(std::size_t row, std::size_t column) const {
    return column == size_ ? 0 : gains_(row, column) - prices_[column];
  }

  /// The new row waits in a spare column after the others.
  void seat(std::size_t row) {
    std::vector<double> costs(size_ + 1, infinity);
    std::vector<std::size_t> previous(size_);
    std::vector<bool> settled(size_ + 1);
    std::size_t column = size_;
    owners_[column] = row;
    costs[column] = 0;
    while (owners_[column] != size_) {
      settled[column] = true;
      const std::size_t from = column;
      for (std::size_t to = 0; to < size_; ++to) {
        if (settled[to]) continue;
        const double cost = costs[from] + profit(owners_[from], from) - profit(owners_[from], to);
        if (cost < costs[to]) {
          costs[to] = cost;
          previous[to] = from;
        }
        if (column == from || costs[to] < costs[column]) column = to;
      }
    }
    for (std::size_t other = 0; other < size_; ++other) {
      if (settled[other]) prices_[other] += costs[column] - costs[other];
    }
    for (; column != size_; column = previous[column]) owners_[column] = owners_[previous[column]];
  }

  const Matrix& gains_;
  std::size_t size_;
  std::vector<std::size_t> owners_;  ///< The row in each column; `size_` if there is none.
  std::vector<double> prices_;
};

std::vector<std::size_t> match_states(std::span<const State> path, std::span<const State> pivot,
                                      std::size_t states, std::size_t fixed, std::size_t each) {
  Matrix shared = Matrix::filled(states, states, 0);
  for (std::size_t row = 0; row < path.size(); ++row) ++shared(pivot[row] / each, path[row] / each);
  for (std::size_t state = 0; state < states; ++state) {
    // Half a row keeps a state where it is when nothing speaks against that.
    shared(state, state) += state < fixed ? static_cast<double>(path.size() + states) : 0.5;
  }
  return best_matching(shared);
}

/// For each component of the result, the one of the model that it is.
std::vector<std::size_t> match_components(std::span<const State> path, std::span<const State> pivot,
                                          std::span<const std::size_t> order, std::size_t each) {
  std::vector<Matrix> shared(order.size(), Matrix::filled(each, each, 0));
  for (std::size_t row = 0; row < path.size(); ++row) {
    const std::size_t state = pivot[row] / each;
    if (order[state] == path[row] / each) ++shared[state](pivot[row] % each, path[row] % each);
  }
  std::vector<std::size_t> components;
  for (std::size_t state = 0; state < order.size(); ++state) {
    for (const std::size_t component : best_matching(shared[state])) {
      components.push_back(order[state] * each + component);
    }
  }
  return components;
}

/// A prior on the transitions may tell staying from moving.
bool same_for_all_states(std::span<const double> prior, std::size_t states, bool transitions) {
  if (prior.size() % states != 0) return true;
  const std::size_t run = prior.size() / states;
  for (std::size_t index = 0; index < prior.size(); ++index) {
    const std::size_t like =
        transitions && run == states ? (index / run == index % run ? 0 : 1) : index % run;
    if (prior[index] != prior[like]) return false;
  }
  return true;
}

}  // namespace

std::vector<std::size_t> best_matching(const Matrix& gains) { return Matching(gains).columns(); }

Symmetry symmetry_of(const Estimator& estimator) {
  const Specification& specification = estimator.specification();
  const Hmm& model = specification.reference();
  if (specification.options().relevance > 0) return {};
  for (const auto& [name, values] : specification.options().estimation.priors) {
    if (!same_for_all_states(values, model.states(), name == "transitions")) return {};
  }
  bool states = model.transitions().weights().size() == model.states() * model.states();
  for (const auto& [parameter, first, by_state] : place_parameters(model)) {
    if (parameter.name.ends_with("sources")) return {};
    const bool uniform_start =
        first == 0 && same_for_all_states(parameter.values, model.states(), false);
    if (parameter.domain == Domain::constant || uniform_start) continue;
    for (std::size_t index = first; index < first + parameter.values.size(); ++index) {
      if (specification.space().is_free(index)) continue;
      if (first > model.states()) return {};  // It belongs to the emissions.
      states = false;
    }
  }
  return {states ? labelled_states(estimator.data()) : max_states, true};
}

Hmm relabel(const Hmm& model, std::span<const State> path, std::span<const State> pivot,
            Symmetry symmetry, std::size_t each) {
  const std::vector<std::size_t> order =
      match_states(path, pivot, model.states(), symmetry.fixed, each);
  Hmm result = reordered(model, order);
  if (each == 1 || !symmetry.components) return result;
  const std::vector<std::size_t> components = match_components(path, pivot, order, each);
  const Description before = model.emissions()->describe();
  Matrix weights = Matrix::unset(model.states(), each);
  std::transform(components.begin(), components.end(), weights.values().begin(),
                 [&](std::size_t component) { return before.parameters[0].values[component]; });
  const Description parts = select_states(before.parts[0], components.size(), components);
  return result.with({result.start().begin(), result.start().end()}, result.transitions(),
                     mixture(weights, make_emissions(parts)));
}

}  // namespace onegin::training
