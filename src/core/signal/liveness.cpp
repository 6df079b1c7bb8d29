#include "core/signal/liveness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/signal/butterworth.hpp"
#include "core/signal/cycle_shape.hpp"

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

/// A sign is proof of life at so many times the noise, plus what a machine shows without noise.
struct Proof {
  float times_noise;
  float least;

  [[nodiscard]] float weigh(float sign, float noise) const {
    return sign / (times_noise * noise + least);
  }
};
/// In square radians, against the noise in one cycle.
constexpr Proof kVariability{7, 8e-3F};
/// As a share of the fundamental's power, against the noise in the mean of the cycles.
constexpr Proof kShape{18, 1.5e-4F};
/// Mains wanders in timing alone, so timing counts for at most this many times the shape's
/// variance.
constexpr float kMostTiming = 12;
/// Beyond this variance, in square radians, cycles are at random, as those of noise are.
constexpr float kRandomTiming = 0.6F;
/// A lamp keeps its shape however a shadow or a second lamp makes it vary, so within this distance
/// both signs count for less.
constexpr float kTrueToShape = 8e-4F;
/// No lamp varies this much, so the shape needn't be looked at.
constexpr float kBeyondLamps = 5;
/// In the measure of `jumps`.
constexpr float kSteepestUpstroke = 0.19F;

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

/// Whether its steep side is a jump, as a sawtooth's is. The cubes of single steps rival the size
/// of longer steps only across one, and noise adds nothing to their sum.
bool jumps(Samples wave) {
  float cubes = 0;
  float squares = 0;
  for (std::size_t i = 3; i < wave.size(); ++i) {
    const float step = wave[i] - wave[i - 1];
    const float stride = wave[i] - wave[i - 3];
    cubes += step * step * step;
    squares += stride * stride;
  }
  return std::abs(cubes) >
         kSteepestUpstroke * squares * std::sqrt(squares / static_cast<float>(wave.size()));
}

struct Cycles {
  /// Their sum, each timed from its own crest.
  Harmonics sum{};
  /// The fundamental's mean power.
  float power = 0;
  /// The variance of their timing, in square radians, as far as their shape varies too.
  float variability = 0;
};

Cycles follow_cycles(Samples wave, float period, std::span<float> scratch) {
  std::span<float> phases = scratch.first(0);
  Cycles cycles;
  float first_energy = 0;
  float second_energy = 0;
  Complex shared_energy;
  for_each_cycle(wave, period, [&](const Harmonics& cycle) {
    const float last = phases.empty() ? 0 : phases.back();
    phases = scratch.first(phases.size() + 1);
    phases.back() = last + std::remainder(std::arg(cycle[0]) - last, kTurn);
    const Harmonics timed = timed_from_crest(cycle);
    std::ranges::transform(cycles.sum, timed, cycles.sum.begin(), std::plus{});
    first_energy += std::norm(timed[0]);
    second_energy += std::norm(timed[1]);
    shared_energy += timed[0] * timed[1];
  });

  const auto count = static_cast<float>(phases.size());
  cycles.power = first_energy / count;
  detrend(phases, 1);
  // A shadow scales all harmonics together, so only the rest of the second is a change of shape.
  // The cycles overlap, so that fit takes three degrees of freedom.
  const float in_shape = (second_energy - std::norm(shared_energy) / first_energy) /
                         (std::max(1.0F, count - 3) * cycles.power);
  cycles.variability =
      std::min({dot(phases, phases) / count, kMostTiming * in_shape, kRandomTiming});
  return cycles;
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

double Liveness::score(Samples raw, std::span<float, kScratch> scratch) const {
  const std::size_t length = std::min(raw.size(), kPiece);
  const std::size_t pieces = std::max<std::size_t>(1, (raw.size() + kPiece * 2 / 3) / kPiece);
  float total = 0;
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::size_t age = (raw.size() - length) * piece / std::max<std::size_t>(1, pieces - 1);
    std::ranges::copy(raw.subspan(raw.size() - length - age, length), scratch.begin());
    total += score_piece(scratch.first(length), scratch.last(kPiece));
  }
  return total / static_cast<float>(pieces);
}

float Liveness::score_piece(std::span<float> wave, std::span<float> scratch) const {
  constexpr auto kMost = static_cast<float>(2 * kAlive);
  detrend(wave, 1);
  const std::span spectrum = take_spectrum(wave, scratch);
  const auto bin = [this](double hz) { return samples_in(hz * kPiece, 1 / rate_hz_); };
  const std::size_t too_fast = bin(kHeartRates.high_hz) + 1;
  const std::size_t peak = highest_peak(spectrum, bin(kHeartRates.low_hz), too_fast);
  const std::size_t faster = highest_peak(spectrum, too_fast, spectrum.size() - 1);
  if (spectrum[peak] < kRounding ||
      kDrowned * spectrum[peak] <= std::max(spectrum[faster], spectrum.back()))
    return 0;
  const auto level = [&](std::size_t at) { return std::log(spectrum[at] + 1e-30F); };
  const auto offset =
      static_cast<float>(peak_offset(level(peak - 1), level(peak), level(peak + 1)));
  const float period = kPiece / (static_cast<float>(peak) + offset);
  // Peaks barely move the median, which for white noise is its variance times ln 2.
  const float noise =
      median(spectrum.first(bin(kNoiseBand.high_hz)).subspan(bin(kNoiseBand.low_hz))) /
      std::numbers::ln2_v<float>;

  const Cycles cycles = follow_cycles(wave, period, scratch);
  const float noise_in_one = noise * 2 / (3 * period * cycles.power);
  const float noise_in_mean = noise_in_one * period / static_cast<float>(wave.size());

  float life = kVariability.weigh(cycles.variability, noise_in_one);
  if (std::isfinite(life) && life > kBeyondLamps) return kMost;
  const auto [from_lamp, from_machine] = distance_from_machines(cycles.sum, period);
  if (!jumps(wave)) life += kShape.weigh(from_machine, noise_in_mean);
  const float unlike_lamp = std::min(from_lamp / kTrueToShape, 1.0F);
  life *= unlike_lamp * unlike_lamp;
  return std::isfinite(life) ? std::clamp(life, 0.0F, kMost) : 0;
}

/// Scaled so that white noise has its variance in every bin. Bin 0 is left empty.
std::span<float> Liveness::take_spectrum(Samples wave, std::span<float> scratch) const {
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
