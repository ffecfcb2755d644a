#include "training/structure/lifting.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "training/canonical.hpp"
#include "training/factorial/starts.hpp"
#include "training/search/effort.hpp"
#include "training/search/search.hpp"
#include "training/search/starts.hpp"
#include "training/structure/lifts.hpp"
#include "training/structure/structure_shape.hpp"

namespace onegin::training {
namespace {

constexpr std::size_t settling_iterations = 4;
/// Under a law, stays longer than this end at a constant rate unless the options say otherwise.
constexpr std::size_t most_unasked_duration = 2000;

/// The search for a first-order model of some adjacent columns.
class PlainSearch {
 public:
  PlainSearch(const Sequences& data, const FitOptions& options, std::size_t states,
              std::span<const ColumnProfile> columns, std::size_t first, std::size_t width,
              Monitor& monitor)
      : data_(narrow(data, first, width)),
        options_(narrow(options, first, width)),
        columns_(columns.subspan(first, width)),
        specification_(data_, options_, states, columns_),
        estimator_(specification_, data_, monitor),
        best_(train(estimator_, columns_).run.estimate().model) {}

  const Hmm& best() const { return best_; }
  const Sequences& data() const { return data_; }

  /// The best model, and `count` - 1 others that are only roughly trained.
  std::vector<Hmm> models(std::size_t count) const {
    std::vector<Hmm> found{best_};
    if (count == 1 || best_.states() == 1) return found;
    const std::vector<Piece> pieces = part_to_search(estimator_);
    const Excerpt part(data_, pieces);
    const Estimator estimator(specification_, pieces.empty() ? data_ : part.sequences(),
                              estimator_.monitor());
    const Starts starts(estimator, columns_);
    while (found.size() < count) {
      Random random(options_.seed, found.size());
      Run run(estimator, starts.fresh(found.size() - 1, random));
      run.advance(settling_iterations, 0);
      found.push_back(run.estimate().model);
    }
    return found;
  }

 private:
  Sequences narrow(const Sequences& data, std::size_t first, std::size_t width) {
    if (width == data.columns()) return data;
    values_ = Matrix::unset(data.rows(), width);
    for (std::size_t index = 0; index < values_.values().size(); ++index) {
      values_.values()[index] = data.value(index / width, first + index % width);
    }
    std::vector<std::size_t> lengths(data.count());
    std::transform(data.offsets().begin() + 1, data.offsets().end(), data.offsets().begin(),
                   lengths.begin(), std::minus());
    return Sequences(values_, lengths).with_labels(data.labels()).with_weights(data.weights());
  }

  static FitOptions narrow(FitOptions options, std::size_t first, std::size_t width) {
    const auto keep = [&](auto& by_column) {
      if (by_column.size() <= 1 || by_column.size() < first + width) return;
      by_column = {by_column.data() + first, by_column.data() + first + width};
    };
    keep(options.emissions.families);
    keep(options.schema.columns);
    keep(options.estimation.variance_floors);
    // These may be of the structure's shape.
    options.estimation.priors.erase("start");
    options.estimation.priors.erase("transitions");
    if (options.structure.mean_adjusted != MeanAdjusted::no) options.emissions.lags = 0;
    options.structure = {};
    options.start = Start::smoothed;
    return options;
  }

