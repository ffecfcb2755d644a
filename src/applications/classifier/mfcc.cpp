#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "onegin/audio.hpp"

namespace onegin {
namespace {

using std::numbers::pi;

constexpr double usual_emphasis = 0.97;  ///< At the front end's own rate.
constexpr double full_scale = 32768;     ///< Energies are those of 16-bit samples.
constexpr double least_energy = 1e-10;
constexpr double least_rate = 1000;
constexpr double most_rate = 1e6;
constexpr std::size_t most_filters = 256;

double to_mel(double hertz) { return 2595 * std::log10(1 + hertz / 700); }
double to_hertz(double mel) { return 700 * (std::pow(10, mel / 2595) - 1); }

/// Subtracts from each sample this much of the one before.
struct Emphasis {
  double weight;
  double rate;

  double gain(double hertz) const {
    return 1 + weight * weight - 2 * weight * std::cos(2 * pi * hertz / rate);
  }
};

/// Turns frames of sound at one rate into coefficients.
class Cepstrum {
 public:
  Cepstrum(const FrontEnd& front_end, double rate)
      : emphasis_{std::pow(usual_emphasis, static_cast<double>(front_end.rate) / rate), rate},
        taper_(std::max(2L, std::lround(front_end.window * rate))),
        frame_(std::bit_ceil(taper_.size())),
        filters_(front_end.filters),
        cosines_(Matrix::unset(front_end.filters, front_end.coefficients)) {
    fft_.SetFlag(Eigen::FFT<double>::HalfSpectrum);
    const auto last = static_cast<double>(taper_.size() - 1);
    for (std::size_t at = 0; at < taper_.size(); ++at) {
      taper_[at] = full_scale * (0.54 - 0.46 * std::cos(2 * pi * static_cast<double>(at) / last));
    }
    const auto count = static_cast<double>(filters_.size());
    for (std::size_t filter = 0; filter < filters_.size(); ++filter) {
      filters_[filter] = triangle(front_end, rate, static_cast<double>(filter));
      for (std::size_t order = 0; order < cosines_.columns(); ++order) {
        const double angle = pi * static_cast<double>(order * (2 * filter + 1)) / (2 * count);
        cosines_(filter, order) = std::sqrt((order == 0 ? 1 : 2) / count) * std::cos(angle);
      }
    }
  }

  std::size_t width() const { return taper_.size(); }

  /// Adds to `row` the coefficients of the frame that begins at `first`.
  void analyse(std::span<const double> samples, std::size_t first, std::span<double> row) {
    for (std::size_t at = 0; at < width(); ++at) {
      const double before = first + at == 0 ? 0 : samples[first + at - 1];
      frame_[at] = taper_[at] * (samples[first + at] - emphasis_.weight * before);
    }
    fft_.fwd(spectrum_, frame_);
    for (std::size_t filter = 0; filter < filters_.size(); ++filter) {
      double energy = 0;
      for (const auto& [bin, weight] : filters_[filter])
        energy += weight * std::norm(spectrum_[bin]);
      const double level = std::log(std::max(energy, least_energy));
      for (std::size_t order = 0; order < row.size(); ++order) {
        row[order] += level * cosines_(filter, order);
      }
    }
  }

 private:
  using Filter = std::vector<std::pair<std::size_t, double>>;

  /// A frame's energy grows with the rate, and pre-emphasis tilts each rate's spectrum differently.
  /// The weights undo both, which takes the place of resampling.
  Filter triangle(const FrontEnd& front_end, double rate, double index) const {
    const auto own_rate = static_cast<double>(front_end.rate);
    const auto size = static_cast<double>(frame_.size());
    const double spacing = to_mel(own_rate / 2) / static_cast<double>(filters_.size() + 1);
    const double low = to_hertz(index * spacing);
    const double peak = to_hertz((index + 1) * spacing);
    const double high = to_hertz((index + 2) * spacing);
    Filter filter;
    for (std::size_t bin = 0; bin <= frame_.size() / 2; ++bin) {
      const double hertz = static_cast<double>(bin) * rate / size;
      const double height = std::min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
      if (height <= 0) continue;
      const double tilt = Emphasis{usual_emphasis, own_rate}.gain(hertz) / emphasis_.gain(hertz);
      filter.emplace_back(bin, height * tilt * own_rate / rate / size);
    }
    return filter;
  }

  Emphasis emphasis_;
  std::vector<double> taper_;
  std::vector<double> frame_;  ///< Ends in zeros.
  std::vector<Filter> filters_;
  Matrix cosines_;
  Eigen::FFT<double> fft_;
  std::vector<std::complex<double>> spectrum_;
};

void check_rate(double rate) {
  if (!(rate >= least_rate && rate <= most_rate)) {
    fail("the rate is {} samples a second; it must be from {} to {}", rate, least_rate, most_rate);
  }
}

}  // namespace

void FrontEnd::check() const {
  check_rate(static_cast<double>(rate));
  if (coefficients == 0 || coefficients > filters || filters > most_filters) {
    fail("there are {} coefficients of {} filters; take from 1 to all of at most {} filters",
         coefficients, filters, most_filters);
  }
  if (!(window >= 0.001 && window <= 1 && step >= 0.001 && step <= 1)) {
    fail("the window is {} and the step {}; each must be from 0.001 to 1 second", window, step);
  }
}

std::vector<std::string> FrontEnd::names() const {
  std::vector<std::string> names;
  while (names.size() < coefficients) names.push_back(fmt::format("c{}", names.size()));
  return names;
}

Matrix mfcc(const Audio& audio, const FrontEnd& front_end) {
  front_end.check();
  check_rate(audio.rate);
  const std::span<const double> samples = audio.samples;
  for (std::size_t at = 0; at < samples.size(); ++at) {
    if (!(std::abs(samples[at]) < 1e100)) fail("sample {} is {}, not a sound", at, samples[at]);
  }
  Cepstrum cepstrum(front_end, audio.rate);
  const auto first_of = [&](std::size_t frame) -> std::size_t {
    return std::lround(static_cast<double>(frame) * front_end.step * audio.rate);
  };
  std::size_t frames = 0;
  while (first_of(frames) + cepstrum.width() <= samples.size()) ++frames;
  Matrix rows = Matrix::filled(frames, front_end.coefficients, 0);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const auto own = samples.subspan(first_of(frame), cepstrum.width());
    if (std::ranges::all_of(own, [](double sample) { return sample == 0; })) {
      std::ranges::fill(rows.row(frame), not_a_number);
    } else {
      cepstrum.analyse(samples, first_of(frame), rows.row(frame));
    }
  }
  return rows;
}

}  // namespace onegin
