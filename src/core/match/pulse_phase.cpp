#include "core/match/pulse_phase.hpp"

#include <algorithm>
#include <numbers>

#include "core/signal/dots.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

using signal::Samples;

constexpr std::size_t kPadding = 16;
constexpr std::size_t kEnvelopeHalfWidth = 24;
/// 38 to 188 beats a minute.
constexpr float kSlowestHz = 0.63F;
constexpr float kFastestHz = 3.13F;
constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr float kWholeCalm = UINT16_MAX;
/// As a share of the stretch's range. What the filter leaves below it is a float's rounding.
constexpr float kLeastEnvelope = 1e-7F;

/// The mean of the values within `half_width` of each. A running sum would keep a burst's rounding
/// error, which in floats can drown a pulse. So each window is the end of one block and the start
/// of the next, and nothing is subtracted (van Herk, 1992).
void smooth(Samples values, std::size_t half_width, std::span<float> means) {
  const std::size_t size = values.size();
  const std::size_t width = 2 * half_width + 1;
  // A position before the start wraps around, and so is past the end too.
  const auto at = [=](std::size_t i) { return i < size ? values[i] : 0; };
  for (std::size_t first = 0; first < size; first += width) {
    float sum = 0;
    for (std::size_t i = first + width; i-- > first;) {
      sum += at(i - half_width);
      if (i < size) means[i] = sum;
    }
    sum = 0;
    for (std::size_t i = first; i < std::min(size, first + width); ++i) {
      const std::size_t count = std::min(i, half_width) + std::min(size - i, half_width + 1);
      means[i] = (means[i] + sum) / static_cast<float>(count);
      sum += at(i + half_width + 1);
    }
  }
}

}  // namespace

BeatShape shape_of(const Moment& moment) {
  BeatShape shape;
  const Phasor turn = std::conj(moment.coarse());
  Phasor back = 1;
  for (std::size_t k = 0; k < kHarmonics; ++k) {
    back *= turn;
    shape[k] = moment.harmonics[k] * back;
  }
  return shape;
}

PulsePhase::PulsePhase()
    : filter_({0.6, 8}, 2, kTimingRateHz),
      support_(static_cast<std::size_t>(kFastestHz / kBinHz) + 1) {
  wave_.reserve(kMostSamples);
  slope_.reserve(kMostSamples);
  calm_roots_.reserve(kMostSamples);
  moments_.reserve(kMostMoments);
}

void PulsePhase::load(Samples raw, bool inverted, const signal::PowerSpectrum& spectrum,
                      Scratch scratch) {
  // From 0 and within ±1, so that no gain is too much for a float's square.
  float highest = 0;
  for (const float value : raw) highest = std::max(highest, std::abs(value - raw.front()));
  const float gain = std::isnormal(highest) ? (inverted ? -1.0F : 1.0F) / highest : 0;
  wave_.resize(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) wave_[i] = (raw[i] - raw.front()) * gain;
  filter_.filter_both_ways(wave_, kPadding, scratch);
  even_out(scratch);
  slope_.assign(wave_.size(), 0);
  for (std::size_t i = 1; i + 1 < wave_.size(); ++i) slope_[i] = wave_[i + 1] - wave_[i - 1];
  signal::standardise(slope_);
  find_rate_support(spectrum, scratch);
}

/// Divides by the local amplitude, and turns bursts of motion further down.
void PulsePhase::even_out(Scratch scratch) {
  const auto envelope = scratch.first(wave_.size());
  const auto work = scratch.last(wave_.size());
  for (std::size_t i = 0; i < wave_.size(); ++i) work[i] = wave_[i] * wave_[i];
  smooth(work, kEnvelopeHalfWidth, envelope);
  for (float& power : envelope) power = std::max(std::sqrt(power), kLeastEnvelope);
  std::ranges::copy(envelope, work.begin());
  const auto third = work.begin() + std::ssize(work) / 3;
  std::nth_element(work.begin(), third, work.end());
  const float usual = *third;
  calm_roots_.resize(wave_.size());
  for (std::size_t i = 0; i < wave_.size(); ++i) {
    const float calm_root = std::sqrt(std::min(1.0F, 1.6F * usual / envelope[i]));
    wave_[i] *= calm_root / std::max(envelope[i], 0.7F * usual);
    calm_roots_[i] = static_cast<std::uint16_t>(std::max(1.0F, kWholeCalm * calm_root));
  }
  signal::standardise(wave_);
}

