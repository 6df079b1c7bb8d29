#pragma once

#include <memory>
#include <optional>

#include "io/recording.hpp"
#include "sim/hand_over.hpp"
#include "sim/person.hpp"
#include "sim/sensor_spec.hpp"

/// Simulated people and sensors. The same arguments always give the same frames, and all sensors
/// on one person feel the same heartbeats.
///
///     const sim::Person owner(1), stranger(2);
///     const io::Recording face = sim::record(owner, sim::camera_pulse(), 30);
///     const io::Recording ring = sim::record(owner, sim::ring(), 300, {{stranger, 180}});
namespace samepulse::sim {

/// A source whose times start at 0. `duration_s` may be infinite.
std::unique_ptr<io::Source> open_sensor(const Person& wearer, const SensorSpec& sensor,
                                        double duration_s,
                                        const std::optional<HandOver>& hand_over = {});

io::Recording record(const Person& wearer, const SensorSpec& sensor, double duration_s,
                     const std::optional<HandOver>& hand_over = {});

}  // namespace samepulse::sim
