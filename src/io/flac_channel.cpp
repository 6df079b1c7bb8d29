#include "io/flac_channel.hpp"

#include <fmt/core.h>

#include <new>

namespace samepulse::io {

FlacChannel::FlacChannel(const InputFile& file, std::size_t channel, std::size_t channels)
    : file_(file), channel_(channel), channels_(channels), decoder_(FLAC__stream_decoder_new()) {
  if (!decoder_) throw std::bad_alloc();
  // With room for the longest block, nothing throws through libFLAC.
  block_.reserve(FLAC__MAX_BLOCK_SIZE);
  const auto on_block = [](const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                           const FLAC__int32* const* samples, void* data) {
    auto& self = *static_cast<FlacChannel*>(data);
    const FLAC__FrameHeader& header = frame->header;
    self.first_ += self.block_.size();
    self.block_.clear();
    if (self.damaged_ || header.channels != self.channels_ ||
        header.number.sample_number != self.first_)
      return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    self.block_.assign(samples[self.channel_], samples[self.channel_] + header.blocksize);
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  };
  const auto on_error = [](const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* data) {
    static_cast<FlacChannel*>(data)->damaged_ = true;
  };
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  if (FLAC__stream_decoder_init_file(decoder_.get(), path.c_str(), on_block, nullptr, on_error,
                                     this) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
    refuse();
  }
  sample(0);
}

std::int32_t FlacChannel::sample(std::size_t index) {
  // A signal that stands still packs a few hundred samples into a byte.
  constexpr std::size_t kMostPerByte = 2000;
  while (index >= first_ + block_.size()) {
    if (first_ > kMostPerByte * file_.size()) {
      file_.request().refuse(
          fmt::format("unpacks to more than the limit of {} samples a byte", kMostPerByte));
    }
    if (FLAC__stream_decoder_get_state(decoder_.get()) == FLAC__STREAM_DECODER_END_OF_STREAM ||
        FLAC__stream_decoder_process_single(decoder_.get()) == 0 || damaged_) {
      refuse();
    }
  }
  return block_[index - first_];
}

void FlacChannel::refuse() const {
  file_.request().refuse(
      fmt::format("is no FLAC file of {} signals, or is damaged or cut short after {} samples",
                  channels_, first_ + block_.size()));
}

}  // namespace samepulse::io
