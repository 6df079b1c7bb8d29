#pragma once

#include <vector>

#include "core/signal/butterworth.hpp"
#include "core/signal/cycles.hpp"
#include "core/signal/savitzky_golay.hpp"
#include "core/signal/spline_baseline.hpp"
#include "core/signal/welch.hpp"

namespace samepulse::signal {

inline constexpr double kSegmentRateHz = 60;
inline constexpr double kSegmentS = 12;
inline constexpr Band kSegmentBand{0.5, 2};

enum class Corruption { clean, weak, heavy };

struct SegmentQuality {
  double skewness = 0;
  double excess_kurtosis = 0;
  /// The share of the power within 0.15 Hz of the strongest frequency.
  double relative_power = 0;
  /// The mean correlation of the cycles with their mean shape.
  double template_match = 0;
  Corruption corruption = Corruption::heavy;

  /// The paper's equation 1, by which the best channel is chosen.
  [[nodiscard]] double score() const;
};

/// PPGTransID's sections 4.2 and 4.3 on one segment of one channel: band-pass, spline detrending,
/// quality, and the repair of weak damage.
class SegmentCleaner {
 public:
  SegmentCleaner();

  /// `raw` is 6 to 12 s at `kSegmentRateHz`, with no holes.
  SegmentQuality clean(Values raw, bool inverted);

  /// The last segment, cleaned.
  [[nodiscard]] Values wave() const { return wave_; }

  /// Standardises and smooths the part of the last segment from `first` on that fills `window`.
  void cut_window(std::size_t first, std::span<double> window);

  void wipe();

 private:
  double relative_power();
  double match_template();
  [[nodiscard]] bool is_repairable();
  void repair();

  BandPass filter_;
  Cycles cycles_;
  SplineBaseline baseline_;
  Welch spectrum_;
  SavitzkyGolay smoother_;
  std::vector<double> wave_;
  std::vector<double> scratch_;
  std::vector<Cycles::Shape> shapes_;
  /// Each cycle's correlation with the mean shape.
  std::vector<double> confidence_;
};

}  // namespace samepulse::signal
