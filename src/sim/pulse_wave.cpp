#include "sim/pulse_wave.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::sim {
namespace {

constexpr double kStepS = 0.002;
constexpr double kResponseS = 5;

/// A wave that starts at 0, is 1 high at `peak_s`, and falls more slowly than it rose.
double wave(double time_s, double peak_s) {
  if (time_s <= 0) return 0;
  const double x = time_s / peak_s;
  return x * x * x * std::exp(3 * (1 - x));
}

/// The inflow, plus what the vessels have stored of it: a two-element Windkessel.
std::vector<double> response_of(const Person& person, double damping) {
  const PulseShape& shape = person.shape;
  // A fast heart contracts faster too.
  const double tempo = std::cbrt(person.rhythm.rate_bpm / 70);
  const double run_off_s = shape.run_off_s * std::sqrt(damping);
  // The vessels of a racing heart are wide open, and reflect little.
  const double late_height = shape.late_echo_height * std::min(1.0, 90 / person.rhythm.rate_bpm);
  std::vector<double> response(static_cast<std::size_t>(kResponseS / kStepS));
  double stored = 0;
  for (std::size_t i = 0; i < response.size(); ++i) {
    const double age_s = static_cast<double>(i) * kStepS;
    const double t = age_s * tempo;
    const double peak_s = 0.8 * shape.rise_s;
    const double inflow = wave(t, peak_s) +
                          shape.early_echo_height * wave(t - shape.early_echo_s, peak_s) +
                          late_height * wave(t - shape.late_echo_s, 1.15 * peak_s);
    stored += kStepS * (inflow / (2 * peak_s) - stored / run_off_s);
    const double fade = std::min(1.0, kResponseS - age_s);
    response[i] = (inflow + shape.run_off_height * damping * damping * stored) * fade;
  }
  return response;
}

}  // namespace

PulseWave::PulseWave(const Person& person, double damping)
    : heart_(person), response_(response_of(person, damping)), beats_{heart_.next()} {
  // Scales by one cycle of a steady beat.
  std::vector<double> cycle(static_cast<std::size_t>(60 / person.rhythm.rate_bpm / kStepS));
  for (std::size_t i = 0; i < response_.size(); ++i) cycle[i % cycle.size()] += response_[i];
  const auto [lowest, highest] = std::ranges::minmax(cycle);
  for (double& value : response_) {
    value /= highest - lowest;
    mean_ += value / static_cast<double>(cycle.size());
  }
}

double PulseWave::one_beat(double age_s) const {
  const double position = age_s / kStepS;
  if (position < 0 || position + 1 >= static_cast<double>(response_.size())) return 0;
  const auto i = static_cast<std::size_t>(position);
  return std::lerp(response_[i], response_[i + 1], position - static_cast<double>(i));
}

double PulseWave::at(double time_s) {
  while (beats_.back().time_s <= time_s) beats_.push_back(heart_.next());
  while (time_s - beats_.front().time_s > kResponseS * beats_.front().stretch) beats_.pop_front();
  // Breathing in draws blood from the veins of the skin.
  double volume = -mean_ - 0.05 * heart_.breath(time_s);
  for (const Beat& beat : beats_) {
    volume += beat.strength * one_beat((time_s - beat.time_s) / beat.stretch);
  }
  return volume;
}

}  // namespace samepulse::sim
