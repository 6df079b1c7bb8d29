#pragma once

#include <optional>

#include "core/signal/clock_fit.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::service {

/// Puts one connection's stamps on the service's clock.
class DeviceClock {
 public:
  /// A match takes only those of a wearable's samples that arrive within this.
  static constexpr double kTimelyS = 2;
  /// Whole batches, and a pulse that a camera's extractors held back, may be this late.
  static constexpr double kLatestS = kLongestBatchS + kTimelyS;
  static constexpr double kEarliestS = 0.25;

  /// How the mapping follows the best estimate.
  enum class Pace {
    at_once,
    /// For a guard, which must see no step.
    gently,
    /// For a match: a device that could move its offset could hunt for the best alignment.
    not_at_all,
  };

  explicit DeviceClock(bool one_way = false) : one_way_(one_way) {}

  void round_trip(double asked_s, std::optional<double> device_s, double answered_s);
  /// Before the stamps of a message are mapped, with the newest of them.
  void follow(double device_s, double now_s, Pace pace);
  /// Takes the best estimate at once, with no stamp at hand. For round trips only.
  void catch_up(double now_s);

  [[nodiscard]] bool is_one_way() const { return one_way_; }
  [[nodiscard]] bool is_known() const { return applied_.has_value(); }
  [[nodiscard]] const signal::ClockLine& line() const { return *applied_; }
  /// Of the mapping as it stands.
  [[nodiscard]] double uncertainty_s() const;
  [[nodiscard]] bool wants_round_trips() const;

 private:
  [[nodiscard]] double best_host_s(double device_s) const;

  bool one_way_;
  signal::ClockFit fit_;
  std::optional<signal::ClockLine> applied_;
  double quickest_trip_s_ = HUGE_VAL;
  double followed_at_s_ = 0;
};

}  // namespace samepulse::service
