#include <algorithm>

#include "base/fail.hpp"
#include "emissions/estimation.hpp"
#include "models/structures/duration_laws.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

constexpr std::string_view rates_name = "duration_rates";
constexpr std::string_view sizes_name = "duration_sizes";
constexpr std::string_view ages_name = "max_durations";
constexpr std::string_view table_name = "duration_probabilities";

DurationLaw law_of(const Description& description, std::size_t state) {
  const Parameter* sizes = find_parameter(description, sizes_name);
  return {values_of(description, rates_name)[state], sizes ? sizes->values[state] : infinity};
}

/// Checks that the durations are given in one way, and adds the ages if a law comes without.
Description complete(Description description) {
  const auto has = [&](std::string_view name) { return find_parameter(description, name); };
  if (has(table_name) ? has(rates_name) || has(sizes_name) || has(ages_name) : !has(rates_name)) {
    fail("durations need either {} alone, or {} with or without {} and {}", table_name, rates_name,
         sizes_name, ages_name);
  }
  if (has(table_name) || has(ages_name)) return description;
  const std::size_t states = values_of(description, "start").size();
  Parameter ages{std::string(ages_name), {states}, {}, Domain::constant};
  for (std::size_t state = 0; state < states; ++state) {
    ages.values.push_back(static_cast<double>(law_of(description, state).ages_needed(1 << 20)));
  }
  description.parameters.push_back(std::move(ages));
  return description;
}

/// An expanded state is a state and its age. Leaving leads to the state's silent hub, and from
/// there to the first age of another. Unlike a countdown, ages need no special case for the cut at
/// the end of a sequence, and give each path of states a single expanded path.
class SemiMarkov final : public Structure {
 public:
  explicit SemiMarkov(Description description)
      : Structure(complete(std::move(description))),
        states_(values_of(describe(), "start").size()),
        table_(find_parameter(describe(), table_name)) {
    for (std::size_t state = 0; state < states_; ++state) {
      const double again = move(state, state);
      if (again != 0 && again != 1) {
        fail("transitions[{0}, {0}] is {1}; with durations it is 0, or 1 if the state never ends",
             state, again);
      }
      const std::size_t ages =
          table_ ? table_->shape[1]
                 : static_cast<std::size_t>(values_of(describe(), ages_name)[state]);
      if (ages == 0) fail("{}[{}] is 0, but must be at least 1", ages_name, state);
      firsts_.push_back(firsts_.back() + (never_ends(state) ? 1 : ages));
      require_room(static_cast<double>(firsts_.back() + states_),
                   fmt::format("a model with durations of up to {} rows", ages));
    }
  }

  std::size_t states() const override { return states_; }

  std::size_t free_parameters(const Estimation& estimation) const override {
    Estimation idle = estimation;
    for (const std::string_view name : {rates_name, sizes_name, table_name}) {
      std::vector<bool> endless;
      for (std::size_t state = 0; state < states_; ++state) endless.push_back(never_ends(state));
      idle.frozen.emplace(name, std::move(endless));
    }
    return Structure::free_parameters(idle);
  }

  Expansion expand(const EmissionsPtr& emissions) const override {
    std::vector<double> start(firsts_.back());
    std::vector<Transition> moves;
    std::vector<std::size_t> reported;
    for (std::size_t state = 0; state < states_; ++state) {
      start[firsts_[state]] = values_of(describe(), "start")[state];
      const Ageing chances = ageing(state);
      for (std::size_t age = 0; age < ages(state); ++age) {
        moves.push_back({reported.size(), older(state, age), chances.stay[age]});
        moves.push_back({reported.size(), hub(state), chances.leave[age]});
        reported.push_back(state);
      }
      for (std::size_t next = 0; next < states_; ++next) {
        moves.push_back({hub(state), firsts_[next], move(state, next)});
      }
    }
    return {.start = std::move(start),
            .transitions = Transitions::sparse(reported.size(), std::move(moves), states_),
            .emissions = tied(reported, emissions),
            .reported = reported};
  }

  Description counts(const Expansion& expansion, const Statistics& statistics) const override {
    Description result = describe();
    for (std::size_t state = 0; state < states_; ++state) {
      values_of(result, "start")[state] = statistics.start[firsts_[state]];
      for (std::size_t next = 0; next < states_; ++next) {
        values_of(result, "transitions")[state * states_ + next] =
            uses(expansion, statistics, hub(state), firsts_[next]);
      }
      if (table_ != nullptr) {
        count_stays(expansion, statistics, state,
                    {&values_of(result, table_name)[state * table_->shape[1]], table_->shape[1]});
      }
    }
    return result;
  }

