#pragma once

#include <memory>

#include "io/ble/protocol.hpp"
#include "io/request.hpp"

namespace samepulse::io::ble {

/// One sensor's packets, over as many connections as it takes, to frames on the caller's clock.
/// `feed` and `advance` throw `InputError` if it gives no pulse wave. The next `connect` tries
/// again.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// Each connection begins with this. The sensor's clock may have started again.
  void connect(double now_s);
  virtual void feed(Pipe from, std::string_view packet, double now_s) = 0;
  /// Tells the time, several times a second.
  virtual void advance(double now_s) = 0;

  /// What to write to the control point.
  virtual std::optional<std::string> take_command() { return std::nullopt; }
  /// Times rise strictly. None is from before its connection, so no backlog can hide a lost link.
  std::optional<Frame> pop();

  /// Empty until the first samples have shown their rate. It never changes after that.
  [[nodiscard]] virtual const std::optional<SourceInfo>& info() const = 0;
  /// What was lost or passed over so far.
  [[nodiscard]] virtual std::optional<std::string> trouble() const = 0;

 private:
  virtual void start(double now_s) = 0;
  virtual std::optional<Frame> next_frame() = 0;

  double after_s_ = -HUGE_VAL;
};

std::unique_ptr<Decoder> make_decoder(Protocol protocol, const Request& request);

}  // namespace samepulse::io::ble
