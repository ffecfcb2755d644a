#include "base/scratch.hpp"
#include "models/live/backlog.hpp"
#include "models/posed.hpp"
#include "onegin/families.hpp"
#include "onegin/stream.hpp"

namespace onegin {

Smoother::Smoother(const Stream& stream, std::size_t lag)
    : Smoother(stream, Backlog{lag, stream.log_predicted()}) {}

Smoother::Smoother(Stream stream, Backlog backlog)
    : stream_(std::move(stream)),
      backlog_(std::move(backlog)),
      chain_(stream_.model().expansion()) {
  check_backlog(backlog_, chain_.start.size());
  chain_.emissions = precomputed(chain_.start.size());
}

Matrix Smoother::step(std::span<const double> row) {
  const Scratch<> logs(chain_.start.size());
  stream_.step(row, logs.span());
  append_logs(backlog_.evidence, logs.span());
  append_logs(backlog_.predicted, stream_.log_predicted());
  if (backlog_.rows() <= backlog_.delay) return Matrix::unset(0, stream_.model().states());
  const Matrix window = smooth(false);
  drop_oldest(backlog_, 1, logs.size());
  return {1, window.columns(), window.row(0)};
}

Matrix Smoother::rest() const { return smooth(true); }

/// The waiting rows are a piece of the sequence, entered with the weights that the stream had.
Matrix Smoother::smooth(bool ends) const {
  const std::size_t states = chain_.start.size();
  Matrix result = Matrix::unset(backlog_.rows(), stream_.model().states());
  if (result.rows() == 0) return result;
  Cuts cuts{.entry = {backlog_.predicted.data(), backlog_.predicted.data() + states}};
  const Sequences window =
      Sequences(backlog_.evidence.data(), ValueType::float64, result.rows(), states)
          .with_cuts(cuts);
  Posed posed(chain_, window, {.threads = 1});
  if (!ends) posed.problem.end = {};
  inference::smooth(posed.problem, {.posteriors = result.values().data()});
  return result;
}

}  // namespace onegin
