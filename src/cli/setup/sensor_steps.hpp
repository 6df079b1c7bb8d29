#pragma once

#include "cli/settings/policy.hpp"
#include "cli/setup/dialogue.hpp"
#include "platform/sensors.hpp"

/// The steps of `setup` that deal with the sensor. They throw `Halt`.
namespace samepulse::cli::setup {

/// Lists those in reach that the policy allows, and has the user choose.
platform::FoundSensor choose_sensor(const Policy& policy, const Dialogue& dialogue);

/// Draws its wave as it comes, and returns once a pulse was found in it.
void show_pulse(const GuardOptions& options, double listen_s, const Dialogue& dialogue);

}  // namespace samepulse::cli::setup
