#include "training/factorial/starts.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/quantile.hpp"
#include "models/factorial/jumps.hpp"
#include "models/structures/sizes.hpp"
#include "onegin/random.hpp"
#include "training/factorial/jump_sizes.hpp"
#include "training/factorial/surplus.hpp"

namespace onegin::training {
namespace {

using Point = std::vector<double>;

constexpr std::size_t most_meter_rows = 1 << 13;
/// The weight of a jump that the chains of a start do not explain.
constexpr double unknown_jump = 1e-5;

/// Most rows have no switch, so the small jumps measure the noise.
double jump_deviation(Point sizes) {
  const auto root_mean_square = [&] {
    return std::sqrt(dot(sizes, sizes) / static_cast<double>(sizes.size()));
  };
  const double whole = root_mean_square();
  std::ranges::sort(sizes);
  const double limit = 7 * sample_quantile(sizes, 0.25);
  std::erase_if(sizes, [&](double size) { return size > limit; });
  return whole > 0 ? std::max(root_mean_square(), 1e-3 * whole) : 1;
}

/// The first rows of the data that miss no value, and their jumps.
struct Meter {
  explicit Meter(const Sequences& data) {
    const std::size_t columns = data.columns();
    Point values;
    Point changes;
    Point row(columns);
    for (std::size_t index = 0, run = 0; index < data.rows(); ++index) {
      if (changes.size() == most_meter_rows * columns) break;
      for (std::size_t column = 0; column < columns; ++column)
        row[column] = data.value(index, column);
      if (std::ranges::binary_search(data.offsets(), index)) run = 0;
      run = std::isfinite(sum(row)) ? run + 1 : 0;
      if (run == 0) continue;
      if (run == 1) lengths.push_back(0);
      for (std::size_t column = 0; column < columns && run > 1; ++column) {
        changes.push_back(row[column] - values[values.size() - columns + column]);
      }
      values.insert(values.end(), row.begin(), row.end());
      ++lengths.back();
    }
    if (changes.empty()) fail("factorial chains need some successive rows with no missing value");
    rows = Matrix(values.size() / columns, columns, values);
    jumps = Matrix(changes.size() / columns, columns, changes);
    for (std::size_t column = 0; column < columns; ++column) scale(column);
  }

  void scale(std::size_t column) {
    Point sizes;
    for (std::size_t row = 0; row < jumps.rows(); ++row)
      sizes.push_back(std::abs(jumps(row, column)));
    deviations.push_back(jump_deviation(std::move(sizes)));
    for (std::size_t row = 0; row < jumps.rows(); ++row) jumps(row, column) /= deviations.back();
  }

  Matrix rows;
  std::vector<std::size_t> lengths;  ///< Of the runs of successive rows.
  Point deviations;                  ///< Of each column's jumps, where nothing switches.
  Matrix jumps;                      ///< In those units.
};

/// A start but for its baseline.
struct Draft {
  StructurePtr structure;
  std::vector<Matrix> contributions;
  Matrix covariance;

