#include "training/search/clustering.hpp"

#include <algorithm>
#include <span>

#include "base/numbers.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t sample_per_centre = 40;
constexpr int lloyd_rounds = 4;

double squared_distance(std::span<const double> left, std::span<const double> right) {
  double total = 0;
  for (std::size_t index = 0; index < left.size(); ++index) {
    total += (left[index] - right[index]) * (left[index] - right[index]);
  }
  return total;
}

Matrix sample_of(const Matrix& points, std::size_t size, Random& random) {
  if (size >= points.rows()) return points;
  Matrix sample = Matrix::unset(size, points.columns());
  for (std::size_t row = 0; row < size; ++row) {
    const std::span<const double> point = points.row(random() % points.rows());
    std::copy(point.begin(), point.end(), sample.row(row).begin());
  }
  return sample;
}

/// Draws each centre with odds that are a function of the squared distance from those before it.
Matrix draw_centres(const Matrix& points, std::size_t count, double (*odds_at)(double),
                    Random& random) {
  Matrix centres = Matrix::unset(count, points.columns());
  std::vector<double> odds(points.rows(), 1);
  for (std::size_t centre = 0; centre < count; ++centre) {
    const std::span<const double> chosen = points.row(random.choose(odds, sum(odds)));
    std::copy(chosen.begin(), chosen.end(), centres.row(centre).begin());
    for (std::size_t row = 0; row < points.rows(); ++row) {
      const double odd = odds_at(squared_distance(points.row(row), chosen));
      odds[row] = centre == 0 ? odd : std::min(odds[row], odd);
    }
  }
  return centres;
}

void move_to_means(const Matrix& points, Matrix& centres) {
  const std::vector<State> nearest = nearest_centres(points, centres);
  std::vector<double> members(centres.rows());
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const std::span<double> centre = centres.row(nearest[row]);
    const double share = 1 / ++members[nearest[row]];
    for (std::size_t feature = 0; feature < centre.size(); ++feature) {
      centre[feature] += share * (points(row, feature) - centre[feature]);
    }
  }
}

}  // namespace

Matrix random_centres(const Matrix& points, std::size_t count, Random& random) {
  const auto any_other = [](double distance) { return distance > 0 ? 1.0 : 0.0; };
  return draw_centres(sample_of(points, sample_per_centre + count, random), count, any_other,
                      random);
}

Matrix k_means(const Matrix& points, std::size_t count, Random& random) {
  const Matrix sample = sample_of(points, sample_per_centre * count, random);
  const auto far_first = [](double distance) { return distance; };
  Matrix centres = draw_centres(sample, count, far_first, random);
  for (int round = 0; round < lloyd_rounds; ++round) move_to_means(sample, centres);
  return centres;
}

std::vector<State> nearest_centres(const Matrix& points, const Matrix& centres) {
  std::vector<State> nearest(points.rows());
  for (std::size_t row = 0; row < points.rows(); ++row) {
    double least = infinity;
    State best = 0;
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      const double distance = squared_distance(points.row(row), centres.row(centre));
      best += static_cast<State>(distance < least) * (static_cast<State>(centre) - best);
      least = std::min(least, distance);
    }
    nearest[row] = best;
  }
  return nearest;
}

}  // namespace onegin::training
