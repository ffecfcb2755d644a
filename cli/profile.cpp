#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/profile_io.hpp"
#include "saving.hpp"

namespace onegin::cli {
namespace {

Option profile_argument(std::string& path) {
  return text("PROFILE", "FILE", path, "JSON or HMMER3");
}

Option fasta_argument(std::string& path) {
  return text("FASTA", "FILE", path, "Sequences, gzipped or not; - is standard input");
}

Option bounded_number(std::string names, std::optional<double>& target, double most,
                      std::string help) {
  return {std::move(names), "X", std::move(help), [&target, most](const std::string& value) {
            target = to_number(value);
            if (*target < 0 || *target > most) throw UsageError(value + " is out of range");
          }};
}

/// What `build` and `train` share.
struct ProfileMaking {
  std::string data_path;
  Saving saving;
  std::string name;
  std::string encoding;
  ProfileTraining training;
  bool unweighted = false;
  bool quiet = false;

  Options options(Option data) {
    ProfileOptions& estimation = training.estimation;
    return {std::move(data),
            text("-o,--output", "FILE", saving.path,
                 "Save the profile here: as HMMER3 if it ends in .hmm, or else as JSON"),
            text("--name", "TEXT", name, "By default the alignment's, or the file's"),
            choice<Molecule>("--molecule", "protein|dna|rna", estimation.molecule,
                             "By default as the letters suggest"),
            bounded_number(
                "--occupancy", estimation.occupancy, 1,
                "The part of the sequences that must fill a match column; by default RF or 0.5"),
            bounded_number("--effective-sequences", estimation.effective_sequences, 1e9,
                           "What the sequences count as; by default set for remote members"),
            flag("--unweighted", unweighted, "Similar sequences do not share their weight"),
            encoding_option(encoding),
            threads_option(training.threads),
            quiet_option(quiet)};
  }

  void build() {
    training.estimation.weighted = !unweighted;
    std::vector<Profile> profiles;
    for (MultipleAlignment& alignment : read_alignments(data_path, encoding)) {
      if (!name.empty()) alignment.family.name = name;
      profiles.push_back(build_profile(alignment, training.estimation));
    }
    finish(profiles);
  }

  void train() {
    training.estimation.weighted = !unweighted;
    training.name = name.empty() ? family_of_file(data_path) : name;
    saving.check();
    finish(std::vector{train_profile(read_fasta(data_path, encoding), training)});
  }

  void finish(std::span<const Profile> profiles) const {
    saving.keep(profiles);
    for (const Profile& one : profiles) saving.tell(summary(one));
  }
};

Command profile_build_command() {
  const auto making = std::make_shared<ProfileMaking>();
  return {"build", "Build a profile from a multiple alignment",
          "  onegin profile build globins.sto -o globins.json\n"
          "  onegin profile build motif.afa --molecule dna -o motif.hmm",
          making->options(
              text("ALIGNMENT", "FILE", making->data_path, "Stockholm, aligned FASTA, A2M or A3M")),
          [making] { making->build(); }};
}

Command profile_train_command() {
  const auto making = std::make_shared<ProfileMaking>();
  Command command{"train", "Train a profile from unaligned sequences",
                  "  onegin profile train globins.fa -o globins.json",
                  making->options(fasta_argument(making->data_path)),
                  [making] { making->train(); }};
  command.options.push_back(count("--starts", making->training.starts, 1,
                                  "Sequences to grow a profile from; by default 3"));
  return command;
}

/// What the commands that apply a profile share.
struct ProfileUse {
  std::string profile_path;
  std::string output_path;
  std::string name;
  std::string data_path;
  Input input;
  ProfileSearch search;
  bool fasta = false;
  bool domains = false;
  bool one_strand = false;
  bool keep_bias = false;

  Options options(Options own) {
    own.insert(own.begin(), {profile_argument(profile_path), fasta_argument(data_path),
                             output_option(output_path), name_option()});
    own.push_back(encoding_option(input.reading.encoding));
    own.push_back(threads_option(search.threads));
    own.push_back(quiet_option(input.quiet));
    return own;
  }

