#include "io/serial/link_clock.hpp"

#include <algorithm>

namespace samepulse::io::serial {
namespace {

/// The most by which steering stretches or shrinks the time between samples.
constexpr double kMostSlew = 0.02;
/// How long late samples get to be followed by the rest of a backlog.
constexpr double kCatchUpS = 0.25;
constexpr double kMarkEveryS = 1;
constexpr std::size_t kLeastMarks = 4;
constexpr std::size_t kMostMarks = 30;
/// Keeps times rising across a hole.
constexpr double kLeastStepS = 1e-3;

}  // namespace

void LinkClock::release(double now_s, std::deque<Frame>& frames) {
  const auto give = [&](Frame frame) {
    frame.pulse = waiting_.front().values;
    frame.delay_s = std::max(0.0, now_s - frame.time_s);
    time_s_ = frame.time_s;
    waiting_.pop_front();
    frames.push_back(frame);
  };
  while (true) {
    for (std::size_t count = on_time(); count > 0; --count) give(follow_on());
    if (waiting_.empty() || (time_s_ && now_s - waiting_.front().arrived_s < kCatchUpS)) return;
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
  for (std::size_t i = 0; i < waiting_.size() && !steps(waiting_[i]); ++i) {
    due_s += waiting_[i].ticks * tick_s_;
    if (waiting_[i].arrived_s - due_s <= kMaxBridgedGapS) count = i + 1;
  }
  return count;
}

Frame LinkClock::start_anew() {
  fit_ = {};
  marks_.clear();
  ticks_ = device_s_ = 0;
  double start_s = waiting_.front().arrived_s;
  double device_s = 0;
  for (std::size_t i = 1; i < waiting_.size() && !steps(waiting_[i]); ++i) {
    device_s += waiting_[i].ticks * tick_s_;
    start_s = std::min(start_s, waiting_[i].arrived_s - device_s);
  }
  // The first samples can't be a backlog, since the port was emptied.
  const double earliest_s =
      time_s_ ? *time_s_ + kLeastStepS : waiting_.front().arrived_s - kMaxBridgedGapS;
  fit_.arrived(0, start_s);
  return {.time_s = std::max(start_s, earliest_s), .clock_stepped = time_s_.has_value()};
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
  return {.time_s = std::max(time_s, std::nextafter(*time_s_, HUGE_VAL))};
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
