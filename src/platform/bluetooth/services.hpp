#pragma once

#include <string_view>

/// The UUIDs of the services and characteristics that matter, as BlueZ writes them.
namespace samepulse::platform::bluetooth {

inline constexpr std::string_view kPolarService = "fb005c80-02e7-f387-1cad-8acd2d8df0c8";
inline constexpr std::string_view kPolarControl = "fb005c81-02e7-f387-1cad-8acd2d8df0c8";
inline constexpr std::string_view kPolarData = "fb005c82-02e7-f387-1cad-8acd2d8df0c8";
inline constexpr std::string_view kUartService = "6e400001-b5a3-f393-e0a9-e50e24dcca9e";
inline constexpr std::string_view kUartData = "6e400003-b5a3-f393-e0a9-e50e24dcca9e";
inline constexpr std::string_view kHeartRateService = "0000180d-0000-1000-8000-00805f9b34fb";

inline constexpr const char* kOnlyHeartRate =
    "sends only a heart rate, which carries no waveform: use a Polar Verity Sense or OH1, or a "
    "sensor that prints its raw values over Nordic UART";
inline constexpr const char* kOutOfReach =
    "isn't in reach: turn it on, take it off its charger, bring it close, and close any phone app "
    "that is connected to it";

}  // namespace samepulse::platform::bluetooth
