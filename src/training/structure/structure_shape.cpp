#include "training/structure/structure_shape.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "emissions/composite/combinations.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"

namespace onegin::training {
namespace {

int count_kinds(const StructureShape& shape) {
  const std::initializer_list<bool> asked{
      shape.order != 1,     shape.covariates > 0, shape.durations != Durations::geometric,
      shape.factorial != 1, shape.coupled,        shape.mean_adjusted != MeanAdjusted::no};
  return static_cast<int>(std::count(asked.begin(), asked.end(), true));
}

void check_chains(const Sequences& data, const FitOptions& options) {
  const StructureShape& shape = options.structure;
  const std::size_t chains = count_chains(shape, data);
  if (chains == 0 || chains > most_chains) {
    fail("a model has from 1 to {} hidden chains, not {}", most_chains, chains);
  }
  if (shape.coupled && chains < 2) fail("coupled chains need a column each, and at least two");
  if (!shape.parents.empty() && (!shape.coupled || shape.parents.size() != chains)) {
    fail("parents are for coupled chains, with a list for each of the {} columns", data.columns());
  }
  if (chains == 1) return;
  if (!data.labels().empty() || !options.tied.empty() || options.allowed.rows() > 0 ||
      options.topology != Topology::ergodic) {
    fail("to fit several chains with labels, a topology or tied states, give a model as init");
  }
  if (options.emissions.regressors > 0 || (options.emissions.lags > 0 && !shape.coupled)) {
    fail("several chains take no regressors, and factorial ones no lags");
  }
  if (options.states.least == 1) fail("each of several chains needs at least 2 states");
  const std::vector<std::string>& families = options.emissions.families;
  const auto other = [](const std::string& name) { return !name.empty() && name != "gaussian"; };
  const auto symbolic = [](const Column& column) { return !column.symbols.empty(); };
  const std::vector<Column>& columns = options.schema.columns;
  if (!shape.coupled &&
      (std::any_of(families.begin(), families.end(), other) || options.emissions.mixtures > 1 ||
       std::any_of(columns.begin(), columns.end(), symbolic))) {
    fail(
        "the effects of factorial chains add up to the mean of one Gaussian, so the columns must "
        "be numbers of that family; for others, use coupled chains or give a model as init");
  }
}

}  // namespace

bool is_structured(const StructureShape& shape) { return count_kinds(shape) > 0; }

std::size_t remembered_states(const FitOptions& options) {
  const StructureShape& shape = options.structure;
  return shape.mean_adjusted == MeanAdjusted::no ? shape.order : options.emissions.lags + 1;
}

std::size_t count_chains(const StructureShape& shape, const Sequences& data) {
  return shape.coupled ? data.columns() : shape.factorial;
}

bool has_chains(const Hmm& model) { return !model.chain_sizes().empty(); }

void check_structure_shape(const Sequences& data, const FitOptions& options) {
  const StructureShape& shape = options.structure;
  if (count_kinds(shape) > 1) {
    fail(
        "a model has one structure: an order, covariates, durations, mean-adjusted lags, or "
        "several chains");
  }
  if (options.init && is_structured(shape)) fail("init brings its own structure; ask for no other");
  if (shape.order == 0) fail("the order of a hidden chain is at least 1");
  if (shape.covariates >= data.columns()) fail("there is no column to model beside the covariates");
  if (shape.max_duration > 0 && shape.durations == Durations::geometric) {
    fail("a longest duration applies only with explicit durations");
  }
  if (shape.mean_adjusted != MeanAdjusted::no) {
    if (options.emissions.lags == 0 || data.columns() > 1)
      fail("a mean-adjusted autoregression needs lags, and one column");
    require_room_for_order(std::max<std::size_t>(options.states.most, 2),
                           options.emissions.lags + 1);
  }
  check_chains(data, options);
  if (!is_structured(shape) && (!options.init || options.init->plain())) return;
  if (options.relevance > 0 || options.method == Method::variational ||
      options.method == Method::gibbs) {
    fail(
        "a model with a structure or silent states is trained by the method em or viterbi, and "
        "without relevance");
  }
  const bool may_be_stationary =
      options.init
          ? options.init->structure() && options.init->structure()->may_be_stationary()
          : shape.covariates == 0 && shape.durations == Durations::geometric && !shape.coupled;
  if (options.start == Start::stationary && !may_be_stationary) {
    fail(
        "the start cannot be stationary with covariates, durations, coupled chains or silent "
        "states");
  }
}

void check_structure_size(const Sequences& data, const StructureShape& shape, std::size_t states) {
  if (shape.order > 1) require_room_for_order(states, shape.order);
  if (shape.covariates > 0) require_room_for_covariates(states);
  if (shape.max_duration > 0) require_room_for_durations(states, shape.max_duration);
  const std::size_t chains = count_chains(shape, data);
  const auto combinations = static_cast<double>(count_combinations(std::vector(chains, states)));
  if (!shape.coupled) return;
  // Each chain has a layer of at least all the combinations, and of far more if all are its
  // parents.
  double nodes = 0;
  for (std::size_t chain = 0; chain < chains; ++chain) {
    nodes += combinations * (shape.parents.empty() ? std::pow(states, chain) : 1);
  }
  require_room(nodes, fmt::format("a model of {} coupled chains of {} states", chains, states));
}

}  // namespace onegin::training
