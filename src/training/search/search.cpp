#include "training/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "training/search/effort.hpp"
#include "training/search/race.hpp"
#include "training/search/starts.hpp"

namespace onegin::training {
namespace {

/// A short run from `init` gives the numbers of plain EM, and a long one keeps to its basin.
constexpr std::size_t plain_iterations_from_init = 20;

constexpr std::size_t idle_rounds = 2;  ///< Rounds of moves that may fail in a row.
constexpr std::size_t vacancies_per_round = 3;
constexpr std::size_t most_shortlisted = 3;
constexpr std::size_t deciding_iterations = 16;  ///< Show where a run on the whole data is going.
constexpr double hopeful_laps = 20;  ///< Of that many, for which its gains might keep up.
constexpr std::size_t affordable_rows = 10'000'000;  ///< Passed over, about a tenth of a second.

// Differences of log-likelihood.
constexpr double real_gain = 0.05;
constexpr double agreement = 0.1;
constexpr double doubt_from_part = 10;  ///< Optima this close on a part may change places.
constexpr double notable_lead = 50;     ///< More than a collapse onto a handful of rows can win.

/// Races fresh starts, then improves the winner by moves for as long as they help.
class Search {
 public:
  Search(const Estimator& estimator, std::span<const ColumnProfile> columns)
      : estimator_(estimator),
        starts_(estimator, columns),
        effort_(effort_for(estimator, starts_.groups())),
        race_(estimator) {
    const Specification& specification = estimator.specification();
    if (const std::span<const Hmm> given = specification.starts(); !given.empty()) {
      race(given.size(),
           [&](std::size_t index, Random&) { return specification.admit(given[index]); });
      effort_.attempts = 0;
    }
    for (std::size_t attempt = 0; attempt < effort_.attempts; ++attempt) {
      improve(race(effort_.starts, [&](std::size_t index, Random& random) {
        return starts_.fresh(attempt * effort_.starts + index, random);
      }));
    }
    if (only_collapse_explains()) shortlist_ = {*race_.best_collapsed()};
  }

  /// The best few distinct optima, best first.
  const std::vector<Contender>& shortlist() const { return shortlist_; }

  /// The outcome if `winner` went on from the optimum that stood at `origin`.
  Outcome outcome(Contender winner, const Standing& origin) const {
    Outcome outcome{std::move(winner.run), winner.standing.collapsed, race_.results().size(), 0};
    for (const Standing& result : race_.results()) {
      if (!result.beats(origin, agreement) && !origin.beats(result, agreement)) {
        ++outcome.agreeing_starts;
      }
    }
    const std::optional<Contender>& rival = race_.best_collapsed();
    if (!outcome.collapsed && rival && rival->standing.merit > origin.merit + notable_lead) {
      outcome.tempting_columns = race_.test().floored_columns(rival->run.estimate());
    }
    return outcome;
  }

 private:
  /// Whether the repeats of a value are a large part of the data and their only structure, as with
  /// a meter that reads 0 when off. The best sound fit is then no better than a single state.
  bool only_collapse_explains() const {
    const Specification& specification = estimator_.specification();
    const auto rows = static_cast<double>(estimator_.data().rows());
    const std::optional<Contender>& rival = race_.best_collapsed();
    const Standing& sound = shortlist_.front().standing;
    if (sound.collapsed || !rival || rival->standing.merit < sound.merit + rows) return false;
    const double alike = estimator_.step(estimator_.evaluate(specification.reference())).objective;
    const auto parameters = static_cast<double>(specification.free_parameters());
    return sound.merit - alike < parameters * std::log(rows) / 2;
  }

  Contender race(std::size_t count, const std::function<Hmm(std::size_t, Random&)>& start) {
    // Each start has a stream of random numbers of its own, whichever thread makes it.
    const auto seeded = [&](std::size_t index) {
      Random random(estimator_.specification().options().seed, streams_ + index);
      return start(index, random);
    };
    const std::vector<Contender> finalists = race_.run(count, seeded, effort_.lap);
    streams_ += count;
    shortlist_.insert(shortlist_.end(), finalists.begin(), finalists.end());
    rank(shortlist_);
    const auto alike = [](const Contender& better, const Contender& worse) {
      return !better.standing.beats(worse.standing, same_optimum);
    };
    shortlist_.erase(std::unique(shortlist_.begin(), shortlist_.end(), alike), shortlist_.end());
    while (shortlist_.size() > most_shortlisted) shortlist_.pop_back();
    return finalists.front();
  }