void PulsePhase::find_rate_support(const signal::PowerSpectrum& spectrum, Scratch scratch) {
  const auto padded = scratch.first<kSpectrumSize>();
  std::fill(std::ranges::copy(wave_, padded.begin()).out, padded.end(), 0.0F);
  const auto power = spectrum.of(padded).first(2 * support_.size());
  // Noise falls with frequency, so the spectrum is tilted against it.
  float total = 1e-30F;
  for (std::size_t bin = 0; bin < power.size(); ++bin) {
    power[bin] *= std::sqrt(static_cast<float>(bin));
    total += power[bin];
  }
  const auto smoothed_once = scratch.last(power.size());
  smooth(power, 2, smoothed_once);
  smooth(smoothed_once, 2, power);
  for (auto bin = static_cast<std::size_t>(kSlowestHz / kBinHz); bin < support_.size(); ++bin) {
    // The second harmonic counts only as far as there is a first.
    support_[bin] = (power[bin] + std::min(0.9F * power[2 * bin], 3 * power[bin])) / total;
  }
}

void PulsePhase::demodulate(float beat_hz, std::ptrdiff_t shift, Scratch scratch) {
  // A Hann window two beats long has its nulls on the neighbouring harmonics.
  const float period = static_cast<float>(kTimingRateHz) / std::max(beat_hz, kSlowestHz);
  const auto half_width = static_cast<std::ptrdiff_t>(period);
  const auto width = static_cast<std::size_t>(2 * half_width + 1);
  // Each harmonic's real taps, which are symmetric, and its imaginary ones.
  const auto taps = [=](std::size_t row) { return scratch.subspan(row * width, width); };
  for (std::size_t middle = width / 2, i = 0; i <= middle; ++i) {
    const Phasor half_turn = std::polar(1.0F, -kTurn / 2 * static_cast<float>(i) / period);
    Phasor tap = (1 + half_turn.real()) / period;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      tap *= half_turn * half_turn;
      taps(2 * k)[middle - i] = taps(2 * k)[middle + i] = tap.real();
      taps(2 * k + 1)[middle - i] = -tap.imag();
      taps(2 * k + 1)[middle + i] = tap.imag();
    }
  }

  moments_.assign(wave_.size() / kSamplesPerMoment, {});
  const Phasor step = std::polar(1.0F, -kTurn * kSamplesPerMoment / period);
  Phasor steady = 1;
  auto centre = static_cast<std::ptrdiff_t>(kSamplesPerMoment / 2) + shift;
  for (Moment& moment : moments_) {
    const auto first = static_cast<std::size_t>(std::max<std::ptrdiff_t>(centre - half_width, 0));
    const auto skipped = static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(half_width - centre, 0, 2 * half_width));
    const auto rest = wave().subspan(std::min(first, wave_.size()));
    std::array<float, 2 * kHarmonics> sums{};
    signal::dots(rest.first(std::min(rest.size(), width - skipped)), scratch.subspan(skipped),
                 width, sums);
    Phasor turn = 1;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      turn *= steady;
      moment.harmonics[k] = turn * Phasor(sums[2 * k], sums[2 * k + 1]);
    }
    const auto nearest = std::clamp<std::ptrdiff_t>(centre, 0, std::ssize(wave_) - 1);
    const float calm_root =
        static_cast<float>(calm_roots_[static_cast<std::size_t>(nearest)]) / kWholeCalm;
    // Near the ends the window is cut short, and tells less.
    const auto inside = static_cast<float>(std::min(centre, std::ssize(wave_) - centre));
    moment.calm = calm_root * calm_root * std::clamp(1.5F * inside / period, 0.01F, 1.0F);
    steady *= step;
    centre += static_cast<std::ptrdiff_t>(kSamplesPerMoment);
  }
  compare_with_usual_shape(scratch);
}

void PulsePhase::compare_with_usual_shape(Scratch scratch) {
  std::array<Phasor, kHarmonics> usual{};
  float weights = 0;
  for (const Moment& moment : moments_) {
    const auto shape = shape_of(moment);
    for (std::size_t k = 0; k < kHarmonics; ++k) usual[k] += moment.calm * shape[k];
    weights += moment.calm;
  }
  float energy = 1e-30F;
  float sharpness = 1e-30F;
  for (std::size_t k = 0; k < kHarmonics; ++k) {
    usual[k] /= weights;
    energy += std::norm(usual[k]);
    sharpness += std::norm(usual[k]) * static_cast<float>((k + 1) * (k + 1));
  }

  const auto noise = scratch.first(moments_.size());
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const auto shape = shape_of(moments_[i]);
    float pull = 0;
    noise[i] = 0;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      pull += static_cast<float>(k + 1) * (shape[k] * std::conj(usual[k])).imag();
      noise[i] += std::norm(shape[k] - usual[k]) / energy;
    }
    // One Newton step towards the shift at which the whole shape fits best.
    moments_[i].fine = moments_[i].coarse() * unit({1, pull / sharpness});
  }
  const auto smoothed = scratch.last(noise.size());
  smooth(noise, 2, smoothed);
  for (std::size_t i = 0; i < moments_.size(); ++i) moments_[i].noise = smoothed[i];
  median_noise_ = signal::median(smoothed);
}

void PulsePhase::wipe() {
  filter_.reset();
  signal::wipe(wave_, slope_, calm_roots_, support_, moments_);
  median_noise_ = 0;
}

}  // namespace samepulse::match
