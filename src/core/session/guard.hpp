#pragma once

#include <array>
#include <memory>

#include "core/guard/recogniser.hpp"
#include "core/session/contact_watch.hpp"
#include "core/session/session.hpp"
#include "core/signal/pulse_stream.hpp"

namespace samepulse::session {

/// Follows one wearer: frames in, changes of state out. It starts locked.
class Guard {
 public:
  Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser, Session::Listener listener,
        Deadlines deadlines = {});
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  /// After a login or a match: forgets the last wearer, and enrols afresh.
  void open(double now_s);
  /// Frames that aren't later than the last are passed over.
  void push(const Frame& frame);
  /// Tells the time, on the frames' clock, so that deadlines pass when no frame comes.
  void advance(double now_s);
  void contact_lost(double now_s) { lock(now_s, Reason::contact_lost); }
  void lock(double now_s, Reason reason);
  /// The beats that it is enrolling have matched a token's.
  void matched(double now_s) { session_.matched(now_s); }

  [[nodiscard]] State state() const { return session_.state(); }
  [[nodiscard]] bool lacks_signal() const { return session_.lacks_signal(); }
  /// The evidence of another wearer, from 0 to 1, where it locks. Nothing without a template.
  [[nodiscard]] std::optional<double> suspicion() const;

 private:
  void follow_chosen(const Frame& frame, std::size_t index);
  void follow_all(const Frame& frame);
  bool watch(ContactWatch& channel, double time_s, double value);
  void report(bool has_signal, bool broken);
  void lock_if_off_the_skin();
  void stop_waiting_if_due();
  void judge(const signal::PulseSample& sample);
  void forget_if_locked();
  void forget();

  Sensor sensor_;
  std::unique_ptr<guard::Recogniser> recogniser_;
  Session session_;
  signal::PulseStream stream_;
  double opened_s_ = 0;
  double now_s_ = 0;
  std::optional<double> last_frame_s_;
  std::optional<double> last_sample_s_;
  std::array<ContactWatch, kMaxChannels> watches_;
  bool remembers_wearer_ = false;
};

}  // namespace samepulse::session
