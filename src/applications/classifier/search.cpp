#include "applications/classifier/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include "applications/classifier/held_out.hpp"
#include "base/numbers.hpp"

namespace onegin::classification {
namespace {

constexpr std::array<std::size_t, 7> state_ladder = {2, 3, 4, 6, 8, 12, 16};
constexpr std::size_t probing_states = 4;
constexpr std::size_t most_unasked_mixtures = 8;
constexpr std::size_t least_rows_for_deltas = 5;
constexpr std::size_t most_unasked_joint_columns = 128;
constexpr double most_unasked_runs = 1e5;  ///< Of a symbol with its lags.
constexpr std::size_t least_rows_per_lag = 10;
constexpr std::size_t guessed_rows_per_state = 5;

template <class Value>
ClassShape with_part(ClassShape shape, Value ClassShape::*part, Value value) {
  shape.*part = value;
  return shape;
}

/// Changes one part of the shape at a time, the cheap ones first, and keeps each change that helps.
///
/// Held-out sequences share their speakers and instruments with the rest, so they flatter a shape
/// that learns those by heart. Changes of that kind have to win clearly.
class ShapeSearch {
 public:
  explicit ShapeSearch(Trainer& trainer)
      : trainer_(trainer),
        options_(trainer.options()),
        held_out_(trainer),
        length_(usual_length(trainer.whole())),
        best_{options_.topology.value_or(Topology::ergodic),
              std::max<std::size_t>(options_.states.least, 1),
              options_.covariance.value_or(Covariance::diagonal),
              options_.mixtures.value_or(1),
              trainer.has_gaussian() ? options_.deltas.value_or(0) : 0,
              options_.floor.value_or(ClassShape().floor),
              options_.lags.value_or(0)} {}

  ShapeChoice run() {
    if (held_out_.count() < 2) return {guess()};
    const bool either = !options_.topology && !held_out_.cut() && length_ > 1;
    climb(either && follows_a_course() ? Topology::left_right : best_.topology);
    if (trainer_.has_gaussian()) vary_gaussians();
    if (!options_.lags && trainer_.alphabet() > 1) add_lags();
    if (!options_.floor && trainer_.alphabet() == 0)
      doubt(with_part(best_, &ClassShape::floor, 0.0));
    if (either) try_other_topology();
    refine_states();
    if (!options_.mixtures && trainer_.has_gaussian()) add_components();
    ShapeChoice choice{best_, verdicts_.empty() ? 0 : held_out_.count()};
    for (const Verdict& verdict : verdicts_) choice.trials.push_back(verdict.trial);
    return choice;
  }

 private:
  const Verdict& verdict(const ClassShape& shape) {
    for (const Verdict& known : verdicts_) {
      if (known.trial.shape == shape) return known;
    }
    return verdicts_.emplace_back(held_out_.judge(shape));
  }

  /// These two return whether the shape has become the best.
  bool consider(const ClassShape& shape,
                bool (Verdict::*wins)(const Verdict&) const = &Verdict::beats) {
    if (shape == best_) return false;
    const Verdict& leader = verdict(best_);
    if (!(verdict(shape).*wins)(leader)) return false;
    best_ = shape;
    return true;
  }
  bool doubt(const ClassShape& shape) { return consider(shape, &Verdict::clearly_beats); }

  /// The numbers of states that may be tried, in rising order.
  std::vector<std::size_t> rungs(Topology topology) const {
    auto [least, most] = options_.states;
    const bool limited = topology == Topology::left_right || length_ == 1;
    if (most == 0) most = limited ? length_ : state_ladder.back();
    std::vector<std::size_t> rungs = {std::max<std::size_t>(least, 1)};
    for (const std::size_t states : state_ladder) {
      if (states > rungs.back() && states <= most) rungs.push_back(states);
    }
    if (options_.states.most > rungs.back()) rungs.push_back(most);
    return rungs;
  }

