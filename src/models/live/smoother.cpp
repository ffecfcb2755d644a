#include "models/posed.hpp"
#include "onegin/families.hpp"
#include "onegin/stream.hpp"

namespace onegin {

Smoother::Smoother(Stream stream, std::size_t lag)
    : stream_(std::move(stream)), lag_(lag), chain_(stream_.model().expansion()) {
  chain_.emissions = precomputed(chain_.start.size());
}

Matrix Smoother::step(std::span<const double> row) {
  const std::vector<double> entry = stream_.log_predicted();
  std::vector<double> logs(entry.size());
  stream_.step(row, logs);
  entries_.insert(entries_.end(), entry.begin(), entry.end());
  evidence_.insert(evidence_.end(), logs.begin(), logs.end());
  if (evidence_.size() / logs.size() <= lag_) return Matrix::unset(0, stream_.model().states());
  const Matrix window = smooth(false);
  entries_.erase(entries_.begin(), entries_.begin() + std::ssize(logs));
  evidence_.erase(evidence_.begin(), evidence_.begin() + std::ssize(logs));
  return {1, window.columns(), window.row(0)};
}

Matrix Smoother::rest() const { return smooth(true); }

/// The waiting rows are a piece of the sequence, entered with the weights that the stream had.
Matrix Smoother::smooth(bool ends) const {
  const std::size_t states = chain_.start.size();
  Matrix result = Matrix::unset(evidence_.size() / states, stream_.model().states());
  if (evidence_.empty()) return result;
  Cuts cuts{.entry = {entries_.data(), entries_.data() + states}};
  const Sequences window =
      Sequences(evidence_.data(), ValueType::float64, result.rows(), states).with_cuts(cuts);
  Posed posed(chain_, window, {.threads = 1});
  if (!ends) posed.problem.end = {};
  inference::smooth(posed.problem, {.posteriors = result.values().data()});
  return result;
}

}  // namespace onegin