  EmissionsPtr emissions(std::span<const double> baseline) const {
    std::vector<Matrix> tables = contributions;
    for (std::size_t index = 0; index < tables[0].values().size(); ++index) {
      tables[0].values()[index] += baseline[index % baseline.size()];
    }
    return additive_gaussian(tables, covariance);
  }
};

/// Each `states` - 1 of the sizes in turn are the effects of a chain.
Draft draft_from(const Meter& meter, std::span<const JumpSize> sizes, std::size_t states) {
  const std::size_t columns = meter.rows.columns();
  const auto count = static_cast<double>(states);
  Draft draft{.covariance = Matrix::filled(columns, columns, 0)};
  std::vector<HiddenChain> chains;
  for (; !sizes.empty(); sizes = sizes.subspan(states - 1)) {
    Matrix& table = draft.contributions.emplace_back(Matrix::filled(states, columns, 0));
    double switches = 1;
    for (std::size_t state = 1; state < states; ++state) {
      std::ranges::transform(sizes[state - 1].size, meter.deviations, table.row(state).begin(),
                             std::multiplies());
      switches += sizes[state - 1].count;
    }
    const double rate = std::min(switches / static_cast<double>(meter.jumps.rows()), 0.4);
    Matrix moves = Matrix::filled(states, states, rate / (count - 1));
    for (std::size_t state = 0; state < states; ++state) moves(state, state) = 1 - rate;
    chains.push_back({Point(states, 1 / count), std::move(moves)});
  }
  draft.structure = hidden_chains(chains);
  for (std::size_t column = 0; column < columns; ++column) {
    draft.covariance(column, column) = std::pow(meter.deviations[column], 2) / 2;
  }
  return draft;
}

/// The row with the most neighbours, among a few hundred.
std::size_t densest(const Matrix& rows) {
  const std::size_t stride = divide_up(rows.rows(), 400);
  Point densities;
  for (std::size_t row = 0; row < rows.rows(); row += stride) {
    densities.push_back(0);
    for (std::size_t other = 0; other < rows.rows(); other += divide_up(stride, 4)) {
      double squares = 0;
      for (std::size_t column = 0; column < rows.columns(); ++column) {
        squares += std::pow(rows(row, column) - rows(other, column), 2);
      }
      densities.back() += std::exp(-squares / 2 / static_cast<double>(rows.columns()));
    }
  }
  return argmax(densities) * stride;
}

/// The jumps suggest each chain's states. What those most often leave of a row is the baseline.
Point find_baseline(const Meter& meter, const Draft& draft) {
  const EmissionsPtr emissions = draft.emissions(Point(meter.rows.columns()));
  const Standardised data(dynamic_cast<const Additive&>(*emissions), {meter.rows, meter.lengths});
  const auto& chains = dynamic_cast<const Chains&>(*draft.structure);
  const std::vector<Matrix> beliefs =
      beliefs_from_jumps(chains, data, {chains, data}, unknown_jump);
  Matrix rests = data.rows;
  for (std::size_t chain = 0; chain < beliefs.size(); ++chain) {
    for (std::size_t row = 0; row < rests.rows(); ++row) {
      std::ranges::transform(rests.row(row),
                             data.effects[chain].row(argmax(beliefs[chain].row(row))),
                             rests.row(row).begin(), std::minus());
    }
  }
  Point baseline;
  for (const double rest : rests.row(densest(rests))) {
    baseline.push_back(rest * std::sqrt(draft.covariance(baseline.size(), baseline.size())));
  }
  return baseline;
}

/// Effects rise in the first column, and each `together` of them come in that order.
void put_in_order(std::span<JumpSize> sizes, std::size_t together) {
  for (JumpSize& each : sizes) {
    if (each.size[0] < 0) std::ranges::transform(each.size, each.size.begin(), std::negate());
  }
  for (; !sizes.empty(); sizes = sizes.subspan(together)) {
    std::ranges::sort(sizes.first(together), {}, &JumpSize::size);
  }
}

/// The mean row, less the mean effect of each chain.
Point central_baseline(const Emissions& whole, const Draft& draft) {
  Point baseline;
  for (std::size_t column = 0; column < whole.columns(); ++column) {
    baseline.push_back(whole.moments(0, column).mean);
    for (const Matrix& table : draft.contributions) {
      for (std::size_t state = 0; state < table.rows(); ++state) {
        baseline.back() -= table(state, column) / static_cast<double>(table.rows());
      }
    }
  }
  return baseline;
}

/// Replaces some of the sizes by jumps that are drawn at random, the larger the likelier.
void redraw(const Matrix& jumps, std::span<JumpSize> sizes, Random& random) {
  Point weights;
  for (std::size_t row = 0; row < jumps.rows(); ++row) {
    weights.push_back(std::sqrt(dot(jumps.row(row), jumps.row(row))) + 1e-9);
  }
  const double part = random.uniform();
  for (JumpSize& each : sizes) {
    if (random.uniform() > part) continue;
    const std::span<const double> jump = jumps.row(random.choose(weights, sum(weights)));
    each = {{jump.begin(), jump.end()}, 0.05 * static_cast<double>(jumps.rows())};
  }
}

/// For chains of two states, from the commonest sizes and a few to spare.
Hmm trusting_start(const Meter& meter, std::size_t chains) {
  const std::size_t spare = std::min(1 + chains / 4, most_chains - chains);
  std::vector<JumpSize> sizes = find_jump_sizes(meter.jumps, chains + spare);
  put_in_order(sizes, sizes.size());
  const Draft draft = draft_from(meter, sizes, 2);
  return without_surplus_chains({draft.structure, draft.emissions(find_baseline(meter, draft))},
                                {meter.rows, meter.lengths}, chains);
}

/// The `index`th start that takes its effects from among `sizes`, and the later ones partly at
/// random.
Hmm varied_start(const Meter& meter, const Emissions& whole, std::vector<JumpSize> sizes,
                 const FitOptions& options, std::size_t states, std::size_t index) {
  Random random(options.seed, index);
  std::ranges::shuffle(sizes, random);
  sizes.resize(options.structure.factorial * (states - 1));
  if (index > 1 && random.uniform() < 0.75) redraw(meter.jumps, sizes, random);
  put_in_order(sizes, states == 2 ? sizes.size() : states - 1);
  Draft draft = draft_from(meter, sizes, states);
  const Point baseline =
      index % 2 == 0 ? find_baseline(meter, draft) : central_baseline(whole, draft);
  const double width = 0.2 * std::pow(0.01, random.uniform());
  for (std::size_t column = 0; column < whole.columns() && index > 0; ++column) {
    draft.covariance(column, column) = width * whole.moments(0, column).variance;
  }
  return {draft.structure, draft.emissions(baseline), options.schema};
}

double affordable_starts(const Hmm& model, const Sequences& data) {
  constexpr double fewest = 2;
  constexpr double most = 128;
  constexpr double affordable_entries = 5e7;
  constexpr double entries_of_a_row = 50;  // What a row costs apart from its transitions.
  if (!model.exact()) return fewest;
  const auto entries = static_cast<double>(model.expansion().transitions.weights().size());
  return std::clamp(
      affordable_entries / (entries + entries_of_a_row) / static_cast<double>(data.rows()), fewest,
      most);
}

}  // namespace

std::vector<Hmm> additive_starts(const Sequences& data, const FitOptions& options,
                                 std::size_t states) {
  const std::size_t chains = options.structure.factorial;
  const Meter meter(data);
  const EmissionsPtr whole = blank_emissions({{"gaussian"}, Covariance::diagonal}, 1, data);
  // With more than two states, a jump may also be the difference of two effects.
  const std::vector<JumpSize> sizes = find_jump_sizes(meter.jumps, chains * (2 * states - 3));
  const auto varied = [&](std::size_t index) {
    return varied_start(meter, *whole, sizes, options, states, index);
  };
  std::vector starts{states == 2 ? trusting_start(meter, chains).named(options.schema) : varied(0)};
  const double count = affordable_starts(starts[0], data) * options.effort;
  for (std::size_t index = states == 2 ? 0 : 1; static_cast<double>(starts.size()) < count;
       ++index) {
    starts.push_back(varied(index));
  }
  return starts;
}

}  // namespace onegin::training
