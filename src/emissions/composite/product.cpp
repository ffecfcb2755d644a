#include <algorithm>

#include "base/fail.hpp"
#include "base/moments.hpp"
#include "base/scratch.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/estimation.hpp"
#include "emissions/registry.hpp"
#include "kernels/mixture.hpp"

namespace onegin {
namespace {

class Product final : public Emissions {
 public:
  explicit Product(std::vector<EmissionsPtr> factors) {
    if (factors.empty() || std::count(factors.begin(), factors.end(), nullptr) > 0) {
      fail("product emissions need other emissions to build on");
    }
    std::size_t offset = 0;
    for (EmissionsPtr& factor : factors) {
      if (!parts_.empty() && factor->states() != states()) {
        fail("part {} of a product has {} states, but part 0 has {}", parts_.size(),
             factor->states(), states());
      }
      if (!parts_.empty() && regressors() > 0)
        fail("only the last part of a product may have regressors");
      lags_ = std::max(lags_, factor->lags());
      const std::size_t first = owners_.size();
      const std::size_t size = layout_size(factor->statistics_layout());
      owners_.resize(first + factor->columns(), parts_.size());
      parts_.push_back({std::move(factor), parts_.size(), first, offset, size});
      offset += size;
    }
  }

  std::size_t states() const override { return parts_[0].emissions->states(); }
  std::size_t columns() const override { return owners_.size(); }
  std::size_t lags() const override { return lags_; }
  std::size_t regressors() const override { return parts_.back().emissions->regressors(); }

  Description describe() const override {
    Description description{"product"};
    for (const Part& part : parts_) description.parts.push_back(part.emissions->describe());
    return description;
  }

  std::string objection(std::size_t column, double value) const override {
    const Part& part = parts_[owners_[column]];
    return part.emissions->objection(column - part.first, value);
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const Scratch logs(rows.count * states() * lanes);
    for (const Part& part : parts_) {
      if (!part.emissions->log_likelihoods(part.of(rows), part.index == 0 ? out : logs.data())) {
        return false;
      }
      if (part.index > 0) kernels::add(logs.span(), out);
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override {
    std::vector<Section> layout;
    for (const Part& part : parts_) {
      for (const Section& section : part.emissions->statistics_layout()) layout.push_back(section);
    }
    return layout;
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    for (const Part& part : parts_) {
      part.emissions->accumulate(part.of(rows), weights,
                                 statistics.subspan(part.offset, part.size));
    }
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    return rebuild([&](const Part& part) {
      return part.emissions->reestimate(statistics.subspan(part.offset, part.size),
                                        share(estimation, part));
    });
  }

  double log_prior(const Estimation& estimation) const override {
    double total = 0;
    for (const Part& part : parts_) total += part.emissions->log_prior(share(estimation, part));
    return total;
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    for (const Part& part : parts_) {
      part.emissions->sample(state, random, row.subspan(part.first, part.emissions->columns()));
    }
  }

  void sample_after(std::size_t state, Random& random, std::span<double> row,
                    std::size_t stride) const override {
    for (const Part& part : parts_) {
      part.emissions->sample_after(state, random,
                                   row.subspan(part.first, part.emissions->columns()), stride);
    }
  }

  double cdf(std::size_t state, std::size_t column, double value) const override {
    const Part& part = parts_[owners_[column]];
    return part.emissions->cdf(state, column - part.first, value);
  }

  Moments moments(std::size_t state, std::size_t column) const override {
    const Part& part = parts_[owners_[column]];
    return part.emissions->moments(state, column - part.first);
  }

 private:
  struct Part {
    EmissionsPtr emissions;
    std::size_t index;
    std::size_t first;   ///< Of its columns.
    std::size_t offset;  ///< Of its statistics.
    std::size_t size;    ///< Of its statistics.

    Tiles of(const Tiles& rows) const { return rows.slice(first, emissions->columns()); }
  };

  Estimation share(const Estimation& estimation, const Part& part) const {
    return part_estimation(estimation, part.index, part.first, part.emissions->columns(),
                           columns());
  }

  template <class Function>
  EmissionsPtr rebuild(Function replacement) const {
    std::vector<EmissionsPtr> factors(parts_.size());
    std::transform(parts_.begin(), parts_.end(), factors.begin(), replacement);
    return product(std::move(factors));
  }

  std::size_t lags_ = 0;
  std::vector<Part> parts_;
  std::vector<std::size_t> owners_;  ///< The part of each column.
};

EmissionsPtr make_product(Description description) {
  if (!description.parameters.empty()) fail("product emissions have parts, but no parameters");
  std::vector<EmissionsPtr> factors;
  for (Description& part : description.parts) {
    const Family& family = find_family(part.family);
    factors.push_back(family.make(std::move(part)));
  }
  return product(std::move(factors));
}

}  // namespace

extern const Family product_family{"product", make_product, nullptr, {}, composite_conjugate};

EmissionsPtr product(std::vector<EmissionsPtr> parts) {
  return std::make_shared<const Product>(std::move(parts));
}

}  // namespace onegin
