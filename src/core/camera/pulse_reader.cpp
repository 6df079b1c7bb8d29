#include "core/camera/pulse_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::camera {
namespace {

/// A sign of liveness holds for this long before and after it. People who watch a screen may blink
/// only twice a minute.
constexpr double kLivenessHoldsS = 30;

/// Less pulse than this, with no sign of liveness, was too short to tell.
constexpr double kTellsS = 4;

}  // namespace

PulseReader::PulseReader(Parts parts, TroubleLog& troubles)
    : parts_(std::move(parts)),
      troubles_(troubles),
      pulse_(*parts_.pulse, [this](const Frame& frame) { held_.push_back(frame); }),
      liveness_(*parts_.liveness, [this](const Frame& evidence) {
        if (evidence.pulse[0] >= 1) mark_live(now_s_);
      }) {}

void PulseReader::push(double time_s, const Crop& crop) {
  now_s_ = time_s;
  pulse_.push(time_s, crop);
  liveness_.push(time_s, crop);
  sort_held_frames();
}

void PulseReader::advance(double now_s) {
  now_s_ = now_s;
  pulse_.advance(now_s);
  sort_held_frames();
}

void PulseReader::start_again() {
  pulse_.finish(now_s_);
  liveness_.finish(now_s_);
  held_.clear();
  alive_.clear();
  live_s_.reset();
}

void PulseReader::finish() {
  pulse_.finish(now_s_);
  sort_held_frames();
  if (static_cast<double>(held_.size()) < kTellsS * kCropRateHz) held_.clear();
  while (!held_.empty()) drop_oldest();
}

std::optional<Frame> PulseReader::take() {
  if (alive_.empty()) return std::nullopt;
  Frame frame = alive_.front();
  alive_.pop_front();
  frame.delay_s = std::max(frame.delay_s, now_s_ - frame.time_s);
  return frame;
}

void PulseReader::sort_held_frames() {
  while (!held_.empty()) {
    const double time_s = held_.front().time_s;
    if (live_s_ && std::abs(time_s - *live_s_) <= kLivenessHoldsS) {
      alive_.push_back(held_.front());
      held_.pop_front();
    } else if (time_s < now_s_ - kLivenessHoldsS) {
      drop_oldest();
    } else {
      break;
    }
  }
}

void PulseReader::drop_oldest() {
  const double time_s = held_.front().time_s;
  // A little longer than a frame, so that the log joins neighbours.
  troubles_.add(time_s, time_s + 1.01 / kCropRateHz, parts_.not_live);
  held_.pop_front();
}

}  // namespace samepulse::camera
