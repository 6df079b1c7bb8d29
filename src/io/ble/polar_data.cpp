#include "io/ble/polar_data.hpp"

#include "io/ble/protocol.hpp"

namespace samepulse::io::ble::polar {
namespace {

/// The measurement, the stamp, and the type of frame.
constexpr std::size_t kHeaderBytes = 10;
constexpr unsigned kMeasurementMask = 0x3F;
constexpr unsigned kCompressed = 0x80;
constexpr std::size_t kWidestDelta = 32;

/// Of one row.
struct Shape {
  std::size_t channels;
  std::size_t bits;

  [[nodiscard]] std::size_t bytes(std::size_t rows) const {
    return (rows * channels * bits + 7) / 8;
  }
};

std::optional<Shape> shape_of(const Data& data, std::size_t type) {
  if (data.measurement == Measurement::ppg && type == 0) return Shape{4, 24};
  if (data.measurement != Measurement::acceleration) return std::nullopt;
  if (data.is_compressed) return type <= 1 ? std::optional(Shape{3, 16}) : std::nullopt;
  return type <= 2 ? std::optional(Shape{3, 8 * (type + 1)}) : std::nullopt;
}

/// In two's complement.
Data::Row row_at(std::string_view bytes, std::size_t index, Shape shape) {
  Data::Row row{};
  const std::uint64_t span = std::uint64_t{1} << shape.bits;
  for (std::size_t i = 0; i < shape.channels; ++i) {
    const auto value = bits_at(bytes, (index * shape.channels + i) * shape.bits, shape.bits);
    row[i] = static_cast<double>(value) - (2 * value >= span ? static_cast<double>(span) : 0);
  }
  return row;
}

/// Blocks of a width, a count, and so many rows of deltas.
bool add_deltas(std::string_view blocks, std::size_t channels, std::vector<Data::Row>& rows) {
  while (blocks.size() >= 2) {
    const Shape shape{channels, static_cast<std::uint8_t>(blocks[0])};
    const std::size_t count = static_cast<std::uint8_t>(blocks[1]);
    blocks.remove_prefix(2);
    if (shape.bits > kWidestDelta || shape.bytes(count) > blocks.size() ||
        rows.size() + count > kMaxSamplesInPacket)
      return false;
    for (std::size_t i = 0; i < count; ++i) {
      Data::Row row = row_at(blocks, i, shape);
      for (std::size_t channel = 0; channel < channels; ++channel)
        row[channel] += rows.back()[channel];
      rows.push_back(row);
    }
    blocks.remove_prefix(shape.bytes(count));
  }
  return blocks.empty();
}

}  // namespace

std::uint64_t bits_at(std::string_view bytes, std::size_t first, std::size_t count) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t byte = static_cast<std::uint8_t>(bytes[(first + i) / 8]);
    value |= (byte >> ((first + i) % 8) & 1U) << i;
  }
  return value;
}

std::optional<Data> parse_data(std::string_view packet) {
  if (packet.size() < kHeaderBytes || packet.size() > kMaxPacketBytes) return std::nullopt;
  const unsigned frame = static_cast<std::uint8_t>(packet[kHeaderBytes - 1]);
  const unsigned type = frame & ~kCompressed;
  Data data;
  data.measurement = Measurement{static_cast<char>(bits_at(packet, 0, 8) & kMeasurementMask)};
  data.stamp_ns = bits_at(packet, 8, 64);
  data.is_compressed = (frame & kCompressed) != 0;
  data.unit_g = data.is_compressed && type == 0 ? 1 : 1e-3;

  const std::string_view payload = packet.substr(kHeaderBytes);
  const auto shape = shape_of(data, type);
  if (!shape || payload.size() < shape->bytes(1)) return std::nullopt;
  const std::size_t whole = data.is_compressed ? 1 : payload.size() / shape->bytes(1);
  for (std::size_t i = 0; i < whole; ++i) data.rows.push_back(row_at(payload, i, *shape));
  const std::string_view rest = payload.substr(shape->bytes(whole));
  if (data.is_compressed ? !add_deltas(rest, shape->channels, data.rows) : !rest.empty())
    return std::nullopt;
  return data;
}

}  // namespace samepulse::io::ble::polar
