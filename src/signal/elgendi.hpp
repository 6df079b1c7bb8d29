#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "signal/history.hpp"
#include "signal/statistics.hpp"

namespace samepulse::signal {

/// Systolic peaks of a band-passed, upright pulse (Elgendi et al., PLoS ONE 2013). Where the paper
/// takes the mean level of a whole recording, this takes that of the last few seconds. A peak is
/// reported a third of a second after its wave ends.
class ElgendiDetector {
 public:
  explicit ElgendiDetector(double rate_hz);

  void reset();

  /// Returns the position of a peak, in samples since the last reset, once it is certain.
  std::optional<double> push(double filtered);

  /// Replaces `peaks` with those of a finished stretch, up to the vector's capacity.
  void find_all(Values filtered, std::vector<double>& peaks);

 private:
  std::optional<double> end_wave();

  std::int64_t peak_half_width_;
  std::int64_t beat_half_width_;
  double least_distance_;
  double level_memory_;
  History<double> clipped_;

  struct State {
    double peak_sum = 0;
    double beat_sum = 0;
    double level = 0;
    std::int64_t wave_length = 0;
    double wave_height = 0;
    double wave_peak = 0;
    std::optional<double> last_peak;
  } state_;
};

}  // namespace samepulse::signal
