#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/recording.hpp"

/// Recordings as Bluetooth sensors would send them, by their makers' published formats.
namespace samepulse::bluetooth_test {

struct Packet {
  /// When it comes, from the recording's start.
  double at_s;
  std::string bytes;
};
using Packets = std::vector<Packet>;
using Rows = std::vector<std::vector<std::int64_t>>;

/// In 2024, which is more nanoseconds than a double holds exactly.
inline constexpr std::uint64_t kFirstStampNs = 760'000'000'123'456'789;
inline constexpr double kVerityRateHz = 54.75;
inline constexpr std::size_t kVerityRows = 42;

std::string from_hex(std::string_view text);
std::string to_hex(std::string_view bytes);

/// `type` is the frame's, with its bit for compression. `bits` is the width of a whole value.
std::string polar_packet(char measurement, std::uint64_t stamp_ns, unsigned type, const Rows& rows,
                         std::size_t bits);

/// The Verity Sense compresses its packets. The OH1 doesn't, and samples at 135 Hz.
enum class Model { verity, oh1 };

/// The pulse becomes counts of light, with a lamp's flicker on top. Without motion it trembles.
Packets polar_packets(const io::Recording& recording, Model model = Model::verity);
/// What a sensor of that model answers on its control point, if all is well.
std::string polar_reply(std::string_view command, Model model = Model::verity);

/// Each frame's line is `form` with its milliseconds and its pulse, cut into packets of 20 bytes.
Packets uart_packets(const io::Recording& recording, const std::string& form);

/// A packet is lost with that chance, and is late by up to so long. None overtakes another.
Packets over_the_air(Packets packets, double loss, double most_delay_s, unsigned seed = 1);

}  // namespace samepulse::bluetooth_test
