#include "bluetooth/sensor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "sim/draws.hpp"

namespace samepulse::bluetooth_test {
namespace {

constexpr unsigned kCompressed = 0x80;
constexpr std::size_t kRowsInBlock = 8;

std::string packed(const Rows& rows, std::size_t bits) {
  std::vector<bool> all;
  for (const auto& row : rows) {
    for (const std::int64_t value : row) {
      for (std::size_t bit = 0; bit < bits; ++bit) all.push_back((value >> bit & 1) != 0);
    }
  }
  std::string bytes((all.size() + 7) / 8, 0);
  for (std::size_t i = 0; i < all.size(); ++i)
    bytes[i / 8] = static_cast<char>(bytes[i / 8] | (all[i] ? 1 : 0) << i % 8);
  return bytes;
}

std::string block_of_deltas(const Rows& rows, std::size_t first) {
  Rows deltas;
  std::size_t bits = 1;
  for (std::size_t i = first; i < std::min(first + kRowsInBlock, rows.size()); ++i) {
    deltas.push_back(rows[i]);
    for (std::size_t c = 0; c < rows[i].size(); ++c) {
      const std::int64_t delta = deltas.back()[c] -= rows[i - 1][c];
      while (delta < -(std::int64_t{1} << (bits - 1)) || delta >= std::int64_t{1} << (bits - 1))
        ++bits;
    }
  }
  return std::string{static_cast<char>(bits), static_cast<char>(deltas.size())} +
         packed(deltas, bits);
}

struct Measurement {
  char code;
  unsigned type;
  std::size_t bits;
  double rate_hz;
  std::size_t rows;
  /// From a time, and the recording as it is then.
  std::function<std::vector<std::int64_t>(double, const Frame&)> row_at;
};

void measure(const io::Recording& recording, const Measurement& kind, Packets& packets) {
  Rows rows;
  std::size_t count = 0;
  Frame held;
  for (std::size_t i = 1; i < recording.frames.size(); ++i) {
    const Frame& before = recording.frames[i - 1];
    const Frame& after = recording.frames[i];
    if (!std::isnan(before.motion[0])) held.motion = before.motion;
    if (!recording.info.others.motion)
      held.motion = {0.05F * std::sin(static_cast<float>(i)), 0, 1};
    while (true) {
      const double time_s = static_cast<double>(count) / kind.rate_hz;
      const double share =
          (recording.start_s() + time_s - before.time_s) / (after.time_s - before.time_s);
      if (share >= 1) break;
      ++count;
      Frame between = held;
      for (std::size_t c = 0; c < kMaxChannels; ++c)
        between.pulse[c] = std::lerp(before.pulse[c], after.pulse[c], share);
      rows.push_back(kind.row_at(time_s, between));
      if (rows.size() < kind.rows) continue;
      const auto stamp_ns = kFirstStampNs + static_cast<std::uint64_t>(1e9 * time_s);
      packets.push_back({time_s, polar_packet(kind.code, stamp_ns, kind.type, rows, kind.bits)});
      rows.clear();
    }
  }
}

}  // namespace

std::string from_hex(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); i += text[i] == ' ' ? 1 : 2) {
    if (text[i] != ' ') bytes += static_cast<char>(std::stoi(std::string(text, i, 2), nullptr, 16));
  }
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

std::string polar_packet(char measurement, std::uint64_t stamp_ns, unsigned type, const Rows& rows,
                         std::size_t bits) {
  std::string bytes =
      measurement + packed({{static_cast<std::int64_t>(stamp_ns)}}, 64) + static_cast<char>(type);
  if ((type & kCompressed) == 0) return bytes + packed(rows, bits);
  bytes += packed({rows.front()}, bits);
  for (std::size_t i = 1; i < rows.size(); i += kRowsInBlock) bytes += block_of_deltas(rows, i);
  return bytes;
}

Packets polar_packets(const io::Recording& recording, Model model) {
  const bool is_verity = model == Model::verity;
  // An E4 gives some tens of units, upright, and the simulator about one.
  const bool is_counts = recording.info.channels.size() == 3;
  const double gain = (recording.info.format.starts_with("WFDB") ? 10 : 1000) *
                      (recording.info.polarity == Polarity::down ? 1 : -1);
  const auto light = [&](double time_s, const Frame& frame) {
    const std::int64_t lamp = std::llround(2000 + 300 * std::sin(9 * time_s));
    std::vector<std::int64_t> row(4, lamp);
    for (std::size_t c = 0; c < 3; ++c)
      row[c] += std::llround(is_counts ? frame.pulse[c] : 260'000 + gain * frame.pulse[0]);
    return row;
  };
  const auto axes = [per_g = is_verity ? 4096.0F : 1000.0F](double /*time_s*/, const Frame& frame) {
    const auto [x, y, z] = frame.motion;
    return std::vector<std::int64_t>{std::llround(per_g * x), std::llround(per_g * y),
                                     std::llround(per_g * z)};
  };
  Packets packets;
  measure(recording,
          is_verity ? Measurement{1, kCompressed, 24, kVerityRateHz, kVerityRows, light}
                    : Measurement{1, 0, 24, 135, 18, light},
          packets);
  measure(recording,
          is_verity ? Measurement{2, kCompressed, 16, 52.4, 70, axes}
                    : Measurement{2, 1, 16, 50.5, 36, axes},
          packets);
  std::ranges::sort(packets, {}, &Packet::at_s);
  return packets;
}

std::string polar_reply(std::string_view command, Model model) {
  const bool is_verity = model == Model::verity;
  std::string_view parameters;
  if (command == from_hex("01 01"))
    parameters = is_verity ? "00 01 8700 01 01 1600 04 01 04" : "00 01 8200 01 01 1600";
  if (command == from_hex("01 02"))
    parameters = is_verity ? "00 01 3400 01 01 1000 02 01 0800 04 01 03" : "00 01 3200 01 01 1000";
  // 1/4096, as a float.
  if (command.starts_with(from_hex("02 02")) && is_verity) parameters = "05 01 00008039";
  return from_hex("f0") + std::string(command.substr(0, 2)) + from_hex("00 00") +
         from_hex(parameters);
}

Packets uart_packets(const io::Recording& recording, const std::string& form) {
  constexpr std::size_t kBytes = 20;
  Packets packets;
  std::string unsent;
  for (const Frame& frame : recording.frames) {
    const double time_s = frame.time_s - recording.start_s();
    unsent += fmt::format(fmt::runtime(form), std::llround(1000 * time_s),
                          std::llround(1000 * frame.pulse[0]));
    for (; unsent.size() >= kBytes; unsent.erase(0, kBytes))
      packets.push_back({time_s, unsent.substr(0, kBytes)});
  }
  return packets;
}

Packets over_the_air(Packets packets, double loss, double most_delay_s, unsigned seed) {
  sim::Draws draws(seed, 0);
  std::erase_if(packets, [&](const Packet& /*packet*/) { return draws.uniform() < loss; });
  double last_s = 0;
  for (Packet& packet : packets) {
    // Most are quick.
    const double delay_s = 0.01 + most_delay_s * std::pow(draws.uniform(), 8);
    last_s = packet.at_s = std::max(last_s, packet.at_s + delay_s);
  }
  return packets;
}

}  // namespace samepulse::bluetooth_test
