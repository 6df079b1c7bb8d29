#include "platform/bluetooth/connection.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <utility>

#include "platform/bluetooth/services.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::platform::bluetooth {
namespace {

using enum Error::Outlook;
using io::ble::Pipe;
using io::ble::Protocol;

/// For each of: hearing it, connecting, learning its services, and pairing.
constexpr double kStepWithinS = 10;
/// A property may be signalled a moment after the reply that changed it.
constexpr double kSignalWithinS = 1;
constexpr double kTickS = 0.1;
/// A scan costs power and disturbs Wi-Fi, so it ends if the sensor isn't heard in this time.
constexpr double kAdvertisesWithinS = 30;

}  // namespace

Connection::Connection(Acquaintance& sensor, std::function<bool()> goes_on)
    : sensor_(sensor), bluez_({[this](const Heard& heard) { hear(heard); }, std::move(goes_on)}) {}

Connection::~Connection() {
  if (is_connecting_ || (is_ours_ && device().connected)) bluez_.disconnect(path_);
}

void Connection::open() {
  find();
  connect();
  choose_protocol();
  bond();
  opened_s_ = boot_time_s();
  subscribe();
  scan_for_strength(true);
}

const Object& Connection::device() const {
  static const Object kGone;
  const auto found = bluez_.objects().find(path_);
  return found != bluez_.objects().end() ? found->second : kGone;
}

/// BlueZ forgets a device that isn't bonded 30 s after it last heard it, and then only a scan
/// brings it back. The scan ends first, since some adapters can't connect during one.
void Connection::find() {
  if (best_path().empty()) {
    const std::vector<std::string> adapters = bluez_.adapters();
    for (const std::string& adapter : adapters) bluez_.start_scan(adapter, sensor_.address);
    if (!bluez_.wait_until([this] { return !best_path().empty(); }, kStepWithinS))
      throw Error(may_pass, kOutOfReach);
    for (const std::string& adapter : adapters) bluez_.stop_scan(adapter);
  }
  path_ = best_path();
  if (path_.empty()) throw Error(may_pass, kOutOfReach);
}

/// A bond is one adapter's.
std::string Connection::best_path() const {
  std::string best;
  for (const std::string& adapter : bluez_.adapters()) {
    for (const auto& [path, object] : bluez_.objects()) {
      if (object.kind == Object::Kind::device && object.address == sensor_.address &&
          path.starts_with(adapter + '/') && (best.empty() || object.is_bonded()))
        best = path;
    }
  }
  return best;
}

void Connection::connect() {
  was_connected_ = device().connected;
  if (!device().connected) {
    try {
      is_ours_ = is_connecting_ = true;
      bluez_.connect(path_, kStepWithinS);
    } catch (const Error& error) {
      if (!error.may_pass()) throw;
      if (!error.is("InProgress") && !error.is("AlreadyConnected"))
        throw Error(may_pass, kOutOfReach);
      // Someone else asked first, so the link isn't ours to end.
      is_ours_ = is_connecting_ = false;
    }
    const double within_s = std::exchange(is_connecting_, false) ? kSignalWithinS : kStepWithinS;
    if (!bluez_.wait_until([this] { return device().connected || has_dropped_; }, within_s))
      throw Error(may_pass, kOutOfReach);
  }
  // Until then, the characteristics are missing, or are those of the last connection.
  bluez_.wait_until([this] { return device().services_resolved || has_dropped_; }, kStepWithinS);
  if (device().services_resolved && !has_dropped_) return;
  if (!device().is_bonded()) throw Error(may_pass, kOutOfReach);
  // Pairing anew by ourselves would let a forger take the sensor's place.
  throw Error(may_pass, fmt::format("connects, but the link doesn't hold: bring it close, or if it "
                                    "was reset, end its old bond with `bluetoothctl remove {}`",
                                    sensor_.address));
}

std::string Connection::characteristic(std::string_view uuid) const {
  for (const auto& [path, object] : bluez_.objects()) {
    if (object.uuid == uuid && path.starts_with(path_ + '/')) return path;
  }
  return {};
}

void Connection::choose_protocol() {
  const std::string control = characteristic(kPolarControl);
  const Protocol protocol =
      sensor_.protocol.value_or(control.empty() ? Protocol::uart : Protocol::polar);
  data_path_ = characteristic(protocol == Protocol::polar ? kPolarData : kUartData);
  if (protocol == Protocol::polar) control_path_ = control;
  if (data_path_.empty() || (protocol == Protocol::polar && control.empty())) {
    throw Error(needs_a_person, std::ranges::count(device().uuids, kHeartRateService) > 0
                                    ? kOnlyHeartRate
                                    : "offers neither Polar's measurements nor Nordic UART: "
                                      "`samepulse sensors` lists those that do");
  }
  sensor_.protocol = protocol;
}

