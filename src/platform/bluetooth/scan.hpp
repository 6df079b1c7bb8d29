#pragma once

#include "platform/sensors.hpp"

namespace samepulse::platform::bluetooth {

/// The devices that are heard within so long or are connected, the strongest first, and bonded
/// sensors that are neither. It judges them by what they announce. Throws `Error`.
std::vector<FoundSensor> scan(double for_s);

}  // namespace samepulse::platform::bluetooth
