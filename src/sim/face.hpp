#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "sim/person.hpp"
#include "sim/pulse_wave.hpp"
#include "sim/random.hpp"

namespace samepulse::sim {

/// A cartoon of a person, as a camera would film it: it blinks, and its skin carries the heartbeats
/// that the person's other sensors feel at the same time.
class Face {
 public:
  /// The whole picture's width over its height.
  static constexpr double kAspect = 4.0 / 3;

  /// A part of the picture, in shares of its width and height. It may reach past the edges.
  struct Area {
    double left = 0;
    double top = 0;
    double width = 1;
    double height = 1;
  };

  explicit Face(const Person& person);

  /// Rows of R, G, B bytes. Times must not fall from call to call.
  std::vector<std::uint8_t> draw(double time_s, Area area, std::size_t columns, std::size_t rows);

 private:
  /// From 0, when the eyes are open, to 1.
  [[nodiscard]] double blink(double time_s) const;

  PulseWave blood_;
  Random blinks_;
  Random noise_;
  std::int64_t noise_drawn_ = 0;
};

/// The bytes of a .y4m file of the person's `Face`: 320×240 at 30 frames a second, or 3.5 MB a
/// second. `progress` is told the frames done, and their total.
std::string face_video(const Person& person, double duration_s,
                       const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace samepulse::sim
