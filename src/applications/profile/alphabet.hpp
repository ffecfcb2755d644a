#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "onegin/profile.hpp"

namespace onegin::profile {

using Code = std::uint8_t;
using Codes = std::span<const Code>;

/// The letters of a molecule. Its residues have the first codes, and the letters that stand for
/// several of them, or for none, have the next.
class Alphabet {
 public:
  static constexpr Code gap = 64;

  static const Alphabet& of(Molecule molecule);

  std::string_view name() const { return name_; }
  std::string_view residues() const { return residues_; }
  std::size_t size() const { return residues_.size(); }
  std::size_t codes() const { return shares_.rows(); }
  /// The frequencies of the residues in unrelated sequences.
  std::span<const double> background() const { return background_; }
  /// The probability of each residue given the code; zeros for "*".
  std::span<const double> shares(Code code) const { return shares_.row(code); }

  Code code(char letter) const { return codes_[static_cast<unsigned char>(letter)]; }
  /// Appends the codes of all but the gaps. Throws Error at a letter that has none.
  void encode(const NamedSequence& sequence, std::vector<Code>& codes) const;
  /// Throws the same.
  void check(const NamedSequence& sequence) const;
  /// Of DNA or RNA.
  std::vector<Code> reverse_complement(Codes codes) const;

 private:
  static constexpr Code unknown = 128;

  /// Each of `others` is a letter and then the residues that it stands for.
  Alphabet(std::string_view name, std::string_view residues, std::span<const double> background,
           std::span<const std::string_view> others);
  void assign(char letter, Code code);

  std::string_view name_;
  std::string_view residues_;
  std::span<const double> background_;
  Matrix shares_;
  std::array<Code, 256> codes_;
};

inline bool is_gap(char letter) {
  return letter == '-' || letter == '.' || letter == '_' || letter == '~' || letter == ' ' ||
         letter == '\t';
}

Molecule guess_molecule(std::span<const NamedSequence> sequences);

/// Of each match state against the background, in bits.
std::vector<double> information(const Matrix& match, const Alphabet& alphabet);
double mean_information(const Matrix& match, const Alphabet& alphabet);

}  // namespace onegin::profile
