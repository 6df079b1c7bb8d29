#include "core/match/attempt.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

/// Less new signal than this isn't worth a last look, which would be one more try for a stranger.
constexpr double kLeastNewSignalS = 1;

}  // namespace

Attempt::Attempt(Judge& judge, Sensor token, Sensor wearable)
    : judge_(judge),
      inputs_{Input{signal::Trace(token, judge.rate_hz(), kAttemptS), {}},
              Input{signal::Trace(wearable, judge.rate_hz(), kAttemptS), {}}} {
  for (Input& input : inputs_) input.reached_s.reserve(judge.look_times_s().size());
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
  looks_ = 0;
  latest_ = {};
  result_.reset();
}

bool Attempt::waits_for(Side side) const {
  const Input& input = inputs_[static_cast<std::size_t>(side)];
  return !result_ && !input.ended && input.reached_s.size() <= looks_;
}

void Attempt::push(Side side, const Frame& frame) {
  Input& input = inputs_[static_cast<std::size_t>(side)];
  const double time_s = frame.time_s - start_s_;
  if (result_ || input.ended || !std::isfinite(time_s + frame.delay_s)) return;
  input.known_s = std::clamp(time_s + frame.delay_s, input.known_s, kAttemptS);
  if (time_s + frame.delay_s > kAttemptS) {
    end(side);
    return;
  }
  input.trace.push(frame);
  // Cells before a missing sample may yet be bridged.
  const auto values = std::span(frame.values).first(input.trace.sensor().channels);
  const bool whole = std::ranges::all_of(values, signal::is_sample);
  input.signal_s = std::max(input.signal_s, whole ? time_s : time_s - kMaxBridgedGapS);
  const auto times = judge_.look_times_s();
  while (input.reached_s.size() < times.size() && times[input.reached_s.size()] <= input.signal_s) {
    input.reached_s.push_back(input.known_s);
  }
  look_while_possible();
}

void Attempt::end(Side side) {
  inputs_[static_cast<std::size_t>(side)].ended = true;
  look_while_possible();
}

void Attempt::advance(double now_s) {
  if (now_s - start_s_ < kAttemptS) return;
  for (Input& input : inputs_) {
    if (!input.ended) input.known_s = kAttemptS;
    input.ended = true;
  }
  look_while_possible();
}

void Attempt::look_while_possible() {
  const auto times = judge_.look_times_s();
  while (!result_ && !waits_for(Side::token) && !waits_for(Side::wearable)) {
    double until_s = times[looks_];
    double known_s = 0;
    for (const Input& input : inputs_) {
      const bool reached = input.reached_s.size() > looks_;
      until_s = std::min(until_s, reached ? until_s : input.signal_s);
      known_s = std::max(known_s, reached ? input.reached_s[looks_] : input.known_s);
    }
    const bool last = until_s < times[looks_] || looks_ + 1 == times.size();
    if (looks_ == 0 || until_s >= times[looks_ - 1] + kLeastNewSignalS) look(until_s, known_s);
    ++looks_;
    if (last && !result_) conclude(known_s);
  }
}

void Attempt::look(double until_s, double known_s) {
  const auto cells = static_cast<std::size_t>(until_s * judge_.rate_hz());
  latest_ = judge_.look(inputs_[0].trace, inputs_[1].trace, cells);
  signal::wipe_stack();
  judge_.wipe();
  if (latest_.final || latest_.reason == Reason::same_pulse) conclude(known_s);
}

void Attempt::conclude(double known_s) {
  result_ = {latest_.reason, latest_.score.value_or(0), known_s};
  // The waveforms are biometric, and of no further use.
  for (Input& input : inputs_) input.trace.begin(start_s_);
}

}  // namespace samepulse::match
