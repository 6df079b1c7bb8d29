#include "service/device_client.hpp"

#include "service/notices.hpp"

namespace samepulse::service {
namespace {

constexpr double kAskEveryS = 60;
/// Within a message's limit, with full-length numbers in every channel that a sensor can have.
constexpr std::size_t kFramesInMessage = 80;

}  // namespace

DeviceClient::DeviceClient(net::Peer& service, const Hello& hello, std::function<double()> now_s,
                           Events events)
    : service_(service), hello_(hello), now_s_(std::move(now_s)), events_(std::move(events)) {
  service_.send(notice::hello(hello));
}

void DeviceClient::ask_if_due() {
  if (!locked_ || (asked_s_ && now_s_() < *asked_s_ + kAskEveryS)) return;
  asked_s_ = now_s_();
  service_.send(notice::texts({{"type", "unlock"}}));
}

void DeviceClient::send(std::span<const Frame> frames) {
  ask_if_due();
  while (!frames.empty()) {
    const auto some = frames.first(std::min(frames.size(), kFramesInMessage));
    service_.send(notice::samples(some, hello_.sensor));
    frames = frames.subspan(some.size());
  }
}

void DeviceClient::send(const session::LinkReport& report) {
  service_.send(notice::link(report));
}

void DeviceClient::receive(std::string_view message) {
  const Fields fields(message);
  const std::string type = fields.text("type");
  if (type == "ping") {
    return service_.send(notice::pong(
        {fields.integer("id"), hello_.one_way ? std::nullopt : std::optional(now_s_())}));
  }
  if (type == "state") {
    locked_ = fields.text("state") == "locked";
    asked_s_.reset();
  }
  if (events_.heard) events_.heard(type, fields);
}

void DeviceClient::closed(net::Close code, std::string_view why) {
  if (events_.closed) events_.closed(code, why);
}

}  // namespace samepulse::service
