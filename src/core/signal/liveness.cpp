#include "core/signal/liveness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/signal/butterworth.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::signal {
namespace {

using Complex = std::complex<double>;
/// The baseline, the fundamental, and so on.
template <std::size_t Count>
using Harmonics = std::array<Complex, Count>;

constexpr double kTurn = 2 * std::numbers::pi;
constexpr Band kHeartRates{0.5, 3.7};
constexpr double kNoiseBandTopHz = 9;
/// A faster oscillation with this many times the power is all that there is to see.
constexpr double kDrowned = 3;
/// A machine's own faults, such as a jittery clock, as a share of the fundamental's power.
constexpr double kMachineFaults = 3e-4;
/// Each sign is proof of life at this many times what noise gives it.
constexpr double kLivingVariability = 5;
constexpr double kLivingAsymmetry = 12;
/// Waves that come from mains are rounder than this. A sharper one needs less proof of life, which
/// a pulse behind a clipping sensor's high-pass filter, even in size and symmetric, couldn't give.
constexpr double kMostMainsCurvature = 0.3;
/// Mains wanders in timing alone, so timing counts for at most this many times the size's variance.
constexpr double kMostTiming = 5;
/// Harmonics, as shares of the fundamental. A steady beat is more lopsided than distorted hum, a
/// lamp's shape is true to within the tolerance, and rectified mains has a second harmonic of 0.2.
constexpr double kLeastLopsided = 0.13;
constexpr double kShapeTolerance = 0.04;
constexpr double kRectified = 0.2;
/// A lamp's size and baseline together vary by less than this many times what noise gives one.
constexpr double kSteady = 2;
constexpr double kLeastJump = 0.12;
/// Each term of a parabola takes this many degrees of freedom, since the cycles overlap.
constexpr double kOverlap = 3;

/// Of a value that is measured every half cycle, about its slow drift, which this takes out.
double variance_about_drift(std::span<double> values) {
  detrend(values, 2);
  return dot(values, values) / std::max(1.0, static_cast<double>(values.size()) - 3 * kOverlap);
}

/// Measures the harmonics every half cycle, under a triangle of two cycles, which is blind to the
/// other harmonics and to a sloping baseline. `period` is in samples.
template <std::size_t Count>
void for_each_cycle(Values wave, double period, auto visit) {
  const double half = period / 2;
  Harmonics<Count> steps;
  for (std::size_t k = 0; k < Count; ++k)
    steps[k] = std::polar(1.0, -kTurn * static_cast<double>(k) / period);
  Harmonics<Count> turns;
  turns.fill(1);
  // For each harmonic, four triangles are open at a time, the oldest first.
  std::array<std::array<Complex, 4>, Count> open{};
  for (int halves = 1; halves * half < static_cast<double>(wave.size() + 1); ++halves) {
    const auto from = static_cast<std::size_t>((halves - 1) * half);
    const auto to = static_cast<std::size_t>(halves * half);
    Harmonics<Count> closed;
    for (std::size_t k = 0; k < Count; ++k) {
      Complex turn = turns[k];
      Complex level;
      Complex rising;
      for (std::size_t i = from; i < to; ++i, turn *= steps[k]) {
        level += wave[i] * turn;
        rising += (static_cast<double>(i + 1) - (halves - 1) * half) * wave[i] * turn;
      }
      turns[k] = turn;
      rising /= half;
      open[k] = {open[k][1] + level - rising, open[k][2] + 2.0 * level - rising,
                 open[k][3] + level + rising, rising};
      closed[k] = open[k][0] / (2 * period);
    }
    if (halves >= 4) visit(closed);
  }
}

/// Adds the harmonics as timed from the fundamental's crest, and returns the fundamental's size.
/// Timed so, a wave that is its own mirror image has real harmonics.
template <std::size_t Count>
double add_shape(const Harmonics<Count>& cycle, Harmonics<Count>& shape) {
  const double size = std::sqrt(std::norm(cycle[1]));
  const Complex back = std::conj(cycle[1]) / size;
  Complex turn = back;
  for (std::size_t k = 1; k < Count; ++k, turn *= back) shape[k] += cycle[k] * turn;
  return size;
}

/// Lower harmonics alone don't tell ripple from a pulse.
using Shape = Harmonics<6>;

/// Of rectified mains on a capacitor, which runs down by `decay` time constants in a cycle.
Shape ripple_shape(double decay) {
  constexpr int kSteps = 64;
  const Complex step = std::polar(1.0, -kTurn / kSteps);
  const double fall = std::exp(-decay / kSteps);
  Shape cycle{};
  Complex phase = 1;
  double charge = 1;
  for (int i = 0; i < kSteps; ++i, phase *= step, charge *= fall) {
    Complex term = std::max(charge, std::sqrt(std::abs(1 + phase.real()) / 2));
    for (Complex& harmonic : cycle) {
      harmonic += term;
      term *= phase;
    }
  }
  Shape shape{};
  add_shape(cycle, shape);
  return shape;
}

/// With either one upside down or played backwards, as a sensor and aliasing may leave it.
bool are_alike(const Shape& one, const Shape& other) {
  for (const double side_up : {1, -1}) {
    for (const double direction : {1, -1}) {
      double distance = 0;
      double sign = side_up;
      for (std::size_t k = 2; k < one.size(); ++k, sign *= side_up) {
        const Complex turned(sign * other[k].real(), sign * direction * other[k].imag());
        distance += std::norm(one[k] / one[1].real() - turned / other[1].real());
      }
      if (distance < kShapeTolerance * kShapeTolerance) return true;
    }
  }
  return false;
}

/// A lamp with a smoothing capacitor brightens fast and dims slowly, as a pulse does. Some hearts
/// have its shape and some its steadiness, but very few have both. The lists are scratch space.
bool is_ripple(Values wave, double period, double most_variance, std::vector<double>& sizes,
               std::vector<double>& baselines) {
  sizes.clear();
  baselines.clear();
  Shape shape{};
  for_each_cycle<std::tuple_size_v<Shape>>(wave, period, [&](const Shape& cycle) {
    sizes.push_back(add_shape(cycle, shape));
    baselines.push_back(cycle[0].real());
  });
  if (variance_about_drift(sizes) + variance_about_drift(baselines) > most_variance) return false;
  // From a ripple of 8% to a capacitor that hardly smooths.
  for (int step = 0; step < 24; ++step) {
    if (are_alike(shape, ripple_shape(0.1 * std::pow(1.15, step)))) return true;
  }
  return false;
}

/// How much the wave's steep side is a jump: under 0.18 for an upstroke. The cubes of short steps
/// are nearly as large as those of long ones only across a jump, and noise adds nothing to either.
double abruptness(Values wave) {
  const auto step_moment = [wave](std::size_t length, bool cubed) {
    double sum = 0;
    for (std::size_t i = length; i < wave.size(); ++i) {
      const double step = wave[i] - wave[i - length];
      sum += step * step * (cubed ? step : 1);
    }
    return std::abs(sum) / static_cast<double>(wave.size());
  };
  const double scale = std::pow(step_moment(3, false), 1.5);
  return step_moment(3, true) > scale / 2 ? step_moment(1, true) / scale : 0;
}

}  // namespace

