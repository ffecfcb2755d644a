#include "models/chain/belief.hpp"

#include <array>
#include <cmath>

#include "base/numbers.hpp"

namespace onegin {
namespace {

using Logs = std::map<State, double>;

void add(Logs& logs, State context, double log_weight) {
  if (log_weight == -infinity) return;
  const auto [place, is_new] = logs.try_emplace(context, log_weight);
  if (!is_new) place->second = log_sum_exp(std::array{place->second, log_weight});
}

/// Returns the log of their former total.
double normalise(Logs& logs) {
  double total = -infinity;
  for (const auto& entry : logs) total = log_sum_exp(std::array{total, entry.second});
  for (auto& entry : logs) entry.second -= total;
  return total;
}

}  // namespace

Logs Belief::advanced() const {
  Logs next;
  // Up to order 1 a state leads to the same context from everywhere, so what smoothing gives to all
  // states can be added up first.
  const bool pooling = table_.order() <= 1;
  Logs pool;
  for (const auto& entry : logs_) {
    const Context& context = table_.contexts()[entry.first];
    if (!pooling) {
      table_.for_each_move(entry.first, [&](State /*state*/, double probability, State to) {
        add(next, to, entry.second + std::log(probability));
      });
      continue;
    }
    add(pool, 0, entry.second + std::log(context.others));
    for (const auto& [state, probability] : context.successors) {
      add(next, table_.find({&state, 1}), entry.second + std::log(probability - context.others));
    }
  }
  for (State state = 0; state < table_.states() && !pool.empty(); ++state) {
    add(next, table_.find({&state, 1}), pool[0]);
  }
  normalise(next);
  return next;
}

// Once the probabilities repeat to the bit, as most soon do, whole cycles are passed over (Brent).
void Belief::skip(std::size_t steps) {
  Logs landmark;
  for (std::size_t since = 0, reach = 1; steps > 0;) {
    logs_ = advanced();
    --steps;
    ++since;
    if (logs_ == landmark) steps %= since;
    if (since < reach) continue;
    landmark = logs_;
    since = 0;
    reach *= 2;
  }
}

double Belief::observe(State state) {
  Logs next;
  for (const auto& [context, log_weight] : logs_) {
    const ContextTable::Step step = table_.step(context, state);
    add(next, step.context, log_weight + step.log_probability);
  }
  logs_ = std::move(next);
  return normalise(logs_);
}

std::vector<double> Belief::distribution() const {
  std::vector<double> result(table_.states());
  double pool = 0;
  for (const auto& [number, log_weight] : logs_) {
    const Context& context = table_.contexts()[number];
    const double weight = std::exp(log_weight);
    pool += weight * context.others;
    for (const auto& [state, probability] : context.successors) {
      result[state] += weight * (probability - context.others);
    }
  }
  for (double& probability : result) probability += pool;
  return result;
}

}  // namespace onegin
