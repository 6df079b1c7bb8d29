#include "core/session/link_watch.hpp"

#include <utility>

#include "core/session/link_report.hpp"

namespace samepulse::session {
namespace {

/// From the last frame. A longer hole would lock as soon as the frames came back.
constexpr double kRegainWithinS = 9;
/// The level at the desk is the mean over this long. Any later, the wearer may have left.
constexpr double kMeasureForS = 10;
/// In open air this much is ten times the distance.
constexpr float kWeakerByDb = 20;
/// A wrist on a laptop lies so near its antenna that leaning back would seem like leaving.
constexpr float kNeverWeakDbm = -70;
/// Single strengths scatter by several dB.
constexpr double kSmoothOverS = 3;
constexpr double kWeakForS = 20;

}  // namespace

void LinkWatch::lose(double now_s, double heard_s) {
  lost_locks_s_ = std::min(lost_locks_s_, std::max(now_s, heard_s + kRegainWithinS));
}

void LinkWatch::measure_level(double now_s) {
  at_desk_until_s_ = now_s + kMeasureForS;
  last_strength_s_ = -HUGE_VAL;
  desk_dbm_ = kLeastGuessDbm;
  desk_count_ = 0;
  weak_locks_s_ = HUGE_VAL;
}

void LinkWatch::hear_strength(double now_s, double strength_dbm) {
  if (!is_strength(strength_dbm)) return;
  const auto heard_dbm = static_cast<float>(strength_dbm);
  const double since_s = now_s - std::exchange(last_strength_s_, now_s);
  if (now_s < at_desk_until_s_) {
    ++desk_count_;
    recent_dbm_ = desk_dbm_ += (heard_dbm - desk_dbm_) / static_cast<float>(desk_count_);
    return;
  }
  recent_dbm_ -=
      std::expm1(static_cast<float>(-since_s / kSmoothOverS)) * (heard_dbm - recent_dbm_);
  if (desk_count_ == 0) desk_dbm_ = std::max(desk_dbm_, recent_dbm_);
  // Only a stronger report ends it, since a sensor that is far enough isn't heard at all.
  const bool is_weak = recent_dbm_ < std::min(desk_dbm_ - kWeakerByDb, kNeverWeakDbm);
  weak_locks_s_ = is_weak ? std::min(weak_locks_s_, now_s + kWeakForS) : HUGE_VAL;
}

}  // namespace samepulse::session
