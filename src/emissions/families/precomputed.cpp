#include <algorithm>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/registry.hpp"
#include "emissions/slots.hpp"

namespace onegin {
namespace {

class Precomputed final : public Emissions {
 public:
  explicit Precomputed(Description description)
      : description_(conform(std::move(description), {{"states", Domain::constant, ""}})),
        states_(static_cast<std::size_t>(description_.parameters[0].values[0])) {
    if (states_ == 0) fail("a model needs at least 1 state");
  }

  std::size_t states() const override { return states_; }
  std::size_t columns() const override { return states_; }
  Description describe() const override { return description_; }

  std::string objection(std::size_t /*column*/, double value) const override {
    return value == infinity ? "inf is not a log-likelihood" : "";
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const std::size_t plane = states_ * lanes;
    for (std::size_t tile = 0; tile < rows.count; ++tile, out += plane) {
      std::copy_n(rows.at(tile, 0), plane, out);
      if (!rows.missing) continue;
      std::replace_if(
          out, out + plane, [](double value) { return std::isnan(value); }, 0.0);
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override { return {}; }

  void accumulate(const Tiles& /*rows*/, const double* /*weights*/,
                  std::span<double> /*statistics*/) const override {}

  EmissionsPtr reestimate(std::span<const double> /*statistics*/,
                          const Estimation& /*estimation*/) const override {
    return precomputed(states_);
  }

  void sample(std::size_t /*state*/, Random& /*random*/, std::span<double> /*row*/) const override {
    fail("precomputed emissions have no observations to sample");
  }

 private:
  Description description_;
  std::size_t states_;
};

}  // namespace

extern const Family precomputed_family{"precomputed", construct<Precomputed>};

EmissionsPtr precomputed(std::size_t states) {
  return construct<Precomputed>({"precomputed", {{"states", {}, {static_cast<double>(states)}}}});
}

}  // namespace onegin
