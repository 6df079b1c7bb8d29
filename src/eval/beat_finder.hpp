#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/signal/history.hpp"

namespace samepulse::eval {

/// The systolic peaks of an upright pulse, from 35 to 200 bpm. A beat is an upstroke that is steep
/// beside its neighbours, or a fainter one where the rhythm lacks a beat. Elgendi's detector goes
/// by heights after a high-pass, whose rebound it takes for a beat when the heart is slow.
class BeatFinder {
 public:
  static constexpr double kRateHz = 100;

  /// Positions count samples.
  struct Upstroke {
    /// Where it is steepest, and its slope there, less that of the baseline.
    double position = 0;
    double slope = 0;
    double peak = 0;
  };

  void push(double value);
  /// Ends a stretch without holes, and gives its peaks, in samples from its start.
  std::vector<double> finish();

 private:
  void smooth(double value);
  void follow(std::int64_t at);
  [[nodiscard]] double smoothed(std::int64_t at) const;
  [[nodiscard]] double peak_near(std::int64_t at) const;

  signal::History<double> raw_{32};
  signal::History<double> smoothed_{256};
  double last_slope_ = 0;
  std::optional<Upstroke> rising_;
  std::vector<Upstroke> upstrokes_;
};

}  // namespace samepulse::eval
