#include <optional>
#include <utility>

#include "base/moments.hpp"
#include "emissions/conjugate/belief.hpp"
#include "emissions/conjugate/conjugates.hpp"
#include "emissions/conjugate/dirichlet.hpp"
#include "emissions/estimation.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

/// For products, tied emissions and mixtures, whose parts are believed independent.
class CompositeConjugate final : public Conjugate {
 public:
  explicit CompositeConjugate(const Description& description)
      : own_{description.family, description.parameters} {
    if (own_.family == "mixture") weights_.emplace(own_.parameters[0]);
    std::size_t offset = weights_ ? weights_->size() : 0;
    for (const Description& part : description.parts) {
      const std::size_t size = layout_size(make_emissions(part)->statistics_layout());
      parts_.push_back({make_conjugate(part), parts_.size(), offset, size});
      offset += size;
    }
  }

  Hyperparameters prior_around(double rows) const override {
    return gather(weights_ ? weights_->prior_around(rows) : Hyperparameters{},
                  [&](const Part& part) { return part.conjugate->prior_around(rows); });
  }

  Hyperparameters complete_prior(const Hyperparameters& given) const override {
    return gather(weights_ ? weights_->complete_prior(given) : Hyperparameters{},
                  [&](const Part& part) { return part.conjugate->complete_prior(part.of(given)); });
  }

  Hyperparameters posterior(std::span<const double> statistics,
                            const Hyperparameters& prior) const override {
    return gather(weights_ ? weights_->posterior(statistics, prior) : Hyperparameters{},
                  [&](const Part& part) {
                    return part.conjugate->posterior(statistics.subspan(part.offset, part.size),
                                                     part.of(prior));
                  });
  }

  EmissionsPtr typical(const Hyperparameters& belief) const override {
    return assemble(weights_ ? weights_->typical(belief) : Parameter{},
                    [&](const Part& part) { return part.conjugate->typical(part.of(belief)); });
  }

  EmissionsPtr expected(const Hyperparameters& belief) const override {
    std::vector<double> amounts;
    EmissionsPtr whole =
        assemble(weights_ ? weights_->expected(belief, amounts) : Parameter{},
                 [&](const Part& part) { return part.conjugate->expected(part.of(belief)); });
    return weights_ ? discounted(whole, {whole->columns(), false, amounts}) : whole;
  }

  double divergence(const Hyperparameters& belief, const Hyperparameters& prior) const override {
    double total = weights_ ? weights_->divergence(belief, prior) : 0;
    for (const Part& part : parts_)
      total += part.conjugate->divergence(part.of(belief), part.of(prior));
    return total;
  }

  EmissionsPtr draw(const Hyperparameters& belief, Random& random) const override {
    return assemble(weights_ ? weights_->draw(belief, random) : Parameter{}, [&](const Part& part) {
      return part.conjugate->draw(part.of(belief), random);
    });
  }

 private:
  struct Part {
    std::unique_ptr<Conjugate> conjugate;
    std::size_t index;
    std::size_t offset;  ///< Of its statistics.
    std::size_t size;

    Hyperparameters of(const Hyperparameters& all) const {
      return part_hyperparameters(all, index);
    }
  };

  template <class Function>
  Hyperparameters gather(Hyperparameters all, Function of_part) const {
    for (const Part& part : parts_) {
      for (auto& [name, values] : of_part(part)) {
        all[std::to_string(part.index) + '.' + name] = std::move(values);
      }
    }
    return all;
  }

  template <class Function>
  EmissionsPtr assemble(const Parameter& weights, Function of_part) const {
    std::vector<EmissionsPtr> built;
    for (const Part& part : parts_) built.push_back(of_part(part));
    if (weights_) return mixture({weights.shape[0], weights.shape[1], weights.values}, built[0]);
    if (own_.family == "product") return product(built);
    const std::vector<double>& sources = own_.parameters[0].values;
    return tied({sources.begin(), sources.end()}, built[0]);
  }

  Description own_;
  std::optional<DirichletTable> weights_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Conjugate> composite_conjugate(const Description& description) {
  return std::make_unique<CompositeConjugate>(description);
}

}  // namespace onegin
