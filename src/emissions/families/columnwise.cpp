#include "emissions/families/columnwise.hpp"

#include <utility>

namespace onegin {

Columnwise::Columnwise(Description description, std::initializer_list<Slot> slots)
    : description_(conform(std::move(description), slots)),
      family_(find_family(description_.family)),
      support_(family_.support) {}

void Columnwise::prepare(kernels::Density density,
                         kernels::Coefficients (*coefficients)(const Cell&)) {
  density_ = density;
  coefficients_.reserve(cells());
  for (std::size_t index = 0; index < cells(); ++index) {
    coefficients_.push_back(coefficients(cell(index)));
  }
}

Columnwise::Cell Columnwise::cell(std::size_t index) const {
  Cell values{};
  for (std::size_t slot = 0; slot < description_.parameters.size(); ++slot) {
    values[slot] = description_.parameters[slot].values[index];
  }
  return values;
}

std::string Columnwise::objection(std::size_t /*column*/, double value) const {
  return support_.objection(value);
}

bool Columnwise::log_likelihoods(const Tiles& rows, double* out) const {
  if (!kernels::all_within(rows, support_.least, support_.most, support_.whole)) return false;
  kernels::log_densities(rows, densities(), out);
  return true;
}

std::vector<Section> Columnwise::statistics_layout() const {
  return {{cells() * kernels::sums_per_cell}};
}

void Columnwise::accumulate(const Tiles& rows, const double* weights,
                            std::span<double> statistics) const {
  kernels::feature_sums(rows, densities(), weights, statistics.data());
}

EmissionsPtr Columnwise::reestimate(std::span<const double> statistics,
                                    const Estimation& estimation) const {
  Description next = description_;
  std::vector<Frozen> frozen;
  for (const Parameter& parameter : next.parameters) frozen.emplace_back(estimation, parameter);
  for (std::size_t index = 0; index < cells(); ++index) {
    Evidence evidence{index,
                      &statistics[index * kernels::sums_per_cell],
                      statistics,
                      estimation.priors,
                      {true, true, true},
                      variance_floor(estimation, index % columns(), columns())};
    if (evidence.sums[0] < least_weight) continue;
    for (std::size_t slot = 0; slot < frozen.size(); ++slot) {
      evidence.frozen[slot] = frozen[slot][index];
    }
    const Cell best = estimate(cell(index), evidence);
    for (std::size_t slot = 0; slot < frozen.size(); ++slot) {
      if (!evidence.frozen[slot]) next.parameters[slot].values[index] = best[slot];
    }
  }
  return family_.make(std::move(next));
}

void Columnwise::sample(std::size_t state, Random& random, std::span<double> row) const {
  for (std::size_t column = 0; column < columns(); ++column) {
    row[column] = draw(cell(state * columns() + column), random);
  }
}

double Columnwise::cdf(std::size_t state, std::size_t column, double value) const {
  if (value < support_.least) return 0;
  if (value >= support_.most) return 1;
  return cell_cdf(cell(state * columns() + column), support_.whole ? std::floor(value) : value);
}

Moments Columnwise::moments(std::size_t state, std::size_t column) const {
  return cell_moments(cell(state * columns() + column));
}

}  // namespace onegin
