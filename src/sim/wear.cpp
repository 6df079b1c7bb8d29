#include "sim/wear.hpp"

#include <algorithm>
#include <numbers>

namespace samepulse::sim {
namespace {

constexpr double kMotionRateHz = 32;
constexpr double kContactRateHz = 4;
/// Fingers work at the clasp for this long before it opens, and after it shuts.
constexpr double kFumbleS = 3;
constexpr double kPeelS = 1.5;
/// Lamps flicker at 120 Hz, which a sensor that samples at 64 Hz sees as this.
constexpr double kFlickerHz = 8;
constexpr double kRoomC = 24;

/// From 0 before `start_s` to 1 once `length_s` have passed.
double ramp(double time_s, double start_s, double length_s) {
  return std::clamp((time_s - start_s) / length_s, 0.0, 1.0);
}

float in_steps(double value, double step) {
  return static_cast<float>(std::round(value / step) * step);
}

}  // namespace

Wear::Skin::Skin(const Person& person) {
  const Random random = Random(person.seed).branch(person.session).branch("skin");
  conductance_us = 0.2 * std::pow(20, random.uniform(0));
  temperature_c = 30 + 4 * random.uniform(1);
}

Wear::Wear(const Person& wearer, const std::optional<HandOver>& hand_over, Random random)
    : first_(wearer),
      second_(hand_over ? hand_over->to.value_or(wearer) : wearer),
      random_(random) {
  if (!hand_over || (hand_over->to && hand_over->handled_s == 0)) return;
  off_s_ = hand_over->at_s;
  let_go_s_ = off_s_ + hand_over->handled_s;
  if (hand_over->to) on_again_s_ = let_go_s_;
  room_light_ = hand_over->room_light;
}

double Wear::skin(double time_s) const {
  return 1 - ramp(time_s, off_s_ - kPeelS, kPeelS) + ramp(time_s, on_again_s_, kPeelS);
}

double Wear::handling(double time_s) const {
  if (let_go_s_ == off_s_) return 0;
  const double end_s = std::isinf(on_again_s_) ? let_go_s_ : on_again_s_ + kFumbleS;
  return ramp(time_s, off_s_ - kFumbleS, 1) * (1 - ramp(time_s, end_s - 0.5, 0.5));
}

double Wear::on_table(double time_s) const {
  return std::isinf(on_again_s_) ? ramp(time_s, let_go_s_ - 0.5, 0.5) : 0;
}

double Wear::stray_light(double time_s) const {
  const double shadows = 0.6 * light_.smooth(time_s * 2.5) + 0.3 * light_.smooth(-time_s * 6);
  const double flicker = std::sin(2 * std::numbers::pi * kFlickerHz * time_s) *
                         (0.4 + 0.1 * light_.smooth(1e6 + time_s * 4));
  return handling(time_s) * shadows + on_table(time_s) * room_light_ * flicker;
}

std::array<float, 3> Wear::motion(double time_s, double exertion) const {
  const auto sample = static_cast<std::int64_t>(time_s * kMotionRateHz);
  time_s = static_cast<double>(sample) / kMotionRateHz;
  const double handled = handling(time_s);
  const double held = 1 - on_table(time_s);
  const auto angle = [&](std::uint64_t which) {
    const Random turns = posture_.branch(which);
    return 0.3 * turns.uniform(-1) +
           held * (0.7 + 0.5 * turns.smooth(time_s / 40) + handled * turns.smooth(-time_s));
  };
  const double tilt = angle(0);
  const double turn = angle(1);
  const std::array gravity{std::sin(tilt) * std::cos(turn), std::sin(tilt) * std::sin(turn),
                           std::cos(tilt)};

  // An arm at rest trembles, and now and then it fidgets.
  const double fidget = std::max(0.0, fidgets_.smooth(time_s / 3) - 0.5);
  const double sway_g = held * (0.007 + 0.08 * fidget + 0.25 * std::max(exertion, handled));
  const double from_clasp_s = std::min(std::abs(time_s - off_s_), std::abs(time_s - let_go_s_));
  const double rattle_g = 0.002 + 0.7 * handled * std::exp(-std::pow(from_clasp_s / 0.5, 2));
  std::array<float, 3> axes{};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Random shakes = shakes_.branch(i);
    const double value =
        gravity[i] + sway_g * shakes.smooth(-time_s * 6) + rattle_g * shakes.normal(sample);
    axes[i] = in_steps(std::clamp(value, -2.0, 2.0), 1.0 / 64);
  }
  return axes;
}

Contact Wear::contact(double time_s) const {
  const auto sample = static_cast<std::int64_t>(time_s * kContactRateHz);
  time_s = static_cast<double>(sample) / kContactRateHz;
  const Skin& wearer = time_s < on_again_s_ ? first_ : second_;

  const double sweat = std::exp(0.25 * sweat_.smooth(1e6 + time_s / 90) +
                                (0.02 + 0.2 * handling(time_s)) * sweat_.smooth(-time_s));
  const double conductance_us =
      skin(time_s) * wearer.conductance_us * sweat + 0.003 + 0.002 * sweat_.normal(sample);

  // A thermopile sees the skin go at once. The case that it then sees cools in minutes.
  const double case_c = kRoomC + (first_.temperature_c - 3.5 - kRoomC) *
                                     std::exp(std::min(0.0, off_s_ - time_s) / 150);
  const double seen = 1 - ramp(time_s, off_s_, 2) * (1 - ramp(time_s, on_again_s_, 3));
  const double temperature_c =
      std::lerp(case_c, wearer.temperature_c + 0.25 * warmth_.smooth(-time_s / 120), seen) +
      0.012 * warmth_.normal(sample);
  return {in_steps(std::max(0.0, conductance_us), 0.005), in_steps(temperature_c, 0.02),
          skin(time_s) > 0 ? 1.F : 0.F};
}

}  // namespace samepulse::sim