  Hmm reestimate(const Hmm& model, const Statistics& statistics,
                 const Estimation& estimation) const override {
    Description next = describe();
    estimate_from_counts(counts(model.expansion(), statistics), estimation, next);
    for (std::size_t state = 0; state < states_ && table_ == nullptr; ++state) {
      const auto is_free = [&](std::string_view name) {
        const Parameter* parameter = find_parameter(next, name);
        return parameter != nullptr && !Frozen(estimation, *parameter)[state];
      };
      const Ageing seen = observed_ageing(model.expansion(), statistics, state);
      if (never_ends(state) || sum(seen.stay) + sum(seen.leave) < least_weight) continue;
      const DurationLaw law =
          law_of(next, state).improved(seen, is_free(rates_name), is_free(sizes_name));
      values_of(next, rates_name)[state] = law.rate;
      if (is_free(sizes_name)) values_of(next, sizes_name)[state] = law.size;
    }
    return model.with(make_structure(next), reestimate_emissions(model, statistics, estimation));
  }

 private:
  double move(std::size_t from, std::size_t to) const {
    return describe().parameters[1].values[from * states_ + to];
  }
  bool never_ends(std::size_t state) const { return move(state, state) == 1; }
  std::size_t ages(std::size_t state) const { return firsts_[state + 1] - firsts_[state]; }
  std::size_t hub(std::size_t state) const { return firsts_.back() + state; }
  std::size_t older(std::size_t state, std::size_t age) const {
    return firsts_[state] + std::min(age + 1, ages(state) - 1);
  }

  Ageing ageing(std::size_t state) const {
    if (never_ends(state)) return {{0}, {1}};
    if (table_ == nullptr) return law_of(describe(), state).ageing(ages(state));
    return ageing_of({&table_->values[state * ages(state)], ages(state)});
  }

  Ageing observed_ageing(const Expansion& expansion, const Statistics& statistics,
                         std::size_t state) const {
    Ageing seen;
    for (std::size_t age = 0; age < ages(state); ++age) {
      seen.leave.push_back(uses(expansion, statistics, firsts_[state] + age, hub(state)));
      seen.stay.push_back(uses(expansion, statistics, firsts_[state] + age, older(state, age)));
    }
    return seen;
  }

  /// Of each length, with those that the end of a sequence cut short completed as the model
  /// expects.
  void count_stays(const Expansion& expansion, const Statistics& statistics, std::size_t state,
                   std::span<double> stays) const {
    std::fill(stays.begin(), stays.end(), 0);
    const Ageing chances = ageing(state);
    double cut = 0;
    for (std::size_t age = 0; age < ages(state); ++age) {
      cut += statistics.end[firsts_[state] + age];
      stays[age] =
          uses(expansion, statistics, firsts_[state] + age, hub(state)) + cut * chances.leave[age];
      cut *= chances.stay[age];
    }
  }

  std::size_t states_;
  const Parameter* table_;              ///< Null under a law.
  std::vector<std::size_t> firsts_{0};  ///< Where each state's ages begin, and the last one's end.
};

StructurePtr durations(std::span<const double> start, const Matrix& transitions,
                       std::vector<Parameter> parameters) {
  parameters.push_back(to_parameter("start", start));
  parameters.push_back(to_parameter("transitions", transitions));
  return make_structure({"durations", std::move(parameters)});
}

}  // namespace

extern const StructureFamily durations_family{"durations",
                                              {{"start", Domain::distribution, "K"},
                                               {"transitions", Domain::distribution, "KK"},
                                               {table_name, Domain::distribution, "KA", true},
                                               {rates_name, Domain::positive, "K", true},
                                               {sizes_name, Domain::positive, "K", true},
                                               {ages_name, Domain::constant, "K", true}},
                                              construct_structure<SemiMarkov>};

void require_room_for_durations(std::size_t states, std::size_t longest) {
  require_room(static_cast<double>(states) * (static_cast<double>(longest) + 1),
               fmt::format("a model with durations of up to {} rows", longest));
}

StructurePtr poisson_durations(std::span<const double> start, const Matrix& transitions,
                               std::span<const double> rates) {
  return durations(start, transitions, {to_parameter(rates_name, rates)});
}

StructurePtr negative_binomial_durations(std::span<const double> start, const Matrix& transitions,
                                         std::span<const double> rates,
                                         std::span<const double> sizes) {
  return durations(start, transitions,
                   {to_parameter(rates_name, rates), to_parameter(sizes_name, sizes)});
}

StructurePtr free_durations(std::span<const double> start, const Matrix& transitions,
                            const Matrix& probabilities) {
  return durations(start, transitions, {to_parameter(table_name, probabilities)});
}

}  // namespace onegin
