#include "io/wfdb_signal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/flac_channel.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

struct Encoding {
  std::size_t format;
  std::size_t bits;
  /// Offset binary, and not two's complement.
  bool biased = false;
};

constexpr auto kEncodings = std::to_array<Encoding>({{16, 16},
                                                     {212, 12},
                                                     {80, 8, true},
                                                     {160, 16, true},
                                                     {24, 24},
                                                     {32, 32},
                                                     {508, 8},
                                                     {516, 16},
                                                     {524, 24}});
constexpr std::size_t kFirstFlacFormat = 500;

/// The sample at `index` in a run of bytes.
std::int64_t decode(const Encoding& encoding, std::span<const char> bytes, std::size_t index) {
  const auto byte = [bytes](std::size_t i) -> std::int64_t {
    return static_cast<unsigned char>(bytes[i]);
  };
  std::int64_t stored = 0;
  if (encoding.bits == 12) {
    // Two samples share three bytes. The middle byte holds the top four bits of each.
    const std::size_t at = index / 2 * 3;
    stored = index % 2 == 0 ? byte(at) | (byte(at + 1) & 0x0F) << 8
                            : byte(at + 2) | (byte(at + 1) & 0xF0) << 4;
  } else {
    const std::size_t width = encoding.bits / 8;
    for (std::size_t i = 0; i < width; ++i) stored |= byte(index * width + i) << (8 * i);
  }
  const std::int64_t half = std::int64_t{1} << (encoding.bits - 1);
  return (encoding.biased ? stored : stored ^ half) - half;
}

const Encoding* encoding_of(const WfdbSignal& signal) {
  return std::ranges::find(kEncodings, signal.format, &Encoding::format);
}

}  // namespace

InputFile open_wfdb_part(const std::filesystem::path& path, const Request& request) {
  // Opening a pipe or a device could wait for ever.
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) request.refuse("is no regular file");
  return {path, request};
}

WfdbSignalReader::WfdbSignalReader(const std::filesystem::path& folder, const WfdbHeader& header,
                                   std::size_t index, const Request& request)
    : signal_(header.signals[index]),
      file_(open_wfdb_part(folder / signal_.file,
                           {fmt::format("{}: line {}: signal file {}", request.name, signal_.line,
                                        printable(signal_.file)),
                            {}})) {
  if (encoding_of(signal_) == kEncodings.end()) {
    request.refuse(
        signal_.line,
        fmt::format("WFDB format {} can't be read, only 16, 24, 32, 80, 160, 212, 508, 516 and 524",
                    signal_.format));
  }
  const bool flac = signal_.format >= kFirstFlacFormat;
  for (std::size_t i = 0; i < header.signals.size(); ++i) {
    const WfdbSignal& other = header.signals[i];
    if (other.file != signal_.file) continue;
    if (other.format != signal_.format || (flac && other.per_frame != signal_.per_frame)) {
      request.refuse(other.line, "not a valid WFDB header: one file is given two formats");
    }
    if (stride_ == 0) signal_.byte_offset = other.byte_offset;
    if (i == index) slot_ = stride_;
    stride_ += other.per_frame;
  }
  const auto past_offset = [this](std::size_t size) {
    return size - std::min(size, signal_.byte_offset);
  };
  if (flac) {
    // Each signal has a channel, and the offset counts its samples.
    flac_ = std::make_unique<FlacChannel>(file_, slot_ / signal_.per_frame,
                                          stride_ / signal_.per_frame);
    stored_frames_ = flac_->length() > 0 ? past_offset(flac_->length()) / signal_.per_frame
                                         : header.frames.value_or(0);
  } else {
    stored_frames_ = past_offset(file_.size()) * 8 / encoding_of(signal_)->bits / stride_;
  }
  if (stored_frames_ < header.frames.value_or(1)) {
    file_.request().refuse(fmt::format("is cut short: it holds {} of {} samples", stored_frames_,
                                       header.frames.value_or(1)));
  }
}

WfdbSignalReader::~WfdbSignalReader() = default;

void WfdbSignalReader::read(std::size_t first_frame, std::span<double> samples) {
  first_frame += signal_.skew;
  if (first_frame >= stored_frames_) return;
  const std::size_t frames =
      std::min(samples.size() / signal_.per_frame, stored_frames_ - first_frame);
  const Encoding encoding = *encoding_of(signal_);
  // Reading starts at an even sample, where format 212 starts a byte.
  const std::size_t odd = first_frame * stride_ % 2;
  if (!flac_) {
    bytes_.resize(((odd + frames * stride_) * encoding.bits + 7) / 8);
    const std::size_t offset = (first_frame * stride_ - odd) * encoding.bits / 8;
    if (file_.read_at(signal_.byte_offset + offset, bytes_) < bytes_.size()) {
      file_.request().refuse("was cut short while it was read");
    }
  }
  // Every format marks a missing sample by its lowest value.
  const std::int64_t missing = -(std::int64_t{1} << (encoding.bits - 1));
  const std::size_t first_sample = signal_.byte_offset + first_frame * signal_.per_frame;
  for (std::size_t frame = 0, at = 0; frame < frames; ++frame) {
    for (std::size_t i = 0; i < signal_.per_frame; ++i, ++at) {
      const std::int64_t stored = flac_
                                      ? flac_->sample(first_sample + at)
                                      : decode(encoding, bytes_, odd + frame * stride_ + slot_ + i);
      if (stored != missing)
        samples[at] = (static_cast<double>(stored) - signal_.baseline) / signal_.gain;
    }
  }
}

}  // namespace samepulse::io
