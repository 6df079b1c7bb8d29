#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "eval/estimate.hpp"
#include "eval/track.hpp"

/// The frames of one trial of the guard, joined from parts of recordings.
namespace samepulse::eval {

/// Part of a track, which must outlive it.
struct Excerpt {
  const Track* track = nullptr;
  double from_s = 0;
  double length_s = 0;

  [[nodiscard]] double to_s() const { return from_s + length_s; }
};

/// Its ends are moved onto frames, so that excerpts in a row keep an even rate.
Excerpt excerpt_of(const Track& track, double from_s, double length_s);

/// Moves a conductance that starts at `own` to start at `wanted`. Subtracting could end below zero
/// and dividing next to it, and either would be a loss of contact that was never recorded. So on
/// the way down only what lies above half of `wanted` is squeezed.
double moved_conductance(double value, double own, double wanted);

/// An excerpt, and how it takes over from the part before it.
struct Part {
  /// What becomes of its conductance and temperature.
  enum class Skin {
    /// Both go on from where they were, as under a thief who keeps skin on the sensor.
    unbroken,
    /// The sensor comes off: only the temperature goes on, and then falls as recorded.
    leaves,
    as_recorded,
    /// Motion and contact are the wearer's own, going on, and only the pulse is this part's.
    wearers,
  };

  Excerpt excerpt;
  /// The pulse is scaled as gives this stretch the wearer's mean and spread.
  std::optional<Excerpt> scaled_by{};
  Skin skin = Skin::unbroken;
  /// The part before plays on while this one fades in.
  double fade_s = 0.5;
  /// No frames come for this long before it. That takes the place of the fade.
  double hole_s = 0;
  /// Simulated motion and white noise on the pulse, in spreads of the wearer's signal.
  double motion = 0;
  double noise = 0;
};

struct Script {
  /// It gives the sensor, the scale, and the time at which the first part starts.
  Excerpt wearer;
  std::vector<Part> parts;
  /// Times in which every channel is lost, in order.
  std::vector<Interval> dropouts{};
  std::uint64_t noise_seed = 1;

  [[nodiscard]] double start_s() const { return wearer.from_s; }
  [[nodiscard]] double end_s() const;
};

/// The wearer alone, to which parts may be added.
Script script_of(const Excerpt& wearer);

/// Gives the frames in order, until `take` returns false.
void for_each_frame(const Script& script, const std::function<bool(const Frame&)>& take);

}  // namespace samepulse::eval
