#include <algorithm>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "base/scratch.hpp"
#include "emissions/description.hpp"
#include "kernels/logistic.hpp"
#include "kernels/mixture.hpp"
#include "models/structures/logistic.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"
#include "onegin/random.hpp"

namespace onegin {
namespace {

/// The emissions of K x K states that stand for the move from i to j, and K more for first rows.
/// A move's likelihood is its probability under the row's covariates times that of state j.
class MoveEmissions final : public Emissions {
 public:
  MoveEmissions(LogisticTransitions logistic, EmissionsPtr inner)
      : logistic_(std::move(logistic)),
        inner_(std::move(inner)),
        moves_(inner_->states() * inner_->states()),
        inner_size_(layout_size(inner_->statistics_layout())) {
    for (std::size_t state = 0; state < states(); ++state) {
      entered_.push_back(state % inner_->states());
    }
  }

  const std::vector<std::size_t>& entered() const { return entered_; }
  std::size_t states() const override { return moves_ + inner_->states(); }
  std::size_t columns() const override { return inner_->columns() + logistic_.covariates(); }
  std::size_t lags() const override { return inner_->lags(); }
  std::size_t regressors() const override { return inner_->regressors() + logistic_.covariates(); }
  Description describe() const override { return inner_->describe(); }

  std::string objection(std::size_t column, double value) const override {
    return column < inner_->columns() ? inner_->objection(column, value)
                                      : Emissions::objection(column, value);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const Scratch emitted(rows.count * inner_->states() * lanes);
    if (!inner_->log_likelihoods(modelled(rows), emitted.data())) return false;
    kernels::copy_states(emitted.data(), rows.count, inner_->states(), entered_, out);
    const Scratch moved(rows.count * moves_ * lanes);
    logistic_.log_probabilities(covariates(rows), moved.data());
    for (std::size_t tile = 0; tile < rows.count; ++tile) {
      kernels::add({&moved[tile * moves_ * lanes], moves_ * lanes}, out + tile * states() * lanes);
    }
    return true;
  }

  bool likelihoods(const Tiles& rows, double* out, double* offsets) const override {
    const Scratch emitted(rows.count * inner_->states() * lanes);
    if (!inner_->likelihoods(modelled(rows), emitted.data(), offsets)) return false;
    const Scratch moved(rows.count * moves_ * lanes);
    logistic_.probabilities(covariates(rows), moved.data());
    kernels::enter_states(moved.data(), emitted.data(), rows.count, inner_->states(), out);
    return true;
  }

  std::vector<Section> statistics_layout() const override {
    std::vector<Section> layout = inner_->statistics_layout();
    for (const Section& section : logistic_.statistics_layout()) layout.push_back(section);
    return layout;
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    const Scratch pooled(rows.count * inner_->states() * lanes);
    kernels::pool_states(weights, rows.count, inner_->states(), entered_, pooled.data());
    inner_->accumulate(modelled(rows), pooled.data(), statistics.first(inner_size_));
    const Scratch moved(rows.count * moves_ * lanes);
    for (std::size_t tile = 0; tile < rows.count; ++tile) {
      std::copy_n(weights + tile * states() * lanes, moves_ * lanes, &moved[tile * moves_ * lanes]);
    }
    logistic_.accumulate(covariates(rows), moved.data(), statistics.subspan(inner_size_));
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return std::make_shared<const MoveEmissions>(
        logistic_, inner_->reestimate(statistics.first(inner_size_), estimation));
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    inner_->sample(entered_[state], random, row.first(inner_->columns()));
  }

  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    inner_->sample_after(entered_[state], random, row.first(inner_->columns()), stride);
  }

 private:
  Tiles modelled(const Tiles& rows) const { return rows.slice(0, inner_->columns()); }
  Tiles covariates(const Tiles& rows) const {
    return rows.slice(inner_->columns(), logistic_.covariates());
  }

  LogisticTransitions logistic_;
  EmissionsPtr inner_;
  std::size_t moves_;
  std::size_t inner_size_;
  std::vector<std::size_t> entered_;
};

Description with_centres(Description description) {
  const std::size_t count = description.parameters[2].shape[2];
  if (find_parameter(description, "centres") == nullptr) {
    description.parameters.push_back(to_parameter("centres", std::vector<double>(count)));
  }
  // Centres are any numbers, so their slot cannot say that they are never estimated.
  description.parameters.back().domain = Domain::constant;
  return description;
}

/// The weights of the moves lie in the emissions, so the expansion's own are all 1: from a move to
/// the silent hub of the state that it enters, and from there to each move out of that state.
class Covariates final : public Structure {
 public:
  explicit Covariates(Description description)
      : Structure(with_centres(std::move(description))), logistic_(describe()) {
    require_room_for_covariates(logistic_.states());
  }

