#pragma once

#include <algorithm>
#include <memory>
#include <thread>

#include "io/source.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::cli {

/// Gives a recording's frames as they fall due, timed on `platform::boot_time_s`'s clock.
class PacedSource final : public io::Source {
 public:
  struct Playback {
    /// Seconds into the recording.
    double from_s = 0;
    /// When that moment is played.
    double at_s = 0;
  };

  PacedSource(std::unique_ptr<io::Source> source, Playback playback)
      : source_(std::move(source)),
        playback_(playback),
        start_s_(std::max(playback.at_s, platform::boot_time_s() - 1)) {}

  [[nodiscard]] const io::SourceInfo& info() const override { return source_->info(); }

  std::optional<Frame> next() override {
    while (auto frame = source_->next()) {
      first_s_ = first_s_.value_or(frame->time_s);
      frame->time_s += playback_.at_s - playback_.from_s - *first_s_;
      if (frame->time_s < start_s_) continue;
      const std::chrono::duration<double> early(frame->time_s - platform::boot_time_s());
      std::this_thread::sleep_for(early);
      return frame;
    }
    return std::nullopt;
  }

 private:
  std::unique_ptr<io::Source> source_;
  Playback playback_;
  double start_s_;
  std::optional<double> first_s_;
};

}  // namespace samepulse::cli
