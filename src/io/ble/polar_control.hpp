#pragma once

#include <utility>

#include "io/ble/polar_data.hpp"
#include "io/request.hpp"

namespace samepulse::io::ble::polar {

/// The talk with the control point that starts the pulse and then the accelerometer, on one
/// connection. It throws `InputError` if the pulse won't start, and does without the accelerometer.
class Control {
 public:
  struct Motion {
    double rate_hz = 0;
    double factor = 1;
  };

  Control(Request request, bool wants_motion, double now_s);

  void hear(std::string_view packet, double now_s);
  void advance(double now_s);
  std::optional<std::string> take_command() { return std::exchange(unsent_, std::nullopt); }

  /// Since when it has had nothing more to ask.
  [[nodiscard]] std::optional<double> settled_s() const {
    return awaited_ ? std::nullopt : std::optional(moved_s_);
  }
  /// Once the accelerometer has started.
  [[nodiscard]] const std::optional<Motion>& motion() const { return motion_; }

 private:
  enum class Command : char { settings = 1, start = 2, stop = 3 };

  void begin(Measurement measurement);
  void send(Command command);
  void take_reply(unsigned status);
  void fail(std::string_view cause);

  Request request_;
  bool wants_motion_;
  Measurement measurement_ = Measurement::ppg;
  std::optional<Command> awaited_;
  std::optional<std::string> unsent_;
  /// Of a reply, which may come in several packets.
  std::string parameters_;
  /// The settings to start with.
  std::string chosen_;
  bool has_stopped_ = false;
  /// When the talk last went a step further.
  double moved_s_;
  std::optional<Motion> motion_;
};

}  // namespace samepulse::io::ble::polar
