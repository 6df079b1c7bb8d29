#include <fmt/core.h>

#include <algorithm>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/formats.hpp"
#include "io/input_error.hpp"
#include "io/wfdb_signal.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGap = "~";

std::vector<Channel> channels_of(const WfdbHeader& header) {
  std::vector<Channel> all;
  for (const WfdbSignal& signal : header.signals) {
    const std::size_t i = all.size();
    all.push_back(
        {signal.name.empty() ? fmt::format("signal {}", i + 1) : signal.name, i, {}, signal.unit});
  }
  return all;
}

/// A record, or the segments of one, each of which may have only some of its signals.
class WfdbSource final : public BlockSource {
 public:
  WfdbSource(const fs::path& path, const Request& request)
      : folder_(path.parent_path()), request_(request), record_(read_wfdb_header(path, request)) {
    // The first segment lists every signal, be it only a layout or the first with samples.
    const auto first =
        std::ranges::find_if(record_.segments, [](const auto& s) { return s.name != kGap; });
    layout_ = first == record_.segments.end() ? record_ : header_of(*first);
    const std::vector<Channel> all = channels_of(layout_);
    std::vector<Channel> channels = choose_channels(all, request);
    per_frame_ = layout_.signals[channels.front().index].per_frame;
    std::erase_if(channels, [&](const Channel& c) {
      return layout_.signals[c.index].per_frame != per_frame_;
    });
    info_ = {.format = "WFDB",
             .rate_hz = request.rate_hz(record_.rate_hz * static_cast<double>(per_frame_)),
             .channels = names_of(channels),
             .polarity = request.polarity(),
             .calendar_offset_s = record_.start_s,
             .longest_pause_s = request.options.longest_pause_s};
    roles_ = find_roles(all, channels, request);
    for (const Channel& channel : channels) wanted_.push_back(channel.index);
    for (const RoleChannel& role : roles_) wanted_.push_back(role.index);

    if (record_.segments.empty()) {
      open_signals(record_, request);
      drop_unread_roles();
    } else if (!open_next_segment()) {
      request.refuse(fmt::format("none of its segments holds {}", listed(info_.channels)));
    }
    info_.others = others_of(roles_);
  }

 private:
  [[nodiscard]] Request request_for(const WfdbSegment& segment) const {
    return {fmt::format("{}: line {}: segment {}", request_.name, segment.line,
                        printable(segment.name)),
            {}};
  }

  [[nodiscard]] WfdbHeader header_of(const WfdbSegment& segment) const {
    const fs::path path = folder_ / (segment.name + ".hea");
    const Request request = open_wfdb_part(path, request_for(segment)).request();
    WfdbHeader header = read_wfdb_header(path, request);
    if (!header.segments.empty()) request.refuse("has segments of its own");
    if (header.rate_hz != record_.rate_hz) request.refuse("has another rate than its record");
    header.frames = segment.frames;
    return header;
  }

  /// Passes over gaps, segments with none of the signals, and all before the first pulse. Returns
  /// whether there is more.
  bool open_next_segment() {
    const bool has_begun = next_segment_ > 0;
    std::size_t gap = 0;
    bool found = false;
    while (next_segment_ < record_.segments.size()) {
      const WfdbSegment& segment = record_.segments[next_segment_++];
      found = segment.name != kGap && segment.frames > 0 &&
              (open_signals(header_of(segment), request_for(segment)) ||
               (has_begun && std::ranges::any_of(readers_, [](auto& r) { return r != nullptr; })));
      if (found) break;
      gap += segment.frames;
      skipped_ += static_cast<double>(segment.frames) * static_cast<double>(per_frame_);
      if (skipped_ > kLongestGaps)
        request_.refuse(segment.line, "its gaps are past the limit of 10^12 samples");
    }
    // A gap at the end shows only if its last frame is given, with every sample missing.
    if (!found && has_begun && gap > 0) {
      for (auto& reader : readers_) reader.reset();
      position_ = 0;
      frames_ = 1;
      --gap;
      found = true;
    }
    skip(gap * per_frame_);
    return found;
  }

  /// Returns whether the header has any of the pulses.
  bool open_signals(const WfdbHeader& header, const Request& request) {
    readers_.clear();
    std::optional<std::size_t> frames;
    for (const std::size_t index : wanted_) {
      const WfdbSignal& signal = layout_.signals[index];
      const bool is_pulse = readers_.size() < info_.channels.size();
      auto& reader = readers_.emplace_back();
      // Signals may share a name, so its own place comes first.
      std::size_t at = index;
      if (at >= header.signals.size() || header.signals[at].name != signal.name) {
        at = static_cast<std::size_t>(
            std::ranges::find(header.signals, signal.name, &WfdbSignal::name) -
            header.signals.begin());
      }
      if (at == header.signals.size()) continue;
      try {
        if (header.signals[at].per_frame != signal.per_frame)
          request.refuse(header.signals[at].line, "has another rate than its record");
        reader = std::make_unique<WfdbSignalReader>(folder_, header, at, request);
        if (is_pulse && !frames) frames = header.frames.value_or(reader->stored_frames());
      } catch (const InputError&) {
        // Motion and contact often have files of their own. The pulse is read without those.
        if (is_pulse) throw;
      }
    }
    position_ = 0;
    frames_ = frames.value_or(header.frames.value_or(0));
    return frames.has_value();
  }

  void drop_unread_roles() {
    const auto pulses = std::ssize(info_.channels);
    const auto read = readers_.begin() + pulses;
    const bool lacks_an_axis = others_of(roles_).motion && !(read[0] && read[1] && read[2]);
    for (auto r = std::ssize(roles_); r-- > 0;) {
      if (readers_.begin()[pulses + r] && (r >= 3 || !lacks_an_axis)) continue;
      roles_.erase(roles_.begin() + r);
      wanted_.erase(wanted_.begin() + pulses + r);
      readers_.erase(readers_.begin() + pulses + r);
    }
  }

  void read_block(Block& block) override {
    constexpr std::size_t kBlockSamples = 16'384;
    if (position_ == frames_ && !open_next_segment()) return;
    std::size_t widest = 1;
    for (std::size_t c = 0; c < readers_.size(); ++c) {
      widest = std::max(
          widest, readers_[c] ? readers_[c]->stride() : layout_.signals[wanted_[c]].per_frame);
    }
    const std::size_t count = std::min(frames_ - position_, kBlockSamples / widest + 1);
    for (std::size_t c = 0; c < readers_.size(); ++c) {
      block[c].assign(count * layout_.signals[wanted_[c]].per_frame, kMissing);
      if (readers_[c]) readers_[c]->read(position_, block[c]);
    }
    position_ += count;
  }

  /// In samples. Past this, a double no longer tells each one's time from the next.
  static constexpr double kLongestGaps = 1e12;

  fs::path folder_;
  Request request_;
  WfdbHeader record_;
  WfdbHeader layout_;
  std::size_t per_frame_ = 1;
  /// The places in `layout_` of a block's signals, and their readers where the segment has them.
  std::vector<std::size_t> wanted_;
  std::vector<std::unique_ptr<WfdbSignalReader>> readers_;
  std::size_t next_segment_ = 0;
  double skipped_ = 0;
  /// Of the segment.
  std::size_t frames_ = 0;
  std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_wfdb(const fs::path& header, const Request& request) {
  return std::make_unique<WfdbSource>(header, request);
}

}  // namespace samepulse::io
