#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"
#include "inference/groups.hpp"
#include "inference/passes.hpp"
#include "inference/slices.hpp"
#include "inference/tally.hpp"

namespace onegin::inference {
namespace {

/// Each part has statistics of its own, which must be few next to its rows and fit in memory.
std::size_t most_parts(const Problem& problem) {
  const std::size_t size =
      1 + problem.transitions.weights().size() + layout_size(problem.evidence.statistics_layout());
  constexpr std::size_t budget = std::size_t{2} << 20;
  return std::max<std::size_t>(
      2,
      std::min((problem.rows() - problem.offsets.front()) * problem.states() / 8, budget) / size);
}

/// Where the transitions cost far more than the emissions, memory is better spent on longer slices.
bool keeps_emissions(const Problem& problem) {
  return problem.transitions.operators().nonzeros() <
         32 * problem.states() * problem.evidence.columns();
}

/// The forward-backward algorithm on the batches of one part.
class Smoother {
 public:
  /// `first_pairs` has each sequence's first row of `out.pairs`, if those are wanted.
  Smoother(const Problem& problem, const Smoothed& out, std::span<const std::size_t> first_pairs)
      : problem_(problem), out_(out), first_pairs_(first_pairs) {
    if (out.statistics != nullptr) tally_.emplace(problem);
  }

  bool run(const Batch& batch) {
    const ForwardPass forward(batch, keeps_emissions(problem_) ? Keep::all : Keep::block,
                              Keep::all);
    if (!forward.run()) return false;
    const BackwardPass backward(batch, forward.emissions);
    const Scratch<> posteriors((batch.block() + 1) * batch.states() * batch.width());
    const bool exact = backward.run([&](std::size_t first, std::size_t count) {
      if (first >= reported_from_) return;
      reported_from_ = first;
      kernels::Join join = limits(batch, first, count);
      join.forward = forward.filtered.block(first).first;
      join.backward = backward.predicted.block(first);
      kernels::join(join, posteriors.data());
      const kernels::Pairs pairs{batch.arithmetic(), batch.width(), count, join.forward,
                                 backward.filtered.block(first)[1]};
      if (out_.posteriors != nullptr) batch.write(first, count, posteriors.data(), out_.posteriors);
      if (out_.pairs != nullptr) write_pairs(batch, first, pairs);
      if (tally_) tally_->add(batch, first, pairs, posteriors.data());
    });
    if (exact) reported_from_ = unlimited;
    return exact;
  }

  Statistics finish() && { return tally_ ? std::move(*tally_).finish() : Statistics(); }

 private:
  kernels::Join limits(const Batch& batch, std::size_t first, std::size_t count) const {
    kernels::Join join{.arithmetic = batch.arithmetic(),
                       .width = batch.width(),
                       .states = batch.states(),
                       .nodes = problem_.nodes(),
                       .steps = count,
                       .wants_pairs = tally_ || out_.pairs != nullptr};
    for (std::size_t lane = 0; lane < batch.legs().size(); ++lane) {
      const Leg& leg = *batch.legs()[lane];
      join.rows[lane] = static_cast<double>(leg.own_rows()) - static_cast<double>(first);
      join.pairs[lane] = static_cast<double>(leg.rows - 1) - static_cast<double>(first);
      join.weights[lane] = problem_.weight(leg.sequence);
    }
    return join;
  }

  void write_pairs(const Batch& batch, std::size_t first, const kernels::Pairs& pairs) const {
    const std::size_t size = batch.states() * batch.states();
    const kernels::Operator& lists =
        problem_.transitions.operators().listed(batch.arithmetic(), Direction::forward);
    for (std::size_t lane = 0; lane < batch.legs().size(); ++lane) {
      const Leg& leg = *batch.legs()[lane];
      const std::size_t row =
          first_pairs_[leg.sequence] + leg.first - problem_.offsets[leg.sequence];
      for (std::size_t step = 0; step < pairs.steps && first + step + 1 < leg.rows; ++step) {
        const std::size_t at = step * batch.stride() + lane;
        write_pair(batch, lists, pairs.leaving + at, pairs.arriving + at,
                   out_.pairs + (row + first + step) * size);
      }
    }
  }

  static void write_pair(const Batch& batch, const kernels::Operator& lists, const double* leaving,
                         const double* arriving, double* out) {
    const std::size_t states = batch.states();
    const std::size_t width = batch.width();
    std::fill_n(out, states * states, 0.0);
    for (std::size_t to = 0; to < states; ++to) {
      for (std::size_t entry = lists.offsets[to]; entry < lists.offsets[to + 1]; ++entry) {
        const std::size_t from = lists.sources[entry];
        double pair = leaving[from * width] * lists.weights[entry] * arriving[to * width];
        if (batch.arithmetic() == Arithmetic::wide && pair > 0) {
          pair *= std::exp2(leaving[(states + from) * width] + lists.exponents[entry] +
                            arriving[(states + to) * width]);
        }
        out[from * states + to] = pair;
      }
    }
  }

