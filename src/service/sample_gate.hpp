#pragma once

#include <functional>

#include "service/device_clock.hpp"
#include "service/net/allowance.hpp"
#include "service/net/messages.hpp"

namespace samepulse::service {

/// Holds one connection's samples, a wearable's or a phone's, to the rules of rate and time.
class SampleGate {
 public:
  /// Takes a frame on the service's clock, and how long ago that was.
  using Sink = std::function<void(Frame frame, double age_s)>;

  explicit SampleGate(bool one_way = false) : clock_(one_way) {}

  /// Lets the timely frames of one message through. Returns the notice that the device is due, if
  /// any were thrown away. Throws `Refusal`.
  std::optional<std::string> pass(std::span<const Frame> frames, double now_s,
                                  DeviceClock::Pace pace, const Sink& sink);

  DeviceClock& clock() { return clock_; }
  /// Of the last frame that was let through, on the device's clock.
  [[nodiscard]] std::optional<double> last_stamp_s() const { return last_stamp_s_; }

 private:
  /// Empty if there is none.
  [[nodiscard]] std::string_view objection(double stamp_s, double age_s) const;

  DeviceClock clock_;
  std::optional<double> last_stamp_s_;
  net::Allowance samples_{2000 * net::SocketLimits::kInHandS, 2000};
  net::Allowance complaints_{1, 1};
};

}  // namespace samepulse::service
