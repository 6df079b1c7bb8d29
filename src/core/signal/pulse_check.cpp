#include "core/signal/pulse_check.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/resampler.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::signal {
namespace {

constexpr double kShortestS = 4;
constexpr double kPaddingS = 1.5;
constexpr double kShortestBeatS = 0.31;
constexpr double kLongestBeatS = 1.6;
constexpr std::size_t kMultiples = 3;
/// Aligning peaks makes even noise agree this well.
constexpr double kChanceAgreement = 0.58;
/// Peaks lower than this share of the upper quartile are dicrotic waves.
constexpr double kLeastPeakShare = 0.3;

/// A pulse rises faster than it falls, and its peaks are narrower than its troughs. The first holds
/// for most sensors, and the second fails on the wrist, so it counts only when it is marked: that
/// is behind a strong high-pass, where the first fails.
double uprightness(double slope_skewness, double value_skewness) {
  const double marked = value_skewness - std::clamp(value_skewness, -0.7, 0.7);
  return slope_skewness + 0.1 * value_skewness + 1.3 * marked;
}

double fisher_z(double correlation) {
  return std::atanh(std::clamp(correlation, 0.0, 0.999));
}

double mean_step(Values values) {
  double total = 0;
  for (std::size_t i = 1; i < values.size(); ++i) total += std::abs(values[i] - values[i - 1]);
  return total / static_cast<double>(values.size());
}

}  // namespace

PulseCheck::PulseCheck(double rate_hz, double longest_s)
    : input_rate_hz_(rate_hz),
      decimation_(std::max<std::size_t>(1, static_cast<std::size_t>(rate_hz / 30))),
      rate_hz_(rate_hz / static_cast<double>(decimation_)),
      filter_({0.6, 6}, 2, rate_hz_),
      detector_(rate_hz_),
      liveness_(rate_hz_) {
  wave_.reserve(samples_in(longest_s, rate_hz_) + 1);
  slope_.reserve(wave_.capacity());
  peaks_.reserve(samples_in(longest_s, 4));
  scratch_.resize(
      std::max(peaks_.capacity(), samples_in(kLongestBeatS * kMultiples + 1, rate_hz_)));
  sum_.resize(samples_in(1, rate_hz_));
}

/// Returns whether that left anything to judge.
bool PulseCheck::decimate(Values raw) {
  wave_.resize(std::min(raw.size() / decimation_, wave_.capacity()));
  if (static_cast<double>(wave_.size()) < kShortestS * rate_hz_) return false;
  for (std::size_t i = 0; i < wave_.size(); ++i) {
    wave_[i] = mean(raw.subspan(i * decimation_, decimation_));
  }
  return decimation_ == 1 || mean_step(raw) <= kAliasOnly * mean_step(wave_);
}

double PulseCheck::liveness(Values raw) {
  return decimate(raw) ? liveness_.score(wave_) : 0;
}

PulseEvidence PulseCheck::judge(Values raw, double least_liveness) {
  if (!decimate(raw)) return {};
  const double seconds = static_cast<double>(wave_.size()) / rate_hz_;
  const double level = std::abs(wave_.front());
  filter_.filter_both_ways(wave_, samples_in(kPaddingS, rate_hz_), scratch_);
  // What is left of a flat line is rounding error, which can be perfectly periodic.
  const Moments wave = moments(wave_);
  if (wave.deviation <= 1e-11 * level) return {};

  slope_.assign(wave_.size(), 0);
  for (std::size_t i = 1; i + 1 < wave_.size(); ++i) slope_[i] = wave_[i + 1] - wave_[i - 1];

  PulseEvidence evidence{.size = wave.deviation};
  const double slope_skewness = moments(slope_).skewness;
  const double value_skewness = wave.skewness;
  evidence.uprightness = uprightness(slope_skewness, value_skewness);
  evidence.asymmetry = std::hypot(slope_skewness, value_skewness);
  for (int side_up = 0; side_up < 2; ++side_up) {
    evidence.shape_agreement = std::max(evidence.shape_agreement, shape_agreement());
    evidence.rhythmic = evidence.rhythmic || keeps_rhythm();
    for (double& value : wave_) value = -value;
  }
  evidence.periodicity = periodicity();
  evidence.strength =
      std::sqrt(seconds) * std::max(fisher_z(evidence.shape_agreement) - fisher_z(kChanceAgreement),
                                    fisher_z(evidence.periodicity));
  // A pulse too faint to be plausible can show no liveness, and needs none.
  return evidence.plausible() && liveness(raw) < least_liveness ? PulseEvidence{} : evidence;
}

