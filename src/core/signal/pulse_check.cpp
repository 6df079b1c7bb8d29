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
constexpr float kLeastPeakShare = 0.3F;
/// As a share of the range. What the filter leaves of a line is rounding error, which can be
/// perfectly periodic.
constexpr double kRounding = 1e-6;

/// A pulse rises faster than it falls, and its peaks are narrower than its troughs. The first holds
/// for most sensors, and the second fails on the wrist, so it counts only when it is marked: that
/// is behind a strong high-pass, where the first fails.
double uprightness(double slope_skewness, double value_skewness) {
  const double marked = value_skewness - std::clamp(value_skewness, -0.7, 0.7);
  return slope_skewness + 0.1 * value_skewness + 1.3 * marked;
}

double fisher_z(double correlation) {
  return std::atanh(std::clamp(static_cast<float>(correlation), 0.0F, 0.999F));
}

template <typename Real>
Real mean_step(std::span<const Real> values) {
  Real total = 0;
  for (std::size_t i = 1; i < values.size(); ++i) total += std::abs(values[i] - values[i - 1]);
  return total / static_cast<Real>(values.size());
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
  peaks_.reserve(samples_in(longest_s, 4));
  const std::size_t scratch =
      std::max(peaks_.capacity(), samples_in(kLongestBeatS * kMultiples + 1, rate_hz_));
  work_.resize(std::max(wave_.capacity() + scratch, Liveness::Scratch::extent));
}

/// Fills `wave_`, from 0 and within ±1, so that no level or gain is too much for a float. Returns
/// its unit, or 0 if that left nothing to judge.
template <typename Real>
float PulseCheck::decimate(std::span<const Real> raw) {
  wave_.resize(std::min(raw.size() / decimation_, wave_.capacity()));
  if (static_cast<double>(wave_.size()) < kShortestS * rate_hz_) return 0;
  float highest = 0;
  for (std::size_t i = 0; i < wave_.size(); ++i) {
    Real sum = 0;
    for (const Real value : raw.subspan(i * decimation_, decimation_)) sum += value - raw.front();
    wave_[i] = static_cast<float>(sum);
    highest = std::max(highest, std::abs(wave_[i]));
  }
  if (!std::isnormal(highest)) return 0;
  for (float& value : wave_) value *= 1 / highest;
  const float unit = highest / static_cast<float>(decimation_);
  return decimation_ == 1 || mean_step(raw) <= kAliasOnly * unit * mean_step<float>(wave_) ? unit
                                                                                           : 0;
}

double PulseCheck::liveness(Values raw) {
  return decimate(raw) > 0 ? liveness_.score(wave_, work()) : 0;
}

double PulseCheck::liveness(Samples raw) {
  return decimate(raw) > 0 ? liveness_.score(wave_, work()) : 0;
}

std::optional<LifeSigns> PulseCheck::life_signs(Samples raw) {
  return decimate(raw) > 0 ? liveness_.signs(wave_, work()) : std::nullopt;
}

template <typename Real>
PulseEvidence PulseCheck::judge_if_alive(std::span<const Real> raw, double least_liveness) {
  const PulseEvidence evidence = judge_wave(decimate(raw));
  // A pulse too faint to be plausible can show no liveness, and needs none.
  return evidence.plausible() && liveness(raw) < least_liveness ? PulseEvidence{} : evidence;
}

PulseEvidence PulseCheck::judge(Values raw, double least_liveness) {
  return judge_if_alive(raw, least_liveness);
}

PulseEvidence PulseCheck::judge(Samples raw, double least_liveness) {
  return judge_if_alive(raw, least_liveness);
}

PulseEvidence PulseCheck::judge_wave(float unit) {
  if (unit == 0) return {};
  filter_.filter_both_ways(wave_, samples_in(kPaddingS, rate_hz_), scratch());
  const Moments wave = moments(wave_);
  if (wave.deviation <= kRounding) return {};

  const std::span slope = this->slope();
  slope.front() = slope.back() = 0;
  for (std::size_t i = 1; i + 1 < wave_.size(); ++i) slope[i] = wave_[i + 1] - wave_[i - 1];

  PulseEvidence evidence{.size = wave.deviation * unit};
  const double slope_skewness = moments(slope).skewness;
  evidence.uprightness = uprightness(slope_skewness, wave.skewness);
  evidence.asymmetry =
      std::hypot(static_cast<float>(slope_skewness), static_cast<float>(wave.skewness));
  for (int side_up = 0; side_up < 2; ++side_up) {
    evidence.shape_agreement = std::max<double>(evidence.shape_agreement, shape_agreement());
    evidence.rhythmic = evidence.rhythmic || keeps_rhythm();
    for (float& value : wave_) value = -value;
  }
  evidence.periodicity = periodicity();
  evidence.strength = std::sqrt(static_cast<double>(wave_.size()) / rate_hz_) *
                      std::max(fisher_z(evidence.shape_agreement) - fisher_z(kChanceAgreement),
                               fisher_z(evidence.periodicity));
  return evidence;
}

