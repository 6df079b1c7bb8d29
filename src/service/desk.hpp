#pragma once

#include "core/session/signal_start.hpp"
#include "service/hub.hpp"

// The rules:
//  - A password shows who sits at the desktop, not who wears the wearable. So its guard is one of
//    its own, which keeps the desktop open and nothing else: the wearable stays as it was.
//  - Each unlock gets one enrolment. It ends in a lock, or in a match, whose guard takes over.
namespace samepulse::service {

/// Guards a desktop session from one password unlock to the next lock. It reports to `on_state`.
class Desk {
 public:
  /// The session has just been unlocked.
  Desk(Hub& hub, std::string wearable_name);
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;
  ~Desk();

  void tick();
  [[nodiscard]] bool is_over() const { return over_; }

 private:
  void follow(const std::shared_ptr<Wearable>& wearable);
  void push(const Frame& frame, Sensor sensor);
  void tell(const session::Event& event);

  Hub& hub_;
  std::string name_;
  double signal_by_s_;
  std::weak_ptr<Wearable> wearable_;
  Wearable::Counts seen_;
  session::SignalStart start_;
  std::optional<session::Guard> guard_;
  bool over_ = false;
};

}  // namespace samepulse::service
