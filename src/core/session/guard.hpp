#pragma once

#include <array>
#include <memory>

#include "core/guard/recogniser.hpp"
#include "core/session/session.hpp"
#include "core/session/signal_watch.hpp"
#include "core/signal/pulse_stream.hpp"

namespace samepulse::session {

/// Turns one sensor's frames into what a session is told: signal, holes, and whose pulse it is.
class Guard {
 public:
  /// The session must outlive it.
  Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser, Session& session);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() { forget(); }

  /// Forgets the last wearer, and enrols afresh. Frames before `from_s` may be another wearer's.
  void begin(double from_s);
  /// Times must rise.
  void push(const Frame& frame);
  /// No template outlives its session.
  void forget_if_locked() {
    if (remembers_wearer_ && session_.state() == State::locked) forget();
  }

  /// The evidence of another wearer, from 0 to 1, where it locks.
  [[nodiscard]] double suspicion() const { return recogniser_->suspicion(); }
  [[nodiscard]] guard::Reading reading() const { return recogniser_->reading(); }
  void confirm(double most_suspicion) { recogniser_->confirm(most_suspicion); }
  signal::PulseCheck& check() { return recogniser_->check(); }

 private:
  void follow_chosen(const Frame& frame, std::size_t index);
  void follow_all(const Frame& frame);
  bool watch(SignalWatch& channel, double time_s, double value);
  void report(bool has_signal, bool broken);
  void lock_if_off_the_skin();
  void stop_waiting_if_due();
  void judge(const signal::PulseSample& sample);
  void forget();

  Sensor sensor_;
  std::unique_ptr<guard::Recogniser> recogniser_;
  Session& session_;
  signal::PulseStream stream_;
  double from_s_ = 0;
  double now_s_ = 0;
  std::optional<double> last_sample_s_;
  std::array<SignalWatch, kMaxChannels> watches_;
  bool remembers_wearer_ = false;
};

}  // namespace samepulse::session