  Option name_option() {
    return text("--name", "TEXT", name, "Use only the profile of this name or accession");
  }

  std::vector<Profile> load() const {
    if (profile_path == "-" && data_path == "-")
      throw UsageError("only one file can be standard input");
    std::vector<Profile> profiles = load_profiles(profile_path);
    std::erase_if(profiles, [&](const Profile& one) {
      return !name.empty() && one.name() != name && one.parameters().family.accession != name;
    });
    if (profiles.empty()) throw Error(profile_path + " has no profile named \"" + name + '"');
    return profiles;
  }

  void run_search() {
    if (search.evalue == 0) throw UsageError("--evalue must be above 0");
    search.both_strands = !one_strand;
    search.correct_bias = !keep_bias;
    const std::vector<Profile> profiles = load();
    Output output(output_path);
    const ProfileHits found =
        onegin::search(profiles, open_fasta(data_path, input.reading.encoding), search);
    input.warn(found.warnings);
    (domains ? write_domains : write_hits)(output, profiles, found);
    output.commit();
  }

  void run_align() const {
    const std::vector<Profile> profiles = load();
    if (profiles.size() > 1)
      throw UsageError(profile_path + " has several profiles; choose one with --name");
    const MultipleAlignment result =
        align(profiles[0], read_fasta(data_path, input.reading.encoding), {search.threads});
    write_file(output_path, fasta ? to_fasta(result.rows) : to_stockholm(result));
  }
};

Command profile_search_command() {
  const auto use = std::make_shared<ProfileUse>();
  ProfileSearch& search = use->search;
  return {
      "search", "Find the members of a family among sequences",
      "  onegin profile search globins.json proteins.fa.gz\n"
      "  onegin profile search Pfam-A.hmm proteins.fa --domains --evalue 1e-3",
      use->options(
          {number("-E,--evalue", search.evalue, "The largest that makes a hit; by default 10"),
           flag("--max", search.max, "No filter, and a row for every sequence"),
           flag("--domains", use->domains, "A row for each domain"),
           choice<SearchMode>(
               "--mode", "local|global", search.mode,
               "Whether a domain may match only a part of the profile; by default local"),
           flag("--one-strand", use->one_strand, "Leave out the reverse complement of DNA or RNA"),
           flag("--keep-bias", use->keep_bias, "Do not correct E-values for composition")}),
      [use] { use->run_search(); }};
}

Command profile_align_command() {
  const auto use = std::make_shared<ProfileUse>();
  return {"align", "Align sequences to a profile",
          "  onegin profile align globins.json globins.fa -o globins.sto",
          use->options(
              {choice<bool>("--format", "stockholm|fasta", use->fasta, "By default stockholm")}),
          [use] { use->run_align(); }};
}

Command profile_convert_command() {
  const auto use = std::make_shared<ProfileUse>();
  return {
      "convert",
      "Convert a profile between JSON and HMMER3",
      "  onegin profile convert globins.json -o globins.hmm\n"
      "  onegin profile convert Pfam-A.hmm --name Globin -o globin.json",
      {profile_argument(use->profile_path), output_option(use->output_path), use->name_option()},
      [use] { save(use->load(), use->output_path); }};
}

Command profile_show_command() {
  const auto use = std::make_shared<ProfileUse>();
  return {"show",
          "Describe the profiles in a file",
          "  onegin profile show globins.hmm",
          {profile_argument(use->profile_path), use->name_option()},
          [use] {
            for (const Profile& one : use->load()) write_file("-", summary(one));
          }};
}

}  // namespace

Command profile_command() {
  return {.name = "profile",
          .summary = "Profile HMMs of protein and DNA families",
          .examples =
              "  onegin profile build globins.sto -o globins.json\n"
              "  onegin profile search globins.json proteins.fa",
          .commands = {profile_build_command(), profile_train_command(), profile_search_command(),
                       profile_align_command(), profile_convert_command(), profile_show_command()}};
}

}  // namespace onegin::cli
