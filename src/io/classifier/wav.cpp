#include <sndfile.h>

#include <memory>
#include <numeric>

#include "base/fail.hpp"
#include "onegin/audio.hpp"

namespace onegin {
namespace {

/// libsndfile takes a file that was cut short for a shorter sound, so the header is asked as well.
/// Programs that write to a pipe cannot know the size, and give 0 or nearly the most there is.
void check_whole(SNDFILE* file, const SF_INFO& info, std::size_t frames, const std::string& name) {
  constexpr unsigned unknown_size = 0x7FFF0000;
  const auto bytes_per_second = static_cast<double>(sf_current_byterate(file));
  SF_CHUNK_INFO chunk{"data", 4};
  const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file, &chunk);
  if (found == nullptr || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR ||
      chunk.datalen >= unknown_size || bytes_per_second <= 0) {
    return;
  }
  // Compressed sound comes in blocks, and its rate in bytes is rounded.
  const int encoding = info.format & SF_FORMAT_SUBMASK;
  const double slack = encoding <= SF_FORMAT_ALAW ? 0 : 0.01;
  const auto promised =
      static_cast<std::size_t>((1 - slack) * chunk.datalen * info.samplerate / bytes_per_second);
  if (frames < promised) {
    fail("{}, sample {}: the file is truncated; its header promises {} samples", name, frames,
         promised);
  }
}

}  // namespace

Audio read_wav(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.c_str(), SFM_READ, &info),
                                                         sf_close);
  if (!file) fail("{}: cannot be read as a WAV file: {}", name, sf_strerror(nullptr));
  constexpr sf_count_t block_frames = 1024;
  std::vector<double> block(block_frames * info.channels);
  Audio audio{.rate = static_cast<double>(info.samplerate)};
  for (sf_count_t frames; (frames = sf_readf_double(file.get(), block.data(), block_frames)) > 0;) {
    for (sf_count_t frame = 0; frame < frames; ++frame) {
      const double* first = &block[frame * info.channels];
      audio.samples.push_back(std::reduce(first, first + info.channels) / info.channels);
    }
  }
  if (sf_error(file.get()) != SF_ERR_NO_ERROR) {
    fail("{}, sample {}: {}", name, audio.samples.size(), sf_strerror(file.get()));
  }
  check_whole(file.get(), info, audio.samples.size(), name);
  return audio;
}

}  // namespace onegin
