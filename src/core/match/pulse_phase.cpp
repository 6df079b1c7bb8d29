#include "core/match/pulse_phase.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/match/matcher.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

constexpr auto kMostSamples = static_cast<std::size_t>(kAttemptS * kTimingRateHz);
constexpr std::size_t kSpectrumSize = 1024;
constexpr std::size_t kPadding = 16;
constexpr std::size_t kEnvelopeHalfWidth = 24;
/// 38 to 188 beats a minute.
constexpr signal::Band kHeartRates{0.63, 3.13};
constexpr double kTurn = 2 * std::numbers::pi;

/// Replaces each value by the mean of those within `half_width` of it. `sums` is one longer.
void smooth(std::span<double> values, std::size_t half_width, std::span<double> sums) {
  sums[0] = 0;
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t from = i - std::min(i, half_width);
    const std::size_t to = std::min(values.size(), i + half_width + 1);
    values[i] = (sums[to] - sums[from]) / static_cast<double>(to - from);
  }
}

}  // namespace

BeatShape shape_of(const Moment& moment) {
  BeatShape shape;
  Phasor back = 1;
  for (std::size_t k = 0; k < kHarmonics; ++k) {
    back *= std::conj(moment.coarse);
    shape[k] = moment.harmonics[k] * back;
  }
  return shape;
}

PulsePhase::PulsePhase()
    : filter_({0.6, 8}, 2, kTimingRateHz),
      fft_(kSpectrumSize),
      support_(static_cast<std::size_t>(kHeartRates.high_hz / bin_hz()) + 1),
      scratch_(kMostSamples + 1) {
  for (auto* values : {&wave_, &slope_, &calm_}) values->reserve(kMostSamples);
  for (auto& taps : taps_) taps.reserve(signal::samples_in(4 / kHeartRates.low_hz, kTimingRateHz));
  moments_.reserve(kMostSamples / kSamplesPerMoment);
}

double PulsePhase::bin_hz() {
  return kTimingRateHz / kSpectrumSize;
}

void PulsePhase::load(signal::Values raw, bool inverted) {
  wave_.assign(raw.begin(), raw.end());
  if (inverted) std::ranges::transform(wave_, wave_.begin(), std::negate());
  filter_.filter_both_ways(wave_, kPadding, scratch_);
  even_out();
  slope_.assign(wave_.size(), 0);
  for (std::size_t i = 1; i + 1 < wave_.size(); ++i) slope_[i] = wave_[i + 1] - wave_[i - 1];
  signal::standardise(slope_);
  find_rate_support();
}

/// Divides by the local amplitude, and turns bursts of motion further down.
void PulsePhase::even_out() {
  auto& envelope = calm_;
  envelope.clear();
  for (const double value : wave_) envelope.push_back(value * value);
  smooth(envelope, kEnvelopeHalfWidth, scratch_);
  for (double& power : envelope) power = std::sqrt(std::max(power, 0.0)) + 1e-30;
  const auto copy = std::span(scratch_).first(envelope.size());
  std::ranges::copy(envelope, copy.begin());
  const auto third = copy.begin() + std::ssize(copy) / 3;
  std::ranges::nth_element(copy, third);
  const double usual = *third;
  for (std::size_t i = 0; i < wave_.size(); ++i) {
    const double calm = std::min(1.0, 1.6 * usual / envelope[i]);
    wave_[i] *= std::sqrt(calm) / std::max(envelope[i], 0.7 * usual);
    calm_[i] = calm;
  }
  signal::standardise(wave_);
}

void PulsePhase::find_rate_support() {
  const auto spectrum = fft_.transform(wave_);
  const auto power = std::span(scratch_).first(2 * support_.size());
  // Noise falls with frequency, so the spectrum is tilted against it.
  for (std::size_t bin = 0; bin < power.size(); ++bin)
    power[bin] = std::norm(spectrum[bin]) * std::sqrt(bin);
  const double total = std::reduce(power.begin(), power.end()) + 1e-30;
  const auto sums = std::span(scratch_).subspan(power.size());
  smooth(power, 2, sums);
  smooth(power, 2, sums);
  for (auto bin = static_cast<std::size_t>(kHeartRates.low_hz / bin_hz()); bin < support_.size();
       ++bin) {
    // The second harmonic counts only as far as there is a first.
    support_[bin] = (power[bin] + std::min(0.9 * power[2 * bin], 3 * power[bin])) / total;
  }
}

