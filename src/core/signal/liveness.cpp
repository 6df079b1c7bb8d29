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
constexpr double kLeastJump = 0.12;
/// Each term of a parabola takes this many degrees of freedom, since the cycles overlap.
constexpr double kOverlap = 3;

/// Takes out the best line, or the best parabola too.
void detrend(std::span<double> values, int degree) {
  const auto count = static_cast<double>(values.size());
  const auto remove = [&](auto term) {
    double product = 0;
    double energy = 0;
    for (double u = (1 - count) / 2; const double value : values) {
      product += value * term(u);
      energy += term(u) * term(u);
      ++u;
    }
    const double weight = energy > 0 ? product / energy : 0;
    for (double u = (1 - count) / 2; double& value : values) value -= weight * term(u++);
  };
  // These polynomials are orthogonal on an even grid.
  remove([](double) { return 1.0; });
  remove([](double u) { return u; });
  if (degree > 1) remove([=](double u) { return u * u - (count * count - 1) / 12; });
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

  double life = cycles.variability / (noise_in_one + kMachineFaults) / kLivingVariability;
  // A sawtooth is lopsided too, but it jumps, and then runs straight.
  if (life < 2 * kAlive && abruptness(wave_) < kLeastJump + cycles.curvature / 2)
    life += cycles.asymmetry / (noise_in_mean + kMachineFaults) / kLivingAsymmetry;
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

/// Measures the first three harmonics every half cycle, under a triangle of two cycles, which is
/// blind to the other harmonics and to a sloping baseline. `period` is in samples.
Liveness::Cycles Liveness::follow_cycles(double period) {
  using Complex = std::complex<double>;
  sizes_.clear();
  phases_.clear();
  const Complex step = std::polar(1.0, -kTurn / period);
  const double half = period / 2;
  Complex second_sum;
  Complex third_sum;
  const std::array steps{step, step * step, step * step * step};
  std::array<Complex, 3> turns{1, 1, 1};
  // For each harmonic, four triangles are open at a time, the oldest first.
  std::array<std::array<Complex, 4>, 3> open{};
  for (int halves = 1; halves * half < static_cast<double>(wave_.size() + 1); ++halves) {
    const auto from = static_cast<std::size_t>((halves - 1) * half);
    const auto to = static_cast<std::size_t>(halves * half);
    for (std::size_t k = 0; k < open.size(); ++k) {
      Complex turn = turns[k];
      Complex level;
      Complex rising;
      for (std::size_t i = from; i < to; ++i, turn *= steps[k]) {
        level += wave_[i] * turn;
        rising += (static_cast<double>(i + 1) - (halves - 1) * half) * wave_[i] * turn;
      }
      turns[k] = turn;
      rising /= half;
      open[k] = {open[k][1] + level - rising, open[k][2] + 2.0 * level - rising,
                 open[k][3] + level + rising, rising};
    }
    if (halves < 4) continue;
    const Complex first = open[0][0] / (2 * period);
    const Complex second = open[1][0] / (2 * period);
    const Complex third = open[2][0] / (2 * period);
    const double size = std::sqrt(std::norm(first));
    // Timed from the fundamental's crest, a wave that is its own mirror image has real harmonics.
    const Complex back = std::conj(first) / size;
    second_sum += second * back * back;
    third_sum += third * back * back * back;
    const double last = phases_.empty() ? 0 : phases_.back();
    phases_.push_back(last + std::remainder(std::arg(first) - last, kTurn));
    sizes_.push_back(size);
  }

  const auto count = static_cast<double>(sizes_.size());
  Cycles cycles{.power = dot(sizes_, sizes_) / count};
  detrend(sizes_, 2);
  detrend(phases_, 2);
  cycles.variability = (dot(sizes_, sizes_) / cycles.power + dot(phases_, phases_)) /
                       std::max(1.0, count - 3 * kOverlap);
  // Hum may have a third harmonic at any phase, but then it lacks the second.
  cycles.asymmetry = (std::pow(second_sum.imag(), 2) +
                      std::min(std::pow(third_sum.imag(), 2), std::norm(second_sum))) /
                     (count * count * cycles.power);
  cycles.curvature =
      std::hypot(second_sum.real(), third_sum.imag()) / (count * std::sqrt(cycles.power));
  return cycles;
}

void Liveness::wipe() {
  fft_.transform({});
  signal::wipe(spectrum_);
  wipe_and_clear(wave_, tapered_, sizes_, phases_);
}

}  // namespace samepulse::signal
