#include "service/device_clock.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::service {
namespace {

/// Seconds a second, which changes no heart rate enough to matter.
constexpr double kGentleSlew = 0.01;
constexpr double kGoodEnoughS = 0.03;

}  // namespace

void DeviceClock::round_trip(double asked_s, std::optional<double> device_s, double answered_s) {
  quickest_trip_s_ = std::min(quickest_trip_s_, answered_s - asked_s);
  if (!one_way_ && device_s) fit_.round_trip(asked_s, *device_s, answered_s);
}

/// On a one-way link the quickest arrival still crossed the network, in about half a round trip.
double DeviceClock::best_host_s(double device_s) const {
  return fit_.line()->to_host(device_s) - (one_way_ ? quickest_trip_s_ / 2 : 0);
}

void DeviceClock::follow(double device_s, double now_s, Pace pace) {
  if (one_way_) fit_.arrived(device_s, now_s);
  const double elapsed_s = now_s - std::exchange(followed_at_s_, now_s);
  if (!fit_.line() || std::isinf(quickest_trip_s_) || (applied_ && pace == Pace::not_at_all))
    return;
  const double drift = fit_.line()->drift;
  if (!applied_ || pace == Pace::at_once) {
    applied_ = {device_s, best_host_s(device_s) - device_s, drift};
    return;
  }
  // The stamp may be false, so the mapping turns about the present and not about it.
  const double present_s =
      applied_->anchor_device_s +
      (now_s - applied_->to_host(applied_->anchor_device_s)) / (1 + applied_->drift);
  const double most_s = kGentleSlew * std::min(elapsed_s, 1.0);
  const double step_s = std::clamp(best_host_s(present_s) - now_s, -most_s, most_s);
  applied_ = {present_s, now_s + step_s - present_s, drift};
}

void DeviceClock::catch_up(double now_s) {
  if (fit_.line()) follow(fit_.line()->anchor_device_s, now_s, Pace::at_once);
}

double DeviceClock::uncertainty_s() const {
  if (!applied_) return HUGE_VAL;
  const double at_s = applied_->anchor_device_s;
  return std::hypot(fit_.uncertainty_s(), one_way_ ? quickest_trip_s_ / 2 : 0) +
         std::abs(best_host_s(at_s) - applied_->to_host(at_s));
}

bool DeviceClock::wants_round_trips() const {
  if (one_way_) return quickest_trip_s_ / 2 > kGoodEnoughS;
  return fit_.line() && fit_.uncertainty_s() > kGoodEnoughS;
}

}  // namespace samepulse::service
