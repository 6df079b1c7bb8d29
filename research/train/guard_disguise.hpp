#pragma once

#include <span>
#include <vector>

#include "sim/draws.hpp"

namespace samepulse::lab {

/// Makes a new person, on a new sensor, of a band-passed wave.
struct Disguise {
  /// No disguise reads a wave faster than this, even if its speed is raised by a tenth.
  static constexpr double kHighestSpeed = 2.9;

  double speed = 1;
  /// Peaks pass faster and troughs slower, by up to this natural logarithm. A slow heart has a long
  /// diastole, and a systole that is hardly longer.
  float warp = 0;
  /// The share of its square that a sensor adds, which sharpens the peaks.
  float curve = 0;
  /// The pole of a sensor's high-pass. 1 is none.
  float leak = 1;
  /// The rest of its response: (1 − zero·z⁻¹) / (1 − pole·z⁻¹).
  float zero = 0;
  float pole = 0;
  float sign = 1;

  /// Hardly a change. An encoder that must know bolder ones has less room for real people.
  static Disguise slight(sim::Draws& draws);
  /// Close to the people and sensors of the training sets.
  static Disguise near(sim::Draws& draws);
  /// Those that the sets lack: hearts of 35 or 200 bpm, and a cheap amplifier's spiky wave. A clean
  /// pulse that is unlike all that the encoder has met gets a low quality, and never enrols.
  static Disguise far(sim::Draws& draws);

  /// Up to `count` samples from `start`, which is at least 1. Fewer if the wave ends.
  [[nodiscard]] std::vector<float> apply(std::span<const float> wave, double start,
                                         std::size_t count) const;
};

/// To a typical size of about 1, whatever the bursts.
void normalise(std::span<float> values);

}  // namespace samepulse::lab
