#include "training/uncertainty/beliefs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/variates.hpp"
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

bool is_frozen(const Parameter& table, const Estimation& estimation) {
  const Frozen frozen(estimation, table);
  for (std::size_t index = 1; index < table.values.size(); ++index) {
    if (frozen[index] != frozen[0]) {
      fail("Bayesian training freezes all of \"{}\" or none of it", table.name);
    }
  }
  return frozen[0];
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

void normalise(std::span<double> row) {
  const double total = sum(row);
  for (double& value : row) value /= total;
}

void exponentiate_expected_logs(std::span<double> row) {
  const double total = std::exp(to_geometric_means(row));
  for (double& value : row) {
    if (value > 0) value = std::clamp(value * total, std::numeric_limits<double>::min(), 1.0);
  }
}

}  // namespace

/// If none are given, each is 1, or with `sparing` each row's add up to 1.
std::vector<double> Beliefs::Table::concentrations(const Hyperparameters& given,
                                                   bool sparing) const {
  std::vector<double> result = values.values;
  const Prior wanted(given, values.name, values.shape[0], result.size(), 1);
  for (std::size_t index = 0; index < result.size(); ++index) {
    if (result[index] == 0) continue;
    result[index] = wanted[index];
    if (result[index] == 0) {
      fail("the prior \"{}\" holds 0; Bayesian training needs it above 0", values.name);
    }
  }
  return sparing && !wanted.given() ? change_rows({{values.name, result}}, normalise) : result;
}

template <class Change>
std::vector<double> Beliefs::Table::change_rows(const Hyperparameters& belief,
                                                const Change& change) const {
  if (known) return values.values;
  std::vector<double> result = belief.at(values.name);
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    change(std::span(result).subspan(offsets[row], offsets[row + 1] - offsets[row]));
  }
  return result;
}

Beliefs::Beliefs(const Specification& specification)
    : reference_(plain_model(specification.reference())),
      start_{start_table(reference_), {0, reference_.states()}, &Statistics::start},
      moves_{transitions_table(reference_),
             {reference_.transitions().offsets().begin(), reference_.transitions().offsets().end()},
             &Statistics::transitions},
      emissions_(
          conjugate_unless_frozen(reference_.emissions()->describe(), specification.estimation())) {
  const FitOptions& options = specification.options();
  if (options.start == Start::stationary) {
    fail("Bayesian training has no prior for a stationary start; use another start");
  }
  for (Table* table : {&start_, &moves_}) {
    table->known = is_frozen(table->values, specification.estimation());
  }
  // Concentrations below 1 are what makes variational Bayes give up the states that it can spare.
  prior_ = complete(specification.estimation().priors, options.method == Method::variational);
  for (const auto& [name, values] : options.estimation.priors) {
    if (!names_entry(prior_, name)) fail("this model has no use for the prior \"{}\"", name);
  }
}

Hyperparameters Beliefs::complete(const Hyperparameters& given, bool sparing) const {
  Hyperparameters belief = emissions_ ? emissions_->complete_prior(given) : Hyperparameters{};
  for (const Table* table : {&start_, &moves_}) {
    if (!table->known) belief[table->values.name] = table->concentrations(given, sparing);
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
  for (const Table* table : {&start_, &moves_}) {
    if (table->known) continue;
    std::vector<double>& values = belief[table->values.name] = prior_.at(table->values.name);
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index] > 0) values[index] += (statistics.*table->counts)[index];
    }
  }
  return belief;
}

Hmm Beliefs::typical(const Hyperparameters& belief) const {
  return reference_.with(
      start_.change_rows(belief, normalise),
      reference_.transitions().with_weights(moves_.change_rows(belief, normalise)),
      emissions_ ? emissions_->typical(belief) : reference_.emissions());
}

Hmm Beliefs::draw(const Hyperparameters& belief, Random& random) const {
  const auto draw_row = [&](std::span<double> row) { dirichlet_variate(row, random); };
  std::vector<double> start = start_.change_rows(belief, draw_row);
  std::vector<double> moves = moves_.change_rows(belief, draw_row);
  return reference_.with(std::move(start), reference_.transitions().with_weights(std::move(moves)),
                         emissions_ ? emissions_->draw(belief, random) : reference_.emissions());
}

Statistics Beliefs::expect(const Hyperparameters& belief, const Sequences& data,
                           unsigned threads) const {
  const std::vector<double> start = start_.change_rows(belief, exponentiate_expected_logs);
  const Transitions moves =
      reference_.transitions().with_weights(moves_.change_rows(belief, exponentiate_expected_logs));
  const EmissionsPtr emissions = emissions_ ? emissions_->expected(belief) : reference_.emissions();
  Statistics statistics;
  inference::smooth(Observed(*emissions, data).problem(start, moves, threads),
                    {.statistics = &statistics});
  return statistics;
}

double Beliefs::divergence(const Hyperparameters& belief) const {
  double total = emissions_ ? emissions_->divergence(belief, prior_) : 0;
  for (const Table* table : {&start_, &moves_}) {
    if (table->known) continue;
    std::span<const double> before = prior_.at(table->values.name);
    table->change_rows(belief, [&](std::span<const double> row) {
      total += dirichlet_divergence(row, before.first(row.size()));
      before = before.subspan(row.size());
    });
  }
  return total;
}

}  // namespace onegin::training
