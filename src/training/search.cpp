#include "training/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/moments.hpp"
#include "training/excerpt.hpp"
#include "training/race.hpp"
#include "training/starts.hpp"

namespace onegin::training {
namespace {

/// So that a short run from `init` gives the numbers of plain EM, and a long one keeps to its
/// basin.
constexpr std::size_t plain_iterations_from_init = 20;

/// More than a collapse onto a handful of rows can win.
constexpr double notable_lead = 50;

std::size_t at_least(std::size_t least, double wanted) {
  return std::max(least, static_cast<std::size_t>(std::lround(wanted)));
}

/// How much a search does, which depends on the size of the problem and never on the clock.
struct Effort {
  std::size_t attempts;  ///< Races of fresh starts, each followed by moves from its winner.
  std::size_t starts;    ///< In each race.
  std::size_t moves;     ///< In each round of moves.
  std::size_t patience;  ///< Rounds of moves that may fail in a row.
  std::size_t lap;
};

Effort effort_for(const Estimator& estimator) {
  const FitOptions& options = estimator.specification().options();
  const std::span<const State> labels = estimator.data().labels();
  const auto states = static_cast<double>(estimator.specification().reference().states());
  const bool known =
      states == 1 || (!labels.empty() && std::count(labels.begin(), labels.end(), unlabelled) == 0);
  const auto cells = static_cast<double>(estimator.data().rows() * estimator.data().columns() *
                                         options.emissions.mixtures);
  // A pass costs about as much as this many cells before it reads any.
  constexpr double overhead = 200;
  const double breadth =
      options.effort * std::clamp(std::sqrt(2200 / (cells + overhead)), 0.5, 3.0);
  if (known) return {1, options.emissions.mixtures == 1 ? 1 : at_least(1, 8 * breadth), 0, 0, 6};
  const std::size_t attempts = at_least(1, 1 * breadth);
  const double each = breadth / std::max(1.0, std::round(breadth));
  return {.attempts = attempts,
          .starts = at_least(1, 24 * each),
          .moves = at_least(1, 4 * (states + 1) * each),
          .patience = at_least(0, 2),
          .lap = at_least(1, 6 * std::clamp(breadth, 1.0, 3.0))};
}

class Search {
 public:
  Search(const Estimator& estimator, std::span<const ColumnProfile> columns)
      : estimator_(estimator),
        effort_(effort_for(estimator)),
        starts_(estimator, columns),
        race_(estimator) {
    estimator.monitor().begin(estimator.specification().reference().states(), "searching");
    for (std::size_t attempt = 0; attempt < effort_.attempts; ++attempt) {
      Contender leader = race(effort_.starts, [&](std::size_t index, Random& random) {
        return starts_.fresh(attempt * effort_.starts + index, random);
      });
      for (std::size_t failures = 0; failures < effort_.patience;) {
        Contender challenger = move_from(leader.run.estimate().model);
        failures = challenger.standing.beats(leader.standing, 0.05) ? 0 : failures + 1;
        if (challenger.standing.beats(leader.standing)) leader = std::move(challenger);
      }
    }
    rank(optima_);
  }

  /// The best few distinct optima that lie within `margin` of the first.
  std::vector<Contender> shortlist(double margin) const {
    constexpr std::size_t most = 3;
    std::vector<Contender> chosen{optima_.front()};
    for (const Contender& optimum : optima_) {
      if (chosen.size() == most || optima_.front().standing.beats(optimum.standing, margin)) break;
      if (chosen.back().standing.beats(optimum.standing, same_optimum)) chosen.push_back(optimum);
    }
    return chosen;
  }

  /// The outcome if `run` went on from the optimum that stood at `origin`.
  Outcome outcome(Run run, bool collapsed, const Standing& origin) const {
    Outcome outcome{std::move(run), collapsed, race_.results().size(), 0};
    for (const Standing& result : race_.results()) {
      const double lead = result.merit - origin.merit;
      if (result.collapsed == origin.collapsed && std::abs(lead) < 10 * same_optimum) {
        ++outcome.agreeing_starts;
      }
    }
    const std::optional<Contender>& rival = race_.best_collapsed();
    if (!collapsed && rival && rival->standing.merit > origin.merit + notable_lead) {
      outcome.tempting_columns = race_.test().floored_columns(rival->run.estimate());
    }
    return outcome;
  }

 private:
  /// Each start has a stream of random numbers of its own, whichever thread makes it.
  Random stream(std::size_t offset) const {
    return Random(estimator_.specification().options().seed, streams_ + offset);
  }