  void improve(Contender leader) {
    std::size_t failures = 0;
    for (std::size_t round = 0; round < effort_.rounds && failures < idle_rounds; ++round) {
      Contender challenger = race_moves(leader.run.estimate().model);
      failures = challenger.standing.beats(leader.standing, real_gain) ? 0 : failures + 1;
      if (challenger.standing.beats(leader.standing)) leader = std::move(challenger);
    }
  }

  /// Each move takes out one of the groups that are needed least, and splits each other in turn.
  Contender race_moves(const Hmm& model) {
    Random shared(estimator_.specification().options().seed, streams_++);
    const std::vector<Starts::Vacancy> vacancies =
        starts_.vacancies(model, vacancies_per_round, shared);
    const std::size_t turn = shared() % starts_.groups();
    return race(effort_.moves, [&](std::size_t index, Random& random) {
      const std::size_t draw = random() % vacancies.size();
      const Starts::Vacancy& vacancy = vacancies[std::min(draw, random() % vacancies.size())];
      const std::size_t other = (turn + index) % (starts_.groups() - 1);
      return starts_.split(vacancy, other < vacancy.group ? other : other + 1, random);
    });
  }

  const Estimator& estimator_;
  Starts starts_;
  Effort effort_;
  Race race_;
  std::size_t streams_ = 0;
  std::vector<Contender> shortlist_;
};

void converge(Run& run, const Estimator& estimator, double needed) {
  const FitOptions& options = estimator.specification().options();
  while (!run.converged(options.tolerance) && run.iterations() < options.max_iterations) {
    const double before = run.estimate().statistics.log_likelihood;
    run.advance(run.iterations() + deciding_iterations, options.tolerance);
    const double now = run.estimate().statistics.log_likelihood;
    const bool costly = estimator.corpus() != nullptr ||
                        run.iterations() * estimator.data().rows() > affordable_rows;
    if (costly && now + hopeful_laps * (now - before) < needed) return;
  }
}

/// Chooses among the optima that `search` found, on the data of `estimator`, which may be `longer`
/// than those it searched, and trains the best to convergence.
Outcome finish(const Search& search, const Estimator& estimator, bool longer, double needed) {
  const FitOptions& options = estimator.specification().options();
  estimator.monitor().begin(estimator.specification().reference().states(), "converging");
  const CollapseTest test(estimator);
  const std::vector<Contender>& shortlist = search.shortlist();
  std::optional<Contender> best;
  Standing origin;
  for (const Contender& optimum : shortlist) {
    const double doubt = longer ? doubt_from_part : agreement;
    const bool hopeless = shortlist.front().standing.beats(optimum.standing, doubt);
    if (hopeless && (!best->standing.collapsed || optimum.standing.collapsed)) break;
    Run run = longer ? Run(estimator, optimum.run.estimate().model) : optimum.run;
    if (best) {
      run.advance(run.iterations() + deciding_iterations, options.tolerance);
      if (!test.judge(run.estimate()).beats(best->standing, -same_optimum)) continue;
    }
    converge(run, estimator, needed);
    const Standing standing = test.judge(run.estimate());
    if (best && !standing.beats(best->standing, options.tolerance)) continue;
    best = {std::move(run), standing};
    origin = optimum.standing;
  }
  return search.outcome(std::move(*best), origin);
}

}  // namespace

Outcome train(const Estimator& estimator, std::span<const ColumnProfile> columns, double needed) {
  const Specification& specification = estimator.specification();
  const FitOptions& options = specification.options();
  estimator.monitor().begin(specification.reference().states(),
                            options.init ? "converging" : "searching");
  if (options.init) {
    Run run(estimator, specification.admit(specification.reference()), plain_iterations_from_init);
    converge(run, estimator, needed);
    return {std::move(run)};
  }
  const std::vector<Piece> pieces = part_to_search(estimator);
  if (pieces.empty() && estimator.corpus() == nullptr)
    return finish(Search(estimator, columns), estimator, false, needed);
  const Excerpt part(estimator.data(), pieces);
  const auto on_part = make_estimator(
      specification, pieces.empty() ? estimator.data() : part.sequences(), estimator.monitor());
  return finish(Search(*on_part, columns), estimator, true, needed);
}

}  // namespace onegin::training
