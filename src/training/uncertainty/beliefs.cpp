#include "training/uncertainty/beliefs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "emissions/conjugate/belief.hpp"
#include "emissions/description.hpp"
#include "emissions/estimation.hpp"
#include "emissions/observed.hpp"

namespace onegin::training {
namespace {

const Hmm& plain_model(const Hmm& model) {
  if (!model.plain()) {
    fail("Bayesian training needs a first-order chain without silent states; use the method em");
  }
  return model;
}

std::optional<DirichletTable> dirichlet_unless_frozen(const Parameter& table,
                                                      std::span<const std::size_t> offsets,
                                                      const Estimation& estimation) {
  const Frozen frozen(estimation, table);
  for (std::size_t index = 1; index < table.values.size(); ++index) {
    if (frozen[index] != frozen[0]) {
      fail("Bayesian training freezes all of \"{}\" or none of it", table.name);
    }
  }
  if (frozen[0]) return std::nullopt;
  return DirichletTable(table, offsets);
}

std::unique_ptr<Conjugate> conjugate_unless_frozen(const Description& emissions,
                                                   const Estimation& estimation) {
  const std::size_t free = free_parameters(emissions, estimation);
  if (free == 0) return nullptr;
  if (free < free_parameters(emissions)) {
    fail("Bayesian training freezes all of the emissions or none; a heavy prior holds a part");
  }
  return make_conjugate(emissions);
}

/// Whether `name` is one of the belief's, with or without the numbers of its parts.
bool names_entry(const Hyperparameters& belief, const std::string& name) {
  return std::any_of(belief.begin(), belief.end(), [&](const auto& entry) {
    return entry.first == name || entry.first.ends_with('.' + name);
  });
}

void exponentiate_expected_logs(std::span<double> row) {
  const double total = std::exp(to_geometric_means(row));
  for (double& value : row) {
    if (value > 0) value = std::clamp(value * total, std::numeric_limits<double>::min(), 1.0);
  }
}

}  // namespace

Beliefs::Beliefs(const Specification& specification)
    : reference_(plain_model(specification.reference())),
      start_(dirichlet_unless_frozen(start_table(reference_), {}, specification.estimation())),
      moves_(dirichlet_unless_frozen(transitions_table(reference_),
                                     reference_.transitions().offsets(),
                                     specification.estimation())),
      emissions_(
          conjugate_unless_frozen(reference_.emissions()->describe(), specification.estimation())) {
  const FitOptions& options = specification.options();
  if (options.start == Start::stationary) {
    fail("Bayesian training has no prior for a stationary start; use another start");
  }
  // Concentrations below 1 are what makes variational Bayes give up the states that it can spare.
  prior_ = complete(specification.estimation().priors, options.method == Method::variational);
  for (const auto& [name, values] : options.estimation.priors) {
    if (!names_entry(prior_, name)) fail("this model has no use for the prior \"{}\"", name);
  }
}

/// Concentrations that are not given are 1, or with `sparing` add up to 1 in each row.
Hyperparameters Beliefs::complete(const Hyperparameters& given, bool sparing) const {
  Hyperparameters belief = emissions_ ? emissions_->complete_prior(given) : Hyperparameters{};
  for (const auto* table : {&start_, &moves_}) {
    if (!*table) continue;
    const std::string& name = (*table)->name();
    belief.merge((*table)->complete_prior(given));
    if (sparing && !given.contains(name)) belief[name] = (*table)->typical(belief).values;
  }
  return belief;
}

Hyperparameters Beliefs::read(const Hyperparameters& given) const {
  for (const auto& [name, values] : prior_) {
    if (!given.contains(name)) fail("the posterior to begin from lacks \"{}\"", name);
  }
  return complete(given, false);
}

Hyperparameters Beliefs::posterior(const Statistics& statistics) const {
  Hyperparameters belief =
      emissions_ ? emissions_->posterior(statistics.emissions, prior_) : Hyperparameters{};
  if (start_) belief.merge(start_->posterior(statistics.start, prior_));
  if (moves_) belief.merge(moves_->posterior(statistics.transitions, prior_));
  return belief;
}

template <class Function>
Beliefs::Chain Beliefs::chain(const Function& of_table) const {
  const std::span<const double> start = reference_.start();
  const Transitions& moves = reference_.transitions();
  return {start_ ? of_table(*start_).values : std::vector<double>(start.begin(), start.end()),
          moves_ ? moves.with_weights(of_table(*moves_).values) : moves};
}

Hmm Beliefs::typical(const Hyperparameters& belief) const {
  Chain means = chain([&](const DirichletTable& table) { return table.typical(belief); });
  return reference_.with(std::move(means.start), means.moves,
                         emissions_ ? emissions_->typical(belief) : reference_.emissions());
}

Hmm Beliefs::draw(const Hyperparameters& belief, Random& random) const {
  Chain drawn = chain([&](const DirichletTable& table) { return table.draw(belief, random); });
  return reference_.with(std::move(drawn.start), drawn.moves,
                         emissions_ ? emissions_->draw(belief, random) : reference_.emissions());
}

Statistics Beliefs::expect(const Hyperparameters& belief, const Sequences& data,
                           unsigned threads) const {
  const auto [start, moves] = chain([&](const DirichletTable& table) {
    return table.change_rows(belief, exponentiate_expected_logs);
  });
  const EmissionsPtr emissions = emissions_ ? emissions_->expected(belief) : reference_.emissions();
  Statistics statistics;
  inference::smooth(Observed(*emissions, data).problem(start, moves, threads),
                    {.statistics = &statistics});
  return statistics;
}

double Beliefs::divergence(const Hyperparameters& belief) const {
  return (emissions_ ? emissions_->divergence(belief, prior_) : 0) +
         (start_ ? start_->divergence(belief, prior_) : 0) +
         (moves_ ? moves_->divergence(belief, prior_) : 0);
}

}  // namespace onegin::training
