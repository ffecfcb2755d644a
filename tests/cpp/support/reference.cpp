#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace onegin::reference {
namespace {

using Real = long double;
using Logs = std::vector<Real>;
constexpr Real never = -std::numeric_limits<Real>::infinity();

Real log_of(double value) { return std::log(static_cast<Real>(value)); }

Real log_end(const Case& problem, std::size_t state) {
  return problem.end.empty() ? 0 : log_of(problem.end[state]);
}

Real largest(const Logs& logs) { return *std::max_element(logs.begin(), logs.end()); }

Real log_sum(const Logs& logs) {
  const Real top = largest(logs);
  if (top == never) return never;
  Real total = 0;
  for (const Real log : logs) total += std::exp(static_cast<double>(log - top));
  return top + std::log(total);
}

template <class Term>
Logs each(std::size_t count, Term term) {
  Logs logs(count);
  for (std::size_t index = 0; index < count; ++index) logs[index] = term(index);
  return logs;
}

void write_normalised(const Logs& logs, std::span<double> out) {
  const Real total = log_sum(logs);
  for (std::size_t at = 0; at < logs.size(); ++at) {
    out[at] = std::exp(static_cast<double>(logs[at] - total));
  }
}

Real log_prefix(const Case& problem, const State* path, std::size_t steps) {
  Real log = log_of(problem.start[path[0]]);
  for (std::size_t step = 0; step < steps; ++step) {
    if (step > 0) log += log_of(problem.transitions(path[step - 1], path[step]));
    log += problem.log_likelihoods(step, path[step]);
  }
  return log;
}

void make_room(Answers& answers, std::size_t steps, std::size_t states) {
  answers.filtered = answers.posteriors = Matrix::filled(steps, states, 0);
  answers.pairs = Matrix::filled(steps - 1, states * states, 0);
}

}  // namespace

double log_probability(const Case& problem, const State* path) {
  const std::size_t steps = problem.log_likelihoods.rows();
  return static_cast<double>(log_prefix(problem, path, steps) + log_end(problem, path[steps - 1]));
}

Answers recurse(const Case& problem) {
  const Matrix& emitted = problem.log_likelihoods;
  const std::size_t states = emitted.columns();
  const std::size_t steps = emitted.rows();
  const Logs moves =
      each(states * states, [&](auto at) { return log_of(problem.transitions.values()[at]); });
  const auto advance = [&](const Logs& before, std::size_t step, auto combine) {
    return each(states, [&](std::size_t to) {
      const auto term = [&](std::size_t from) { return before[from] + moves[from * states + to]; };
      return combine(each(states, term)) + emitted(step, to);
    });
  };

  Answers answers;
  std::vector<Logs> alpha = {
      each(states, [&](auto state) { return log_of(problem.start[state]) + emitted(0, state); })};
  Logs best = alpha[0];
  for (std::size_t step = 1; step < steps; ++step) {
    if (largest(best) > never) answers.impossible_step = step;
    alpha.push_back(advance(alpha.back(), step, log_sum));
    best = advance(best, step, largest);
  }
  Logs beta = each(states, [&](auto state) { return log_end(problem, state); });
  const auto with_beta = [&](const Logs& logs) {
    return each(states, [&](auto state) { return logs[state] + beta[state]; });
  };
  answers.log_likelihood = static_cast<double>(log_sum(with_beta(alpha.back())));
  answers.best_log_probability = static_cast<double>(largest(with_beta(best)));
  if (std::isinf(answers.log_likelihood)) return answers;

  make_room(answers, steps, states);
  for (std::size_t step = steps; step-- > 0;) {
    write_normalised(alpha[step], answers.filtered.row(step));
    write_normalised(with_beta(alpha[step]), answers.posteriors.row(step));
    if (step == 0) break;
    const Logs onward = each(states * states, [&](std::size_t at) {
      return moves[at] + emitted(step, at % states) + beta[at % states];
    });
    const auto pair = [&](std::size_t at) { return alpha[step - 1][at / states] + onward[at]; };
    write_normalised(each(states * states, pair), answers.pairs.row(step - 1));
    beta = each(states, [&](std::size_t from) {
      return log_sum(each(states, [&](std::size_t to) { return onward[from * states + to]; }));
    });
  }
  return answers;
}

Answers enumerate(const Case& problem) {
  const std::size_t states = problem.start.size();
  const std::size_t steps = problem.log_likelihoods.rows();
  std::vector<std::vector<State>> paths = {{}};
  for (std::size_t step = 0; step < steps; ++step) {
    std::vector<std::vector<State>> longer;
    for (const auto& path : paths) {
      for (std::size_t state = 0; state < states; ++state) {
        longer.emplace_back(path).push_back(static_cast<State>(state));
      }
    }
    paths = longer;
  }
  const Logs logs =
      each(paths.size(), [&](auto at) { return log_probability(problem, paths[at].data()); });
  Answers answers{static_cast<double>(log_sum(logs)), static_cast<double>(largest(logs))};
  if (std::isinf(answers.log_likelihood)) return answers;

  make_room(answers, steps, states);
  std::vector<double> shares(paths.size());
  std::vector<double> prefix_shares(paths.size());
  write_normalised(logs, shares);
  for (std::size_t step = 0; step < steps; ++step) {
    const auto prefix = [&](auto at) { return log_prefix(problem, paths[at].data(), step + 1); };
    write_normalised(each(paths.size(), prefix), prefix_shares);
    for (std::size_t at = 0; at < paths.size(); ++at) {
      answers.filtered(step, paths[at][step]) += prefix_shares[at];
      answers.posteriors(step, paths[at][step]) += shares[at];
      if (step > 0)
        answers.pairs(step - 1, paths[at][step - 1] * states + paths[at][step]) += shares[at];
    }
  }
  return answers;
}

}  // namespace onegin::reference
