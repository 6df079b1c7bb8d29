#pragma once

#include <algorithm>
#include <memory>
#include <thread>

#include "io/source.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::cli {

/// Gives a source's frames as they fall due, timed on `platform::boot_time_s`'s clock.
class PacedSource final : public io::Source {
 public:
  struct Playback {
    /// Seconds into the recording.
    double from_s = 0;
    /// When that moment is played.
    double at_s = 0;
  };

  /// With no `playback`, the source is live and already on that clock.
  PacedSource(std::unique_ptr<io::Source> source, std::optional<Playback> playback)
      : source_(std::move(source)),
        playback_(playback),
        resume_s_(playback ? std::max(playback->at_s, platform::boot_time_s() - 1) : -HUGE_VAL) {}

  [[nodiscard]] const io::SourceInfo& info() const override { return source_->info(); }

  std::optional<Frame> next() override {
    while (auto frame = source_->next()) {
      first_s_ = first_s_.value_or(frame->time_s);
      if (playback_) frame->time_s += playback_->at_s - playback_->from_s - *first_s_;
      if (frame->clock_stepped) resume_s_ = std::max(resume_s_, frame->time_s + kHoleS);
      if (frame->time_s < resume_s_) continue;
      const std::chrono::duration<double> early(frame->time_s - platform::boot_time_s());
      if (playback_) std::this_thread::sleep_for(early);
      return frame;
    }
    return std::nullopt;
  }

 private:
  /// The protocol shows a step of the clock as what it is to the guard: a hole.
  static constexpr double kHoleS = kMaxBridgedGapS + 0.1;

  std::unique_ptr<io::Source> source_;
  std::optional<Playback> playback_;
  double resume_s_;
  std::optional<double> first_s_;
};

}  // namespace samepulse::cli