  Contender race(std::size_t count, const std::function<Hmm(std::size_t, Random&)>& start) {
    const auto seeded = [&](std::size_t index) {
      Random random = stream(index);
      return start(index, random);
    };
    const std::vector<Contender> finalists = race_.run(count, seeded, effort_.lap);
    streams_ += count;
    optima_.insert(optima_.end(), finalists.begin(), finalists.end());
    return finalists.front();
  }

  /// Each move takes out one of the states that are needed least, and splits another.
  Contender move_from(const Hmm& model) {
    Random shared = stream(0);
    ++streams_;
    const std::size_t states = model.states();
    const std::vector<Starts::Vacancy> vacancies = starts_.vacancies(model, 3, shared);
    const std::size_t turn = shared() % states;
    return race(effort_.moves, [&](std::size_t index, Random& random) {
      const double draw = std::pow(random.uniform(), 2);
      const Starts::Vacancy& vacancy =
          vacancies[static_cast<std::size_t>(draw * static_cast<double>(vacancies.size()))];
      const std::size_t other = (turn + index) % (states - 1);
      return starts_.split(vacancy, other + (other >= vacancy.state ? 1 : 0), random);
    });
  }

  const Estimator& estimator_;
  Effort effort_;
  Starts starts_;
  Race race_;
  std::size_t streams_ = 0;
  std::vector<Contender> optima_;
};

/// Pieces spread evenly over long data, or none if the search can afford the whole.
std::vector<Piece> part_to_search(const Estimator& estimator) {
  constexpr std::size_t usual_rows = 1 << 15;
  constexpr std::size_t rows_per_parameter = 50;
  constexpr std::size_t piece_rows = 256;
  const Sequences& data = estimator.data();
  const FitOptions& options = estimator.specification().options();
  const std::size_t wanted =
      std::max(at_least(usual_rows, usual_rows * options.effort),
               rows_per_parameter * estimator.specification().free_parameters());
  // A part could miss the labels that say which state is which.
  if (data.rows() <= 2 * wanted || !data.labels().empty()) return {};
  const bool may_cut = options.topology == Topology::ergodic;
  const std::vector<Piece> pieces = cut(data, may_cut ? piece_rows : data.rows());
  const std::size_t count = divide_up(pieces.size() * wanted, data.rows());
  std::vector<Piece> part;
  Random random(options.seed);
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t within = random() % (pieces.size() / count);
    part.push_back(pieces[index * pieces.size() / count + within]);
  }
  return part;
}

void converge(Run& run, const Estimator& estimator) {
  const FitOptions& options = estimator.specification().options();
  run.advance(options.max_iterations, options.tolerance);
}

/// Finishes the optima that `search` found, on the data of `estimator`, which may be longer.
Outcome finish(const Search& search, const Estimator& estimator, bool longer) {
  const Specification& specification = estimator.specification();
  estimator.monitor().begin(specification.reference().states(), "converging");
  const CollapseTest test(estimator);
  // Optima that a part of the data can hardly tell apart may change places on the whole.
  const std::vector<Contender> shortlist = search.shortlist(longer ? 10 : 0.2);
  std::vector<Contender> finished;
  std::size_t best = 0;
  for (const Contender& optimum : shortlist) {
    Run run = longer ? Run(estimator, optimum.run.estimate().model, 4) : optimum.run;
    converge(run, estimator);
    const Standing standing = test.judge(run.estimate());
    finished.push_back({std::move(run), standing});
    if (standing.beats(finished[best].standing, same_optimum / 10)) best = finished.size() - 1;
  }
  return search.outcome(std::move(finished[best].run), finished[best].standing.collapsed,
                        shortlist[best].standing);
}

}  // namespace

Outcome train(const Estimator& estimator, std::span<const ColumnProfile> columns) {
  const Specification& specification = estimator.specification();
  if (specification.options().init) {
    estimator.monitor().begin(specification.reference().states(), "converging");
    Run run(estimator, specification.admit(specification.reference()), plain_iterations_from_init);
    converge(run, estimator);
    return {std::move(run)};
  }
  const std::vector<Piece> pieces = part_to_search(estimator);
  if (pieces.empty()) return finish(Search(estimator, columns), estimator, false);
  const Excerpt part(estimator.data(), pieces);
  const auto on_part = make_estimator(specification, part.sequences(), estimator.monitor());
  return finish(Search(*on_part, columns), estimator, true);
}

}  // namespace onegin::training