void PulseCheck::find_beats() {
  detector_.find_all(wave_, peaks_);
  if (peaks_.empty()) return;
  const auto height = [this](float peak) { return interpolate(wave_, peak); };
  const auto heights = scratch().first(peaks_.size());
  std::ranges::transform(peaks_, heights.begin(), height);
  const auto quartile = heights.begin() + std::ssize(heights) * 3 / 4;
  std::ranges::nth_element(heights, quartile);
  std::erase_if(peaks_, [&](float peak) { return height(peak) < kLeastPeakShare * *quartile; });
}

float PulseCheck::shape_agreement() {
  find_beats();
  const auto rate_hz = static_cast<float>(rate_hz_);
  const float longest_beat = static_cast<float>(kLongestBeatS) * rate_hz;
  const auto size = static_cast<float>(wave_.size());
  // A few like artefacts in an empty stretch are no pulse.
  if (peaks_.size() < 4 || static_cast<float>(peaks_.size() + 2) * longest_beat < size) return 0;
  const auto intervals = scratch().first(peaks_.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = peaks_[i + 1] - peaks_[i];
  const float interval = median(intervals);
  const float before = std::round(std::min(0.45F * interval, 0.35F * rate_hz));
  const float after = std::round(std::min(0.6F * interval, 0.55F * rate_hz));

  const auto beat = scratch().first(static_cast<std::size_t>(before + after));
  const auto sum = scratch().subspan(beat.size(), beat.size());
  std::ranges::fill(sum, 0.0F);
  float count = 0;
  for (const float peak : peaks_) {
    if (peak < before || peak + after > size) continue;
    for (std::size_t i = 0; i < beat.size(); ++i) {
      beat[i] = interpolate(slope(), peak - before + static_cast<float>(i));
    }
    standardise(beat);
    for (std::size_t i = 0; i < beat.size(); ++i) sum[i] += beat[i];
    ++count;
  }
  if (count < 3) return 0;
  // The square of the sum holds every pair's correlation, and each beat's with itself.
  return (dot(sum, sum) / static_cast<float>(beat.size()) - count) / (count * (count - 1));
}

/// Of the beats that were found last.
bool PulseCheck::keeps_rhythm() {
  if (peaks_.size() < 4) return false;
  const auto intervals = scratch().first(peaks_.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = peaks_[i + 1] - peaks_[i];
  const Moments rhythm = moments(intervals);
  const float beatless = static_cast<float>(wave_.size()) - (peaks_.back() - peaks_.front());
  // A few random intervals agree by chance, so fewer must agree better.
  const float most_spread = std::min(0.3F, 0.025F * static_cast<float>(intervals.size()));
  return rhythm.deviation <= most_spread * rhythm.mean && beatless <= 3 * rhythm.mean;
}

float PulseCheck::periodicity() {
  const std::span slope = this->slope();
  standardise(slope);
  // Clipping keeps one artefact from outweighing many beats.
  for (float& value : slope) value = std::clamp(value, -2.5F, 2.5F);
  const float energy = dot(slope, slope);
  const std::size_t lags =
      std::min(samples_in(kLongestBeatS * kMultiples, rate_hz_), slope.size() * 2 / 3);
  const auto correlation = scratch().first(lags);
  float head = energy;
  float tail = energy;
  for (std::size_t lag = 0; lag < lags; ++lag) {
    // Where the overlap holds little of the energy, its correlation is that of a filter's ringing.
    const float overlap = std::max(std::sqrt(std::max(head * tail, 0.0F)), energy / 4);
    correlation[lag] = overlap > 0 ? dot(slope, slope.subspan(lag)) / overlap : 0;
    head -= slope[slope.size() - 1 - lag] * slope[slope.size() - 1 - lag];
    tail -= slope[lag] * slope[lag];
  }
  float best = 0;
  const std::size_t most_halves = samples_in(2 * kLongestBeatS, rate_hz_);
  for (std::size_t halves = samples_in(2 * kShortestBeatS, rate_hz_);
       halves <= most_halves && halves + 1 < lags; ++halves) {
    float total = 0;
    float count = 0;
    for (std::size_t k = 1; k <= kMultiples && k * halves + 2 < 2 * lags; ++k, ++count) {
      total += interpolate(correlation, static_cast<float>(k * halves) / 2);
    }
    best = std::max(best, total / count);
  }
  return best;
}

void PulseCheck::wipe() {
  filter_.reset();
  detector_.reset();
  signal::wipe(wave_, work_);
  wipe_and_clear(peaks_);
}

}  // namespace samepulse::signal
