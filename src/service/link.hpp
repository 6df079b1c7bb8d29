#pragma once

#include <span>

#include "service/device_clock.hpp"
#include "service/net/messages.hpp"
#include "service/registry.hpp"
#include "service/requests.hpp"

namespace samepulse::service {

class Hub;

/// One socket: its greeting and its pings. Each role adds its own messages.
class Link : public net::Conversation {
 public:
  Link(Hub& hub, net::Peer& peer, Caller caller);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override;

  void receive(std::string_view message) final;
  void closed(net::Close code, std::string_view why) final;

  void send(std::string message) { peer_.send(std::move(message)); }
  /// It has lost all its rights by the time that this returns.
  void drop(net::Close code, std::string_view why);
  void tick(double now_s);

  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] bool is_live() const { return greeted_ && !ended_; }
  [[nodiscard]] bool has_ended() const { return ended_; }

  /// The wearables whose waves it is shown.
  [[nodiscard]] virtual std::span<const Id> watched() const { return {}; }

 protected:
  virtual void greet(const Hello& hello) = 0;
  /// False for a type that isn't this role's. A `Refusal` of a well-formed request is reported, and
  /// any other exception drops the client.
  virtual bool hear(const std::string& type, const Fields& message) = 0;
  /// The first offer of each message after `hello`, unparsed. If it isn't taken, `hear` gets it.
  /// An exception drops the client.
  virtual bool hear_text(std::string_view /*message*/) { return false; }
  virtual void pass_time(double /*now_s*/) {}
  /// Once, if it was greeted.
  virtual void part() {}
  /// Null for a role that stamps nothing.
  virtual DeviceClock* clock() { return nullptr; }

  Hub& hub() { return hub_; }

 private:
  struct Ping {
    std::uint32_t id;
    double sent_s;
  };

  void hear_pong(const Pong& pong);
  void ping_if_due(double now_s);
  void end();

  Hub& hub_;
  net::Peer& peer_;
  Caller caller_;
  bool greeted_ = false;
  bool ended_ = false;
  double answer_by_s_;
  std::vector<Ping> pings_;
  int pings_sent_ = 0;
  double ping_at_s_ = 0;
};

}  // namespace samepulse::service