/// BlueZ encrypts every later link to a bonded device, which a forger without the key can't join.
void Connection::bond() {
  if (sensor_.is_bonded && !device().is_bonded())
    throw Error(needs_a_person, "its bond was removed: start samepulse again to make a new one");
  if (std::exchange(sensor_.may_bond, false) && !device().paired) {
    // A sensor that can't pair often drops the link too, so the next connection does without.
    bluez_.pair(path_, kStepWithinS);
    bluez_.wait_until([this] { return device().is_bonded(); }, kSignalWithinS);
  }
  sensor_.is_bonded = device().is_bonded();
}

void Connection::subscribe() {
  const auto data = bluez_.objects().find(data_path_);
  const bool acquires = data != bluez_.objects().end() && data->second.can_be_acquired;
  is_subscribed_ = true;
  try {
    if (acquires) {
      socket_ = bluez_.acquire_notify(data_path_);
      bluez_.watch(socket_, [this] { read_socket(); });
    } else {
      bluez_.start_notify(data_path_);
    }
    is_ours_ = true;
    if (!control_path_.empty()) bluez_.start_notify(control_path_);
  } catch (const Error& error) {
    throw_for_access(error);
  }
}

/// From a handler of that error.
/// BlueZ says `NotPermitted` both for a link that isn't paired and for a socket that is taken.
void Connection::throw_for_access(const Error& error) const {
  const bool is_taken = std::string_view(error.what()).find("acquired") != std::string_view::npos;
  if (error.is("InProgress") || (error.is("NotPermitted") && is_taken))
    throw Error(needs_a_person, "is in use by another program, such as a guard: stop that first");
  if (error.is("NotPermitted") || error.is("NotAuthorized")) {
    throw Error(needs_a_person,
                fmt::format("must be paired first: run `bluetoothctl pair {}`", sensor_.address));
  }
  throw;
}

/// Some adapters can't scan during a connection, which only leaves the strength unknown. But one
/// that was known must not be lost unnoticed.
void Connection::scan_for_strength(bool wanted) try {
  scans_ = wanted;
  wanted ? bluez_.start_scan(adapter_of(path_), sensor_.address)
         : bluez_.stop_scan(adapter_of(path_));
} catch (const Error& error) {
  if (!error.may_pass() || sensor_.advertises) throw;
}

void Connection::write(std::string_view command) try {
  bluez_.write(control_path_, command);
} catch (const Error& error) {
  throw_for_access(error);
}

Connection::News Connection::take() {
  if (scans_ && !sensor_.advertises && boot_time_s() > opened_s_ + kAdvertisesWithinS)
    scan_for_strength(false);
  bluez_.wait_until([this] { return has_dropped_ || !news_.packets.empty(); }, kTickS);
  if (has_dropped_) throw Error(may_pass, kOutOfReach);
  return std::exchange(news_, {});
}

void Connection::hear(const Heard& heard) {
  if (path_.empty()) return;
  // Remembered, so that a link which is back by the next look is still seen to have dropped.
  has_dropped_ = has_dropped_ || (was_connected_ && !device().connected);
  was_connected_ = device().connected;
  if (!is_subscribed_) return;
  if (heard.path == path_ && heard.strength_dbm) {
    news_.strength_dbm = heard.strength_dbm;
    sensor_.advertises = true;
  }
  if (heard.value && heard.path == control_path_)
    news_.packets.push_back({Pipe::control, *heard.value, boot_time_s()});
  if (heard.value && heard.path == data_path_ && socket_ < 0)
    news_.packets.push_back({Pipe::data, *heard.value, boot_time_s()});
}

void Connection::read_socket() {
  pollfd state{socket_, POLLIN, 0};
  std::array<char, io::ble::kMaxPacketBytes> bytes{};
  const ssize_t count = ::recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (count > 0) {
    news_.packets.push_back(
        {Pipe::data, {bytes.data(), static_cast<std::size_t>(count)}, boot_time_s()});
  } else if (::poll(&state, 1, 0) > 0 && (state.revents & (POLLHUP | POLLERR)) != 0) {
    // An empty notification reads as nothing too.
    has_dropped_ = true;
  }
}

}  // namespace samepulse::platform::bluetooth
