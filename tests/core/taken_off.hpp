#pragma once

#include "core/signal/butterworth.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/followed.hpp"

/// Simulated bands that leave the skin, or lose the pulse.
namespace samepulse::test {

inline constexpr OtherChannels kAll{.motion = true, .conductance = true, .temperature = true};

inline sim::SensorSpec band(OtherChannels others) {
  sim::SensorSpec spec = sim::band();
  spec.others = others;
  return spec;
}

inline io::Recording taken_off(const sim::SensorSpec& sensor, std::optional<sim::Person> to = {}) {
  return sim::record(sim::Person(1), sensor, 300, {{.to = to, .at_s = 100, .handled_s = 10}});
}

/// A smooth swell of about the pulse's size, with no pulse in it.
inline io::Recording swamped(const io::Recording& worn, double from_s, double to_s = HUGE_VAL,
                             std::uint64_t seed = 1) {
  const auto first = std::span(worn.frames).first(200);
  const auto range = std::ranges::minmax(first, {}, [](const Frame& f) { return f.pulse[0]; });
  signal::BandPass sway({0.1, 1}, 2, worn.info.rate_hz);
  sim::Draws draws(seed, 0);
  return with(worn, from_s, to_s, [&](Frame& frame) {
    frame.pulse[0] =
        std::lerp(range.min.pulse[0], range.max.pulse[0], 4 * sway.step(draws.normal()));
  });
}

}  // namespace samepulse::test