  /// The best shape so far in a topology, with the most states that are allowed up to `most`.
  ClassShape sized(Topology topology, std::size_t most) const {
    const std::vector<std::size_t> ladder = rungs(topology);
    ClassShape shape = with_part(best_, &ClassShape::topology, topology);
    shape.states = *(std::upper_bound(ladder.begin() + 1, ladder.end(), most) - 1);
    return shape;
  }

  /// For when nothing can be held out.
  ClassShape guess() const {
    const bool ordered = best_.topology == Topology::left_right;
    return sized(best_.topology, ordered ? length_ / guessed_rows_per_state : 1);
  }

  /// Whether a few states in a fixed order explain at least half as much as they do in any order.
  bool follows_a_course() {
    const auto fit_of = [&](const ClassShape& shape) {
      return sum(verdict(shape).log_likelihoods);
    };
    const double base = fit_of(with_part(best_, &ClassShape::states, std::size_t{1}));
    const double free = fit_of(sized(Topology::ergodic, probing_states)) - base;
    const double ordered = fit_of(sized(Topology::left_right, probing_states)) - base;
    return ordered > std::max(free / 2, 0.0);
  }

  /// Adds states until twice in a row that does not help.
  void climb(Topology topology) {
    best_.topology = topology;
    const std::vector<std::size_t> ladder = rungs(topology);
    for (std::size_t rung = 1, failures = 0; rung < ladder.size() && failures < 2; ++rung) {
      failures = consider(sized(topology, ladder[rung])) ? 0 : failures + 1;
    }
  }

  void vary_gaussians() {
    if (!options_.deltas && length_ >= least_rows_for_deltas) {
      // Along a course, slopes carry over to new sources better than levels, so they win a draw.
      const bool ordered = best_.topology == Topology::left_right;
      consider(with_part(best_, &ClassShape::deltas, std::size_t{1}),
               ordered ? &Verdict::errs_no_more : &Verdict::errs_less);
      consider(with_part(best_, &ClassShape::deltas, std::size_t{2}));
    }
    const std::size_t columns = trainer_.data(best_.deltas).columns();
    if (options_.covariance || columns == 1 || columns > most_unasked_joint_columns) return;
    if (best_.states > 1) consider(with_part(best_, &ClassShape::covariance, Covariance::tied));
    consider(with_part(best_, &ClassShape::covariance, Covariance::full));
  }

  /// A symbol's predecessors often say more than any hidden state, so they begin from the fewest.
  void add_lags() {
    ClassShape shape = sized(options_.topology.value_or(Topology::ergodic), 1);
    for (std::size_t failures = 0; failures < 2;) {
      const double runs = std::pow(trainer_.alphabet(), ++shape.lags + 1);
      if (runs > most_unasked_runs || length_ < least_rows_per_lag * shape.lags) return;
      failures = consider(shape, &Verdict::errs_less) ? 0 : failures + 1;
    }
  }

  void try_other_topology() {
    const bool ergodic = best_.topology == Topology::ergodic;
    doubt(sized(ergodic ? Topology::left_right : Topology::ergodic,
                std::max(best_.states, probing_states)));
  }

  /// Richer emissions may need fewer states, or be able to tell more apart.
  void refine_states() {
    const std::vector<std::size_t> ladder = rungs(best_.topology);
    for (const std::ptrdiff_t step : {-1, 1}) {
      auto rung = std::ranges::lower_bound(ladder, best_.states) - ladder.begin() + step;
      while (rung >= 0 && rung < std::ssize(ladder) &&
             consider(sized(best_.topology, ladder[rung]))) {
        rung += step;
      }
    }
  }

  void add_components() {
    const auto doubled = [&] {
      return with_part(best_, &ClassShape::mixtures, 2 * best_.mixtures);
    };
    bool helped = consider(doubled(), &Verdict::errs_less);
    while (helped && best_.mixtures < most_unasked_mixtures) helped = doubt(doubled());
  }

  Trainer& trainer_;
  const ClassifierOptions& options_;
  HeldOut held_out_;
  std::size_t length_;
  ClassShape best_;
  std::deque<Verdict> verdicts_;
};

}  // namespace

ShapeChoice choose_shape(Trainer& trainer) { return ShapeSearch(trainer).run(); }

}  // namespace onegin::classification
