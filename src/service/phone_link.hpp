#pragma once

#include "service/look.hpp"

// The rules:
//  - The camera starts only while a wearable asks, and only for a proof that has served no other
//  look.
//  - The proof is the kind that the owner chose at pairing.
//  - A proof is counted as a failure before it is checked. A passkey that comes too late is
//  neither.
namespace samepulse::service {

/// A phone's socket.
class PhoneLink final : public Link {
 public:
  /// Empty, unless this is a demo.
  using CameraMaker = std::function<SimulatedCamera()>;

  PhoneLink(Hub& hub, net::Peer& peer, Caller caller, CameraMaker simulated_camera)
      : Link(hub, peer, std::move(caller)), simulated_camera_(std::move(simulated_camera)) {}

 private:
  void greet(const Hello& hello) override;
  bool hear(const std::string& type, const Fields& message) override;
  void pass_time(double now_s) override;
  void part() override { cancel("the phone disconnected"); }
  DeviceClock* clock() override { return &gate_.clock(); }

  Device& phone() { return *hub().registry().find(caller().id); }
  void require_turn();
  void send_challenge();
  void prove(const Fields& message);
  void check_passkey(const Fields& answer, bool simulated);
  void check_pin(const std::string& pin, bool simulated);
  void conclude_proof(const std::optional<std::string>& fault, bool simulated);
  void cancel(const std::string& reason);

  CameraMaker simulated_camera_;
  SampleGate gate_;
  bool is_outdated_ = false;
  std::string challenge_;
  double challenge_until_s_ = 0;
  /// While a PIN is being checked. The check holds it weakly.
  std::shared_ptr<PhoneLink*> checking_;
  std::unique_ptr<Look> look_;
};

}  // namespace samepulse::service
