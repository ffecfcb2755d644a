#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/output.hpp"
#include "onegin/profile.hpp"

// The files of profile HMMs (docs/profile.md). A path may be "-", and a file may be gzipped. Errors
// name the file and the line. An `encoding` is a name that iconv knows, or empty for UTF-8.

namespace onegin {

/// The records of a FASTA file, read as they are asked for. A name ends at the first space, and
/// a record without one is named by its place, such as "line-7".
SequenceSource open_fasta(const std::string& path, const std::string& encoding = "");
std::vector<NamedSequence> read_fasta(const std::string& path, const std::string& encoding = "");

/// What to call a family that has no name of its own: "globins" for "data/globins.sto".
std::string family_of_file(const std::string& path);

/// All those of a Stockholm file, or the one in aligned FASTA, A2M or A3M. One without a name takes
/// the file's.
std::vector<MultipleAlignment> read_alignments(const std::string& path,
                                               const std::string& encoding = "");
std::string to_stockholm(const MultipleAlignment& alignment);
std::string to_fasta(std::span<const NamedSequence> sequences);

/// All those of a HMMER3 file, or the one in a JSON file.
std::vector<Profile> load_profiles(const std::string& path);
/// The same for a file that has only one.
Profile load_profile(const std::string& path);
Profile profile_from_json(std::string_view text, const std::string& name = "the profile");
std::string to_json(const Profile& profile);
std::string to_hmmer(const Profile& profile);
/// As HMMER3 if the path ends in ".hmm", and otherwise as JSON, which holds one profile only.
void save(std::span<const Profile> profiles, const std::string& path);

void save(const Profile& profile, const std::string& path);
std::string summary(const Profile& profile);

/// CSV with a row for each hit, which gives the place of its best domain.
void write_hits(Output& output, std::span<const Profile> profiles, const ProfileHits& found);
/// CSV with a row for each domain.
void write_domains(Output& output, std::span<const Profile> profiles, const ProfileHits& found);

}  // namespace onegin
