#pragma once

#include <array>
#include <functional>
#include <optional>

#include "core/signal/butterworth.hpp"
#include "core/signal/elgendi.hpp"
#include "core/signal/history.hpp"

namespace samepulse::signal {

/// One rate for every sensor, so that one model serves them all.
inline constexpr double kBeatRateHz = 100;
/// A beat spans 0.2 s before its peak to 0.4 s after.
inline constexpr std::size_t kSamplesBeforePeak = 20;
inline constexpr std::size_t kBeatSamples = 60;

struct Beat {
  /// The systolic peak, in samples since the stream's last reset.
  double position = 0;
  std::array<float, kBeatSamples> shape{};
};

/// PulseOblivion's preprocessing (its section IV-D1) as a stream: a causal third-order Butterworth
/// band-pass of 0.5 to 8 Hz, Elgendi's peaks, and a window around each. It takes an upright pulse
/// at `kBeatRateHz`, and gives each beat 0.4 to 0.7 s after its peak.
class BeatStream {
 public:
  BeatStream();

  /// Call it at a hole.
  void reset();

  std::optional<Beat> push(double value) {
    if (!step(value)) return std::nullopt;
    return take_beat();
  }

  /// The same beats as from each value alone, in less time.
  void push(Values values, const std::function<void(const Beat&)>& found);

 private:
  /// Returns whether the waiting peak's window is whole.
  bool step(double value);
  bool detect(double value, double filtered);
  std::optional<Beat> take_beat();
  [[nodiscard]] double unfiltered_peak(double filtered_peak) const;

  BandPass filter_;
  ElgendiDetector<double> detector_;
  History<double> raw_;
  History<double> filtered_;
  std::optional<double> waiting_peak_;
};

}  // namespace samepulse::signal
