#include "inference/slices.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "inference/transfer.hpp"

namespace onegin::inference {
namespace {

/// The distance within which a guess counts as the true vector. It bounds the relative error of
/// every weight after the seam.
constexpr double seam_tolerance = 1e-12;

std::vector<double> logarithms(std::span<const double> weights) {
  std::vector<double> logs(weights.begin(), weights.end());
  for (double& value : logs) value = std::log(value);
  return logs;
}

Leg* downstream(const Seam& seam, Direction direction) {
  return direction == Direction::forward ? seam.after : seam.before;
}

Leg* upstream(const Seam& seam, Direction direction) {
  return direction == Direction::forward ? seam.before : seam.after;
}

/// The seams of each cut sequence.
std::vector<std::span<const Seam>> by_sequence(std::span<const Seam> seams) {
  std::vector<std::span<const Seam>> groups;
  for (std::size_t first = 0, end = 1; end <= seams.size(); ++end) {
    if (end < seams.size() && seams[end].before == seams[end - 1].after) continue;
    groups.push_back(seams.subspan(first, end - first));
    first = end;
  }
  return groups;
}

const Seam& next_seam(std::span<const Seam> seams, Direction direction) {
  return direction == Direction::forward ? seams.front() : seams.back();
}

/// Takes over the vector that came from upstream, unless the present one is within `tolerance`.
bool adopt(const Seam& seam, Direction direction, double tolerance) {
  const bool forward = direction == Direction::forward;
  const std::span<double> given = forward ? seam.entry : seam.exit;
  const std::span<const double> found(forward ? seam.before->reached : seam.after->returned,
                                      given.size());
  if (projective_distance(given, found) <= tolerance) return false;
  std::copy(found.begin(), found.end(), given.begin());
  return true;
}

}  // namespace

Slices::Slices(const Problem& problem, Paths paths, std::size_t longest_in_lanes)
    : problem_(problem),
      paths_(paths),
      plan_(make_plan(problem, paths, longest_in_lanes)),
      log_start_(logarithms(problem.start)),
      log_end_(logarithms(problem.end)) {
  cut();
  if (problem.cuts != nullptr) connect_to_other_pieces();
}

std::size_t Slices::seams_in(std::size_t sequence) const {
  const std::size_t length = problem_.length(sequence);
  return length > plan_.longest_whole ? divide_up(length - 1, plan_.slice) - 1 : 0;
}

const double* Slices::entry_of(std::size_t sequence) const {
  const Cuts* cuts = problem_.cuts;
  const bool continued = cuts != nullptr && sequence == 0 && !cuts->entry.empty();
  return continued ? cuts->entry.data() : log_start_.data();
}

const double* Slices::exit_of(std::size_t sequence) const {
  const Cuts* cuts = problem_.cuts;
  if (cuts != nullptr && sequence + 1 == problem_.sequences() && !cuts->exit.empty())
    return cuts->exit.data();
  return log_end_.empty() ? nullptr : log_end_.data();
}

void Slices::connect_to_other_pieces() {
  Cuts& cuts = *problem_.cuts;
  for (const std::size_t size : {cuts.entry.size(), cuts.exit.size()}) {
    if (size != 0 && size != problem_.states())
      fail("a cut has {} weights, but the chain has {} states", size, problem_.states());
  }
  cuts.returned.resize(cuts.entry.size());
  cuts.reached.resize(cuts.exit.size());
  if (!cuts.entry.empty()) legs_.front().returned = cuts.returned.data();
  if (!cuts.exit.empty()) legs_.back().reached = cuts.reached.data();
}

void Slices::cut() {
  std::size_t seam_count = 0;
  for (std::size_t sequence = 0; sequence < problem_.sequences(); ++sequence) {
    seam_count += seams_in(sequence);
  }
  const std::size_t states = problem_.states();
  legs_.reserve(problem_.sequences() + seam_count);  // The seams point into it.
  vectors_.resize(4 * states * seam_count);

  double* vector = vectors_.data();
  for (std::size_t sequence = 0; sequence < problem_.sequences(); ++sequence) {
    if (problem_.length(sequence) == 0) continue;
    legs_.push_back({.sequence = sequence,
                     .first = problem_.offsets[sequence],
                     .rows = problem_.length(sequence),
                     .entry = entry_of(sequence),
                     .exit = exit_of(sequence)});
    for (std::size_t left = seams_in(sequence); left > 0; --left, vector += 4 * states) {
      Leg& before = legs_.back();
      Leg& after = legs_.emplace_back(before);
      const std::size_t steps = (before.rows - 1) / (left + 1);
      before.rows = steps + 1;
      after.first += steps;
      after.rows -= steps;
      after.entry = vector;
      before.exit = vector + states;
      before.reached = vector + 2 * states;
      after.returned = vector + 3 * states;
      seams_.push_back({&before, &after, {vector, states}, {vector + states, states}});
    }
  }
}

void Slices::guess(Direction direction) {
  const std::vector<double> flat(problem_.states());
  std::vector<Leg> warm_ups;
  for (const Seam& seam : seams_) {
    const std::size_t row = seam.after->first;
    const std::size_t sequence = seam.after->sequence;
    if (direction == Direction::forward) {
      const std::size_t available = row - problem_.offsets[sequence];
      const std::size_t steps = std::min(plan_.warm_up, available);
      warm_ups.push_back({.first = row - steps,
                          .rows = steps + 1,
                          .entry = steps == available ? entry_of(sequence) : flat.data(),
                          .reached = seam.entry.data()});
    } else {
      const std::size_t available = problem_.offsets[sequence + 1] - 1 - row;
      const std::size_t steps = std::min(plan_.warm_up, available);
      warm_ups.push_back({.first = row,
                          .rows = steps + 1,
                          .exit = steps == available ? exit_of(sequence) : nullptr,
                          .returned = seam.exit.data()});
    }
  }
  carry(problem_, addresses(warm_ups), paths_, direction);
}

void Slices::prepare(Direction direction) {
  if (seams_.empty()) return;
  if (plan_.strategy == Strategy::guess) return guess(direction);
  if (plan_.strategy == Strategy::transfer) {
    // One pass yields both ends.
    if (direction == Direction::forward) transfer(problem_, paths_, seams_);
    return;
  }
  const Rerun rerun = [&](std::vector<Leg*> legs) {
    carry(problem_, std::move(legs), paths_, direction);
  };
  std::vector<Leg*> opening;
  for (const auto seams : by_sequence(seams_)) {
    opening.push_back(upstream(next_seam(seams, direction), direction));
  }
  rerun(std::move(opening));
  const Mend always = [&](const Seam& seam) { return adopt(seam, direction, -infinity); };
  mend_in_turn(direction, always, rerun);
}

void Slices::settle(Direction direction, const Rerun& rerun) {
  if (plan_.strategy != Strategy::guess) return;
  const Mend if_wrong = [&](const Seam& seam) { return adopt(seam, direction, seam_tolerance); };
  mend_all(direction, if_wrong, rerun);
}

// A rerun mostly ends on the vector that it ended on before, so all the wrong legs are rerun at
// once. Where that stops paying, the chain does not forget, and they are taken in turn.
void Slices::mend_all(Direction direction, const Mend& mend, const Rerun& rerun) {
  for (std::size_t before = unlimited;;) {
    std::vector<Leg*> wrong;
    for (const Seam& seam : seams_) {
      if (mend(seam)) wrong.push_back(downstream(seam, direction));
    }
    const std::size_t count = wrong.size();
    if (count == 0) return;
    rerun(std::move(wrong));
    if (4 * count > 3 * before) return mend_in_turn(direction, mend, rerun);
    before = count;
  }
}

void Slices::mend_in_turn(Direction direction, const Mend& mend, const Rerun& rerun) {
  std::vector<std::span<const Seam>> unchecked = by_sequence(seams_);
  while (!unchecked.empty()) {
    std::vector<Leg*> wrong;
    for (std::span<const Seam>& seams : unchecked) {
      for (bool mended = false; !mended && !seams.empty();) {
        const Seam& seam = next_seam(seams, direction);
        seams = direction == Direction::forward ? seams.subspan(1) : seams.first(seams.size() - 1);
        mended = mend(seam);
        if (mended) wrong.push_back(downstream(seam, direction));
      }
    }
    std::erase_if(unchecked, [](std::span<const Seam> seams) { return seams.empty(); });
    rerun(std::move(wrong));
  }
}

void Slices::score() {
  const Rerun rerun = [&](std::vector<Leg*> legs) {
    carry(problem_, std::move(legs), paths_, Direction::forward);
  };
  prepare(Direction::forward);
  std::vector<Leg*> unscored = legs();
  if (plan_.strategy != Strategy::guess) {
    // Finding the exact entries has scored the slices.
    std::erase_if(unscored, [&](const Leg* leg) { return seams_in(leg->sequence) > 0; });
  }
  rerun(std::move(unscored));
  settle(Direction::forward, rerun);
}

std::vector<double> Slices::totals() const {
  std::vector<double> totals(problem_.sequences());
  for (const Leg& leg : legs_) totals[leg.sequence] += leg.score;
  return totals;
}

void Slices::require_possible() const {
  for (const Leg& leg : legs_) {
    if (leg.score > -infinity || problem_.weight(leg.sequence) == 0) continue;
    throw ImpossibleSequence(leg.sequence, impossible_row(leg) - problem_.offsets[leg.sequence]);
  }
}

/// The row at which the last path of an impossible leg ends, found by halving.
std::size_t Slices::impossible_row(const Leg& leg) const {
  std::size_t possible = 0;
  std::size_t impossible = leg.rows;
  while (impossible - possible > 1) {
    Leg prefix{.first = leg.first, .rows = (possible + impossible) / 2, .entry = leg.entry};
    carry(problem_, {&prefix}, paths_, Direction::forward);
    (prefix.score == -infinity ? impossible : possible) = prefix.rows;
  }
  return leg.first + possible;
}

}  // namespace onegin::inference
