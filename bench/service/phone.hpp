#pragma once

#include "service/crowd.hpp"
#include "service/simulated_camera.hpp"

namespace samepulse::load {

/// A phone that sends the simulated owner's pulse, again and again, until no wearable asks.
class Phone {
 public:
  static constexpr auto kPin = "271828";

  explicit Phone(Crowd& crowd) : crowd_(crowd) {}

  void connect(net::Client& client, const std::string& credential);
  void start(net::Loop& loop);
  [[nodiscard]] bool has_finished() const { return finished_; }

 private:
  class Ear;

  void hear(const service::Fields& message);

  Crowd& crowd_;
  net::Peer* service_ = nullptr;
  std::optional<service::SimulatedCamera> camera_;
  bool busy_ = false;
  bool finished_ = false;
};

}  // namespace samepulse::load
