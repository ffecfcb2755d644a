#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "inference/plan.hpp"

namespace onegin::inference {

/// Where two slices meet, with the vectors that `after->entry` and `before->exit` point to.
struct Seam {
  Leg* before;
  Leg* after;
  std::span<double> entry;
  std::span<double> exit;
};

/// The legs of a problem, in the order of the data: one for each short sequence and several for
/// each long one, which a Plan cuts.
class Slices {
 public:
  using Rerun = std::function<void(std::vector<Leg*>)>;
  /// Returns false if a seam is sound. Otherwise it corrects the vector of the leg downstream.
  using Mend = std::function<bool(const Seam&)>;

  Slices(const Problem& problem, Paths paths, std::size_t longest_in_lanes);

  std::vector<Leg*> legs() { return addresses(legs_); }

  /// Gives each slice its entry, or after that its exit. Until `settle`, they may be guesses.
  void prepare(Direction direction);
  /// Once all legs have run, reruns those whose guesses were wrong until none is.
  void settle(Direction direction, const Rerun& rerun);
  /// The same for any test of a seam.
  void mend_all(Direction direction, const Mend& mend, const Rerun& rerun);

  /// Sets each leg's score, as cheaply as the plan allows.
  void score();
  /// The sum of the scores of each sequence's legs.
  std::vector<double> totals() const;
  /// Throws ImpossibleSequence if one of them is minus infinity.
  void require_possible() const;

 private:
  void cut();
  std::size_t seams_in(std::size_t sequence) const;
  const double* entry_of(std::size_t sequence) const;
  const double* exit_of(std::size_t sequence) const;
  void connect_to_other_pieces();
  void guess(Direction direction);
  void mend_in_turn(Direction direction, const Mend& mend, const Rerun& rerun);
  std::size_t impossible_row(const Leg& leg) const;

  const Problem& problem_;
  Paths paths_;
  Plan plan_;
  std::vector<double> log_start_;
  std::vector<double> log_end_;
  std::vector<Leg> legs_;
  std::vector<Seam> seams_;
  std::vector<double> vectors_;
};

}  // namespace onegin::inference
