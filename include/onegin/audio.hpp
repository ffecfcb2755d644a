#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "onegin/matrix.hpp"

// Sound, and the features by which it is classified (docs/classify.md).

namespace onegin {

struct Audio {
  std::vector<double> samples;  ///< Of one channel, with full scale at 1.
  double rate = 0;              ///< Samples a second.
};

/// Reads a WAV file, and averages its channels; "-" is standard input. Throws Error with the file
/// and the cause, also if it is cut short.
Audio read_wav(const std::string& path);

/// How sound becomes rows of mel-frequency cepstral coefficients.
struct FrontEnd {
  /// The filters reach up to half of this. Sound of any higher rate gives nearly the same features.
  std::size_t rate = 8000;
  std::size_t coefficients = 13;
  std::size_t filters = 26;
  double window = 0.025;  ///< The seconds that a frame covers.
  double step = 0.01;     ///< The seconds from one frame to the next.

  /// Throws Error if a setting is out of range.
  void check() const;
  /// "c0", "c1", and so on.
  std::vector<std::string> names() const;

  bool operator==(const FrontEnd&) const = default;
};

/// A row for each whole frame, so none for sound that is shorter than one. A frame of nothing
/// but zeros is padding, and its row is missing (NaN).
Matrix mfcc(const Audio& audio, const FrontEnd& front_end = {});

}  // namespace onegin
