#pragma once

#include <memory>

#include "platform/radio_source.hpp"

namespace samepulse::platform {

/// Connects through BlueZ to the one device with that address, and bonds with it if it can. It
/// returns once samples come, or throws `InputError` with the cause and the next step: after 20 s
/// for a sensor that is out of reach. Frames are timed on `boot_time_s`'s clock.
///
/// It reconnects by itself, and notes what keeps it from that. With `longest_silence_s` it ends
/// after so long without a sample instead, and `next` throws a cause that needs a person.
std::unique_ptr<RadioSource> open_bluetooth_sensor(const std::string& address,
                                                   const io::ReadOptions& options = {},
                                                   std::optional<double> longest_silence_s = {});

}  // namespace samepulse::platform
