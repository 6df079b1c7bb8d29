#pragma once

#include <FLAC/stream_decoder.h>

#include <cstdint>
#include <vector>

#include "io/input_file.hpp"
#include "io/owned.hpp"

namespace samepulse::io {

/// One channel of a FLAC file, read from front to back. A failure is refused in the file's name.
class FlacChannel {
 public:
  /// The file must outlive it, and have that many channels.
  FlacChannel(const InputFile& file, std::size_t channel, std::size_t channels);
  FlacChannel(const FlacChannel&) = delete;
  FlacChannel& operator=(const FlacChannel&) = delete;

  /// 0 if the file doesn't say.
  [[nodiscard]] std::size_t length() const {
    return FLAC__stream_decoder_get_total_samples(decoder_.get());
  }
  /// `index` never goes back.
  std::int32_t sample(std::size_t index);

 private:
  [[noreturn]] void refuse() const;

  const InputFile& file_;
  std::size_t channel_;
  std::size_t channels_;
  Owned<FLAC__StreamDecoder, FLAC__stream_decoder_delete> decoder_;
  /// The latest block, and the index of its first sample.
  std::vector<std::int32_t> block_;
  std::size_t first_ = 0;
  bool damaged_ = false;
};

}  // namespace samepulse::io
