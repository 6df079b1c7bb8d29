#include "core/match/attempt.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

/// Less new signal than this isn't worth a last checkpoint, which would be one more try for a
/// stranger.
constexpr double kLeastNewSignalS = 1;

}  // namespace

Attempt::Attempt(Matcher& matcher, Sensor token, Sensor wearable, double most_delay_s)
    : matcher_(matcher),
      inputs_{Input{signal::Trace(token, matcher.rate_hz(), kAttemptS), {}},
              Input{signal::Trace(wearable, matcher.rate_hz(), kAttemptS), {}}},
      most_delay_s_(most_delay_s) {
  for (Input& input : inputs_) input.reached_s.reserve(matcher.checkpoints_s().size());
}

Attempt::~Attempt() {
  begin(0);
  signal::keep_writes(this);
}

void Attempt::begin(double start_s) {
  for (Input& input : inputs_) {
    input.trace.begin(start_s);
    input.reached_s.clear();
    input.signal_s = input.known_s = 0;
    input.ended = false;
  }
  start_s_ = start_s;
  told_s_ = -HUGE_VAL;
  passed_ = 0;
  latest_ = {};
  result_.reset();
}

bool Attempt::waits_for(Side side) const {
  const Input& input = inputs_[static_cast<std::size_t>(side)];
  return !result_ && !input.ended && input.reached_s.size() <= passed_;
}

Interval Attempt::matched() const {
  const auto time_of = [this](std::size_t cell) {
    return start_s_ + static_cast<double>(cell) / matcher_.rate_hz();
  };
  return {time_of(latest_.matched.first), time_of(latest_.matched.first + latest_.matched.count)};
}

void Attempt::push(Side side, const Frame& frame) {
  Input& input = inputs_[static_cast<std::size_t>(side)];
  const double time_s = frame.time_s - start_s_;
  if (result_ || input.ended || !std::isfinite(time_s + frame.delay_s)) return;
  if (side == Side::wearable && is_late(frame)) return;
  input.known_s = std::clamp(time_s + frame.delay_s, input.known_s, kAttemptS);
  if (time_s + frame.delay_s > kAttemptS) {
    end(side);
    return;
  }
  // A sensor may start with zeros, and its step from them would dwarf the pulse.
  input.trace.drop_zeros_ended_by(frame);
  input.trace.push(frame);
  // Cells before a missing sample may yet be bridged.
  const auto values = std::span(frame.pulse).first(input.trace.sensor().channels);
  const bool whole = std::ranges::all_of(values, signal::is_sample);
  input.signal_s = std::max(input.signal_s, whole ? time_s : time_s - kMaxBridgedGapS);
  const auto times = matcher_.checkpoints_s();
  while (input.reached_s.size() < times.size() && times[input.reached_s.size()] <= input.signal_s) {
    input.reached_s.push_back(input.known_s);
  }
  test_while_possible();
}

void Attempt::end(Side side) {
  inputs_[static_cast<std::size_t>(side)].ended = true;
  test_while_possible();
}

void Attempt::advance(double now_s) {
  told_s_ = now_s;
  if (now_s - start_s_ < kAttemptS) return;
  for (Input& input : inputs_) {
    if (!input.ended) input.known_s = kAttemptS;
    input.ended = true;
  }
  test_while_possible();
}

void Attempt::test_while_possible() {
  const auto times = matcher_.checkpoints_s();
  while (!result_ && !waits_for(Side::token) && !waits_for(Side::wearable)) {
    double until_s = times[passed_];
    double known_s = 0;
    for (const Input& input : inputs_) {
      const bool reached = input.reached_s.size() > passed_;
      until_s = std::min(until_s, reached ? until_s : input.signal_s);
      known_s = std::max(known_s, reached ? input.reached_s[passed_] : input.known_s);
    }
    const bool last = until_s < times[passed_] || passed_ + 1 == times.size();
    if (passed_ == 0 || until_s >= times[passed_ - 1] + kLeastNewSignalS) test(until_s, known_s);
    ++passed_;
    if (last && !result_) conclude(known_s);
  }
}

void Attempt::test(double until_s, double known_s) {
  const auto cells = static_cast<std::size_t>(until_s * matcher_.rate_hz());
  latest_ = matcher_.test(inputs_[0].trace, inputs_[1].trace, cells);
  signal::wipe_stack();
  matcher_.wipe();
  if (latest_.final || latest_.reason == Reason::same_pulse) conclude(known_s);
}

void Attempt::conclude(double known_s) {
  result_ = {latest_.reason, latest_.score.value_or(0), known_s};
  // The waveforms are biometric, and of no further use.
  for (Input& input : inputs_) input.trace.begin(start_s_);
}

}  // namespace samepulse::match
