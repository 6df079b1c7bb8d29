#include "train/degrade.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/match/matcher.hpp"
#include "core/match/pulse_phase.hpp"

namespace samepulse::lab {
namespace {

using match::kTimingRateHz;

constexpr auto kSamples = static_cast<std::size_t>(match::kAttemptS * kTimingRateHz);

double time_of(std::size_t sample) {
  return (static_cast<double>(sample) + 0.5) / kTimingRateHz;
}

double log_uniform(sim::Draws& draws, double low, double high) {
  return low * std::pow(high / low, draws.uniform());
}

/// A random curve of deviation `size` that takes a new course every `knot_s`.
class Meander {
 public:
  Meander(sim::Draws& draws, double knot_s, double size)
      : knot_s_(knot_s), knots_(2 + static_cast<std::size_t>(match::kAttemptS / knot_s)) {
    for (double& knot : knots_) knot = size * draws.normal();
  }

  double operator()(double time_s) const {
    const double whole = std::floor(time_s / knot_s_);
    const double part = time_s / knot_s_ - whole;
    return signal::interpolate(knots_, whole + part * part * (3 - 2 * part));
  }

 private:
  double knot_s_;
  std::vector<double> knots_;
};

/// One pole. It passes over holes.
void low_pass(Clip& clip, double corner_hz) {
  const double share = 1 - std::exp(-2 * std::numbers::pi * corner_hz / kTimingRateHz);
  double state = NAN;
  for (double& value : clip)
    value = state = std::isnan(state) ? value : state + share * (value - state);
}

void high_pass(Clip& clip, double corner_hz) {
  Clip slow = clip;
  low_pass(slow, corner_hz);
  std::ranges::transform(clip, slow, clip.begin(), std::minus());
}

/// The typical amplitude at heart rates, which a burst doesn't move.
double amplitude(const Clip& clip) {
  signal::BandPass filter({0.7, 3.5}, 2, kTimingRateHz);
  std::vector<double> sizes;
  for (const double value : clip) {
    if (std::isnan(value)) continue;
    if (sizes.empty()) filter.reset(value);
    sizes.push_back(std::abs(filter.step(value)));
  }
  return 1.3 * signal::median(sizes) + 1e-12;
}

void normalise(Clip& clip) {
  const double scale = 1 / amplitude(clip);
  for (double& value : clip) value *= scale;
}

/// From 0 to 1 and back within a random span.
Course burst(sim::Draws& draws) {
  const double centre_s = draws.uniform(0, match::kAttemptS);
  const double half_s = log_uniform(draws, 0.6, 8);
  return [=](double time_s) {
    return std::clamp(2 * (half_s - std::abs(time_s - centre_s)), 0.0, 1.0);
  };
}

}  // namespace

Clip sample(const Course& course) {
  Clip clip(kSamples);
  for (std::size_t i = 0; i < kSamples; ++i) clip[i] = course(time_of(i));
  return clip;
}

Clip resense(const Course& course, sim::Draws& draws) {
  const Meander jitter(draws, 0.7, log_uniform(draws, 0.001, 0.02));
  const Meander transit(draws, 4, log_uniform(draws, 0.001, 0.02));
  // A camera network that loses the pulse goes on drawing one, out of step.
  const Meander slip(draws, 1.5, draws.chance(0.2) ? log_uniform(draws, 0.05, 0.3) : 0);
  const Course lost = burst(draws);
  Clip clip =
      sample([&](double t) { return course(t + jitter(t) + transit(t) + lost(t) * slip(t)); });

  high_pass(clip, log_uniform(draws, 0.1, 1));
  if (draws.chance(0.6)) low_pass(clip, log_uniform(draws, 1.5, 10));
  normalise(clip);
  const double curvature = 0.15 * draws.normal();
  const Meander swell(draws, 1.5, draws.uniform(0, 0.25));
  for (std::size_t i = 0; i < kSamples; ++i) {
    const double bounded = std::clamp(clip[i], -1.5, 1.5);
    clip[i] = (clip[i] + curvature * bounded * bounded) * std::exp(swell(time_of(i)));
  }
  return clip;
}

Course redraw(Course course, sim::Draws& draws) {
  const double error_s = log_uniform(draws, 0.02, 0.09);
  const Meander quick(draws, draws.uniform(0.6, 1.2), error_s * draws.uniform(0.4, 1));
  const Meander slow(draws, draws.uniform(1.5, 3), error_s * draws.uniform(0.3, 1));
  const Meander unsure(draws, 3, 0.4);
  return [=, course = std::move(course)](double t) {
    return course(t + (quick(t) + slow(t)) * std::exp(unsure(t)));
  };
}

Course skew_rhythm(Course course, double beat_s, double later_s) {
  const double whole_s = beat_s * std::floor(later_s / beat_s);
  return [=, course = std::move(course)](double t) {
    return std::lerp(course(t - whole_s), course(t - whole_s - beat_s),
                     (later_s - whole_s) / beat_s);
  };
}

Clip noise(sim::Draws& draws) {
  Clip clip(kSamples);
  for (double& value : clip) value = draws.normal();
  for (std::size_t poles = draws.below(4); poles > 0; --poles)
    low_pass(clip, log_uniform(draws, 0.5, 6));
  if (draws.chance(0.5)) high_pass(clip, log_uniform(draws, 0.3, 1.5));
  const Meander strength(draws, 2.5, draws.uniform(0, 0.7));
  for (std::size_t i = 0; i < kSamples; ++i) clip[i] *= std::exp(strength(time_of(i)));
  normalise(clip);
  return clip;
}

void disturb(Clip& clip, double signal_to_noise_db, const std::vector<PulseWave>& motion,
             sim::Draws& draws) {
  normalise(clip);
  const Clip added = noise(draws);
  const double gain = std::pow(10, -signal_to_noise_db / 20);
  for (std::size_t i = 0; i < kSamples; ++i) clip[i] += gain * added[i];

  for (std::size_t bursts = 0; bursts < 4 && draws.chance(0.4); ++bursts) {
    Clip moved = noise(draws);
    if (!motion.empty() && draws.chance(0.7)) {
      const PulseWave& wave = motion[draws.below(motion.size())];
      const double from_s = draws.uniform(0, std::max(0.0, wave.duration_s() - match::kAttemptS));
      Clip real = sample([&](double t) { return wave.at(from_s + t); });
      high_pass(real, 0.3);
      normalise(real);
      for (std::size_t i = 0; i < kSamples; ++i) moved[i] = std::clamp(real[i], -10.0, 10.0);
    }
    const Course when = burst(draws);
    const double size = log_uniform(draws, 0.5, 6);
    for (std::size_t i = 0; i < kSamples; ++i) clip[i] += size * when(time_of(i)) * moved[i];
  }
}

}  // namespace samepulse::lab
