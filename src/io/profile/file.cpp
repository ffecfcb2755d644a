#include "io/profile/file.hpp"

#include <array>

#include "applications/profile/alphabet.hpp"
#include "io/model/model_parts.hpp"
#include "io/text.hpp"
#include "onegin/profile_io.hpp"

namespace onegin {
namespace {

constexpr std::array<std::string_view, 3> molecule_names{"protein", "dna", "rna"};

Matrix read_node_table(const io::Json& json) {
  std::vector<double> values;
  const std::size_t columns = json.items().empty() ? 0 : json.items()[0].items().size();
  for (const io::Json& row : json.items()) {
    if (row.items().size() != columns) {
      row.refuse(fmt::format("this row has {}, but the first has {}",
                             io::counted(row.items().size(), "number"), columns));
    }
    for (const io::Json& value : row.items()) values.push_back(value.number());
  }
  return {json.items().size(), columns, values};
}

std::string node_table(const Matrix& table) {
  return json::array(table.values(), std::array{table.rows(), table.columns()});
}

}  // namespace

Profile io::read_profile(const Json& root) {
  check_version(root, "profile");
  root.allow_only({"model", "version", "comment", "name", "accession", "description", "molecule",
                   "sequences", "effective_sequences", "calibration", "match", "insert",
                   "transitions"});
  const auto text = [&](std::string_view key) {
    return root.find(key) == nullptr ? "" : root.at(key).text();
  };
  ProfileParameters profile{{text("name"), text("accession"), text("description")},
                            static_cast<Molecule>(root.at("molecule").one_of(molecule_names)),
                            read_node_table(root.at("match")),
                            read_node_table(root.at("insert")),
                            read_node_table(root.at("transitions"))};
  if (const Json* count = root.find("sequences")) profile.sequences = count->count();
  if (const Json* count = root.find("effective_sequences"))
    profile.effective_sequences = count->number();
  if (const Json* fitted = root.find("calibration")) {
    fitted->allow_only({"slope", "ungapped", "viterbi", "forward"});
    profile.calibration = {fitted->at("slope").number(), fitted->at("ungapped").number(),
                           fitted->at("viterbi").number(), fitted->at("forward").number()};
  }
  return Profile(std::move(profile));
}

Profile profile_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_profile);
}

std::vector<Profile> load_profiles(const std::string& path) {
  io::Source source(path);
  if (!io::trimmed(source.peek()).starts_with('{')) return io::read_hmmer(source);
  return {profile_from_json(io::read_model_text(source).text, source.name())};
}

Profile load_profile(const std::string& path) {
  const std::vector<Profile> profiles = load_profiles(path);
  if (profiles.size() > 1)
    fail("{} has {} profiles, not one; load them all", path, profiles.size());
  return profiles[0];
}

std::string to_json(const Profile& profile) {
  const ProfileParameters& all = profile.parameters();
  const ProfileCalibration& fitted = *all.calibration;
  const json::Members calibration{{"slope", json::number(fitted.slope)},
                                  {"ungapped", json::number(fitted.ungapped)},
                                  {"viterbi", json::number(fitted.viterbi)},
                                  {"forward", json::number(fitted.forward)}};
  const json::Members members{
      {"name", json::text(all.family.name)},
      {"accession", json::text(all.family.accession)},
      {"description", json::text(all.family.description)},
      {"molecule", json::text(molecule_names[static_cast<std::size_t>(all.molecule)])},
      {"sequences", std::to_string(all.sequences)},
      {"effective_sequences", json::number(all.effective_sequences)},
      {"calibration", json::object(calibration, json::Layout::one_line)},
      {"match", node_table(all.match)},
      {"insert", node_table(all.insert)},
      {"transitions", node_table(all.transitions)}};
  return json::object(io::model_of_kind("profile", members)) + '\n';
}

void save(std::span<const Profile> profiles, const std::string& path) {
  const bool hmmer = lower_case(path).ends_with(".hmm");
  if (!hmmer && profiles.size() != 1) {
    fail("a JSON file holds one profile, not {}; save them under a name that ends in .hmm",
         profiles.size());
  }
  Output output(path);
  for (const Profile& one : profiles) output.write(hmmer ? to_hmmer(one) : to_json(one));
  output.commit();
}

void save(const Profile& profile, const std::string& path) { save({&profile, 1}, path); }

std::string summary(const Profile& profile) {
  const ProfileParameters& all = profile.parameters();
  const profile::Alphabet& alphabet = profile::Alphabet::of(all.molecule);
  std::string text = fmt::format("Profile {} of {}: {}, {:.2f} bits of information in each\n",
                                 io::in_quotes(profile.name()), alphabet.name(),
                                 io::counted(profile.length(), "node"),
                                 profile::mean_information(all.match, alphabet));
  if (!all.family.description.empty()) text += io::printable(all.family.description) + '\n';
  if (all.sequences > 0) {
    text += fmt::format("From {}, counted as {:.2f}\n", io::counted(all.sequences, "sequence"),
                        all.effective_sequences);
  }
  const std::string consensus = profile.consensus();
  for (std::size_t at = 0; at < consensus.size(); at += 60)
    text += fmt::format("{:6}  {}\n", at + 1, consensus.substr(at, 60));
  return text;
}

}  // namespace onegin
