#include "base/fail.hpp"
#include "base/moments.hpp"
#include "models/factorial/mean_field.hpp"
#include "models/structures/registry.hpp"

namespace onegin {
namespace {

/// Adds the scatter of the indicators within rows to that of the indicators and the residuals,
/// which move against them by their effects.
void add_spread(const Matrix& spread, const Matrix& effects, double* scatter) {
  const std::size_t count = effects.rows();
  const std::size_t size = count + effects.columns();
  const auto response = [&](std::size_t value, std::size_t effect) {
    if (value >= count) return -effects(effect, value - count);
    return value == effect ? 1.0 : 0.0;
  };
  for (std::size_t pair = 0; pair < count * count; ++pair) {
    const double amount = spread.values()[pair];
    for (std::size_t index = 0; index < size * size && amount != 0; ++index) {
      scatter[index] +=
          amount * response(index / size, pair / count) * response(index % size, pair % count);
    }
  }
}

}  // namespace

/// Given the row, each chain's indicators have the covariance of one draw.
std::vector<double> MeanField::moments() const {
  const std::size_t columns = data_.columns();
  const Matrix effects(emissions_.effects().size() / columns, columns, emissions_.effects());
  const std::size_t size = effects.rows() + columns;
  std::vector<double> total(Section{1, size}.size());
  std::vector<double> one(total.size());
  Matrix spread = Matrix::filled(effects.rows(), effects.rows(), 0);
  for (std::size_t row = 0, sequence = 0; row < data_.rows(); ++row) {
    while (row >= data_.offsets()[sequence + 1]) ++sequence;
    if (standardised_.missing(row)) continue;
    one[0] = data_.weights().empty() ? 1 : data_.weights()[sequence];
    std::size_t first = 0;
    for (const Member& member : members_) {
      const std::span<const double> present = member.belief.row(row).subspan(1);
      for (std::size_t state = 0; state < present.size(); ++state) {
        one[1 + first + state] = present[state];
        for (std::size_t other = 0; other < present.size(); ++other) {
          spread(first + state, first + other) +=
              one[0] * present[state] * ((state == other ? 1 : 0) - present[other]);
        }
      }
      first += present.size();
    }
    for (std::size_t column = 0; column < columns; ++column) {
      one[1 + first + column] =
          dot({&standardised_.factor[column * columns], column + 1}, residuals_.row(row));
    }
    merge_moments(size, one.data(), total.data());
  }
  add_spread(spread, effects, &total[1 + size]);
  return total;
}

Statistics MeanField::statistics() && {
  settle();
  const std::size_t size = emissions_.effects().size() / data_.columns() + data_.columns();
  Statistics all{.layout = {{1, size}}, .emissions = moments()};
  all.log_likelihood = total_bound();
  for (const Member& member : members_) {
    const Statistics own =
        member.chain.statistics(evidence_of(member).with_weights(data_.weights()), execution_);
    all.start.insert(all.start.end(), own.start.begin(), own.start.end());
    all.end.insert(all.end.end(), own.end.begin(), own.end.end());
    all.transitions.insert(all.transitions.end(), own.transitions.begin(), own.transitions.end());
  }
  return all;
}

Hmm MeanField::reestimate(const Hmm& model, const Statistics& statistics,
                          const Estimation& estimation) {
  const auto& emissions = dynamic_cast<const Additive&>(*model.emissions());
  const std::vector<std::size_t>& sizes = emissions.sizes();
  const std::size_t states = std::accumulate(sizes.begin(), sizes.end(), 0UL);
  if (statistics.start.size() != states ||
      statistics.transitions.size() !=
          std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0UL) ||
      statistics.emissions.size() != Section{1, states - sizes.size() + model.columns()}.size()) {
    fail("these statistics come from a model of another shape");
  }
  Description next = model.structure()->describe();
  Description counts = next;
  const auto take = [&](std::string_view name, const double* from) {
    for (Description& chain : counts.parts) {
      for (double& count : values_of(chain, name)) count = *from++;
    }
  };
  take("start", statistics.start.data());
  take("transitions", statistics.transitions.data());
  estimate_from_counts(counts, estimation, next);
  return model.with(make_structure(next), emissions.regress(statistics.emissions, estimation));
}

}  // namespace onegin
