#include "io/ble/polar_stream.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::io::ble::polar {
namespace {

/// The stamps show every loss, so a packet that the radio held up for this long still follows on.
constexpr serial::LinkClock::Timing kTiming{.tick_s = 1, .stamped = true, .most_lag_s = 2};
/// Polar's fastest PPG is 176 Hz.
constexpr double kMostRateHz = 400;
constexpr std::size_t kLeastSteps = 2;
constexpr std::size_t kMostSteps = 16;
/// A packet that took so much longer than its rows need follows a loss.
constexpr double kLossShare = 0.2;
constexpr double kLossS = kMaxBridgedGapS / 2;
constexpr double kLongestPauseGapS = kLostPacketPauseS + kMaxBridgedGapS;
/// Longer than that, however the clock is steered.
constexpr double kLeastHoleS = 1.05 * kLongestPauseGapS;
/// That leaves a whole window of pulse between them.
constexpr double kTwoPausesInS = 20;
constexpr std::size_t kAmbient = 3;
/// Motion comes in packets of its own, up to seconds long. The pulse can't wait for those, so each
/// is played out over the frames after it, a little fast, and so much of the last may be left.
constexpr double kMotionPace = 1.05;
constexpr double kMotionBacklogS = 1;

}  // namespace

Stream::Stream(std::vector<Channel> channels) : channels_(std::move(channels)), clock_(kTiming) {}

void Stream::restart() {
  clock_ = serial::LinkClock(kTiming);
  stamp_ns_.reset();
  since_s_ = least_hole_s_ = 0;
  motion_.clear();
}

std::optional<double> Stream::rate_hz() const {
  if (steps_s_.size() < kLeastSteps) return std::nullopt;
  return 1 / std::ranges::min(steps_s_);
}

void Stream::push_pulse(const Data& data, double now_s) {
  const auto last_ns = std::exchange(stamp_ns_, data.stamp_ns);
  if (last_ns == data.stamp_ns) return;
  // The stamps are too large for a double. A step back makes this negative, and so a hole.
  const auto span_ns = static_cast<std::int64_t>(data.stamp_ns - last_ns.value_or(data.stamp_ns));
  const double span_s = 1e-9 * static_cast<double>(span_ns);
  const auto rows = static_cast<double>(data.rows.size());
  const bool is_sound = span_s >= rows / kMostRateHz && span_s <= rows / kMinRateHz;
  if (is_sound) steps_s_.push_back(span_s / rows);
  if (steps_s_.size() > kMostSteps) steps_s_.pop_front();
  if (!rate_hz()) return;

  const double needed_s = rows / *rate_hz();
  const bool follows_loss = span_s - needed_s > std::min(kLossShare * needed_s, kLossS);
  losses_ += follows_loss ? 1 : 0;
  const double step_s = (is_sound && !follows_loss ? span_s : needed_s) / rows;
  since_s_ += span_s - rows * step_s;
  if (follows_loss && since_s_ + step_s > kMaxBridgedGapS) take_loss(step_s, now_s);
  for (const Data::Row& row : data.rows) {
    since_s_ += step_s;
    if (since_s_ > 0 && since_s_ <= least_hole_s_) continue;
    least_hole_s_ = 0;
    Frame frame{.motion = play_motion(step_s)};
    for (std::size_t i = 0; i < channels_.size(); ++i)
      frame.pulse[i] = row[channels_[i].index] - row[kAmbient];
    clock_.push({frame, std::exchange(since_s_, 0), now_s});
  }
}

/// Frequent pauses would keep a stranger's pulse from ever being judged. So the third in a short
/// time is widened into a hole, which no pause excuses.
void Stream::take_loss(double step_s, double now_s) {
  const bool is_frequent = now_s - losses_s_.front() < kTwoPausesInS;
  losses_s_ = {losses_s_.back(), now_s};
  if (is_frequent) least_hole_s_ = kLeastHoleS;
  if (least_hole_s_ > 0 || since_s_ + step_s > kLongestPauseGapS) return;
  while (!motion_.empty() && since_s_ > step_s / 2) {
    Frame frame{.motion = play_motion(step_s)};
    frame.pulse.fill(NAN);
    clock_.push({frame, step_s, now_s});
    since_s_ -= step_s;
  }
}

void Stream::push_motion(const Data& data, double rate_hz, double factor) {
  motion_rate_hz_ = std::min(rate_hz, kMostRateHz);
  while (static_cast<double>(motion_.size()) > kMotionBacklogS * motion_rate_hz_)
    motion_.pop_front();
  const double unit_g = data.unit_g * (data.is_compressed ? factor : 1);
  for (const Data::Row& row : data.rows) {
    motion_.push_back({static_cast<float>(row[0] * unit_g), static_cast<float>(row[1] * unit_g),
                       static_cast<float>(row[2] * unit_g)});
  }
}

Stream::Axes Stream::play_motion(double for_s) {
  Axes axes{NAN, NAN, NAN};
  motion_due_ = motion_.empty() ? 0 : motion_due_ + kMotionPace * motion_rate_hz_ * for_s;
  while (motion_due_ >= 1 && !motion_.empty()) {
    axes = motion_.front();
    motion_.pop_front();
    --motion_due_;
  }
  return axes;
}

std::optional<Frame> Stream::pop() {
  if (frames_.empty()) return std::nullopt;
  const Frame frame = frames_.front();
  frames_.pop_front();
  return frame;
}

}  // namespace samepulse::io::ble::polar
