#pragma once

#include <cstddef>

/// Bluetooth Low Energy sensors' packets to frames. Nothing here does I/O or reads a clock, so the
/// commands and the service, for the Bluetooth page, share it.
namespace samepulse::io::ble {

enum class Protocol {
  /// Polar Measurement Data (PMD), of the Verity Sense and the OH1.
  polar,
  /// Serial lines over the Nordic UART service.
  uart,
};

/// The characteristic that a packet came from. Only Polar has a control point.
enum class Pipe { data, control };

/// The longest value that a characteristic can have.
inline constexpr std::size_t kMaxPacketBytes = 512;

}  // namespace samepulse::io::ble
