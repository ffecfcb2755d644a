#include "applications/profile/alphabet.hpp"

#include <algorithm>
#include <cctype>
#include <numbers>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "base/special.hpp"

namespace onegin::profile {
namespace {

/// Those of Swiss-Prot 50.8, against which the scores of HMMER3 profiles are defined.
constexpr std::array amino_frequencies{0.0787945, 0.0151600, 0.0535222, 0.0668298, 0.0397062,
                                       0.0695071, 0.0229198, 0.0590092, 0.0594422, 0.0963728,
                                       0.0237718, 0.0414386, 0.0482904, 0.0395639, 0.0540978,
                                       0.0683364, 0.0540687, 0.0673417, 0.0114135, 0.0304133};
constexpr std::array base_frequencies{0.25, 0.25, 0.25, 0.25};

constexpr std::array<std::string_view, 7> amino_letters{
    "BDN", "JIL", "ZEQ", "OK", "UC", "XACDEFGHIKLMNPQRSTVWY", "*"};
constexpr std::array<std::string_view, 15> base_letters{"TU",   "UT",   "RAG",   "YCT",   "MAC",
                                                        "KGT",  "SCG",  "WAT",   "HACT",  "BCGT",
                                                        "VACG", "DAGT", "NACGT", "XACGT", "*"};

}  // namespace

const Alphabet& Alphabet::of(Molecule molecule) {
  static const std::array all{
      Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY", amino_frequencies, amino_letters),
      Alphabet("DNA", "ACGT", base_frequencies, base_letters),
      Alphabet("RNA", "ACGU", base_frequencies, base_letters)};
  return all[static_cast<std::size_t>(molecule)];
}

Alphabet::Alphabet(std::string_view name, std::string_view residues,
                   std::span<const double> background, std::span<const std::string_view> others)
    : name_(name), residues_(residues), background_(background) {
  for (std::size_t letter = 0; letter < codes_.size(); ++letter) {
    codes_[letter] = is_gap(static_cast<char>(letter)) ? gap : unknown;
  }
  std::vector<double> shares(size() * size());
  for (std::size_t residue = 0; residue < size(); ++residue) {
    assign(residues[residue], residue);
    shares[residue * size() + residue] = 1;
  }
  for (const std::string_view other : others) {
    if (code(other[0]) != unknown) continue;
    if (other.size() == 2) {
      assign(other[0], code(other[1]));
      continue;
    }
    assign(other[0], shares.size() / size());
    std::vector<double> row(size());
    for (const char letter : other.substr(1)) row[code(letter)] = background[code(letter)];
    for (const double share : row) shares.push_back(share > 0 ? share / sum(row) : 0);
  }
  shares_ = Matrix(shares.size() / size(), size(), shares);
}

void Alphabet::assign(char letter, Code code) {
  codes_[std::toupper(letter)] = codes_[std::tolower(letter)] = code;
}

void Alphabet::encode(const NamedSequence& sequence, std::vector<Code>& codes) const {
  const std::size_t first = codes.size();
  codes.resize(first + sequence.letters.size());
  Code* next = codes.data() + first;
  Code seen = 0;
  for (const char letter : sequence.letters) seen |= * next++ = code(letter);
  if ((seen & unknown) != 0) check(sequence);
  if ((seen & gap) != 0)
    codes.erase(std::remove(codes.begin() + first, codes.end(), gap), codes.end());
}

void Alphabet::check(const NamedSequence& sequence) const {
  const std::string_view letters = sequence.letters;
  for (std::size_t at = 0; at < letters.size(); ++at) {
    if (code(letters[at]) != unknown) continue;
    fail("sequence {:?}{}, position {}: {:?} is not a letter of {}", sequence.name,
         sequence.line > 0 ? fmt::format(" from line {}", sequence.line) : "", at + 1,
         letters.substr(at, 1), name_);
  }
}

std::vector<Code> Alphabet::reverse_complement(Codes codes) const {
  constexpr std::string_view letters = "ACGTRYMKSWHBVDNX*";
  constexpr std::string_view partners = "TGCAYRKMSWDVBHNX*";
  std::array<Code, letters.size()> complements{};
  for (std::size_t at = 0; at < letters.size(); ++at) {
    complements[code(letters[at])] = code(partners[at]);
  }
  std::vector<Code> result(codes.size());
  std::transform(codes.rbegin(), codes.rend(), result.begin(),
                 [&](Code one) { return complements[one]; });
  return result;
}

Molecule guess_molecule(std::span<const NamedSequence> sequences) {
  std::array<std::size_t, 256> counts{};
  for (const NamedSequence& sequence : sequences) {
    for (const unsigned char letter : sequence.letters) ++counts[std::toupper(letter)];
  }
  const auto count = [&](std::string_view letters) {
    std::size_t total = 0;
    for (const unsigned char letter : letters) total += counts[letter];
    return total;
  };
  // These are a third of a protein's letters. A stray one among bases is a mistake, to be reported.
  const std::size_t only_amino = count("EFIJLOPQZ");
  const std::size_t bases = count("ACGTUN");
  if (50 * only_amino > bases || 2 * count("RYMKSWHBVD") > bases) return Molecule::protein;
  return count("U") > count("T") ? Molecule::rna : Molecule::dna;
}

std::vector<double> information(const Matrix& match, const Alphabet& alphabet) {
  std::vector<double> bits(match.rows());
  for (std::size_t node = 0; node < match.rows(); ++node) {
    for (std::size_t at = 0; at < alphabet.size(); ++at) {
      bits[node] += times_log(match(node, at), match(node, at) / alphabet.background()[at]) /
                    std::numbers::ln2;
    }
  }
  return bits;
}

double mean_information(const Matrix& match, const Alphabet& alphabet) {
  return sum(information(match, alphabet)) / static_cast<double>(match.rows());
}

}  // namespace onegin::profile
