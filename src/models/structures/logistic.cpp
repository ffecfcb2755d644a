#include "models/structures/logistic.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/linear_algebra.hpp"
#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "emissions/estimation.hpp"
#include "kernels/logistic.hpp"
#include "kernels/mixture.hpp"
#include "kernels/moments.hpp"
#include "models/structures/registry.hpp"

// The statistics are, in order: the gradient, [from][to][term]; the sum of each covariate's eighth
// power, which adds and yet bounds the largest; and for each origin and each two destinations the
// moments of the covariates, weighted by the origin's weight times both their probabilities.

namespace onegin {
namespace {

constexpr std::string_view intercepts_name = "transition_intercepts";
constexpr std::string_view slopes_name = "transition_slopes";

/// The weighted sum of the product of two terms, from a record of centred moments.
double raw_moment(const double* record, std::size_t covariates, std::size_t left,
                  std::size_t right) {
  const auto mean = [&](std::size_t term) { return term == 0 ? 1 : record[term]; };
  const double scatter = left == 0 || right == 0 ? 0 : record[left * covariates + right];
  return record[0] * mean(left) * mean(right) + scatter;
}

/// Of the rows on which any of the `states` has weight.
void add_eighth_powers(const Tiles& rows, const double* weights, std::size_t states, double* sums) {
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    double total[lanes] = {};
    for (std::size_t state = 0; state < states; ++state, weights += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) total[lane] += weights[lane];
    }
    for (std::size_t column = 0; column < rows.columns; ++column) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const double value = total[lane] > 0 ? rows.at(tile, column)[lane] : 0;
        const double fourth = (value * value) * (value * value);
        sums[column] += fourth * fourth;
      }
    }
  }
}

}  // namespace

LogisticTransitions::LogisticTransitions(const Description& description)
    : states_(values_of(description, "start").size()),
      intercepts_(values_of(description, intercepts_name)),
      slopes_(values_of(description, slopes_name)),
      centres_(values_of(description, "centres")) {
  const Parameter* allowed = find_parameter(description, "allowed");
  for (std::size_t from = 0; from < states_ && allowed != nullptr; ++from) {
    const std::span<const double> row(&allowed->values[from * states_], states_);
    if (sum(row) == 0) fail("no move from state {} is allowed; allow at least one", from);
    for (std::size_t to = 0; to < states_; ++to) {
      if (row[to] == 0) intercepts_[from * states_ + to] = -infinity;
    }
  }
}

Tiles LogisticTransitions::centred(const Tiles& covariates, double* out) const {
  kernels::centre_rows(covariates, centres_.data(), out);
  return {out, covariates.count, covariates.columns, covariates.columns * lanes};
}

void LogisticTransitions::probabilities(const Tiles& covariates, double* out) const {
  const Scratch values(covariates.count * covariates.columns * lanes);
  const Scratch ones(covariates.count * states_ * lanes);
  std::fill_n(ones.data(), ones.size(), 1);
  kernels::apply_slopes(centred(covariates, values.data()), slopes_, out);
  kernels::apportion({out, intercepts_.data(), covariates.count, states_, states_}, ones.data(),
                     out);
}

void LogisticTransitions::log_probabilities(const Tiles& covariates, double* out) const {
  const std::size_t origins = covariates.count * states_;
  const Scratch values(covariates.count * covariates.columns * lanes);
  const Scratch logits(origins * states_ * lanes);
  const Scratch totals(origins * lanes);
  kernels::apply_slopes(centred(covariates, values.data()), slopes_, out);
  std::copy_n(out, logits.size(), logits.data());
  kernels::mix_logs({logits.data(), intercepts_.data(), covariates.count, states_, states_},
                    totals.data());
  for (std::size_t origin = 0; origin < origins; ++origin) {
    for (std::size_t to = 0; to < states_; ++to, out += lanes) {
      const double intercept = intercepts_[origin % states_ * states_ + to];
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        out[lane] = (out[lane] + intercept) - totals[origin * lanes + lane];
      }
    }
  }
}

std::vector<double> LogisticTransitions::probabilities(std::size_t from,
                                                       std::span<const double> covariates) const {
  std::vector<double> row;
  for (std::size_t pair = from * states_; pair < (from + 1) * states_; ++pair) {
    row.push_back(intercepts_[pair]);
    for (std::size_t column = 0; column < covariates.size(); ++column) {
      const double value = covariates[column] - centres_[column];
      if (!std::isnan(value)) row.back() += slopes_[pair * covariates.size() + column] * value;
    }
  }
  const double total = log_sum_exp(row);
  for (double& value : row) value = std::exp(value - total);
  return row;
}

std::vector<Section> LogisticTransitions::statistics_layout() const {
  return {{states_ * states_ * terms() + covariates()}, {states_ * rivalries(), covariates()}};
}

void LogisticTransitions::accumulate(const Tiles& covariates, const double* moves,
                                     std::span<double> statistics) const {
  const std::size_t origins = covariates.count * states_;
  const Scratch values(covariates.count * covariates.columns * lanes);
  const Tiles rows = centred(covariates, values.data());
  const Scratch chances(origins * states_ * lanes);
  probabilities(covariates, chances.data());

  const Scratch expected(chances.size());
  const Scratch rivals(origins * rivalries() * lanes);
  double* rival = rivals.data();
  for (std::size_t first = 0; first < chances.size(); first += states_ * lanes) {
    const std::size_t end = first + states_ * lanes;
    double leaving[lanes] = {};
    for (std::size_t to = first; to < end; to += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) leaving[lane] += moves[to + lane];
    }
    for (std::size_t to = first; to < end; to += lanes) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        expected[to + lane] = leaving[lane] * chances[to + lane];
      }
      for (std::size_t other = first; other < to; other += lanes, rival += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          rival[lane] = expected[to + lane] * chances[other + lane];
        }
      }
    }
  }
  add_gradient(rows, moves, expected.data(), statistics.data());
  double* powers = &statistics[states_ * states_ * terms()];
  add_eighth_powers(rows, moves, states_ * states_, powers);
  const std::vector<double> guesses(states_ * rivalries() * rows.columns);
  kernels::joint_moments(rows, {rivals.data(), states_ * rivalries()}, guesses.data(),
                         powers + rows.columns);
}

