#pragma once

#include <span>

#include "service/net/messages.hpp"
#include "service/requests.hpp"

namespace samepulse::service {

/// The wearable's side of the protocol. Whenever it is locked, it asks to be unlocked.
class DeviceClient final : public net::Conversation {
 public:
  struct Events {
    /// Every message but a ping.
    std::function<void(const std::string& type, const Fields& message)> heard{};
    /// The client must not be used after this.
    std::function<void(net::Close code, std::string_view why)> closed{};
  };

  /// `now_s` is the clock that stamps the frames.
  DeviceClient(net::Peer& service, const Hello& hello, std::function<double()> now_s,
               Events events);

  /// Sending frames does this too.
  void ask_if_due();
  void send(std::span<const Frame> frames);
  void send(const session::LinkReport& report);
  void hang_up() { service_.close(net::Close::normal, ""); }

  void receive(std::string_view message) override;
  void closed(net::Close code, std::string_view why) override;

 private:
  net::Peer& service_;
  Hello hello_;
  std::function<double()> now_s_;
  Events events_;
  bool locked_ = false;
  std::optional<double> asked_s_;
};

}  // namespace samepulse::service
