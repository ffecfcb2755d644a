#include "onegin/chain_fit.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/quantile.hpp"
#include "models/chain/states.hpp"
#include "training/chain/run_counts.hpp"

namespace onegin {
namespace {

using training::Tally;

/// As many as a reader takes symbols.
constexpr double most_unnamed_states = 1e7;
/// The most states in all the histories of a chain together.
constexpr std::size_t most_stored_states = 200'000'000;

void check(const ChainOptions& options) {
  if (options.order.least > options.order.most) {
    fail("the orders run from {} down to {}", options.order.least, options.order.most);
  }
  if (options.smoothing < 0 || !std::isfinite(options.smoothing)) {
    fail("the smoothing is {}; give a count from 0 up", options.smoothing);
  }
  if (options.confidence <= 0 || options.confidence >= 1 || std::isnan(options.confidence)) {
    fail("the confidence is {}; give a number between 0 and 1, such as 0.95", options.confidence);
  }
}

State count_states(const Sequences& data, const ChainOptions& options) {
  const std::vector<Column>& columns = options.schema.columns;
  if (!columns.empty() && !columns[0].symbols.empty()) {
    return static_cast<State>(columns[0].symbols.size());
  }
  if (static_cast<double>(options.states) > most_unnamed_states) {
    fail("a chain is fitted with up to {:.0f} states", most_unnamed_states);
  }
  if (options.states > 0) return static_cast<State>(options.states);
  double largest = 0;
  for (std::size_t row = 0; row < data.rows(); ++row) {
    largest = std::max(largest, data.value(row, 0));
  }
  return static_cast<State>(std::min(largest + 1, most_unnamed_states));
}

Context estimate(const Tally& tally, double smoothing, State states) {
  const double total = tally.total + smoothing * states;
  Context context{tally.history, {}, smoothing / total};
  for (const auto& [state, count] : tally.counts) {
    context.successors.push_back({state, (count + smoothing) / total});
  }
  return context;
}

std::pair<double, double> wilson_interval(double count, double total, double z) {
  const double centre = count + z * z / 2;
  const double reach = z * std::sqrt(std::max(0.0, count * (1 - count / total)) + z * z / 4);
  return {std::max(0.0, (centre - reach) / (total + z * z)),
          std::min(1.0, (centre + reach) / (total + z * z))};
}

/// Chains of rising order on the same data.
class Ladder {
 public:
  Ladder(const Sequences& data, const ChainOptions& options)
      : data_(data),
        options_(options),
        states_(count_states(data, options)),
        counts_(data, states_),
        levels_{counts_.next()} {
    if (levels_[0].empty()) fail("the data hold no state to count");
  }

  std::size_t order() const { return levels_.size() - 1; }

  /// False if no run of states is long enough for the next order.
  bool climb() {
    std::vector<Tally> tallies = counts_.next();
    if (tallies.empty()) return false;
    stored_ += tallies.size() * levels_.size();
    if (stored_ > most_stored_states) {
      fail("order {} has {} contexts, which are too many to hold; give a lower order",
           levels_.size(), tallies.size());
    }
    levels_.push_back(std::move(tallies));
    return true;
  }

  MarkovChain chain() const {
    if (order() == 0) {
      return {size(), {estimate(levels_[0][0], options_.smoothing, states_)}, options_.schema};
    }
    std::vector<Context> contexts = {start()};
    for (const std::vector<Tally>& level : std::span(levels_).subspan(1)) {
      for (const Tally& tally : level) {
        contexts.push_back(estimate(tally, options_.smoothing, states_));
      }
    }
    for (const State state : never_left()) {
      contexts.push_back(options_.smoothing > 0 ? Context{{state}, {}, 1.0 / states_}
                                                : Context{{state}, {{state, 1}}});
    }
    if (options_.start == Start::stationary) {
      const std::vector<double> shares = MarkovChain(size(), contexts).stationary();
      contexts[0] = {};
      for (State state = 0; state < states_; ++state) {
        contexts[0].successors.push_back({state, shares[state]});
      }
    }
    return {size(), std::move(contexts), options_.schema};
  }