Liveness::Liveness(double rate_hz) : rate_hz_(rate_hz), fft_(kPiece), spectrum_(kPiece / 2 + 1) {
  for (auto* list : {&wave_, &tapered_}) list->reserve(kPiece);
  for (auto* list : {&sizes_, &phases_}) list->reserve(kPiece / 4);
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

  // Peaks barely move the median, which for white noise is its variance times ln 2.
  const auto band = std::span(spectrum_).first(bin(kNoiseBandTopHz));
  const Cycles cycles = follow_cycles(period);
  const double noise =
      median(band.subspan(bin(kHeartRates.low_hz))) / std::numbers::ln2 / cycles.power;
  const double noise_in_one = noise * 2 / (3 * period);
  const double noise_in_mean = noise / (2 * (static_cast<double>(wave_.size()) - period));

  // Rectified mains is its own mirror image, however a shadow or a second lamp makes it vary.
  if (std::abs(cycles.curvature - kRectified) < kShapeTolerance &&
      cycles.asymmetry + 4 * noise_in_mean < kShapeTolerance * kShapeTolerance)
    return 0;

  const double machine_variance = noise_in_one + kMachineFaults;
  double life = cycles.variability / machine_variance / kLivingVariability;
  if (std::isfinite(life) && life >= 2 * kAlive) return 2 * kAlive;
  if (is_ripple(wave_, period, kSteady * machine_variance * cycles.power, sizes_, phases_))
    return 0;
  // A sawtooth is lopsided too, but it jumps, and then runs straight.
  if (abruptness(wave_) < kLeastJump + cycles.curvature / 2) {
    const double least = cycles.curvature < kMostMainsCurvature ? kLeastLopsided : 0;
    life += cycles.asymmetry /
            std::max((noise_in_mean + kMachineFaults) * kLivingAsymmetry, least * least);
  }
  return std::isfinite(life) ? std::min(life, 2 * kAlive) : 0;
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

Liveness::Cycles Liveness::follow_cycles(double period) {
  sizes_.clear();
  phases_.clear();
  Harmonics<4> shape{};
  for_each_cycle<4>(wave_, period, [&](const Harmonics<4>& cycle) {
    const double last = phases_.empty() ? 0 : phases_.back();
    phases_.push_back(last + std::remainder(std::arg(cycle[1]) - last, kTurn));
    sizes_.push_back(add_shape(cycle, shape));
  });

  const auto count = static_cast<double>(sizes_.size());
  Cycles cycles{.power = dot(sizes_, sizes_) / count};
  // Hum may have a third harmonic at any phase, but then it lacks the second.
  cycles.asymmetry =
      (std::pow(shape[2].imag(), 2) + std::min(std::pow(shape[3].imag(), 2), std::norm(shape[2]))) /
      (count * count * cycles.power);
  cycles.curvature =
      std::hypot(shape[2].real(), shape[3].imag()) / (count * std::sqrt(cycles.power));
  const double in_size = variance_about_drift(sizes_) / cycles.power;
  const double most_in_timing =
      cycles.curvature < kMostMainsCurvature ? kMostTiming * in_size : HUGE_VAL;
  cycles.variability = in_size + std::min(variance_about_drift(phases_), most_in_timing);
  return cycles;
}

void Liveness::wipe() {
  fft_.transform({});
  signal::wipe(spectrum_);
  wipe_and_clear(wave_, tapered_, sizes_, phases_);
}

}  // namespace samepulse::signal
