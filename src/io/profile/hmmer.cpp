#include <charconv>
#include <cmath>
#include <map>

#include "applications/profile/alphabet.hpp"
#include "applications/profile/build.hpp"
#include "base/numbers.hpp"
#include "io/lines.hpp"
#include "io/profile/file.hpp"
#include "io/profile/words.hpp"
#include "onegin/profile_io.hpp"

// The text format of HMMER3, in which a probability is minus its natural log, or "*" for zero.

namespace onegin {
namespace {

using io::take_word;

constexpr std::array<std::string_view, 3> hmmer_alphabets{"amino", "dna", "rna"};

/// One profile, from after its first line.
class HmmerReader {
 public:
  explicit HmmerReader(io::Lines& lines) : lines_(lines) {}

  Profile read() {
    while (read_header_line()) {
    }
    if (nodes_ == 0 || residues_ == 0) lines_.refuse("LENG and ALPH must come before the nodes");
    advance("the nodes");  // The names of the moves.
    for (std::size_t node = 0; node <= nodes_; ++node) read_node(node);
    advance("the closing //");
    if (take_word(line_) != "//")
      lines_.refuse("expected // after node {}, which LENG says is the last", nodes_);
    result_.match = {nodes_, residues_, match_};
    result_.insert = {nodes_ + 1, residues_, insert_};
    result_.transitions = {nodes_ + 1, ProfileParameters::moves, moves_};
    if (locations_.contains("MSV") && locations_.contains("VITERBI") &&
        locations_.contains("FORWARD")) {
      result_.calibration = {slope_, locations_["MSV"], locations_["VITERBI"],
                             locations_["FORWARD"]};
    }
    try {
      return Profile(std::move(result_));
    } catch (const Error& error) {
      lines_.refuse("{}", error.what());
    }
  }

 private:
  void advance(std::string_view wanted) {
    do {
      if (!lines_.next(line_)) lines_.refuse("the file ends before {}; is it cut short?", wanted);
    } while (io::trimmed(line_).empty());
  }

  template <class Number>
  Number take_number() {
    const std::string_view word = take_word(line_);
    if (word.empty()) lines_.refuse("the line has too few numbers; is the file cut short?");
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) {
      lines_.refuse("expected a number, not {}", io::in_quotes(word));
    }
    return value;
  }

  bool read_header_line() {
    advance("the nodes");
    const std::string_view tag = take_word(line_);
    if (tag == "NAME") result_.family.name = line_;
    if (tag == "ACC") result_.family.accession = line_;
    if (tag == "DESC") result_.family.description = line_;
    if (tag == "LENG") nodes_ = take_number<std::uint32_t>();
    if (tag == "NSEQ") result_.sequences = take_number<std::uint32_t>();
    if (tag == "EFFN") result_.effective_sequences = take_number<double>();
    if (tag == "ALPH") {
      const auto* found =
          std::find(hmmer_alphabets.begin(), hmmer_alphabets.end(), lower_case(line_));
      if (found == hmmer_alphabets.end())
        lines_.refuse("the alphabet is {}, not amino, DNA or RNA", io::in_quotes(line_));
      result_.molecule = static_cast<Molecule>(found - hmmer_alphabets.begin());
      residues_ = profile::Alphabet::of(result_.molecule).size();
    }
    if (tag == "STATS" && take_word(line_) == "LOCAL") {
      double& location = locations_[std::string(take_word(line_))];
      location = take_number<double>();
      slope_ = take_number<double>();
    }
    return tag != "HMM";
  }

  /// The file has five decimals, so the sum is made exact.
  void take_distribution(std::size_t size, std::vector<double>& values) {
    for (std::size_t at = 0; at < size; ++at) {
      const bool zero = io::trimmed(line_).starts_with('*') && take_word(line_) == "*";
      values.push_back(zero ? 0 : std::exp(-take_number<double>()));
    }
    const std::span<double> added = std::span(values).last(size);
    const double total = sum(added);
    if (std::abs(total - 1) > 0.01)
      lines_.refuse("these probabilities sum to {:.4g}, not 1", total);
    for (double& value : added) value /= total;
  }

