#include "sim/heart.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace samepulse::sim {
namespace {

/// Early enough for the run-off of past beats to have built up, on a sensor with any lag.
constexpr double kFirstBeatS = -20;

}  // namespace

Heart::Heart(const Person& person)
    : rhythm_(person.rhythm),
      random_(Random(person.seed).branch("heart").branch(person.session)),
      breathing_(random_.branch("breathing")),
      time_s_(kFirstBeatS + random_.uniform(-1)) {}

double Heart::breath(double time_s) const {
  const double breaths = rhythm_.breath_hz * time_s + 0.45 * breathing_.smooth(time_s / 10) +
                         breathing_.branch("start").uniform(0);
  return std::sin(2 * std::numbers::pi * breaths);
}

Beat Heart::next() {
  ++count_;
  const double slow = 0.75 * random_.branch("pressure").smooth(time_s_ / 3) +
                      0.65 * random_.branch("drift").smooth(time_s_ / 30);
  const double jitter = rhythm_.irregular ? 0.2 : rhythm_.jitter;
  const double interval =
      std::clamp(1 - rhythm_.breath_swing * breath(time_s_) + rhythm_.slow_variability * slow +
                     jitter * random_.normal(count_),
                 0.5, 1.8);
  time_s_ += interval * 60 / rhythm_.rate_bpm;

  // A longer pause fills the heart more, and breathing in lets less blood out.
  const double strength = 1 + 0.6 * (interval - 1) - 0.05 * breath(time_s_) +
                          0.07 * random_.branch("tone").smooth(time_s_ / 12) +
                          0.015 * random_.branch("strength").normal(count_);
  const double stretch = 1 + 0.2 * (interval - 1) + 0.01 * random_.branch("stretch").normal(count_);
  return {time_s_, strength, stretch};
}

}  // namespace samepulse::sim
