#pragma once

#include <span>

#include "core/session/wearer.hpp"
#include "service/device_clock.hpp"
#include "service/requests.hpp"
#include "service/wave_monitor.hpp"

namespace samepulse::service {

/// A wearable while it is connected: its clock, its wearer, and whether it wants a match.
class Wearable {
 public:
  using Sink = std::function<void(const Frame&)>;
  static constexpr double kRequestStandsS = 120;

  /// For those who look now and then.
  struct Counts {
    int accepts = 0;
    int contact_losses = 0;
  };

  Wearable(const Hello& hello, const nn::Model& guard_model, session::Session::Listener listener);

  /// Takes frames on the device's clock. Returns why some were refused, if any were.
  std::optional<Untimely> push(std::span<const Frame> frames, double now_s);

  void ask(double now_s) { asked_s_ = now_s; }
  /// When it began to want a match, by a request or by falling into doubt, if it does.
  [[nodiscard]] std::optional<double> asks_since(double now_s) const;

  void begin_match(match::Matcher& matcher, Sensor token, double start_s);
  /// Until `end_match`, whatever the result, its clock is held and it joins no other match.
  [[nodiscard]] bool in_match() const { return attempt_ != nullptr; }
  void end_match();

  /// Makes it a token: its frames go to the sink too, and its clock is held. Null ends that.
  void lend_to(Sink sink) { borrower_ = std::move(sink); }
  [[nodiscard]] bool is_lent() const { return borrower_ != nullptr; }

  /// Its frames go to a guard of the desktop too. Null ends that.
  void follow_with(Sink sink) { follower_ = std::move(sink); }

  [[nodiscard]] Sensor sensor() const { return sensor_; }
  /// Of the last frame that was taken, on the device's clock.
  [[nodiscard]] std::optional<double> last_stamp_s() const { return last_stamp_s_; }
  [[nodiscard]] const session::Wearer& wearer() const { return wearer_; }
  session::Wearer& wearer() { return wearer_; }
  DeviceClock& clock() { return clock_; }
  /// It is fed while the wearable may want a match, or is shown.
  WaveMonitor& monitor() { return monitor_; }

  Counts counts;

 private:
  void note(const session::Event& event);

  Sensor sensor_;
  DeviceClock clock_;
  std::unique_ptr<match::Attempt> attempt_;
  session::Wearer wearer_;
  WaveMonitor monitor_;
  Sink borrower_;
  Sink follower_;
  std::optional<double> last_stamp_s_;

  double asked_s_ = -HUGE_VAL;
  double doubted_s_ = 0;
};

}  // namespace samepulse::service