void LogisticTransitions::add_gradient(const Tiles& centred, const double* moves,
                                       const double* expected, double* gradient) const {
  const std::size_t pairs = states_ * states_;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    for (std::size_t term = 0; term < terms(); ++term) {
      double total[lanes] = {};
      for (std::size_t tile = 0; tile < centred.count; ++tile) {
        const std::size_t at = (tile * pairs + pair) * lanes;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          const double surprise = moves[at + lane] - expected[at + lane];
          total[lane] += term == 0 ? surprise : surprise * centred.at(tile, term - 1)[lane];
        }
      }
      *gradient++ += sum(total);
    }
  }
}

bool LogisticTransitions::estimates(std::size_t from, std::size_t to) const {
  const auto allowed = [&](std::size_t next) {
    return intercepts_[from * states_ + next] > -infinity;
  };
  std::size_t baseline = allowed(from) ? from : 0;
  while (!allowed(baseline)) ++baseline;
  return to != baseline && allowed(to);
}

std::vector<LogisticTransitions::Unknown> LogisticTransitions::unknowns(
    std::size_t from, const Description& description, const Estimation& estimation) const {
  const Frozen frozen_intercepts(estimation, *find_parameter(description, intercepts_name));
  const Frozen frozen_slopes(estimation, *find_parameter(description, slopes_name));
  std::vector<Unknown> result;
  for (std::size_t to = 0; to < states_; ++to) {
    const std::size_t pair = from * states_ + to;
    for (std::size_t term = 0; term < terms() && estimates(from, to); ++term) {
      const bool frozen =
          term == 0 ? frozen_intercepts[pair] : frozen_slopes[pair * covariates() + term - 1];
      if (!frozen) result.push_back({to, term});
    }
  }
  return result;
}

std::vector<double> LogisticTransitions::curvature(std::span<const Unknown> unknowns,
                                                   const double* records) const {
  const std::size_t record_size = Section{1, covariates()}.record_size();
  std::vector<double> matrix;
  for (const Unknown& row : unknowns) {
    for (const Unknown& column : unknowns) {
      const auto against = [&](std::size_t other) {
        const auto [low, high] = std::minmax(row.to, other);
        const double* record = records + (high * (high - 1) / 2 + low) * record_size;
        return raw_moment(record, covariates(), row.term, column.term);
      };
      matrix.push_back(row.to == column.to ? 0 : -against(column.to));
      for (std::size_t other = 0; other < states_ && row.to == column.to; ++other) {
        if (other != row.to) matrix.back() += against(other);
      }
    }
  }
  return matrix;
}

/// Newton's step, shortened. If it changes no row's log odds by more than `reach`, the curvature
/// grows at most by exp(reach t) along it, so the part log(1 + reach) / reach of it is sure to
/// gain.
std::vector<double> LogisticTransitions::step(std::size_t from, std::span<const Unknown> unknowns,
                                              std::span<const double> statistics) const {
  const std::size_t size = unknowns.size();
  const double* powers = &statistics[states_ * states_ * terms()];
  const Section of_one_state{rivalries(), covariates()};
  std::vector<double> matrix =
      curvature(unknowns, powers + covariates() + from * of_one_state.size());
  std::vector<double> direction;
  for (const auto [to, term] : unknowns) {
    // A ridge, for covariates that are constant or repeat one another.
    double& diagonal = matrix[direction.size() * (size + 1)];
    diagonal = diagonal > 0 ? diagonal * (1 + 1e-9) : 1;
    direction.push_back(statistics[(from * states_ + to) * terms() + term]);
  }
  if (!cholesky(size, matrix.data())) return std::vector<double>(size);
  solve_cholesky(size, matrix.data(), direction.data());

  std::vector<double> changes(states_);
  for (std::size_t index = 0; index < size; ++index) {
    const auto [to, term] = unknowns[index];
    changes[to] += std::abs(direction[index]) * (term == 0 ? 1 : std::pow(powers[term - 1], 0.125));
  }
  std::sort(changes.rbegin(), changes.rend());
  const double reach = changes[0] + changes[1];
  if (!(reach > 0 && reach < infinity)) return std::vector<double>(size);
  for (double& value : direction) value *= std::log1p(reach) / reach;
  return direction;
}

void LogisticTransitions::improve(std::span<const double> statistics, const Estimation& estimation,
                                  Description& description) const {
  for (std::size_t from = 0; from < states_; ++from) {
    const std::vector<Unknown> free = unknowns(from, description, estimation);
    if (free.empty()) continue;
    const std::vector<double> changes = step(from, free, statistics);
    for (std::size_t index = 0; index < free.size(); ++index) {
      const auto [to, term] = free[index];
      const std::size_t pair = from * states_ + to;
      (term == 0 ? values_of(description, intercepts_name)[pair]
                 : values_of(description, slopes_name)[pair * covariates() + term - 1]) +=
          changes[index];
    }
  }
}

std::size_t LogisticTransitions::free_parameters(const Description& description,
                                                 const Estimation& estimation) const {
  std::size_t count = 0;
  for (std::size_t from = 0; from < states_; ++from) {
    count += unknowns(from, description, estimation).size();
  }
  return count;
}

}  // namespace onegin
