#pragma once

#include <functional>
#include <vector>

#include "sim/draws.hpp"
#include "train/pulse_pool.hpp"

/// What a second sensor would make of a recorded pulse.
namespace samepulse::lab {

/// An attempt's length at the match's rate.
using Clip = std::vector<double>;

/// A pulse's value at a time of the attempt.
using Course = std::function<double(double time_s)>;

/// The course as it is.
Clip sample(const Course& course);

/// The course as another place on the body and another sensor would show it: with its own jitter of
/// timing, filtering, curvature and swell.
Clip resense(const Course& course, sim::Draws& draws);

/// The course as a camera network draws it from a faint one: well-formed beats that run early and
/// late around the true ones.
Course redraw(Course course, sim::Draws& draws);

/// The course with its beats where they are, and its changes of rhythm `later_s` later. Breathing
/// moves the beats differently at each place on the body, and a camera follows changes late.
Course skew_rhythm(Course course, double beat_s, double later_s);

/// Coloured noise of changing strength, with a power of 1 at heart rates.
Clip noise(sim::Draws& draws);

/// Adds noise at a signal-to-noise ratio, and at times bursts of real motion.
void disturb(Clip& clip, double signal_to_noise_db, const std::vector<PulseWave>& motion,
             sim::Draws& draws);

}  // namespace samepulse::lab
