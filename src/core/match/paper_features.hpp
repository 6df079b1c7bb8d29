#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/match/paper_segment.hpp"
#include "core/signal/cycles.hpp"
#include "core/signal/welch.hpp"

namespace samepulse::match {

/// PPGTransID's Table 4, in its order. The first 14 are absolute differences between the windows.
inline constexpr auto kPaperFeatureNames = std::to_array<std::string_view>({
    "heart_rate",      "interval_deviation",   "rise_time",       "rise_time_deviation",
    "rise_ratio",      "rise_ratio_deviation", "skewness",        "kurtosis",
    "main_frequency",  "second_frequency",     "high_band_share", "low_band_share",
    "low_to_high",     "spectral_entropy",     "coherence",       "best_correlation",
    "best_lag",        "warping_distance",     "pearson",         "cosine",
    "spectral_cosine",
});
using PaperFeatures = std::array<float, kPaperFeatureNames.size()>;

class PaperFeatureExtractor {
 public:
  /// Windows have `samples` values, from 3 s up to `kWindowSamples`.
  explicit PaperFeatureExtractor(std::size_t samples = kWindowSamples);

  PaperFeatures extract(signal::Values token, signal::Values wearable);

  void wipe();

 private:
  using Traits = std::array<double, 14>;

  Traits traits(signal::Values window, std::span<double> spectrum);

  signal::Cycles cycles_;
  signal::Welch spectrum_;
  signal::Welch coherence_;
  std::vector<double> token_spectrum_;
  std::vector<double> wearable_spectrum_;
  std::vector<double> intervals_;
  std::vector<double> rises_;
  std::vector<double> rise_ratios_;
};

}  // namespace samepulse::match
