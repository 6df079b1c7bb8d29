#include "core/signal/liveness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/signal/butterworth.hpp"
#include "core/signal/cycle_shape.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::signal {
namespace {

using Complex = std::complex<double>;

constexpr double kTurn = 2 * std::numbers::pi;
constexpr Band kHeartRates{0.5, 3.7};
/// A pulse has little power here, and a sensor's noise has about as much as lower down.
constexpr Band kNoiseBand{7.5, 12.5};
/// A faster oscillation with this many times the power is all that there is to see.
constexpr double kDrowned = 3;

/// A sign is proof of life at so many times the noise, plus what a machine shows without noise.
struct Proof {
  double times_noise;
  double least;

  [[nodiscard]] double weigh(double sign, double noise) const {
    return sign / (times_noise * noise + least);
  }
};
/// In square radians, against the noise in one cycle.
constexpr Proof kVariability{7, 8e-3};
/// As a share of the fundamental's power, against the noise in the mean of the cycles.
constexpr Proof kShape{18, 1.5e-4};
/// Mains wanders in timing alone, so timing counts for at most this many times the shape's
/// variance.
constexpr double kMostTiming = 12;
/// Beyond this variance, in square radians, cycles are at random, as those of noise are.
constexpr double kRandomTiming = 0.6;
/// A lamp keeps its shape however a shadow or a second lamp makes it vary, so within this distance
/// both signs count for less.
constexpr double kTrueToShape = 8e-4;
/// No lamp varies this much, so the shape needn't be looked at.
constexpr double kBeyondLamps = 5;
/// In the measure of `jumps`.
constexpr double kSteepestUpstroke = 0.19;

/// Measures the harmonics every half cycle, under a triangle of two cycles, which is blind to the
/// other harmonics. It works on the slope, in which a swaying baseline is small. `period` is in
/// samples.
void for_each_cycle(Values wave, double period, auto visit) {
  const double half = period / 2;
  Harmonics steps;
  Harmonics gains;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    steps[k] = std::polar(1.0, -kTurn * static_cast<double>(k + 1) / period);
    gains[k] = 1.0 / (2 * period * (1.0 - steps[k]));
  }
  Harmonics turns;
  turns.fill(1);
  // For each harmonic, four triangles are open at a time, the oldest first.
  std::array<std::array<Complex, 4>, std::tuple_size_v<Harmonics>> open{};
  for (int halves = 1; halves * half < static_cast<double>(wave.size()); ++halves) {
    const auto from = static_cast<std::size_t>((halves - 1) * half);
    const auto to = static_cast<std::size_t>(halves * half);
    Harmonics level{};
    Harmonics rising{};
    for (std::size_t i = from; i < to; ++i) {
      const double slope = wave[i + 1] - wave[i];
      const double ramp = static_cast<double>(i + 1) / half - (halves - 1);
      for (std::size_t k = 0; k < turns.size(); ++k) {
        level[k] += slope * turns[k];
        rising[k] += ramp * slope * turns[k];
        turns[k] *= steps[k];
      }
    }
    Harmonics closed;
    for (std::size_t k = 0; k < closed.size(); ++k) {
      open[k] = {open[k][1] + level[k] - rising[k], open[k][2] + 2.0 * level[k] - rising[k],
                 open[k][3] + level[k] + rising[k], rising[k]};
      closed[k] = open[k][0] * gains[k];
    }
    if (halves >= 4) visit(closed);
  }
}

/// Whether its steep side is a jump, as a sawtooth's is. The cubes of single steps rival the size
/// of longer steps only across one, and noise adds nothing to their sum.
bool jumps(Values wave) {
  double cubes = 0;
  double squares = 0;
  for (std::size_t i = 3; i < wave.size(); ++i) {
    const double step = wave[i] - wave[i - 1];
    const double stride = wave[i] - wave[i - 3];
    cubes += step * step * step;
    squares += stride * stride;
  }
  return std::abs(cubes) >
         kSteepestUpstroke * squares * std::sqrt(squares / static_cast<double>(wave.size()));
}

struct Cycles {
  /// Their sum, each timed from its own crest.
  Harmonics sum{};
  /// The fundamental's mean power.
  double power = 0;
  /// The variance of their timing, in square radians, as far as their shape varies too.
  double variability = 0;
};

