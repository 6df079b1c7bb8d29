#include "core/signal/oscillation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/signal/butterworth.hpp"

namespace samepulse::signal {
namespace {

using Complex = std::complex<float>;

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr Band kHeartRates{0.5, 3.7};
/// A pulse has little power here, and a sensor's noise has about as much as lower down.
constexpr Band kNoiseBand{7.5, 12.5};
/// A faster oscillation with this many times the power is all that there is to see.
constexpr float kDrowned = 3;
/// A float's rounding gives a drifting line up to this much power, and can be periodic.
constexpr float kRounding = 1e-11F;

/// Measures the harmonics every half cycle, under a triangle of two cycles, which is blind to the
/// other harmonics. It works on the slope, in which a swaying baseline is small. `period` is in
/// samples.
void for_each_cycle(Samples wave, float period, auto visit) {
  const float half = period / 2;
  Harmonics steps;
  Harmonics gains;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    steps[k] = std::polar(1.0F, -kTurn * static_cast<float>(k + 1) / period);
    gains[k] = 1.0F / (2 * period * (1.0F - steps[k]));
  }
  Harmonics turns;
  turns.fill(1);
  // For each harmonic, four triangles are open at a time, the oldest first.
  std::array<std::array<Complex, 4>, std::tuple_size_v<Harmonics>> open{};
  for (int halves = 1; static_cast<float>(halves) * half < static_cast<float>(wave.size());
       ++halves) {
    const auto from = static_cast<std::size_t>(static_cast<float>(halves - 1) * half);
    const auto to = static_cast<std::size_t>(static_cast<float>(halves) * half);
    Harmonics level{};
    Harmonics rising{};
    for (std::size_t i = from; i < to; ++i) {
      const float slope = wave[i + 1] - wave[i];
      const float ramp = static_cast<float>(i + 1) / half - static_cast<float>(halves - 1);
      for (std::size_t k = 0; k < turns.size(); ++k) {
        level[k] += slope * turns[k];
        rising[k] += ramp * slope * turns[k];
        turns[k] *= steps[k];
      }
    }
    Harmonics closed;
    for (std::size_t k = 0; k < closed.size(); ++k) {
      open[k] = {open[k][1] + level[k] - rising[k], open[k][2] + 2.0F * level[k] - rising[k],
                 open[k][3] + level[k] + rising[k], rising[k]};
      closed[k] = open[k][0] * gains[k];
    }
    if (halves >= 4) visit(closed);
  }
}

float steepness_of(Samples wave) {
  float cubes = 0;
  float squares = 0;
  for (std::size_t i = 3; i < wave.size(); ++i) {
    const float step = wave[i] - wave[i - 1];
    const float stride = wave[i] - wave[i - 3];
    cubes += step * step * step;
    squares += stride * stride;
  }
  return cubes / (squares * std::sqrt(squares / static_cast<float>(wave.size())));
}

/// In place: from one cycle's length to the next one's.
std::span<float> changes_of_length(std::span<float> phases) {
  if (phases.size() <= 4) return {};
  for (std::size_t i = 4; i < phases.size(); ++i) phases[i - 4] += phases[i] - 2 * phases[i - 2];
  return phases.first(phases.size() - 4);
}

/// Of three harmonics, each in the fundamental's radians, every half cycle.
void weigh_timing(std::array<std::span<float>, 3> phases, Oscillation& found) {
  const auto count = static_cast<float>(phases[0].size());
  detrend(phases[0], 1);
  found.timing_variance = dot(phases[0], phases[0]) / count;
  // A parabola is all that mains wanders by in a piece.
  for (const std::span series : phases) detrend(series, 2);
  for (std::size_t k = 1; k < phases.size(); ++k) {
    found.in_step[k - 1].covariance = dot(phases[0], phases[k]) / count;
    found.in_step[k - 1].correlation = cosine_similarity(phases[0], phases[k]);
  }
  const Samples changes = changes_of_length(phases[0]);
  found.length_variance = dot(changes, changes) / std::max(1.0F, count - 4);
  for (std::size_t k = 1; k < phases.size(); ++k)
    found.in_step[k - 1].length_correlation =
        cosine_similarity(changes, changes_of_length(phases[k]));
}

/// Fills in what the cycles show, and returns the fundamental's mean power.
float follow_cycles(Samples wave, Oscillation& found, std::span<float> scratch) {
  std::array<std::span<float>, 3> phases;
  std::array<float, 3> angles{};
  std::array<float, std::tuple_size_v<Harmonics>> energies{};
  Harmonics shared_energies{};
  for_each_cycle(wave, found.period, [&](const Harmonics& cycle) {
    const Harmonics timed = timed_from_crest(cycle);
    std::ranges::transform(found.sum, timed, found.sum.begin(), std::plus{});
    for (std::size_t k = 0; k < phases.size(); ++k) {
      const float turn = std::arg(cycle[k]) - angles[k];
      angles[k] += turn - kTurn * std::round(turn / kTurn);
      phases[k] = scratch.subspan(k * scratch.size() / phases.size(), phases[k].size() + 1);
      phases[k].back() = angles[k] / static_cast<float>(k + 1);
    }
    for (std::size_t k = 0; k < timed.size(); ++k) {
      energies[k] += std::norm(timed[k]);
      shared_energies[k] += timed[0] * timed[k];
    }
  });

  const auto count = static_cast<float>(phases[0].size());
  const float power = energies[0] / count;
  weigh_timing(phases, found);
  found.size_variance = 1 - std::norm(found.sum[0] / count) / power;
  // A shadow scales all harmonics together, so only the rest is a change of shape. The cycles
  // overlap, so that fit takes three degrees of freedom.
  for (std::size_t k = 1; k < energies.size(); ++k) {
    found.shape_variances[k - 1] = (energies[k] - std::norm(shared_energies[k]) / energies[0]) /
                                   (std::max(1.0F, count - 3) * power);
  }
  return power;
}

/// Bin 0 if there is none.
std::size_t highest_peak(Samples spectrum, std::size_t first, std::size_t end) {
  std::size_t best = 0;
  for (std::size_t i = first; i < end; ++i) {
    if (spectrum[i] > std::max({spectrum[i - 1], spectrum[i + 1], spectrum[best]})) best = i;
  }
  return best;
}

}  // namespace

