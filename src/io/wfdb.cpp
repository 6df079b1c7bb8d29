#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/formats.hpp"
#include "io/input_error.hpp"
#include "io/wfdb_header.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

struct Encoding {
  std::size_t format;
  std::size_t bits;
  /// Offset binary, and not two's complement.
  bool biased = false;
};

constexpr std::array<Encoding, 6> kEncodings{
    {{16, 16}, {212, 12}, {80, 8, true}, {160, 16, true}, {24, 24}, {32, 32}}};

/// The sample at `index` in a run of bytes. Every format marks a missing one by its lowest value.
double decode(const Encoding& encoding, std::span<const char> bytes, std::size_t index) {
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
  const std::int64_t value = (encoding.biased ? stored : stored ^ half) - half;
  return value == -half ? kMissing : static_cast<double>(value);
}

InputFile open_signal_file(const fs::path& folder, const WfdbSignal& signal,
                           const Request& header) {
  const Request request{
      fmt::format("{}: line {}: signal file {}", header.name, signal.line, printable(signal.file)),
      {}};
  // Opening a pipe or a device could wait for ever.
  std::error_code ignored;
  if (fs::is_other(folder / signal.file, ignored)) request.refuse("is no regular file");
  return {folder / signal.file, request};
}

/// One signal of a file in which several may take turns.
class SignalReader {
 public:
  SignalReader(const fs::path& folder, const WfdbHeader& header, std::size_t index,
               const Request& request)
      : signal_(header.signals[index]), file_(open_signal_file(folder, signal_, request)) {
    const auto* const encoding = std::ranges::find(kEncodings, signal_.format, &Encoding::format);
    if (encoding == kEncodings.end()) {
      request.refuse(signal_.line,
                     fmt::format("WFDB format {} can't be read, only 16, 24, 32, 80, 160 and 212",
                                 signal_.format));
    }
    encoding_ = *encoding;
    for (std::size_t i = 0; i < header.signals.size(); ++i) {
      const WfdbSignal& other = header.signals[i];
      if (other.file != signal_.file) continue;
      if (other.format != signal_.format) {
        request.refuse(other.line, "not a valid WFDB header: one file is given two formats");
      }
      if (stride_ == 0) signal_.byte_offset = other.byte_offset;
      if (i == index) slot_ = stride_;
      stride_ += other.per_frame;
    }
    const std::size_t bytes = file_.size() - std::min(file_.size(), signal_.byte_offset);
    stored_frames_ = bytes * 8 / encoding_.bits / stride_;
    if (stored_frames_ < header.frames.value_or(1)) {
      file_.request().refuse(fmt::format("is cut short: it holds {} of {} samples", stored_frames_,
                                         header.frames.value_or(1)));
    }
  }

  [[nodiscard]] std::size_t stored_frames() const { return stored_frames_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

  void read(std::size_t first_frame, std::size_t frames, std::vector<double>& samples) {
    samples.assign(frames * signal_.per_frame, kMissing);
    first_frame += signal_.skew;
    if (first_frame >= stored_frames_) return;
    frames = std::min(frames, stored_frames_ - first_frame);
    // Reading starts at an even sample, where format 212 starts a byte.
    const std::size_t odd = first_frame * stride_ % 2;
    bytes_.resize(((odd + frames * stride_) * encoding_.bits + 7) / 8);
    const std::size_t offset = (first_frame * stride_ - odd) * encoding_.bits / 8;
    if (file_.read_at(signal_.byte_offset + offset, bytes_) < bytes_.size()) {
      file_.request().refuse("was cut short while it was read");
    }
    auto sample = samples.begin();
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (std::size_t i = 0; i < signal_.per_frame; ++i) {
        const double stored = decode(encoding_, bytes_, odd + frame * stride_ + slot_ + i);
        *sample++ = (stored - signal_.baseline) / signal_.gain;
      }
    }
  }

 private:
  WfdbSignal signal_;
  InputFile file_;
  Encoding encoding_{};
  /// The samples in a frame of the file, and this signal's place among them.
  std::size_t stride_ = 0;
  std::size_t slot_ = 0;
  std::size_t stored_frames_ = 0;
  std::vector<char> bytes_;
};

class WfdbSource final : public BlockSource {
 public:
  WfdbSource(const fs::path& path, const Request& request) {
    const WfdbHeader header = read_wfdb_header(path, request);
    std::vector<Channel> all;
    for (const WfdbSignal& signal : header.signals) {
      const std::size_t i = all.size();
      all.push_back({signal.name.empty() ? fmt::format("signal {}", i + 1) : signal.name,
                     i,
                     {},
                     signal.unit});
    }
    std::vector<Channel> channels = choose_channels(all, request);
    const std::size_t per_frame = header.signals[channels.front().index].per_frame;
    std::erase_if(channels,
                  [&](const Channel& c) { return header.signals[c.index].per_frame != per_frame; });

    std::optional<double> rate_hz = header.rate_hz;
    if (rate_hz) *rate_hz *= static_cast<double>(per_frame);
    info_ = {.format = "WFDB",
             .rate_hz = request.rate_hz(rate_hz),
             .channels = names_of(channels),
             .polarity = request.polarity(),
             .calendar_offset_s = header.start_s,
             .longest_pause_s = request.options.longest_pause_s};
    for (const Channel& channel : channels) {
      signals_.emplace_back(path.parent_path(), header, channel.index, request);
    }
    frames_ = header.frames.value_or(signals_.front().stored_frames());
    open_roles(find_roles(all, channels, request), path.parent_path(), header, request);
  }

 private:
  /// Motion and contact often have files of their own. The pulse is read without those.
  void open_roles(std::span<const RoleChannel> roles, const fs::path& folder,
                  const WfdbHeader& header, const Request& request) {
    while (!roles.empty()) {
      const auto together = roles.first(roles.front().role == Role::motion_x ? 3 : 1);
      roles = roles.subspan(together.size());
      try {
        for (const RoleChannel& role : together) {
          signals_.emplace_back(folder, header, role.index, request);
        }
        roles_.insert(roles_.end(), together.begin(), together.end());
      } catch (const InputError&) {
        while (signals_.size() > info_.channels.size() + roles_.size()) signals_.pop_back();
      }
    }
    info_.others = others_of(roles_);
  }

  void read_block(Block& block) override {
    constexpr std::size_t kBlockSamples = 16'384;
    const std::size_t widest =
        std::ranges::max_element(signals_, {}, &SignalReader::stride)->stride();
    const std::size_t count = std::min(frames_ - position_, kBlockSamples / widest + 1);
    for (std::size_t c = 0; c < signals_.size(); ++c) signals_[c].read(position_, count, block[c]);
    position_ += count;
  }

  std::vector<SignalReader> signals_;
  std::size_t frames_ = 0;
  std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_wfdb(const fs::path& header, const Request& request) {
  return std::make_unique<WfdbSource>(header, request);
}

}  // namespace samepulse::io