void PulseCheck::find_beats() {
  detector_.find_all(wave_, peaks_);
  if (peaks_.empty()) return;
  const auto height = [this](double peak) { return interpolate(wave_, peak); };
  const auto heights = std::span(scratch_).first(peaks_.size());
  std::ranges::transform(peaks_, heights.begin(), height);
  const auto quartile = heights.begin() + std::ssize(heights) * 3 / 4;
  std::ranges::nth_element(heights, quartile);
  std::erase_if(peaks_, [&](double peak) { return height(peak) < kLeastPeakShare * *quartile; });
}

double PulseCheck::shape_agreement() {
  find_beats();
  const double longest_beat = kLongestBeatS * rate_hz_;
  const auto size = static_cast<double>(wave_.size());
  // A few like artefacts in an empty stretch are no pulse.
  if (peaks_.size() < 4 || static_cast<double>(peaks_.size() + 2) * longest_beat < size) return 0;
  const auto intervals = std::span(scratch_).first(peaks_.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = peaks_[i + 1] - peaks_[i];
  const double interval = median(intervals);
  const double before = std::round(std::min(0.45 * interval, 0.35 * rate_hz_));
  const double after = std::round(std::min(0.6 * interval, 0.55 * rate_hz_));

  const auto beat = std::span(scratch_).first(static_cast<std::size_t>(before + after));
  std::ranges::fill(sum_, 0);
  double count = 0;
  for (const double peak : peaks_) {
    if (peak < before || peak + after > size) continue;
    for (std::size_t i = 0; i < beat.size(); ++i) {
      beat[i] = interpolate(slope_, peak - before + static_cast<double>(i));
    }
    standardise(beat);
    for (std::size_t i = 0; i < beat.size(); ++i) sum_[i] += beat[i];
    ++count;
  }
  if (count < 3) return 0;
  // The square of the sum holds every pair's correlation, and each beat's with itself.
  return (dot(sum_, sum_) / static_cast<double>(beat.size()) - count) / (count * (count - 1));
}

/// Of the beats that were found last.
bool PulseCheck::keeps_rhythm() {
  if (peaks_.size() < 4) return false;
  const auto intervals = std::span(scratch_).first(peaks_.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = peaks_[i + 1] - peaks_[i];
  const Moments rhythm = moments(intervals);
  const double beatless = static_cast<double>(wave_.size()) - (peaks_.back() - peaks_.front());
  // A few random intervals agree by chance, so fewer must agree better.
  const double most_spread = std::min(0.3, 0.025 * static_cast<double>(intervals.size()));
  return rhythm.deviation <= most_spread * rhythm.mean && beatless <= 3 * rhythm.mean;
}

double PulseCheck::periodicity() {
  standardise(slope_);
  // Clipping keeps one artefact from outweighing many beats.
  for (double& value : slope_) value = std::clamp(value, -2.5, 2.5);
  const Values slope = slope_;
  const double energy = dot(slope, slope);
  const std::size_t lags =
      std::min(samples_in(kLongestBeatS * kMultiples, rate_hz_), slope.size() * 2 / 3);
  const auto correlation = std::span(scratch_).first(lags);
  double head = energy;
  double tail = energy;
  for (std::size_t lag = 0; lag < lags; ++lag) {
    // Where the overlap holds little of the energy, its correlation is that of a filter's ringing.
    const double overlap = std::max(std::sqrt(std::max(head * tail, 0.0)), energy / 4);
    correlation[lag] = overlap > 0 ? dot(slope, slope.subspan(lag)) / overlap : 0;
    head -= slope[slope.size() - 1 - lag] * slope[slope.size() - 1 - lag];
    tail -= slope[lag] * slope[lag];
  }
  double best = 0;
  for (std::size_t halves = samples_in(2 * kShortestBeatS, rate_hz_);
       halves <= samples_in(2 * kLongestBeatS, rate_hz_) && halves + 1 < lags; ++halves) {
    double total = 0;
    double count = 0;
    for (std::size_t k = 1; k <= kMultiples && k * halves + 2 < 2 * lags; ++k, ++count) {
      total += interpolate(correlation, static_cast<double>(k * halves) / 2);
    }
    best = std::max(best, total / count);
  }
  return best;
}

void PulseCheck::wipe() {
  filter_.reset();
  detector_.reset();
  liveness_.wipe();
  signal::wipe(wave_, slope_, scratch_, sum_);
  wipe_and_clear(peaks_);
}

}  // namespace samepulse::signal
