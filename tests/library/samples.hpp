#pragma once

#include <algorithm>
#include <samepulse/samepulse.hpp>
#include <vector>

#include "sim/simulator.hpp"

namespace samepulse::test {

/// One channel, as the library takes it.
struct Samples {
  Samples() = default;
  explicit Samples(const io::Recording& recording) {
    for (const Frame& frame : recording.frames) {
      times_s.push_back(frame.time_s);
      values.push_back(frame.pulse[0]);
    }
  }

  /// The first sample from that time on.
  [[nodiscard]] std::size_t at(double time_s) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(times_s, time_s) - times_s.begin());
  }

  void wear(Guard& guard, std::size_t first, std::size_t end) const {
    guard.push({times_s.data() + first, end - first}, {values.data() + first, end - first});
  }
  void show(Wearer& wearer, std::size_t first, std::size_t end) const {
    wearer.push_token({times_s.data() + first, end - first}, {values.data() + first, end - first});
  }
  void wear_between(Guard& guard, double from_s, double to_s) const {
    wear(guard, at(from_s), at(to_s));
  }
  void show_between(Wearer& wearer, double from_s, double to_s) const {
    show(wearer, at(from_s), at(to_s));
  }

  std::vector<double> times_s;
  std::vector<double> values;
};

/// For a wristband with motion, skin conductance and temperature.
inline Options band_options() {
  Options options;
  options.other_channels =
      SAMEPULSE_CHANNEL_MOTION | SAMEPULSE_CHANNEL_CONDUCTANCE | SAMEPULSE_CHANNEL_TEMPERATURE;
  return options;
}

inline Status push_band(Guard& guard, const Frame& frame) {
  const auto [x, y, z] = frame.motion;
  return guard.push({&frame.time_s, 1},
                    std::array<double, 6>{frame.pulse[0], x, y, z, frame.contact.conductance,
                                          frame.contact.temperature});
}

inline std::vector<Event> events_of(Guard& guard) {
  std::vector<Event> events;
  while (const auto event = guard.poll()) events.push_back(*event);
  return events;
}

}  // namespace samepulse::test