  void read_node(std::size_t node) {
    const std::string wanted = fmt::format("the end of node {} of {}", node, nodes_);
    advance(wanted);
    if (node > 0) {
      if (take_word(line_) != std::to_string(node))
        lines_.refuse("expected node {} of {}", node, nodes_);
      take_distribution(residues_, match_);
    }
    if (node > 0 || io::trimmed(line_).starts_with("COMPO")) advance(wanted);
    take_distribution(residues_, insert_);
    advance(wanted);
    for (std::size_t group = 1; group < profile::move_groups.size(); ++group) {
      take_distribution(profile::move_groups[group] - profile::move_groups[group - 1], moves_);
    }
  }

  io::Lines& lines_;
  std::string_view line_;
  ProfileParameters result_;
  std::size_t nodes_ = 0;
  std::size_t residues_ = 0;
  std::vector<double> match_;
  std::vector<double> insert_;
  std::vector<double> moves_;
  std::map<std::string, double> locations_;
  double slope_ = 0;
};

std::string hmmer_row(std::string_view label, std::span<const double> probabilities) {
  std::string text = fmt::format("{:>7} ", label);
  for (const double value : probabilities) {
    text +=
        value > 0 ? fmt::format(" {:8.5f}", std::abs(std::log(value))) : fmt::format(" {:>8}", '*');
  }
  return text;
}

std::string hmmer_header(const Profile& one) {
  const ProfileParameters& all = one.parameters();
  const FamilyName& family = all.family;
  std::string text = fmt::format("HMMER3/f [onegin]\nNAME  {}\n", io::one_word(family.name));
  if (!family.accession.empty()) text += fmt::format("ACC   {}\n", io::one_word(family.accession));
  if (!family.description.empty())
    text += fmt::format("DESC  {}\n", io::on_one_line(family.description));
  text += fmt::format(
      "LENG  {}\nALPH  {}\nRF    no\nMM    no\nCONS  yes\nCS    no\nMAP   no\n", one.length(),
      all.molecule == Molecule::protein ? "amino" : profile::Alphabet::of(all.molecule).name());
  if (all.sequences > 0) text += fmt::format("NSEQ  {}\n", all.sequences);
  if (all.effective_sequences > 0) text += fmt::format("EFFN  {:f}\n", all.effective_sequences);
  const ProfileCalibration& fitted = *all.calibration;
  for (const auto& [score, location] : {std::pair{"MSV", fitted.ungapped},
                                        {"VITERBI", fitted.viterbi},
                                        {"FORWARD", fitted.forward}}) {
    text += fmt::format("STATS LOCAL {:8} {:8.4f} {:8.5f}\n", score, location, fitted.slope);
  }
  text += "HMM     ";
  for (const char letter : one.residues()) text += fmt::format("{:>6}   ", letter);
  return text + "\n            m->m     m->i     m->d     i->m     i->i     d->m     d->d\n";
}

}  // namespace

std::vector<Profile> io::read_hmmer(Source& source) {
  Lines lines(source);
  std::vector<Profile> profiles;
  for (std::string_view line; lines.next(line);) {
    if (trimmed(line).empty()) continue;
    if (!line.starts_with("HMMER3/"))
      lines.refuse("not a profile, which begins with \"HMMER3/\" or, in JSON, with {{");
    profiles.push_back(HmmerReader(lines).read());
  }
  if (profiles.empty()) fail("{} is empty", source.name());
  return profiles;
}

std::string to_hmmer(const Profile& profile) {
  const ProfileParameters& all = profile.parameters();
  std::vector<double> composition(all.match.columns());
  for (std::size_t at = 0; at < all.match.values().size(); ++at) {
    composition[at % composition.size()] +=
        all.match.values()[at] / static_cast<double>(profile.length());
  }
  std::string text = hmmer_header(profile) + hmmer_row("COMPO", composition) + '\n';
  const std::string consensus = profile.consensus();
  for (std::size_t node = 0; node <= profile.length(); ++node) {
    if (node > 0) {
      text += fmt::format("{}      - {} - - -\n",
                          hmmer_row(std::to_string(node), all.match.row(node - 1)),
                          consensus[node - 1]);
    }
    text += fmt::format("{}\n{}\n", hmmer_row("", all.insert.row(node)),
                        hmmer_row("", all.transitions.row(node)));
  }
  return text + "//\n";
}

}  // namespace onegin