/// `phases` is scratch space.
Cycles follow_cycles(Values wave, double period, std::vector<double>& phases) {
  phases.clear();
  Cycles cycles;
  double first_energy = 0;
  double second_energy = 0;
  Complex shared_energy;
  for_each_cycle(wave, period, [&](const Harmonics& cycle) {
    const double last = phases.empty() ? 0 : phases.back();
    phases.push_back(last + std::remainder(std::arg(cycle[0]) - last, kTurn));
    const Harmonics timed = timed_from_crest(cycle);
    std::ranges::transform(cycles.sum, timed, cycles.sum.begin(), std::plus{});
    first_energy += std::norm(timed[0]);
    second_energy += std::norm(timed[1]);
    shared_energy += timed[0] * timed[1];
  });

  const auto count = static_cast<double>(phases.size());
  cycles.power = first_energy / count;
  detrend(phases, 1);
  // A shadow scales all harmonics together, so only the rest of the second is a change of shape.
  // The cycles overlap, so that fit takes three degrees of freedom.
  const double in_shape = (second_energy - std::norm(shared_energy) / first_energy) /
                          (std::max(1.0, count - 3) * cycles.power);
  cycles.variability =
      std::min({dot(phases, phases) / count, kMostTiming * in_shape, kRandomTiming});
  return cycles;
}

}  // namespace

Liveness::Liveness(double rate_hz) : rate_hz_(rate_hz), fft_(kPiece), spectrum_(kPiece / 2 + 1) {
  for (auto* list : {&wave_, &tapered_}) list->reserve(kPiece);
  phases_.reserve(kPiece / 4);
}

double Liveness::score(Values raw) {
  const std::size_t length = std::min(raw.size(), kPiece);
  const std::size_t pieces = std::max<std::size_t>(1, (raw.size() + kPiece * 2 / 3) / kPiece);
  double total = 0;
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::size_t age = (raw.size() - length) * piece / std::max<std::size_t>(1, pieces - 1);
    total += score_piece(raw.subspan(raw.size() - length - age, length));
  }
  return total / static_cast<double>(pieces);
}

double Liveness::score_piece(Values raw) {
  wave_.assign(raw.begin(), raw.end());
  detrend(wave_, 1);
  take_spectrum();
  const auto bin = [this](double hz) { return samples_in(hz * kPiece, 1 / rate_hz_); };
  const std::size_t peak = highest_peak(bin(kHeartRates.low_hz), bin(kHeartRates.high_hz) + 1);
  const std::size_t faster = highest_peak(bin(kHeartRates.high_hz) + 1, spectrum_.size() - 1);
  if (kDrowned * spectrum_[peak] <= std::max(spectrum_[faster], spectrum_.back()) || peak == 0)
    return 0;
  const auto level = [this](std::size_t at) { return std::log(spectrum_[at] + 1e-300); };
  const double period = kPiece / (static_cast<double>(peak) +
                                  peak_offset(level(peak - 1), level(peak), level(peak + 1)));

  const Cycles cycles = follow_cycles(wave_, period, phases_);
  // Peaks barely move the median, which for white noise is its variance times ln 2.
  const auto band = std::span(spectrum_).first(bin(kNoiseBand.high_hz));
  const double noise = median(band.subspan(bin(kNoiseBand.low_hz))) / std::numbers::ln2;
  const double noise_in_one = noise * 2 / (3 * period * cycles.power);
  const double noise_in_mean = noise_in_one * period / static_cast<double>(wave_.size());

  double life = kVariability.weigh(cycles.variability, noise_in_one);
  if (std::isfinite(life) && life > kBeyondLamps) return 2 * kAlive;
  const auto [from_lamp, from_machine] = distance_from_machines(cycles.sum, period);
  if (!jumps(wave_)) life += kShape.weigh(from_machine, noise_in_mean);
  life *= std::min(std::pow(from_lamp / kTrueToShape, 2), 1.0);
  return std::isfinite(life) ? std::clamp(life, 0.0, 2 * kAlive) : 0;
}

/// Scaled so that white noise has its variance in every bin. Bin 0 is left empty.
void Liveness::take_spectrum() {
  const auto count = static_cast<double>(wave_.size());
  tapered_.clear();
  for (double u = 1 / count - 1; const double value : wave_) {
    tapered_.push_back(value * (1 - u * u) * (1 - u * u));
    u += 2 / count;
  }
  const double taper_energy = count * 128 / 315;
  std::ranges::transform(fft_.transform(tapered_), spectrum_.begin(),
                         [=](std::complex<double> bin) { return std::norm(bin) / taper_energy; });
  spectrum_.front() = 0;
}

/// Bin 0 if there is none.
std::size_t Liveness::highest_peak(std::size_t first, std::size_t end) const {
  std::size_t best = 0;
  for (std::size_t i = first; i < end; ++i) {
    if (spectrum_[i] > std::max({spectrum_[i - 1], spectrum_[i + 1], spectrum_[best]})) best = i;
  }
  return best;
}

void Liveness::wipe() {
  fft_.transform({});
  signal::wipe(spectrum_);
  wipe_and_clear(wave_, tapered_, phases_);
}

}  // namespace samepulse::signal
