#include "onegin/profile.hpp"

#include <cctype>
#include <cmath>

#include "applications/profile/alphabet.hpp"
#include "applications/profile/build.hpp"
#include "applications/profile/paths.hpp"
#include "applications/profile/significance.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin {
namespace {

void check_table(std::string_view name, const Matrix& table, std::size_t first_node,
                 std::size_t nodes, std::span<const std::size_t> groups) {
  if (table.rows() + first_node != nodes + 1 || table.columns() != groups.back()) {
    fail("{} is {} x {}, but must be {} x {}", name, table.rows(), table.columns(),
         nodes + 1 - first_node, groups.back());
  }
  for (std::size_t node = first_node; node <= nodes; ++node) {
    const std::span<const double> row = table.row(node - first_node);
    for (const double value : row) {
      if (!(value >= 0 && value <= 1))
        fail("{} of node {}: {} is not a probability", name, node, value);
    }
    for (std::size_t group = 1; group < groups.size(); ++group) {
      const double total = sum(row.subspan(groups[group - 1], groups[group] - groups[group - 1]));
      if (std::abs(total - 1) <= sum_tolerance) continue;
      fail("{} of node {}: the probabilities sum to {:.6g}, not 1", name, node, total);
    }
  }
}

void check_profile(const ProfileParameters& given) {
  const std::size_t nodes = given.match.rows();
  if (nodes == 0) fail("a profile needs at least one node");
  const std::array<std::size_t, 2> residues{0, profile::Alphabet::of(given.molecule).size()};
  check_table("match", given.match, 1, nodes, residues);
  check_table("insert", given.insert, 0, nodes, residues);
  check_table("transitions", given.transitions, 0, nodes, profile::move_groups);
  if (given.transitions(nodes, ProfileParameters::match_delete) > 0 ||
      given.transitions(nodes, ProfileParameters::delete_delete) > 0) {
    fail("transitions of node {}: no delete state follows the last node", nodes);
  }
  if (const auto& fitted = given.calibration) {
    if (fitted->slope > 0 &&
        std::isfinite(fitted->slope + fitted->ungapped + fitted->viterbi + fitted->forward))
      return;
    fail("the calibration must be finite, with a slope above 0");
  }
}

}  // namespace

Profile::Profile(ProfileParameters parameters) {
  check_profile(parameters);
  if (parameters.family.name.empty()) parameters.family.name = "profile";
  if (!parameters.calibration) parameters.calibration = profile::calibrate(parameters);
  parameters_ = std::make_shared<const ProfileParameters>(std::move(parameters));
}

std::string Profile::residues() const {
  return std::string(profile::Alphabet::of(parameters_->molecule).residues());
}

std::string Profile::consensus() const {
  const double conserved = parameters_->molecule == Molecule::protein ? 0.5 : 0.9;
  const std::string letters = residues();
  std::string text;
  for (std::size_t node = 0; node < length(); ++node) {
    const std::size_t best = argmax(parameters_->match.row(node));
    text += static_cast<char>(
        parameters_->match(node, best) >= conserved ? letters[best] : std::tolower(letters[best]));
  }
  return text;
}

Hmm Profile::hmm() const { return profile::to_hmm(*parameters_); }

}  // namespace onegin
