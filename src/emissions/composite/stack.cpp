#include "emissions/composite/stack.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

/// Gives each state its own copy of a covariance that several share.
void unshare(Description& description, std::size_t states) {
  for (Parameter& parameter : description.parameters) {
    if (parameter.per_state || parameter.domain != Domain::covariance) continue;
    const std::size_t width = parameter.shape.back();
    const std::size_t groups = parameter.values.size() / (width * width);
    Parameter own{parameter.name, {states, width, width}, {}, parameter.domain};
    for (std::size_t state = 0; state < states; ++state) {
      const double* shared = &parameter.values[state * groups / states * width * width];
      own.values.insert(own.values.end(), shared, shared + width * width);
    }
    parameter = std::move(own);
  }
}

void append(Parameter& all, const Parameter& more) {
  const bool alike =
      all.per_state ? all.name == more.name && std::equal(all.shape.begin() + 1, all.shape.end(),
                                                          more.shape.begin() + 1, more.shape.end())
                    : all == more;
  if (!alike) fail("the emissions cannot be joined, because their {} are unlike", all.name);
  if (!all.per_state) return;
  all.shape[0] += more.shape[0];
  all.values.insert(all.values.end(), more.values.begin(), more.values.end());
}

void append(Description& all, Description more) {
  const std::size_t states = make_emissions(all)->states();
  unshare(all, states);
  unshare(more, make_emissions(more)->states());
  if (all.family != more.family || all.parameters.size() != more.parameters.size() ||
      all.parts.size() != more.parts.size()) {
    fail("{} emissions cannot be joined to {} emissions of another shape", all.family, more.family);
  }
  if (all.family == "tied") {
    const auto shared = static_cast<double>(make_emissions(all.parts[0])->states());
    for (double& source : more.parameters[0].values) source += shared;
  }
  for (std::size_t index = 0; index < all.parameters.size(); ++index) {
    append(all.parameters[index], more.parameters[index]);
  }
  for (std::size_t part = 0; part < all.parts.size(); ++part) {
    append(all.parts[part], std::move(more.parts[part]));
  }
}

}  // namespace

EmissionsPtr stack(std::span<const EmissionsPtr> emissions) {
  if (emissions.size() == 1) return emissions[0];
  const std::size_t half = emissions.size() / 2;
  Description all = stack(emissions.first(half))->describe();
  append(all, stack(emissions.subspan(half))->describe());
  return make_emissions(all);
}

}  // namespace onegin