  const Problem& problem_;
  const Smoothed& out_;
  std::span<const std::size_t> first_pairs_;
  std::optional<Tally> tally_;
  /// A batch that is repeated in wide arithmetic must not report its later blocks twice.
  std::size_t reported_from_ = unlimited;
};

std::vector<std::size_t> find_first_pairs(const Problem& problem) {
  std::vector<std::size_t> firsts = {0};
  for (std::size_t sequence = 0; sequence < problem.sequences(); ++sequence) {
    firsts.push_back(firsts.back() + std::max<std::size_t>(problem.length(sequence), 1) - 1);
  }
  return firsts;
}

/// Corrects the guessed seams, and returns the legs whose results that spoils.
std::unordered_set<const Leg*> settle(const Problem& problem, Slices& slices) {
  std::unordered_set<const Leg*> spoilt;
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    slices.settle(direction, [&](std::vector<Leg*> legs) {
      spoilt.insert(legs.begin(), legs.end());
      carry(problem, std::move(legs), Paths::all, direction);
    });
  }
  return spoilt;
}

/// A sequence that begins on a piece's last row is continued by the next piece, which therefore
/// cannot tell. So its start is counted here, though the row is not this piece's own.
void count_start_at_cut(const Problem& problem, const Leg& last, std::span<double> counts) {
  const double weight = problem.weight(last.sequence);
  if (last.rows > 1 || last.returned != nullptr || weight == 0) return;
  kernels::Block block{.tiles = 1};
  block.first.fill(last.first);
  const Scratch<> tile(problem.states() * lanes);
  problem.evidence.log_likelihoods(block, tile.data());
  std::vector<double> logs(problem.states());
  for (std::size_t state = 0; state < logs.size(); ++state)
    logs[state] = last.entry[state] + tile[state * lanes] + last.exit[state];
  const double total = log_sum_exp(logs);
  if (total == -infinity) throw ImpossibleSequence(last.sequence, 0);
  for (std::size_t state = 0; state < logs.size(); ++state)
    counts[state] += weight * std::exp(logs[state] - total);
}

void smooth_group(const Problem& problem, const Smoothed& out) {
  const std::size_t longest =
      longest_in_lanes(problem, (keeps_emissions(problem) ? 2 : 1) * sizeof(double));
  Slices slices(problem, Paths::all, longest);
  slices.prepare(Direction::forward);
  slices.prepare(Direction::backward);

  const Schedule schedule(problem, slices.legs(), longest,
                          out.statistics == nullptr ? unlimited : most_parts(problem));
  const auto first_pairs =
      out.pairs == nullptr ? std::vector<std::size_t>() : find_first_pairs(problem);
  std::vector<Statistics> statistics(schedule.parts());
  const auto run_part = [&](std::size_t part) {
    Smoother smoother(problem, out, first_pairs);
    schedule.run_part(part, Paths::all, [&](const Batch& batch) { return smoother.run(batch); });
    statistics[part] = std::move(smoother).finish();
  };
  parallel_for(schedule.parts(), problem.threads, run_part);

  const std::unordered_set<const Leg*> spoilt = settle(problem, slices);
  slices.require_possible();
  parallel_for(spoilt.empty() ? 0 : schedule.parts(), problem.threads, [&](std::size_t part) {
    const Legs legs = schedule.legs_of(part);
    const auto is_spoilt = [&](const Leg* leg) { return spoilt.contains(leg); };
    if (std::any_of(legs.begin(), legs.end(), is_spoilt)) run_part(part);
  });

  if (out.statistics == nullptr) return;
  *out.statistics = statistics.empty() ? empty_statistics(problem) : std::move(statistics.front());
  for (std::size_t part = 1; part < statistics.size(); ++part) *out.statistics += statistics[part];
  out.statistics->log_likelihood = weighted_total(problem, slices.totals());
  if (problem.cuts != nullptr && !problem.cuts->exit.empty())
    count_start_at_cut(problem, *slices.legs().back(), out.statistics->start);
}

}  // namespace

void smooth(const Problem& problem, const Smoothed& out) {
  if (out.pairs != nullptr) {
    if (problem.nodes() > problem.states())
      fail("pair posteriors need transitions without silent nodes");
    return smooth_group(problem, out);
  }
  for_each_group(problem, [&](const Problem& group, std::size_t first) {
    if (first == 0 || out.statistics == nullptr) return smooth_group(group, out);
    Statistics own;
    smooth_group(group, {.posteriors = out.posteriors, .statistics = &own});
    *out.statistics += own;
  });
}

}  // namespace onegin::inference
