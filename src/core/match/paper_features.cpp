#include "core/match/paper_features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

using signal::kSegmentRateHz;

// The paper gives none of these sizes, which count samples at 60 Hz.
constexpr std::size_t kSpectrumSegment = 240;
constexpr std::size_t kSpectrumSize = 1024;
constexpr std::size_t kCoherenceSegment = 120;
constexpr std::size_t kLargestLag = 120;
constexpr std::size_t kLargestWarp = 30;

struct SpectralTraits {
  double main_hz = 0;
  double second_hz = 0;
  double high_share = 0;
  double low_share = 0;
  double entropy = 0;
};

SpectralTraits spectral_traits(signal::Values shares, double bin_hz) {
  SpectralTraits traits;
  double main_share = 0;
  double second_share = 0;
  for (std::size_t bin = 0; bin < shares.size(); ++bin) {
    const double hz = static_cast<double>(bin) * bin_hz;
    const double share = shares[bin];
    if (hz >= 0.5) (hz > 1 ? traits.high_share : traits.low_share) += share;
    if (share > 0) traits.entropy -= share * std::log(share);
    const bool is_peak =
        bin > 0 && bin + 1 < shares.size() && share > shares[bin - 1] && share >= shares[bin + 1];
    if (!is_peak || share <= second_share) continue;
    second_share = share;
    traits.second_hz = hz;
    if (share > main_share) {
      std::swap(main_share, second_share);
      std::swap(traits.main_hz, traits.second_hz);
    }
  }
  return traits;
}

/// The highest normalised cross-correlation, and how many seconds the second window lags there.
std::pair<double, double> best_correlation(signal::Values first, signal::Values second) {
  double best = -HUGE_VAL;
  double best_lag = 0;
  for (std::size_t lag = 0; lag <= kLargestLag; ++lag) {
    for (const double sign : {1, -1}) {
      const double product = sign > 0 ? signal::dot(first, second.subspan(lag))
                                      : signal::dot(first.subspan(lag), second);
      if (product <= best) continue;
      best = product;
      best_lag = sign * static_cast<double>(lag);
    }
  }
  const double norms = std::sqrt(signal::dot(first, first) * signal::dot(second, second));
  return {norms > 0 ? best / norms : 0, best_lag / kSegmentRateHz};
}

/// Dynamic time warping with absolute costs, within a Sakoe-Chiba band.
double warping_distance(signal::Values first, signal::Values second) {
  // Entry j + 1 is the cheapest path to sample j of the second window.
  std::array<double, kWindowSamples + 1> costs{};
  std::fill(costs.begin() + 1, costs.end(), HUGE_VAL);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::size_t from = i - std::min(i, kLargestWarp);
    double diagonal = std::exchange(costs[from], HUGE_VAL);
    for (std::size_t j = from; j < std::min(second.size(), i + kLargestWarp + 1); ++j) {
      const double cheapest = std::min({diagonal, costs[j + 1], costs[j]});
      diagonal = std::exchange(costs[j + 1], cheapest + std::abs(first[i] - second[j]));
    }
  }
  return costs[second.size()];
}

}  // namespace

PaperFeatureExtractor::PaperFeatureExtractor(std::size_t samples)
    : cycles_(kSegmentRateHz, kWindowSamples / kSegmentRateHz),
      spectrum_(std::min(kSpectrumSegment, samples), kSpectrumSize, kSegmentRateHz),
      coherence_(kCoherenceSegment, kCoherenceSegment, kSegmentRateHz),
      token_spectrum_(spectrum_.bins()),
      wearable_spectrum_(spectrum_.bins()) {
  for (auto* list : {&intervals_, &rises_, &rise_ratios_}) list->reserve(cycles_.capacity());
}

PaperFeatureExtractor::Traits PaperFeatureExtractor::traits(signal::Values window,
                                                            std::span<double> spectrum) {
  cycles_.find(window);
  for (auto* list : {&intervals_, &rises_, &rise_ratios_}) list->clear();
  const auto peaks = cycles_.peaks();
  const auto feet = cycles_.feet();
  for (std::size_t i = 1; i < peaks.size(); ++i) {
    intervals_.push_back((peaks[i] - peaks[i - 1]) / kSegmentRateHz);
  }
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const double rise = cycles_.peak_after_foot(i) - static_cast<double>(feet[i]);
    rises_.push_back(rise / kSegmentRateHz);
    if (i + 1 < feet.size())
      rise_ratios_.push_back(rise / static_cast<double>(feet[i + 1] - feet[i]));
  }
  const auto interval = signal::moments(intervals_);
  const auto rise = signal::moments(rises_);
  const auto ratio = signal::moments(rise_ratios_);
  const auto wave = signal::moments(window);
  spectrum_.power_shares(window, spectrum);
  const auto spectral = spectral_traits(spectrum, spectrum_.bin_hz());
  return {interval.mean > 0 ? 60 / interval.mean : 0,
          interval.deviation,
          rise.mean,
          rise.deviation,
          ratio.mean,
          ratio.deviation,
          wave.skewness,
          wave.excess_kurtosis,
          spectral.main_hz,
          spectral.second_hz,
          spectral.high_share,
          spectral.low_share,
          spectral.low_share / (spectral.high_share + 1e-9),
          spectral.entropy};
}

PaperFeatures PaperFeatureExtractor::extract(signal::Values token, signal::Values wearable) {
  const Traits token_traits = traits(token, token_spectrum_);
  const Traits wearable_traits = traits(wearable, wearable_spectrum_);
  const auto [correlation, lag_s] = best_correlation(token, wearable);

  PaperFeatures features{};
  std::size_t next = 0;
  for (; next < token_traits.size(); ++next) {
    features[next] = static_cast<float>(std::abs(token_traits[next] - wearable_traits[next]));
  }
  for (const double similarity :
       {coherence_.coherence(token, wearable, signal::kSegmentBand), correlation, lag_s,
        warping_distance(token, wearable), signal::pearson(token, wearable),
        signal::cosine_similarity(token, wearable),
        signal::cosine_similarity(token_spectrum_, wearable_spectrum_)}) {
    features[next++] = static_cast<float>(similarity);
  }
  return features;
}

void PaperFeatureExtractor::wipe() {
  cycles_.wipe();
  spectrum_.wipe();
  coherence_.wipe();
  signal::wipe(token_spectrum_, wearable_spectrum_);
  signal::wipe_and_clear(intervals_, rises_, rise_ratios_);
}

}  // namespace samepulse::match
