#include "io/ble/polar_control.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "io/ble/protocol.hpp"

namespace samepulse::io::ble::polar {
namespace {

constexpr double kReplyWithinS = 10;
/// What a packet of the control point begins with.
constexpr char kReply = '\xF0';
constexpr char kStoppedItself = 1;
constexpr unsigned kAlreadyRunning = 6;

constexpr std::size_t kRate = 0;
constexpr std::size_t kFactor = 5;
/// For each type of setting: rate, resolution, range, fine range, channels and factor.
constexpr std::array<std::size_t, 6> kValueBytes{2, 2, 2, 4, 1, 4};

using Settings = std::map<std::size_t, std::vector<std::int64_t>>;

/// Each is a type, a count, and so many values. It stops at one that it doesn't know.
Settings parse_settings(std::string_view bytes) {
  Settings settings;
  while (bytes.size() >= 2) {
    const std::size_t type = static_cast<std::uint8_t>(bytes[0]);
    const std::size_t count = static_cast<std::uint8_t>(bytes[1]);
    bytes.remove_prefix(2);
    if (type >= kValueBytes.size() || count * kValueBytes[type] > bytes.size()) break;
    for (std::size_t i = 0; i < count; ++i) {
      settings[type].push_back(static_cast<std::int64_t>(bits_at(bytes, 0, 8 * kValueBytes[type])));
      bytes.remove_prefix(kValueBytes[type]);
    }
  }
  return settings;
}

/// Of each setting, the offered value that is nearest a Verity Sense's usual one.
std::string choose(const Settings& offered, Measurement measurement) {
  using Usual = std::map<std::size_t, std::int64_t>;
  const Usual usual = measurement == Measurement::ppg ? Usual{{kRate, 55}, {1, 22}, {4, 4}}
                                                      : Usual{{kRate, 52}, {1, 16}, {2, 8}, {4, 3}};
  std::string chosen;
  for (const auto& [type, values] : offered) {
    if (!usual.contains(type)) continue;
    const std::int64_t value = std::ranges::min(
        values, {}, [wanted = usual.at(type)](auto one) { return std::abs(one - wanted); });
    chosen += {static_cast<char>(type), 1};
    for (std::size_t i = 0; i < kValueBytes[type]; ++i) chosen += static_cast<char>(value >> 8 * i);
  }
  return chosen;
}

std::optional<Control::Motion> motion_of(Settings chosen, Settings replied) {
  if (chosen[kRate].empty()) return std::nullopt;
  Control::Motion motion{static_cast<double>(chosen[kRate].front())};
  if (!replied[kFactor].empty())
    motion.factor = std::bit_cast<float>(static_cast<std::uint32_t>(replied[kFactor].front()));
  constexpr double kLargestFactor = 1000;
  return motion.factor > 0 && motion.factor <= kLargestFactor ? std::optional(motion)
                                                              : std::nullopt;
}

std::string cause_of(unsigned status) {
  switch (status) {
    case 2:
    case 3:
      return "has a heart rate but no pulse wave (PPG) to send, as a chest strap does: use a "
             "Verity "
             "Sense or an OH1";
    case kAlreadyRunning:
      return "is measuring for someone else: close Polar's app, and turn the sensor off and on "
             "again";
    case 7:
    case 8:
    case 9:
    case 11:
      return fmt::format(
          "refused a setting that it had offered (status {}): update it with Polar's app", status);
    case 10:
      return "needs longer packets than this link carries (MTU): use an adapter of Bluetooth 4.2 "
             "or "
             "later, and don't lower BlueZ's ExchangeMTU";
    case 12:
      return "is in the wrong state to measure: end any recording on it, and turn it off and on "
             "again in its heart-rate mode";
    case 13:
      return "is on its charger: take it off the charger, turn it on, and wear it";
    case 14:
      return "has a full memory: sync it with Polar's app";
    default:
      return fmt::format("refused a command (status {}): update it with Polar's app", status);
  }
}

}  // namespace

Control::Control(Request request, bool wants_motion, double now_s)
    : request_(std::move(request)), wants_motion_(wants_motion), moved_s_(now_s) {
  begin(Measurement::ppg);
}

void Control::begin(Measurement measurement) {
  measurement_ = measurement;
  has_stopped_ = false;
  send(Command::settings);
}

void Control::send(Command command) {
  awaited_ = command;
  unsent_ = std::string{static_cast<char>(command), static_cast<char>(measurement_)} +
            (command == Command::start ? chosen_ : "");
  parameters_.clear();
}

/// A reply is its mark, the command, the measurement, a status, whether more follows, and
/// parameters.
void Control::hear(std::string_view packet, double now_s) {
  if (!awaited_ && packet.starts_with(kStoppedItself) &&
      packet.find(static_cast<char>(Measurement::ppg), 1) != std::string_view::npos) {
    // Its answer to a new start tells why.
    moved_s_ = now_s;
    return begin(Measurement::ppg);
  }
  if (packet.size() < 4 || packet[0] != kReply || Command{packet[1]} != awaited_ ||
      Measurement{packet[2]} != measurement_)
    return;
  const unsigned status = static_cast<std::uint8_t>(packet[3]);
  if (packet.size() > 5 && parameters_.size() < kMaxPacketBytes) parameters_ += packet.substr(5);
  if (status == 0 && packet.size() > 4 && packet[4] != 0) return;
  moved_s_ = now_s;
  take_reply(status);
}

void Control::take_reply(unsigned status) {
  const std::optional<Command> command = std::exchange(awaited_, std::nullopt);
  if (command == Command::stop) return send(Command::start);
  // A connection that ended badly leaves it running, with settings that can't be asked for.
  if (command == Command::start && status == kAlreadyRunning && !std::exchange(has_stopped_, true))
    return send(Command::stop);
  if (status != 0) return fail(cause_of(status));
  if (command == Command::settings) {
    chosen_ = choose(parse_settings(parameters_), measurement_);
    send(Command::start);
  } else if (measurement_ == Measurement::acceleration) {
    motion_ = motion_of(parse_settings(chosen_), parse_settings(parameters_));
  } else if (wants_motion_) {
    begin(Measurement::acceleration);
  }
}

void Control::advance(double now_s) {
  if (!awaited_ || now_s < moved_s_ + kReplyWithinS) return;
  awaited_.reset();
  moved_s_ = now_s;
  fail("doesn't answer: turn it off and on again");
}

void Control::fail(std::string_view cause) {
  if (measurement_ == Measurement::ppg) request_.refuse(cause);
}

}  // namespace samepulse::io::ble::polar
