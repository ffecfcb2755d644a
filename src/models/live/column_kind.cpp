#include "models/live/column_kind.hpp"

#include <span>

#include "onegin/families.hpp"

namespace onegin {
namespace {

void find_kinds(const Description& description, std::span<ColumnKind> kinds) {
  for (const Description& part : description.parts) {
    const bool last = &part == &description.parts.back();
    const std::size_t width = last ? kinds.size() : make_emissions(part)->columns();
    find_kinds(part, kinds.first(width));
    kinds = kinds.subspan(width);
  }
  for (ColumnKind& kind : kinds) kind.angle = description.family == "von-mises";
  for (const Parameter& parameter : description.parameters) {
    if (description.family.ends_with("categorical") && parameter.name == "probabilities") {
      kinds[0].symbols = parameter.shape.back();
    }
  }
}

}  // namespace

std::vector<ColumnKind> column_kinds(const Hmm& model) {
  const Emissions& emissions = *model.emissions();
  std::vector<ColumnKind> kinds(emissions.columns());
  find_kinds(emissions.describe(), kinds);
  kinds.resize(emissions.columns() - emissions.regressors());
  return kinds;
}

}  // namespace onegin
