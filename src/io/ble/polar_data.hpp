#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// Polar Measurement Data, as Polar's published SDK reads it.
namespace samepulse::io::ble::polar {

enum class Measurement : char { ppg = 1, acceleration = 2 };

/// A real packet holds a few hundred at most, but deltas of no width could claim 60,000.
inline constexpr std::size_t kMaxSamplesInPacket = 1024;

/// One packet of the data characteristic.
struct Data {
  /// Three of PPG and then the ambient light, or three axes.
  using Row = std::array<double, 4>;

  Measurement measurement = Measurement::ppg;
  /// Of the last row, on the sensor's clock.
  std::uint64_t stamp_ns = 0;
  /// At least one.
  std::vector<Row> rows;
  /// Compressed rows are to be multiplied by the factor that the sensor gave when it started.
  bool is_compressed = false;
  /// Of acceleration, after any such factor.
  double unit_g = 0;
};

/// Nothing for a packet that is damaged, too long, or of another kind.
std::optional<Data> parse_data(std::string_view packet);

/// Lowest bit first. Up to 64, which must lie within the bytes.
std::uint64_t bits_at(std::string_view bytes, std::size_t first, std::size_t count);

}  // namespace samepulse::io::ble::polar
