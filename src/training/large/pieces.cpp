#include "onegin/pieces.hpp"

#include <algorithm>
#include <optional>

#include "base/hash.hpp"
#include "base/numbers.hpp"
#include "base/value_type.hpp"
#include "models/live/rows.hpp"

namespace onegin {

std::vector<Cuts> Pieces::open_cuts(const Hmm& model) const {
  std::vector<Cuts> cuts(count(), {.exit = unknown_cut(model)});
  cuts.back().exit.clear();
  return cuts;
}

void Pieces::sweep_forward(const Hmm& model, std::vector<Cuts>& cuts, std::size_t end,
                           const Work& work) const {
  for (std::size_t index = 0; index < end; ++index) {
    visit(index, [&](const Sequences& rows) {
      const Sequences piece = rows.with_cuts(cuts[index]);
      work(piece);
      if (index + 1 < count()) hand_on(model, piece, cuts[index + 1]);
    });
  }
}

void Pieces::sweep_backward(std::vector<Cuts>& cuts, std::size_t first, const Work& work) const {
  for (std::size_t index = count(); index-- > first;) {
    visit(index, [&](const Sequences& piece) { work(piece.with_cuts(cuts[index])); });
    if (index > 0) cuts[index - 1].exit = cuts[index].returned;
  }
}

namespace {

/// Forward work that throws where a sequence dies, and not in the pieces after that.
Pieces::Work carrying(const Hmm& model, Execution execution) {
  return [&model, execution](const Sequences& piece) {
    if (model.log_likelihood(piece, execution) == -infinity) model.statistics(piece, execution);
  };
}

}  // namespace

double Pieces::log_likelihood(const Hmm& model, Execution execution) const {
  std::vector<Cuts> cuts = open_cuts(model);
  double total = 0;
  sweep_forward(model, cuts, count(), [&](const Sequences& piece) {
    total += model.log_likelihood(piece.with_labels({}), execution);
  });
  return total;
}

Statistics Pieces::statistics(const Hmm& model, Execution execution) const {
  std::vector<Cuts> cuts = open_cuts(model);
  std::optional<Statistics> total;
  sweep_forward(model, cuts, count() - 1, carrying(model, execution));
  sweep_backward(cuts, 0, [&](const Sequences& piece) {
    const Statistics own = model.statistics(piece, execution);
    total = total ? *total + own : own;
  });
  return total.value_or(Statistics());
}

std::vector<Cuts> Pieces::cuts_for_posteriors(const Hmm& model, Execution execution) const {
  std::vector<Cuts> cuts = open_cuts(model);
  sweep_forward(model, cuts, count() - 1, carrying(model, execution));
  sweep_backward(cuts, 1, [&](const Sequences& piece) {
    model.statistics(piece.with_weights({}), execution);
  });
  return cuts;
}

std::vector<Cuts> Pieces::cuts_for_viterbi(const Hmm& model, Execution execution) const {
  std::vector<Cuts> cuts = open_cuts(model);
  const Work decode = [&](const Sequences& piece) { model.viterbi(piece, execution); };
  sweep_forward(model, cuts, count() - 1, decode);
  sweep_backward(cuts, 1, decode);
  return cuts;
}

std::vector<double> unknown_cut(const Hmm& model) {
  return std::vector<double>(model.expansion().start.size());
}

void hand_on(const Hmm& model, const Sequences& piece, Cuts& next) {
  const std::size_t size = model.lags() * piece.columns();
  const std::size_t shared = piece.rows() - 1;
  const std::size_t own = std::min(model.lags(), shared - piece.offsets()[piece.count() - 1]);
  std::vector<double> rows = piece.count() == 1 ? piece.cuts()->earlier : std::vector<double>();
  rows.resize(size + own * piece.columns(), not_a_number);
  copy_rows(piece, shared - own, own, rows.data() + size);
  next.entry = piece.cuts()->reached;
  next.earlier.assign(rows.data() + rows.size() - size, rows.data() + rows.size());
}

double weighted_rows(const Sequences& data, bool last) {
  double rows = 0;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t shared = !last && sequence + 1 == data.count() ? 1 : 0;
    const std::size_t length = data.offsets()[sequence + 1] - data.offsets()[sequence] - shared;
    rows += static_cast<double>(length) * (data.weights().empty() ? 1 : data.weights()[sequence]);
  }
  return rows;
}

std::uint64_t fingerprint(const Sequences& data) {
  Hash hash;
  with_typed(data.values(), data.type(), [&](const auto* values) {
    hash.add(std::span(values, data.rows() * data.columns()));
  });
  return hash.add(data.offsets()).add(data.labels()).add(data.weights()).value();
}

}  // namespace onegin