  OrderCandidate judge(std::size_t order, double log_likelihood) const {
    const bool counts_start = options_.start == Start::smoothed || options_.start == Start::free;
    const double rows = std::pow(states_, order) + (order > 0 && counts_start ? 1 : 0);
    const double parameters = rows * (states_ - 1);
    return {order, parameters, log_likelihood, 2 * parameters - 2 * log_likelihood,
            parameters * std::log(levels_[0][0].total) - 2 * log_likelihood};
  }

  OrderCandidate judge(const MarkovChain& chain) const {
    return judge(chain.order(), chain.log_likelihood(data_, {options_.threads}));
  }

  std::vector<MoveEstimate> estimates(const MarkovChain& chain) const {
    const double z = -normal_quantile((1 - options_.confidence) / 2);
    const std::span<const Context> contexts = chain.contexts();
    std::vector<MoveEstimate> result;
    std::size_t context = 0;
    for (const Tally& tally : levels_[chain.order()]) {
      while (contexts[context].history != tally.history) ++context;
      for (const auto& [state, count] : tally.counts) {
        const auto [lower, upper] = wilson_interval(count, tally.total, z);
        const double probability =
            (count + options_.smoothing) / (tally.total + options_.smoothing * states_);
        result.push_back({context, state, count, probability, lower, upper});
      }
    }
    return result;
  }

  std::vector<std::string> warnings(const MarkovChain& chain) const {
    if (chain.order() == 0 || options_.smoothing > 0) return {};
    const std::vector<State> states = never_left();
    if (states.empty()) return {};
    const std::string others = fmt::format(" and {} more", states.size() - 1);
    return {fmt::format("nothing follows state \"{}\"{} in the data, so the chain stays there",
                        chain.name(states[0]), states.size() == 1 ? "" : others)};
  }

 private:
  std::size_t size() const { return states_; }

  Context start() const {
    const Tally tally = counts_.starts();
    if (options_.start == Start::uniform || tally.total == 0) return {{}, {}, 1.0 / states_};
    return estimate(tally, options_.start == Start::free ? 0 : 1.0 / states_, states_);
  }

  std::vector<State> never_left() const {
    std::vector<bool> left(states_);
    for (const Tally& tally : levels_[1]) left[tally.history[0]] = true;
    std::vector<State> states;
    for (State state = 0; state < states_; ++state) {
      if (!left[state]) states.push_back(state);
    }
    return states;
  }

  const Sequences& data_;
  const ChainOptions& options_;
  State states_;
  training::RunCounts counts_;
  std::vector<std::vector<Tally>> levels_;  ///< By the length of their histories.
  std::size_t stored_ = 0;
};

}  // namespace

ChainFit fit_chain(const Sequences& data, const ChainOptions& options) {
  check(options);
  check_one_column(data);
  Ladder ladder(data, options);
  while (ladder.order() < options.order.least) {
    if (ladder.climb()) continue;
    fail("order {} needs a run of more than {} known states, but the longest has {}",
         options.order.least, options.order.least, ladder.order() + 1);
  }
  ChainFit fit{.chain = ladder.chain(), .confidence = options.confidence};
  fit.chosen = fit.candidates.emplace_back(ladder.judge(fit.chain));
  // An order that would lose even with a likelihood of 1 ends the search.
  while (ladder.order() < options.order.most &&
         ladder.judge(ladder.order() + 1, 0).bic < fit.chosen.bic && ladder.climb()) {
    const MarkovChain chain = ladder.chain();
    if (fit.candidates.emplace_back(ladder.judge(chain)).bic >= fit.chosen.bic) continue;
    fit.chain = chain;
    fit.chosen = fit.candidates.back();
  }
  fit.estimates = ladder.estimates(fit.chain);
  fit.warnings = ladder.warnings(fit.chain);
  return fit;
}

}  // namespace onegin
