#include <algorithm>

#include "base/fail.hpp"
#include "base/scratch.hpp"
#include "emissions/composite/composite.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"
#include "kernels/mixture.hpp"

namespace onegin {
namespace {

class Tied final : public Composite {
 public:
  Tied(Description description, EmissionsPtr shared)
      : Composite(conform(std::move(description), {{"sources", Domain::constant, "K"}}),
                  std::move(shared)) {
    for (const double source : own().parameters[0].values) {
      if (source >= static_cast<double>(inner().states())) {
        fail("sources[{}] is {}, but the shared emissions have {} states", sources_.size(), source,
             inner().states());
      }
      sources_.push_back(static_cast<std::size_t>(source));
    }
    std::vector<bool> used(inner().states());
    for (const std::size_t source : sources_) used[source] = true;
    uses_all_ = std::find(used.begin(), used.end(), false) == used.end();
  }

  std::size_t states() const override { return sources_.size(); }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const Scratch shared = shared_block(rows);
    if (!inner().log_likelihoods(rows, shared.data())) return false;
    kernels::copy_states(shared.data(), rows.count, inner().states(), sources_, out);
    return true;
  }

  bool likelihoods(const Tiles& rows, double* out, double* offsets) const override {
    // Otherwise a row's largest likelihood might be one that no state has.
    if (!uses_all_) return Emissions::likelihoods(rows, out, offsets);
    const Scratch shared = shared_block(rows);
    if (!inner().likelihoods(rows, shared.data(), offsets)) return false;
    kernels::copy_states(shared.data(), rows.count, inner().states(), sources_, out);
    return true;
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    const Scratch pooled = shared_block(rows);
    kernels::pool_states(weights, rows.count, inner().states(), sources_, pooled.data());
    inner().accumulate(rows, pooled.data(), statistics);
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return std::make_shared<const Tied>(
        own(), inner().reestimate(statistics, inner_estimation(estimation)));
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    inner().sample(sources_[state], random, row);
  }

  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    inner().sample_after(sources_[state], random, row, stride);
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    return inner().cdf(sources_[state], column, value);
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    return inner().moments(sources_[state], column);
  }

 private:
  Scratch<> shared_block(const Tiles& rows) const {
    return Scratch(rows.count * inner().states() * lanes);
  }

  std::vector<std::size_t> sources_;
  bool uses_all_ = false;
};

EmissionsPtr make_tied(Description description) {
  EmissionsPtr shared = take_only_part(description);
  return std::make_shared<const Tied>(std::move(description), std::move(shared));
}

}  // namespace

extern const Family tied_family{"tied", make_tied, nullptr, {}, composite_conjugate};

EmissionsPtr tied(std::vector<std::size_t> sources, EmissionsPtr shared) {
  const Parameter parameter{"sources", {sources.size()}, {sources.begin(), sources.end()}};
  return std::make_shared<const Tied>(Description{"tied", {parameter}}, std::move(shared));
}

}  // namespace onegin