void PulsePhase::demodulate(double beat_hz, std::ptrdiff_t shift) {
  // A Hann window two beats long has its nulls on the neighbouring harmonics.
  const double period = kTimingRateHz / std::max(beat_hz, kHeartRates.low_hz);
  const auto half_width = static_cast<std::ptrdiff_t>(period);
  for (auto& taps : taps_) taps.clear();
  for (std::ptrdiff_t i = -half_width; i <= half_width; ++i) {
    const Phasor half_turn = std::polar(1.0, -kTurn / 2 * static_cast<double>(i) / period);
    Phasor tap = (1 + half_turn.real()) / period;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      tap *= half_turn * half_turn;
      taps_[2 * k].push_back(tap.real());
      taps_[2 * k + 1].push_back(tap.imag());
    }
  }

  moments_.assign(wave_.size() / kSamplesPerMoment, {});
  const Phasor step = std::polar(1.0, -kTurn * kSamplesPerMoment / period);
  Phasor steady = 1;
  auto centre = static_cast<std::ptrdiff_t>(kSamplesPerMoment / 2) + shift;
  for (Moment& moment : moments_) {
    const auto first = static_cast<std::size_t>(std::max<std::ptrdiff_t>(centre - half_width, 0));
    const auto skipped = static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(half_width - centre, 0, 2 * half_width));
    const auto part = wave().subspan(std::min(first, wave_.size()));
    Phasor turn = 1;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      turn *= steady;
      moment.harmonics[k] =
          turn * Phasor(signal::dot(signal::Values(taps_[2 * k]).subspan(skipped), part),
                        signal::dot(signal::Values(taps_[2 * k + 1]).subspan(skipped), part));
    }
    moment.coarse = unit(moment.harmonics[0]);
    // Near the ends the window is cut short, and tells less.
    const auto inside = static_cast<double>(std::min(centre, std::ssize(wave_) - centre));
    moment.calm = signal::interpolate(calm_, static_cast<double>(centre)) *
                  std::clamp(1.5 * inside / period, 0.01, 1.0);
    steady *= step;
    centre += static_cast<std::ptrdiff_t>(kSamplesPerMoment);
  }
  compare_with_usual_shape();
}

void PulsePhase::compare_with_usual_shape() {
  std::array<Phasor, kHarmonics> usual{};
  double weights = 0;
  for (const Moment& moment : moments_) {
    const auto shape = shape_of(moment);
    for (std::size_t k = 0; k < kHarmonics; ++k) usual[k] += moment.calm * shape[k];
    weights += moment.calm;
  }
  double energy = 1e-30;
  double sharpness = 1e-30;
  for (std::size_t k = 0; k < kHarmonics; ++k) {
    usual[k] /= weights;
    energy += std::norm(usual[k]);
    sharpness += std::norm(usual[k]) * static_cast<double>((k + 1) * (k + 1));
  }

  const auto noise = std::span(scratch_).first(moments_.size());
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const auto shape = shape_of(moments_[i]);
    double pull = 0;
    noise[i] = 0;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      pull += static_cast<double>(k + 1) * (shape[k] * std::conj(usual[k])).imag();
      noise[i] += std::norm(shape[k] - usual[k]) / energy;
    }
    // One Newton step towards the shift at which the whole shape fits best.
    moments_[i].fine = moments_[i].coarse * unit({1, pull / sharpness});
  }
  smooth(noise, 2, std::span(scratch_).subspan(noise.size()));
  for (std::size_t i = 0; i < moments_.size(); ++i) moments_[i].noise = noise[i];
  median_noise_ = signal::median(noise);
}

void PulsePhase::wipe() {
  filter_.reset();
  fft_.transform({});
  signal::wipe(wave_, slope_, calm_, support_, scratch_, moments_);
  for (auto& taps : taps_) signal::wipe_and_clear(taps);
  median_noise_ = 0;
}

}  // namespace samepulse::match
