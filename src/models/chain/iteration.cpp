#include "models/chain/iteration.hpp"

#include <Eigen/Core>

#include "base/fail.hpp"

namespace onegin {
namespace {

using Vector = Eigen::VectorXd;

/// Of the residual, relative to the solution.
constexpr double tolerance = 1e-15;
/// Of the residual as it is recomputed, which includes the rounding of a product.
constexpr double accepted = 1e-14;
constexpr int most_restarts = 20;
constexpr int steps_between_restarts = 500;

/// I - J, where J is the chain seen only when it changes state.
class Jumps {
 public:
  explicit Jumps(const Subchain& chain)
      : moves_(chain.moves), leaving_(Vector::Map(chain.exits.data(), moves_.size())) {
    for (State state = 0; state < moves_.size(); ++state) {
      for (const Edge& edge : moves_.from(state)) leaving_[state] += edge.weight;
    }
  }

  const Vector& leaving() const { return leaving_; }

  Vector times_column(const Vector& column) const {
    Vector result(column.size());
    for (State state = 0; state < moves_.size(); ++state) {
      double total = 0;
      for (const Edge& edge : moves_.from(state)) total += edge.weight * column[edge.state];
      result[state] = column[state] - total / leaving_[state];
    }
    return result;
  }

  Vector after_row(const Vector& row) const {
    Vector result = row;
    for (State state = 0; state < moves_.size(); ++state) {
      const double flow = row[state] / leaving_[state];
      for (const Edge& edge : moves_.from(state)) result[edge.state] -= flow * edge.weight;
    }
    return result;
  }

 private:
  const Graph& moves_;
  Vector leaving_;
};

/// BiCGSTAB, restarted from the true residual. It starts from `solution`.
template <class Product>
Vector solve(Product product, const Vector& target, Vector solution) {
  for (int restart = 0; restart < most_restarts; ++restart) {
    Vector residual = target - product(solution);
    if (residual.norm() <= accepted * solution.norm()) return solution;
    const Vector shadow = residual;
    Vector direction = residual;
    double overlap = residual.squaredNorm();
    for (int step = 0; step < steps_between_restarts; ++step) {
      const Vector image = product(direction);
      const double length = overlap / shadow.dot(image);
      if (!std::isfinite(length)) break;
      solution += length * direction;
      residual -= length * image;
      if (residual.norm() <= tolerance * solution.norm()) break;
      const Vector turned = product(residual);
      const double damping = turned.dot(residual) / turned.squaredNorm();
      solution += damping * residual;
      residual -= damping * turned;
      const double previous = std::exchange(overlap, shadow.dot(residual));
      direction = residual + overlap / previous * length / damping * (direction - damping * image);
    }
  }
  fail(
      "{} states of the chain are too entangled to solve for directly, and mix too slowly to "
      "solve for by iteration",
      solution.size());
}

}  // namespace

std::vector<double> iterate_balance(const Subchain& chain) {
  const State size = chain.moves.size();
  if (size == 0) return {};
  const Jumps jumps(chain);
  const Vector flows = solve([&](const Vector& row) { return jumps.after_row(row); },
                             Vector::Zero(size), Vector::Ones(size));
  const Vector shares = flows.cwiseMax(0).cwiseQuotient(jumps.leaving());
  return {shares.begin(), shares.end()};
}

std::vector<double> iterate_totals(const Subchain& chain, std::span<const double> earnings) {
  if (earnings.empty()) return {};
  const Jumps jumps(chain);
  const Vector target =
      Vector::Map(earnings.data(), chain.moves.size()).cwiseQuotient(jumps.leaving());
  const Vector totals =
      solve([&](const Vector& column) { return jumps.times_column(column); }, target, target);
  return {totals.begin(), totals.end()};
}

}  // namespace onegin
