#pragma once

#include <optional>
#include <vector>

#include "core/session/link_report.hpp"
#include "core/signal/frame.hpp"
#include "io/ble/protocol.hpp"
#include "service/fields.hpp"
#include "service/plain_samples.hpp"

/// What clients send on the socket, to plain values. Each function throws `Refusal`.
namespace samepulse::service {

inline constexpr int kProtocol = 1;
inline constexpr int kPhoneProtocol = 2;
inline constexpr std::size_t kMostSamplesInMessage = 1000;
/// A phone's pulse.
inline constexpr Sensor kFaceSensor{1, Polarity::up};

struct Hello {
  Sensor sensor{};
  /// It forwards the stamps of a clock that it can't read.
  bool one_way = false;
  int protocol = kProtocol;
  /// It forwards a Bluetooth sensor's packets as they are, which tell the rest.
  std::optional<io::ble::Protocol> packets{};
};

struct Pong {
  std::int64_t id = 0;
  std::optional<double> time_s;
};

Hello read_hello(const Fields& message, int newest_protocol);
Pong read_pong(const Fields& message);
/// Timed by the device's clock.
std::vector<Frame> read_samples(const Fields& message, const Sensor& sensor);
std::vector<Frame> read_samples(const SampleLists& lists, const Sensor& sensor);
session::LinkReport read_link(const Fields& message);

/// Without space at its ends, and fit for a page or a line of a log.
std::string read_name(const Fields& message);
std::string read_pin(const Fields& message);

}  // namespace samepulse::service