  std::size_t states() const override { return logistic_.states(); }
  std::size_t covariates() const override { return logistic_.covariates(); }

  std::size_t free_parameters(const Estimation& estimation) const override {
    return onegin::free_parameters({"", {describe().parameters[0]}}, estimation) +
           logistic_.free_parameters(describe(), estimation);
  }

  Expansion expand(const EmissionsPtr& emissions) const override {
    const auto paired = std::make_shared<const MoveEmissions>(logistic_, emissions);
    const std::size_t count = paired->states();
    std::vector<Transition> entries;
    for (std::size_t move = 0; move < count; ++move) {
      entries.push_back({move, count + move % states(), 1});
      if (move < first_opening()) entries.push_back({count + move / states(), move, 1});
    }
    std::vector<double> start(first_opening());
    for (const double weight : values_of(describe(), "start")) start.push_back(weight);
    return {.start = std::move(start),
            .transitions = Transitions::sparse(count, std::move(entries), states()),
            .emissions = paired,
            .reported = paired->entered()};
  }

  Description counts(const Expansion& /*expansion*/, const Statistics& statistics) const override {
    Description result = describe();
    std::copy_n(&statistics.start[first_opening()], states(), values_of(result, "start").begin());
    return result;
  }

  Hmm reestimate(const Hmm& model, const Statistics& statistics,
                 const Estimation& estimation) const override {
    Description next = describe();
    estimate_from_counts(counts(model.expansion(), statistics), estimation, next);
    const std::size_t own = layout_size(logistic_.statistics_layout());
    logistic_.improve(std::span(statistics.emissions).last(own), estimation, next);
    return model.with(make_structure(next), reestimate_emissions(model, statistics, estimation));
  }

  std::size_t draw(const Expansion& /*expansion*/, std::size_t from,
                   std::span<const double> covariates, Random& random) const override {
    const std::size_t state = from % states();
    return state * states() + random.choose(logistic_.probabilities(state, covariates));
  }

 private:
  std::size_t first_opening() const { return states() * states(); }

  LogisticTransitions logistic_;
};

}  // namespace

extern const StructureFamily covariates_family{"covariates",
                                               {{"start", Domain::distribution, "K"},
                                                {"transition_intercepts", Domain::real, "KK"},
                                                {"transition_slopes", Domain::real, "KKC"},
                                                {"allowed", Domain::constant, "KK", true},
                                                {"centres", Domain::real, "C", true}},
                                               construct_structure<Covariates>};

StructurePtr covariate_transitions(std::span<const double> start, const Matrix& intercepts,
                                   const std::vector<Matrix>& slopes) {
  Parameter stacked{"transition_slopes", {intercepts.rows(), intercepts.columns(), slopes.size()}};
  for (std::size_t pair = 0; pair < intercepts.values().size(); ++pair) {
    for (const Matrix& table : slopes) {
      if (table.rows() != intercepts.rows() || table.columns() != intercepts.columns()) {
        fail("some slopes are {} x {}, but the intercepts are {} x {}", table.rows(),
             table.columns(), intercepts.rows(), intercepts.columns());
      }
      stacked.values.push_back(table.values()[pair]);
    }
  }
  return make_structure(
      {"covariates",
       {to_parameter("start", start), to_parameter("transition_intercepts", intercepts), stacked}});
}

void require_room_for_covariates(std::size_t states) {
  const auto count = static_cast<double>(states);
  require_room(count * (count + 2), fmt::format("a model of {} states with covariates", count));
}

Matrix transitions_at(const Structure& structure, std::span<const double> covariates) {
  if (structure.covariates() == 0) fail("these transitions do not depend on covariates");
  if (covariates.size() != structure.covariates()) {
    fail("there are {} values for {} covariates", covariates.size(), structure.covariates());
  }
  const LogisticTransitions logistic(structure.describe());
  Matrix table = Matrix::unset(structure.states(), structure.states());
  for (std::size_t from = 0; from < table.rows(); ++from) {
    const std::vector<double> row = logistic.probabilities(from, covariates);
    std::copy(row.begin(), row.end(), table.row(from).begin());
  }
  return table;
}

}  // namespace onegin
