#include "training/search/effort.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "onegin/random.hpp"

namespace onegin::training {
namespace {

// The work done on data of the usual size. Smaller data get up to three times as much, since their
// optima are many and their passes cheap, and larger data down to half.
constexpr double usual_cells = 3000;
constexpr double usual_starts = 20;
constexpr double usual_moves_per_group = 4;
constexpr double usual_lap = 7;
constexpr double least_breadth = 0.6;
constexpr double most_breadth = 3;
constexpr double most_moves = 48;
/// Beyond this many groups each pass is dear, so there are fewer attempts and rounds, not more.
constexpr double usual_most_groups = 10;
constexpr double least_rounds = 3;

constexpr double usual_part_rows = 1 << 15;
constexpr std::size_t part_rows_per_parameter = 50;
constexpr std::size_t piece_rows = 256;

std::size_t count_of(double wanted) { return std::max(1L, std::lround(wanted)); }

}  // namespace

Effort effort_for(const Estimator& estimator, std::size_t groups) {
  const FitOptions& options = estimator.specification().options();
  const Sequences& data = estimator.data();
  const std::size_t mixtures = options.emissions.mixtures;
  const auto cells = static_cast<double>(data.rows() * data.columns() * mixtures);
  const double cheapness = std::clamp(std::sqrt(usual_cells / cells), least_breadth, most_breadth);
  const double breadth = options.effort * cheapness;
  const std::size_t lap = count_of(usual_lap * std::max(cheapness, 1.0));

  const std::span<const State> labels = data.labels();
  if (groups == 1 || (!labels.empty() && std::ranges::count(labels, unlabelled) == 0)) {
    return {.starts = mixtures == 1 ? 1 : count_of(usual_starts * breadth / 2), .lap = lap};
  }
  const double thrift = std::min(1.0, usual_most_groups / static_cast<double>(groups));
  const std::size_t attempts = count_of(breadth * thrift);
  const double share =
      std::max(breadth * thrift, least_breadth * options.effort) / static_cast<double>(attempts);
  const double rounds =
      std::max(static_cast<double>(2 * groups + 2) * thrift * thrift, least_rounds);
  const double moves =
      std::min(usual_moves_per_group * static_cast<double>(groups + 1), most_moves);
  return {attempts, count_of(usual_starts * share), count_of(moves * share), count_of(rounds), lap};
}

std::vector<Piece> part_to_search(const Estimator& estimator) {
  const Sequences& data = estimator.data();
  const FitOptions& options = estimator.specification().options();
  const std::size_t wanted =
      std::max(count_of(usual_part_rows * std::max(options.effort, 1.0)),
               part_rows_per_parameter * estimator.specification().free_parameters());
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

}  // namespace onegin::training
