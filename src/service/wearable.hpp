#pragma once

#include "core/session/authenticator.hpp"
#include "service/requests.hpp"
#include "service/sample_gate.hpp"
#include "service/wave_monitor.hpp"

namespace samepulse::service {

/// A wearable while it is connected. It puts the frames on the service's clock, and hands them to
/// its authenticator, which must outlive it.
class Wearable {
 public:
  using Sink = std::function<void(const Frame&)>;

  Wearable(const Hello& hello, session::Authenticator& authenticator);

  /// In place of the sensor of its `hello`. Any session or match ends.
  void declare(Sensor sensor);
  /// As `SampleGate::pass` does.
  std::optional<std::string> take(std::span<const Frame> frames, double now_s);

  /// Returns whether the authenticator took it up.
  bool begin_match(match::Matcher& matcher, Sensor token_sensor, const session::Token& token,
                   double start_s);
  /// Until `end_match`, whatever the result, its clock is held and it joins no other match.
  [[nodiscard]] bool in_match() const { return attempt_ != nullptr; }
  void end_match();

  /// Makes it a token: its timely frames go to the sink too, and its clock is held. Null ends that.
  void lend_to(Sink sink) { borrower_ = std::move(sink); }
  [[nodiscard]] bool is_lent() const { return borrower_ != nullptr; }

  /// Whether batches and pauses would spoil a match, one that it asks for, or its live wave.
  [[nodiscard]] bool must_be_prompt(double now_s) const;

  [[nodiscard]] Sensor sensor() const { return sensor_; }
  /// Of the last frame that was taken, on the device's clock.
  [[nodiscard]] std::optional<double> last_stamp_s() const { return gate_.last_stamp_s(); }
  session::Authenticator& authenticator() { return authenticator_; }
  DeviceClock& clock() { return gate_.clock(); }

  /// Only while the dashboard shows its wave.
  std::unique_ptr<WaveMonitor> monitor;

 private:
  Sensor sensor_;
  SampleGate gate_;
  session::Authenticator& authenticator_;
  std::unique_ptr<match::Attempt> attempt_;
  Sink borrower_;
};

}  // namespace samepulse::service
