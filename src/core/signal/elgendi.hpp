#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/signal/history.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// Systolic peaks of a band-passed, upright pulse (Elgendi et al., PLoS ONE 2013). Where the paper
/// takes the mean level of a whole recording, this takes that of the last few seconds. A peak is
/// reported a third of a second after its wave ends.
template <typename Real>
class ElgendiDetector {
 public:
  explicit ElgendiDetector(double rate_hz);

  void reset();

  /// Returns whether a new peak has become certain.
  bool push(Real filtered);
  /// Its position, in samples since the last reset.
  [[nodiscard]] double peak() const { return *state_.last_peak; }

  /// Replaces `peaks` with those of a finished stretch, up to the vector's capacity.
  void find_all(std::span<const Real> filtered, std::vector<Real>& peaks);

 private:
  bool end_wave();
  void sum_afresh(std::int64_t centre);

  std::int64_t peak_half_width_;
  std::int64_t beat_half_width_;
  double least_distance_;
  std::int64_t level_memory_;
  /// One over the two widths and over the memory, since dividing is slow.
  Real peak_share_;
  Real beat_share_;
  Real level_share_;
  History<Real> clipped_;

  struct State {
    Real peak_sum = 0;
    Real beat_sum = 0;
    Real level = 0;
    std::int64_t wave_length = 0;
    Real wave_height = 0;
    std::int64_t wave_top = 0;
    Real before_top = 0;
    Real after_top = 0;
    std::optional<double> last_peak;
  } state_;
};

}  // namespace samepulse::signal
