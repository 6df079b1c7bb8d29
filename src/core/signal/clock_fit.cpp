#include "core/signal/clock_fit.hpp"

#include <algorithm>
#include <span>

#include "core/signal/statistics.hpp"

namespace samepulse::signal {
namespace {

constexpr double kMomentS = 1;
/// Holds the drift near 0 until the messages span some 20 s. Over less, jitter passes for drift.
constexpr double kDriftPenaltyS = 1500;
constexpr int kSearchSteps = 24;
constexpr std::size_t kLeastMoments = 3;
/// Answers may cross by this much before they are called inconsistent: the drift is held back at
/// first, and browsers round their clocks.
constexpr double kSlackS = 0.03;

}  // namespace

void ClockFit::arrived(double device_s, double host_s) {
  add({host_s, {device_s, host_s - device_s}, std::nullopt});
}

void ClockFit::round_trip(double asked_s, double device_s, double answered_s) {
  add({answered_s, {device_s, answered_s - device_s}, Bound{device_s, asked_s - device_s}});
}

void ClockFit::add(const Moment& moment) {
  if (!std::isfinite(moment.at_most.offset_s)) return;
  if (count_ == 0 || moment.start_s >= moments_[count_ - 1].start_s + kMomentS) {
    if (count_ == kMoments) {
      std::shift_left(moments_.begin(), moments_.end(), 1);
      --count_;
    }
    moments_[count_++] = moment;
    return fit();
  }
  Moment& last = moments_[count_ - 1];
  const bool lower = moment.at_most.offset_s < last.at_most.offset_s;
  const bool higher =
      moment.at_least && (!last.at_least || moment.at_least->offset_s > last.at_least->offset_s);
  if (lower) last.at_most = moment.at_most;
  if (higher) last.at_least = moment.at_least;
  if (lower || higher) fit();
}

/// The offsets at the anchor that all messages allow, given the drift.
ClockFit::Gap ClockFit::gap(double anchor_s, double drift) const {
  const auto at_anchor = [&](Bound bound) {
    return bound.offset_s - drift * (bound.device_s - anchor_s);
  };
  Gap gap{-HUGE_VAL, HUGE_VAL};
  for (const Moment& moment : std::span(moments_).first(count_)) {
    gap.highest_s = std::min(gap.highest_s, at_anchor(moment.at_most));
    if (moment.at_least) gap.lowest_s = std::max(gap.lowest_s, at_anchor(*moment.at_least));
  }
  return gap;
}

/// Finds the line with the most room on both sides or, with arrivals alone, the highest that passes
/// under them all (Moon, Skelly and Towsley, 1999). Either is concave in the drift.
void ClockFit::fit() {
  const double anchor_s =
      (moments_[0].at_most.device_s + moments_[count_ - 1].at_most.device_s) / 2;
  const bool two_way = moments_[count_ - 1].at_least.has_value();
  const auto merit = [&](double drift) {
    const Gap room = gap(anchor_s, drift);
    return room.highest_s - (two_way ? room.lowest_s : 0) - kDriftPenaltyS * drift * drift;
  };
  double low = -kMostDrift;
  double high = kMostDrift;
  for (int step = 0; step < kSearchSteps; ++step) {
    const double third = (high - low) / 3;
    if (merit(low + third) < merit(high - third)) {
      low += third;
    } else {
      high -= third;
    }
  }
  const double drift = (low + high) / 2;
  const Gap room = gap(anchor_s, drift);
  line_ = {anchor_s, two_way ? (room.lowest_s + room.highest_s) / 2 : room.highest_s, drift};
  if (!two_way) {
    uncertainty_s_ = typical_excess_s();
    return;
  }
  const double width_s = room.highest_s - room.lowest_s;
  uncertainty_s_ = width_s < -kSlackS ? HUGE_VAL : std::abs(width_s) / 2;
}

double ClockFit::typical_excess_s() const {
  if (count_ < kLeastMoments) return HUGE_VAL;
  std::array<double, kMoments> all{};
  const auto excesses = std::span(all).first(count_);
  for (std::size_t i = 0; i < count_; ++i) {
    const Bound& bound = moments_[i].at_most;
    excesses[i] = bound.device_s + bound.offset_s - line_->to_host(bound.device_s);
  }
  return median(excesses);
}

}  // namespace samepulse::signal
