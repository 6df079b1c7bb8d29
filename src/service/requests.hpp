#pragma once

#include <optional>
#include <vector>

#include "core/signal/frame.hpp"
#include "io/video/live_face.hpp"
#include "service/fields.hpp"

/// What clients send on the socket, to plain values. Each function throws `Refusal`.
namespace samepulse::service {

inline constexpr int kProtocol = 1;
inline constexpr std::size_t kMostSamplesInMessage = 1000;
inline constexpr int kLongestFrameSide = 320;

struct Hello {
  Sensor sensor;
  /// It forwards the stamps of a clock that it can't read.
  bool one_way = false;
};

struct Pong {
  std::int64_t id = 0;
  std::optional<double> time_s;
};

Hello read_hello(const Fields& message);
Pong read_pong(const Fields& message);
/// Timed by the device's clock.
std::vector<Frame> read_samples(const Fields& message, const Sensor& sensor);
video::Snapshot read_snapshot(std::string_view message);
std::string write_snapshot(const video::Snapshot& snapshot);

/// Without space at its ends, and fit for a page or a line of a log.
std::string read_name(const Fields& message);
std::string read_pin(const Fields& message);

}  // namespace samepulse::service
