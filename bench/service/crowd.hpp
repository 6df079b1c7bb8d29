#pragma once

#include <cmath>
#include <map>

#include "io/recording.hpp"
#include "service/device_client.hpp"
#include "service/net/client.hpp"

namespace samepulse::load {

inline constexpr int kOwner = 1;

struct Tally {
  std::size_t accepted = 0;
  std::size_t guarded = 0;
  std::size_t most_guarded = 0;
  std::size_t locked = 0;
  std::size_t dropped = 0;
  std::size_t refused = 0;
  /// From the stamp of a decision's last sample until the wearable hears of it.
  std::vector<double> match_delays_s;
  std::vector<double> state_delays_s;
  /// From the deadline for a hole's `doubt` until the same.
  std::vector<double> hole_delays_s;
};

/// Wearables on one simulated owner, with motion, conductance and temperature. Each sends ten
/// messages a second on a socket of its own.
class Crowd {
 public:
  Crowd(std::size_t count, double duration_s);

  /// Its time starts here.
  void start(net::Loop& loop, net::Client& client, const std::vector<std::string>& credentials);
  /// They pass to a stranger over the next 10 s, with a hole of 4 s.
  void hand_over_from(double time_s) { hand_over_s_ = time_s; }

  [[nodiscard]] double now_s() const;
  [[nodiscard]] bool is_connected() const { return connected_ == members_.size(); }
  [[nodiscard]] const Tally& tally() const { return tally_; }

  /// A match's last sample may be the phone's, and then this is its least delay.
  double camera_lag_s = 0;

 private:
  /// A recording that many send. Each message is written once, so that the load takes less of the
  /// machine from the service.
  class Signal {
   public:
    explicit Signal(io::Recording recording) : recording_(std::move(recording)) {}

    [[nodiscard]] std::span<const Frame> frames() const { return recording_.frames; }
    const std::string& message(std::size_t first, std::size_t end);

   private:
    io::Recording recording_;
    /// By `end`, and then `first`.
    std::map<std::pair<std::size_t, std::size_t>, std::string> messages_;
  };

  struct Member {
    service::DeviceClient* client = nullptr;
    net::Peer* service = nullptr;
    std::size_t sent = 0;
    bool guarded = false;
    bool in_hole = false;
  };

  void connect(net::Client& client, Member& member, const std::string& credential);
  void hear(Member& member, const std::string& type, const service::Fields& message);
  void send(std::size_t index);

  std::vector<Signal> owner_;
  Signal stranger_;
  std::vector<Member> members_;
  std::size_t connected_ = 0;
  std::size_t turns_ = 0;
  double epoch_s_ = 0;
  double hand_over_s_ = HUGE_VAL;
  Tally tally_;
};

}  // namespace samepulse::load