std::optional<Oscillation> OscillationFinder::find(Samples raw, Scratch scratch) const {
  const std::span wave = scratch.first(raw.size());
  std::copy(raw.begin(), raw.end(), wave.begin());
  detrend(wave, 1);
  const std::span spectrum = take_spectrum(wave, scratch.last(kPiece));
  const auto bin = [this](double hz) { return samples_in(hz * kPiece, 1 / rate_hz_); };
  const std::size_t too_fast = bin(kHeartRates.high_hz) + 1;
  const std::size_t peak = highest_peak(spectrum, bin(kHeartRates.low_hz), too_fast);
  const std::size_t faster = highest_peak(spectrum, too_fast, spectrum.size() - 1);
  if (spectrum[peak] < kRounding ||
      kDrowned * spectrum[peak] <= std::max(spectrum[faster], spectrum.back()))
    return std::nullopt;
  const auto level = [&](std::size_t at) { return std::log(spectrum[at] + 1e-30F); };
  const auto offset =
      static_cast<float>(peak_offset(level(peak - 1), level(peak), level(peak + 1)));
  const float period = kPiece / (static_cast<float>(peak) + offset);
  Oscillation found{.period = period, .steepness = steepness_of(wave)};
  for (float number = 0.5F; float& trough : found.troughs) {
    const auto below =
        std::min(static_cast<std::size_t>(number++ * kPiece / period), spectrum.size() - 2);
    trough = (spectrum[below] + spectrum[below + 1]) / (2 * spectrum[peak]);
  }
  // Peaks barely move the median, which for white noise is its variance times ln 2.
  const float noise =
      median(spectrum.first(bin(kNoiseBand.high_hz)).subspan(bin(kNoiseBand.low_hz))) /
      std::numbers::ln2_v<float>;
  const float power = follow_cycles(wave, found, scratch.last(kPiece));
  found.noise_in_one = noise * 2 / (3 * period * power);
  found.noise_in_mean = found.noise_in_one * period / static_cast<float>(wave.size());
  return found;
}

/// Scaled so that white noise has its variance in every bin. Bin 0 is left empty.
std::span<float> OscillationFinder::take_spectrum(Samples wave, std::span<float> scratch) const {
  const auto count = static_cast<float>(wave.size());
  const float scale = 1 / std::sqrt(count * 128 / 315);
  std::ranges::fill(scratch, 0.0F);
  for (int i = 0; i < std::ssize(wave); ++i) {
    const float u = static_cast<float>(2 * i + 1) / count - 1;
    scratch[i] = wave[i] * scale * (1 - u * u) * (1 - u * u);
  }
  const std::span spectrum = spectrum_.of(scratch);
  spectrum.front() = 0;
  return spectrum;
}

}  // namespace samepulse::signal
