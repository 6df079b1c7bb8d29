#pragma once

#include <map>

#include "core/session/second_pulse.hpp"
#include "service/hub.hpp"

namespace samepulse::service {

/// Links the owner's wearables, so that each is a second pulse for the others. It chooses the
/// pairs, and the core decides all else. The simulated and the real never meet.
class SecondPulses {
 public:
  /// Up to so many, every two are linked. Among more, each has at least one partner.
  static constexpr std::size_t kMostFullyLinked = 8;

  explicit SecondPulses(Hub& hub) : hub_(hub) {}

  void tick();

 private:
  [[nodiscard]] bool is_comparable(Id id) const;
  void link_among(const std::vector<Id>& ids);
  void link(Id first, Id second);

  Hub& hub_;
  /// The lower id first.
  std::map<std::pair<Id, Id>, session::SecondPulse> links_;
  double due_s_ = 0;
};

}  // namespace samepulse::service
