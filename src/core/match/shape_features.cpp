#include "core/match/shape_features.hpp"

#include <cmath>

namespace samepulse::match {
namespace {

constexpr float kTiny = 1e-20F;

/// One side's usual beat, at unit size.
struct UsualBeat {
  explicit UsualBeat(const PulsePhase& side) {
    for (const Moment& moment : side.moments()) {
      const BeatShape beat = shape_of(moment);
      for (std::size_t k = 0; k < kHarmonics; ++k) shape[k] += moment.calm * beat[k];
      weights += moment.calm;
    }
    float energy = kTiny;
    for (const Phasor& harmonic : shape) energy += std::norm(harmonic);
    for (Phasor& harmonic : shape) harmonic /= std::sqrt(energy);
    size = std::sqrt(energy) / weights;
  }

  /// The change of size, and then what that leaves of each overtone.
  [[nodiscard]] BeatShape change_at(const Moment& moment) const {
    BeatShape beat = shape_of(moment);
    float gain = 0;
    for (std::size_t k = 0; k < kHarmonics; ++k)
      gain += (beat[k] * std::conj(shape[k])).real() / size;
    beat[0] = moment.calm * (gain - 1);
    for (std::size_t k = 1; k < kHarmonics; ++k)
      beat[k] = moment.calm * (beat[k] / size - gain * shape[k]);
    return beat;
  }

  BeatShape shape{};
  float size = 0;
  float weights = 0;
};

}  // namespace

void describe_shapes(const PulsePhase& clear, const PulsePhase& noisy,
                     std::vector<float>& features) {
  const auto add = [&](auto feature) { features.push_back(static_cast<float>(feature)); };
  const UsualBeat first(clear);
  const UsualBeat second(noisy);
  using Sums = std::array<float, kHarmonics>;
  Sums first_changes{};
  Sums second_changes{};
  Sums shared{};
  for (std::size_t i = 0; i < clear.moments().size(); ++i) {
    const BeatShape a = first.change_at(clear.moments()[i]);
    const BeatShape b = second.change_at(noisy.moments()[i]);
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      first_changes[k] += std::norm(a[k]);
      second_changes[k] += std::norm(b[k]);
      shared[k] += (a[k] * std::conj(b[k])).real();
    }
  }

  const auto describe = [&](const PulsePhase& side, const UsualBeat& usual, const Sums& changes) {
    for (std::size_t k = 1; k < kHarmonics; ++k) {
      add(usual.shape[k].real());
      add(usual.shape[k].imag());
    }
    for (const float change : changes) add(std::log(change / usual.weights + 1e-5F));
    const signal::Moments slope = signal::moments(side.slope());
    add(signal::moments(side.wave()).skewness);
    add(slope.skewness);
    add(std::asinh(static_cast<float>(slope.excess_kurtosis)));
    add(std::log(usual.size));
  };
  describe(clear, first, first_changes);
  describe(noisy, second, second_changes);

  float distance = 1e-4F;
  for (std::size_t k = 1; k < kHarmonics; ++k)
    distance += std::norm(first.shape[k] - second.shape[k]);
  add(std::log(distance));
  for (std::size_t k = 0; k < kHarmonics; ++k)
    add(fisher_z(shared[k] / (std::sqrt(first_changes[k]) * std::sqrt(second_changes[k]) + kTiny)));
}

}  // namespace samepulse::match
