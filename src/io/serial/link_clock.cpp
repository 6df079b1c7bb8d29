#include "io/serial/link_clock.hpp"

#include <algorithm>
#include <utility>

#include "core/session/session.hpp"
#include "io/clock/time_column.hpp"

namespace samepulse::io::serial {
namespace {

/// The most by which steering stretches or shrinks the time between samples.
constexpr double kMostSlew = 0.02;
/// How long late samples get to be followed by the rest of a backlog.
constexpr double kCatchUpS = 0.25;
/// A backlog comes at least this much faster than it was sampled.
constexpr double kLeastCatchUpPace = 1.5;
/// Batches end less punctually than single lines, by up to this share of the time between them.
constexpr double kBatchJitter = 0.2;
/// A batch at 3 kHz. It bounds what a flood of lines with wild times can cost.
constexpr std::size_t kMostWaiting = 30'000;
constexpr double kMarkEveryS = 1;
constexpr std::size_t kLeastMarks = 4;
constexpr std::size_t kMostMarks = 30;
/// Keeps times rising across a hole.
constexpr double kLeastStepS = 1e-3;

}  // namespace

void LinkClock::push(const Sample& sample) {
  // Where lines are only counted, a lag is all that shows a loss.
  const double silence_s = sample.arrived_s - std::exchange(arrived_s_, sample.arrived_s);
  if (stamped_)
    most_lag_s_ = std::max(most_lag_s_, kBatchJitter * std::min(silence_s, kLongestBatchS));
  waiting_.push_back(sample);
}

void LinkClock::release(double now_s, std::deque<Frame>& frames) {
  const auto give = [&](Frame frame) {
    frame.delay_s = std::max(0.0, now_s - frame.time_s);
    time_s_ = frame.time_s;
    waiting_.pop_front();
    frames.push_back(frame);
  };
  while (true) {
    for (std::size_t count = on_time(); count > 0; --count) give(follow_on());
    if (waiting_.empty() || (time_s_ && may_catch_up(now_s))) return;
    give(start_anew());
  }
}

bool LinkClock::steps(const Sample& sample) const {
  return sample.ticks <= 0 || sample.ticks * tick_s_ > kMaxBridgedGapS;
}

/// How many samples lead up to the last one that came in time.
std::size_t LinkClock::on_time() const {
  if (!time_s_) return 0;
  std::size_t count = 0;
  double due_s = *time_s_;
  for (std::size_t i = 0; i < waiting_.size() && waiting_[i].ticks > 0; ++i) {
    due_s += waiting_[i].ticks * tick_s_;
    const double lag_s = waiting_[i].arrived_s - due_s;
    // A gap in the device's times is lost lines, if that much time has really passed.
    if (steps(waiting_[i]) && lag_s < -kMaxBridgedGapS) break;
    if (lag_s <= most_lag_s_) count = i + 1;
  }
  return count;
}

/// Whether the waiting samples were gaining on the host's clock until a moment ago.
bool LinkClock::may_catch_up(double now_s) const {
  const double first_s = waiting_.front().arrived_s;
  if (now_s - first_s >= kLongestBatchS || waiting_.size() > kMostWaiting) return false;
  double gained_until_s = first_s;
  double most_gain_s = 0;
  double device_s = 0;
  for (std::size_t i = 1; i < waiting_.size() && waiting_[i].ticks > 0; ++i) {
    device_s += waiting_[i].ticks * tick_s_;
    const double gain_s = device_s - kLeastCatchUpPace * (waiting_[i].arrived_s - first_s);
    if (gain_s > most_gain_s) gained_until_s = waiting_[i].arrived_s;
    most_gain_s = std::max(most_gain_s, gain_s);
  }
  return now_s - gained_until_s < kCatchUpS;
}

Frame LinkClock::start_anew() {
  fit_ = {};
  marks_.clear();
  ticks_ = device_s_ = 0;
  double start_s = waiting_.front().arrived_s;
  double device_s = 0;
  std::size_t quickest = 0;
  for (std::size_t i = 1; i < waiting_.size() && !steps(waiting_[i]); ++i) {
    device_s += waiting_[i].ticks * tick_s_;
    if (waiting_[i].arrived_s - device_s >= start_s) continue;
    start_s = waiting_[i].arrived_s - device_s;
    quickest = i;
  }
  // Counted lines don't show where in their backlog the loss lay, and so whose they are. Only
  // the word that it came off holds wherever it lies.
  if (!stamped_ && time_s_ && start_s - *time_s_ > session::kLongestDropoutS) {
    for (; quickest > 0; --quickest) {
      if (waiting_[0].frame.contact.on_skin == 0) waiting_[1].frame.contact.on_skin = 0;
      waiting_.pop_front();
    }
    start_s = waiting_.front().arrived_s;
  }
  fit_.arrived(0, start_s);
  Frame frame = waiting_.front().frame;
  if (!time_s_) {
    // The port was emptied, so more than a batch is no backlog but a recording being copied in.
    frame.time_s =
        device_s <= kLongestPacketS ? start_s : waiting_.front().arrived_s - kMaxBridgedGapS;
    return frame;
  }
  frame.time_s = std::max(start_s, *time_s_ + kLeastStepS);
  frame.clock_stepped = steps(waiting_.front()) || frame.time_s - *time_s_ <= kMaxBridgedGapS;
  return frame;
}

Frame LinkClock::follow_on() {
  const Sample& sample = waiting_.front();
  const double step_s = sample.ticks * tick_s_;
  ticks_ += sample.ticks;
  device_s_ += step_s;
  // Of a burst, only the last sample can be the quickest.
  if (waiting_.size() == 1 || waiting_[1].arrived_s > sample.arrived_s) {
    fit_.arrived(device_s_, sample.arrived_s);
    if (refine_tick_) measure_tick(sample.arrived_s);
  }
  const double due_s = *time_s_ + step_s;
  const double error_s = fit_.line()->to_host(device_s_) - due_s;
  const double time_s = due_s + std::clamp(error_s, -kMostSlew * step_s, kMostSlew * step_s);
  Frame frame = sample.frame;
  frame.time_s = std::max(time_s, std::nextafter(*time_s_, HUGE_VAL));
  return frame;
}

/// A rate from the first 2 s is too rough for `ClockFit`, which follows only a clock's drift.
void LinkClock::measure_tick(double arrived_s) {
  if (!marks_.empty() && arrived_s < marks_.back().opened_s + kMarkEveryS) {
    Mark& mark = marks_.back();
    if (arrived_s - mark.arrived_s < (ticks_ - mark.ticks) * tick_s_)
      mark = {mark.opened_s, ticks_, arrived_s};
    return;
  }
  if (marks_.size() >= kLeastMarks) {
    const double measured_s = (marks_.back().arrived_s - marks_.front().arrived_s) /
                              (marks_.back().ticks - marks_.front().ticks);
    tick_s_ = std::clamp(measured_s, tick_s_ * (1 - kMostSlew), tick_s_ * (1 + kMostSlew));
  }
  if (marks_.size() == kMostMarks) marks_.pop_front();
  marks_.push_back({arrived_s, ticks_, arrived_s});
}

}  // namespace samepulse::io::serial