  Matrix values_;
  Sequences data_;
  FitOptions options_;
  std::span<const ColumnProfile> columns_;
  Specification specification_;
  Estimator estimator_;
  Hmm best_;
};

/// The mean of each of the last `count` columns.
std::vector<double> find_centres(const Sequences& data, std::size_t count) {
  std::vector<double> centres;
  for (std::size_t column = data.columns() - count; column < data.columns(); ++column) {
    double mean = 0;
    double seen = 0;
    for (std::size_t row = 0; row < data.rows(); ++row) {
      const double value = data.value(row, column);
      if (std::isfinite(value)) mean += (value - mean) / ++seen;
    }
    centres.push_back(mean);
  }
  return centres;
}

/// The longest stay that the structure tells from a longer one.
std::size_t longest_duration(const PlainSearch& search, const StructureShape& shape) {
  if (shape.max_duration > 0) return shape.max_duration;
  const Sequences& data = search.data();
  const Buffer<State> path = search.best().viterbi(data).states;
  std::size_t longest = 0;
  for (std::size_t sequence = 0; sequence < data.count(); ++sequence) {
    const std::size_t first = data.offsets()[sequence];
    for (std::size_t row = first, stay = 0; row < data.offsets()[sequence + 1]; ++row) {
      stay = row > first && path[row] == path[row - 1] ? stay + 1 : 1;
      longest = std::max(longest, stay);
    }
  }
  if (shape.durations == Durations::free) return longest + longest / 4 + 2;
  return std::min(longest + longest / 2 + 10, most_unasked_duration);
}

std::vector<Hmm> coupled_starts(const Sequences& data, const FitOptions& options,
                                std::size_t states, std::span<const ColumnProfile> columns,
                                std::size_t count, Monitor& monitor) {
  std::vector<std::size_t> all(data.columns());
  std::iota(all.begin(), all.end(), 0);
  const auto& parents = options.structure.parents;
  std::vector<std::vector<HiddenChain>> chains(count);
  std::vector<std::vector<EmissionsPtr>> emissions(count);
  for (const std::size_t chain : all) {
    const PlainSearch search(data, options, states, columns, chain, 1, monitor);
    const std::vector<Hmm> models = search.models(count);
    for (std::size_t index = 0; index < count; ++index) {
      const Hmm plain = reordered(models[index], canonical_order(*models[index].emissions(), 0));
      const std::vector own = parents.empty() ? all : parents[chain];
      chains[index].push_back(to_coupled(plain, chain, own.empty() ? std::vector{chain} : own));
      emissions[index].push_back(plain.emissions());
    }
  }
  std::vector<Hmm> starts;
  for (std::size_t index = 0; index < count; ++index) {
    starts.emplace_back(hidden_chains(chains[index]), separate_emissions(emissions[index]),
                        options.schema);
  }
  return starts;
}

/// Fewer the dearer a pass is, for a model with about this many entries in its expansion.
std::size_t count_starts(const Sequences& data, const FitOptions& options, double entries) {
  constexpr double affordable = 3e7;
  constexpr double most = 24;
  const double pass = static_cast<double>(data.rows()) * entries;
  return std::max(1L, std::lround(options.effort * std::min(affordable / pass, most)));
}

}  // namespace

std::vector<Hmm> lifted_starts(const Sequences& data, const FitOptions& options, std::size_t states,
                               std::span<const ColumnProfile> columns, Monitor& monitor) {
  const StructureShape& shape = options.structure;
  if (!is_structured(shape)) return {};
  const auto size = static_cast<double>(states);
  if (const std::size_t chains = count_chains(shape, data); chains > 1) {
    if (!shape.coupled) return additive_starts(data, options, states);
    const std::size_t count = count_starts(data, options, std::pow(size, 2 * chains));
    return coupled_starts(data, options, states, columns, count, monitor);
  }
  const PlainSearch search(data, options, states, columns, 0, data.columns() - shape.covariates,
                           monitor);
  const bool aged = shape.durations != Durations::geometric;
  const std::size_t longest = aged ? longest_duration(search, shape) : 0;
  const std::vector<double> centres = find_centres(data, shape.covariates);
  const auto lift = [&](const Hmm& plain) {
    if (aged) return to_durations(plain, shape.durations, longest);
    if (shape.covariates > 0) return to_covariates(plain, centres);
    if (shape.order > 1) return to_order(plain, shape.order);
    const std::size_t rows = shape.mean_adjusted == MeanAdjusted::shared ? 1 : states;
    return mean_adjusted(plain.start(), plain.transitions().matrix(),
                         Matrix::filled(rows, options.emissions.lags, 0));
  };
  // Ages are dear: their weights lie too far apart for plain floating point.
  const double entries =
      10 * size * static_cast<double>(longest) + 4 * std::pow(size, remembered_states(options) + 1);
  std::vector<Hmm> starts;
  for (const Hmm& plain : search.models(count_starts(data, options, entries))) {
    starts.emplace_back(lift(plain), plain.emissions(), options.schema);
  }
  return starts;
}

}  // namespace onegin::training
