#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/scratch.hpp"
#include "base/special.hpp"
#include "base/variates.hpp"
#include "emissions/families/columnwise.hpp"
#include "emissions/families/log_sum_bounds.hpp"
#include "kernels/moments.hpp"

namespace onegin {
namespace {

constexpr double fewest_degrees = 0.5;
constexpr double most_degrees = 1e5;

/// Numbers in a record of moments of one dimension.
constexpr std::size_t record_size = 3;

/// At 0, for a scale of 1.
double log_density_at_centre(double degrees) {
  const double half = degrees / 2;
  return (half - 0.5) * std::log1p(1 / degrees) - 0.5 + log_peak(half) - log_peak(half + 0.5) -
         log_two_pi / 2;
}

/// The statistics are each cell's sums, and then for each [column][state] the moments of the rows
/// weighted by their nearness, 1 / (1 + z^2 / degrees).
class StudentT final : public Columnwise {
 public:
  explicit StudentT(Description description)
      : Columnwise(std::move(description), {{"locations", Domain::real},
                                            {"scales", Domain::positive},
                                            {"degrees", Domain::positive}}) {
    prepare(kernels::Density::student_t, [](const Cell& cell) {
      const auto [location, scale, degrees] = cell;
      return kernels::Coefficients{location, 1 / (scale * std::sqrt(degrees)), (degrees + 1) / 2,
                                   log_density_at_centre(degrees) - std::log(scale)};
    });
  }

  std::vector<Section> statistics_layout() const override {
    return {{cells() * kernels::sums_per_cell}, {cells(), 1}};
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    Columnwise::accumulate(rows, weights, statistics);
    const Scratch near(rows.count * states() * lanes);
    const Scratch locations(states());
    for (std::size_t column = 0; column < columns(); ++column) {
      for (std::size_t state = 0; state < states(); ++state) {
        locations[state] = cell(state * columns() + column)[0];
      }
      kernels::student_weights(rows, densities(), column, weights, near.data());
      kernels::column_moments(rows.slice(column, 1), {near.data(), states()}, locations.data(),
                              &statistics[record_of(column)]);
    }
  }

 private:
  /// New parameters, and a lower bound on what they add to the log-likelihood.
  struct Move {
    Cell cell;
    double gain;
  };

  std::size_t record_of(std::size_t index) const {
    return cells() * kernels::sums_per_cell +
           (index % columns() * states() + index / columns()) * record_size;
  }

  /// Each move's bound holds only while the other stands still, so the better one is taken. The
  /// usual EM step for the degrees would need thousands of iterations when they are many.
  Cell estimate(const Cell& cell, const Evidence& evidence) const override {
    const Move body = move_location_and_scale(cell, evidence);
    if (evidence.frozen[2] ||
        (!evidence.frozen[1] && cell[1] < std::sqrt(evidence.variance_floor))) {
      return body.cell;
    }
    const Move tails = move_degrees(cell, evidence.sums);
    return tails.gain > std::max(body.gain, 0.0) ? tails.cell : body.cell;
  }

  Move move_location_and_scale(const Cell& cell, const Evidence& evidence) const {
    const double* record = &evidence.statistics[record_of(evidence.index)];
    const double weight = evidence.sums[0];
    const auto scatter = [&](double centre) {
      return (1 + 1 / cell[2]) *
             (record[2] + record[0] * (record[1] - centre) * (record[1] - centre));
    };
    const auto bound = [&](double centre, double scale) {
      return -weight * std::log(scale) - scatter(centre) / (2 * scale * scale);
    };
    const double location = evidence.frozen[0] ? cell[0] : record[1];
    const double variance = std::max(scatter(location) / weight, evidence.variance_floor);
    const double scale =
        evidence.frozen[1] || !std::isnormal(variance) ? cell[1] : std::sqrt(variance);
    return {{location, scale, cell[2]}, bound(location, scale) - bound(cell[0], cell[1])};
  }

  static Move move_degrees(const Cell& cell, const double* sums) {
    const double before = cell[2];
    if (before > most_degrees) {
      // All but normal, where the bound allows only tiny steps and the kurtosis gives the slope.
      const double slope = (before * (before * sums[2] - 2 * sums[1]) - sums[0]) / 4;
      return {{cell[0], cell[1], most_degrees}, slope * (1 / most_degrees - 1 / before)};
    }
    const LogSumBounds remoteness(sums[0], sums[1], sums[2]);
    const auto bound = [&](double degrees) {
      const double logs = sums[3] + remoteness.upper(before / degrees - 1);
      return sums[0] * log_density_at_centre(degrees) - (degrees + 1) / 2 * logs;
    };
    const double degrees = find_peak(bound, before, fewest_degrees, most_degrees);
    return {{cell[0], cell[1], degrees}, bound(degrees) - bound(before)};
  }

  double draw(const Cell& cell, Random& random) const override {
    const double normal = random.normal();
    return cell[0] + cell[1] * normal * std::sqrt(cell[2] / 2) /
                         std::sqrt(gamma_variate(cell[2] / 2, random));
  }

  double cell_cdf(const Cell& cell, double value) const override {
    const double z = (value - cell[0]) / cell[1];
    const double tails = beta_cdf(cell[2] / 2, 0.5, cell[2] / (z * z));
    return z < 0 ? tails / 2 : 1 - tails / 2;
  }

  /// Where the tails are too heavy for a mean, the location stands in for it.
  Moments cell_moments(const Cell& cell) const override {
    return {cell[0], cell[2] > 2 ? cell[1] * cell[1] * cell[2] / (cell[2] - 2) : infinity};
  }
};

double median(std::vector<double>& values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// From the median and the median deviation of a sample of the rows, since this is the family for
/// data whose outliers would ruin a mean.
ColumnSummary robust_summary(const Sequences& data, std::size_t column, ColumnSummary summary) {
  constexpr std::size_t sample_size = 4096;
  std::vector<double> values;
  for (std::size_t row = 0; row < data.rows(); row += divide_up(data.rows(), sample_size)) {
    if (!std::isnan(data.value(row, column))) values.push_back(data.value(row, column));
  }
  if (values.empty()) return summary;
  summary.mean = median(values);
  for (double& value : values) value = std::abs(value - summary.mean);
  const double scale = 1.5 * median(values);
  if (std::isnormal(scale * scale)) summary.variance = scale * scale;
  return summary;
}

std::vector<Parameter> blank_student_t(const Outline& outline) {
  std::vector<ColumnSummary> columns;
  for (const ColumnSummary& column : outline.columns) {
    columns.push_back(robust_summary(outline.data, outline.first + columns.size(), column));
  }
  Outline robust = outline;
  robust.columns = columns;
  return {robust.table("locations", [](const ColumnSummary& column) { return column.mean; }),
          robust.table("scales",
                       [](const ColumnSummary& column) { return std::sqrt(column.variance); }),
          robust.table("degrees", [](const ColumnSummary& /*column*/) { return 5.0; })};
}

}  // namespace

extern const Family student_t_family{"student-t", construct<StudentT>, blank_student_t};

}  // namespace onegin
