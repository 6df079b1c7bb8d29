#pragma once

#include <vector>

#include "eval/survey.hpp"

namespace samepulse::lab {

/// Twice the match's rate, so that reading between samples loses nothing that it sees.
inline constexpr double kWaveRateHz = 64;

/// An upright pulse at `kWaveRateHz`, with NaN in its holes.
struct PulseWave {
  std::vector<float> values;
  /// Seconds from its start.
  std::vector<double> beats_s;

  [[nodiscard]] double duration_s() const {
    return static_cast<double>(values.size()) / kWaveRateHz;
  }
  /// It stays level past its ends.
  [[nodiscard]] double at(double time_s) const;
  /// The mean time between beats within a span, or 1 s if it has too few.
  [[nodiscard]] double beat_s(double from_s, double to_s) const;
};

/// A span of a track's best channel, on its own clock.
PulseWave cut_wave(const eval::Track& track, const eval::Survey& survey, eval::TimeSpan span);

/// Single recordings, cut up as the stuff of made-up pairs.
struct PulsePool {
  /// Long clean stretches, a list for each recording.
  std::vector<std::vector<PulseWave>> pulses;
  /// Stretches with no clear pulse, which on a wrist are motion.
  std::vector<PulseWave> motion;

  void add(const eval::Track& track);
  void add(PulsePool other);
};

}  // namespace samepulse::lab
