#include "training/checks/options.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/description.hpp"
#include "training/structure/structure_shape.hpp"

namespace onegin::training {
namespace {

constexpr double most_effort = 1e6;
/// A search keeps dozens of dense models, and each of its passes costs K x K a row.
constexpr std::size_t most_states_to_search = 4096;

void check_numbers(const FitOptions& options) {
  if (!(options.effort > 0 && options.effort <= most_effort)) {
    fail("the effort is {}; it must be above 0 and at most {}", options.effort, most_effort);
  }
  if (std::isnan(options.tolerance) || (options.tolerance < 0 && !options.textbook)) {
    fail("the tolerance is {}; it must be 0 or more", options.tolerance);
  }
  if (!(options.relevance >= 0 && options.relevance < infinity)) {
    fail("the relevance is {}; it must be a number of rows, 0 or more", options.relevance);
  }
}

void check_frozen(const FitOptions& options) {
  for (const auto& [name, flags] : options.estimation.frozen) {
    if (!options.init)
      fail("\"{}\" is frozen, but has no value to keep; give a model as init", name);
    if (name == "start" || name == "transitions" || options.textbook) continue;
    const StructurePtr& structure = options.init->structure();
    if (structure && has_parameter(structure->describe(), name)) continue;
    const Description emissions = options.init->emissions()->describe();
    if (!has_parameter(emissions, name)) {
      fail("\"{}\" is frozen, but {} emissions have no such parameter", name, emissions.family);
    }
  }
}

void check_against_init(const FitOptions& options) {
  if (options.init) {
    if (options.topology != Topology::ergodic || options.allowed.rows() > 0 ||
        !options.tied.empty()) {
      fail("init brings its own structure; leave out topology, allowed and tied, or init");
    }
    return;
  }
  if (options.textbook) fail("textbook Baum-Welch needs init, the model to start from");
  if (options.relevance > 0) fail("relevance needs init, the model to adapt");
}

void check_structure(const FitOptions& options) {
  if (options.allowed.rows() != options.allowed.columns()) {
    fail("allowed is {} x {}; it needs a row and a column for each state", options.allowed.rows(),
         options.allowed.columns());
  }
  for (const double entry : options.allowed.values()) {
    if (!(entry >= 0)) fail("allowed holds {}; use 0 to forbid a move and 1 to allow it", entry);
  }
  for (const std::size_t source : options.tied) {
    if (source > 0 && std::count(options.tied.begin(), options.tied.end(), source - 1) == 0) {
      fail("tied uses {} but not {}; number the emissions from 0 without gaps", source, source - 1);
    }
  }
  if (options.topology == Topology::left_right && options.start == Start::stationary) {
    fail("a left-to-right chain begins in its first state, so its start cannot be stationary");
  }
  if (options.topology != Topology::left_right && options.skips > 0) {
    fail("skips apply only to the left-to-right topology");
  }
}

}  // namespace

std::size_t labelled_states(const Sequences& data) {
  const std::span<const State> labels = data.labels();
  if (labels.empty()) return 0;
  const auto [least, most] = std::minmax_element(labels.begin(), labels.end());
  if (*least < unlabelled) {
    fail("row {} has the label {}; a label is a state, or {} if that is unknown",
         least - labels.begin(), *least, unlabelled);
  }
  return *most == unlabelled ? 0 : static_cast<std::size_t>(*most) + 1;
}

void check_options(const Sequences& data, const FitOptions& options) {
  if (data.rows() == 0 || data.columns() == 0) fail("there are no data to fit");
  if (!data.weights().empty() && sum(data.weights()) == 0) fail("every sequence has weight 0");
  check_numbers(options);
  check_against_init(options);
  check_frozen(options);
  check_structure(options);
  check_structure_shape(data, options);
}

StateRange states_to_try(const Sequences& data, const FitOptions& options) {
  StateRange range = options.states;
  if (range.least > range.most) {
    fail("the numbers of states run from {} to {}; put the smaller first", range.least, range.most);
  }
  const auto require = [&range](std::size_t states, std::string_view source) {
    if (states == 0) return;
    if (range.most > 0 && (states < range.least || states > range.most)) {
      fail("{} has {} states, not {}", source, states, range.most);
    }
    range = states;
  };
  require(options.init ? options.init->states() : 0, "init");
  require(options.allowed.rows(), "allowed");
  require(options.tied.size(), "tied");
  const bool several = count_chains(options.structure, data) > 1;
  require(several ? 0 : options.schema.states.size(), "the schema");
  if (several && range.most == 0) range = 2;
  const std::size_t labelled = labelled_states(data);
  if (range.most == 0 && labelled > 1) range = labelled;
  if (range.most > 0 && labelled > range.most)
    fail("the labels name {} states, not {}", labelled, range.most);
  if (!options.init && range.most > most_states_to_search) {
    fail("{} states are too many to search for; the limit without init is {}", range.most,
         most_states_to_search);
  }
  check_structure_size(data, options.structure, std::max<std::size_t>(range.most, 2));
  return {std::max({range.least, labelled, std::size_t{1}}), range.most};
}

}  // namespace onegin::training
