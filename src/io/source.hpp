#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/signal/frame.hpp"

namespace samepulse::io {

enum class TimeUnit { seconds, milliseconds, microseconds, nanoseconds };

/// What the user says of a file. Each setting overrules the file.
struct ReadOptions {
  std::optional<double> rate_hz;
  std::optional<std::string> channel;
  std::optional<TimeUnit> time_unit;
  Polarity polarity = Polarity::automatic;
  /// Goes before "rate" or "channel" in messages: "--", "--token-", or a manifest's "token_".
  std::string setting_prefix = "--";
  /// Leaves out motion and contact.
  bool pulse_only = false;
  /// As in `Sensor`.
  double longest_pause_s = 0;
};

struct SourceInfo {
  /// For people: "delimited text", "WFDB", "face video, POS".
  std::string format;
  double rate_hz = 0;
  /// The pulse channels, in the order of `Frame::pulse`. Among several, the core picks the best.
  std::vector<std::string> channels;
  /// The user's setting, or else what the format is known to use.
  Polarity polarity = Polarity::automatic;
  /// Added to a frame's time, this gives Unix time. Empty when the file has no calendar times.
  std::optional<double> calendar_offset_s;
  OtherChannels others{};
  /// As in `Sensor`.
  double longest_pause_s = 0;

  [[nodiscard]] Sensor sensor() const {
    return {channels.size(), polarity, others, longest_pause_s};
  }
};

/// Timed samples from a file, a live stream, a camera or the simulator.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const SourceInfo& info() const = 0;

  /// The next frame, or nothing at the end. Times rise strictly. They are the file's own time
  /// column in seconds, or start at 0 where it has none. Throws `InputError` on damage.
  virtual std::optional<Frame> next() = 0;

  /// The same, as many as are at hand, which spares copying them. They last until the next call.
  virtual std::span<const Frame> next_run() {
    last_ = next();
    return last_ ? std::span(&*last_, 1) : std::span<Frame>();
  }

  /// Why frames read so far between two times are missing, as advice: "no face: look at the
  /// camera".
  [[nodiscard]] virtual std::optional<std::string> trouble(double /*from_s*/,
                                                           double /*to_s*/) const {
    return std::nullopt;
  }

 private:
  std::optional<Frame> last_;
};

}  // namespace samepulse::io
