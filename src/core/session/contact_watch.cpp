#include "core/session/contact_watch.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::session {
namespace {

/// The channels are weighed this often, less a margin for rounding.
constexpr double kStepS = 0.249;
/// A channel with no sample for this long has stopped.
constexpr double kStaleS = 1.5;
/// A working channel changes at least this often, nearly always.
constexpr double kChangesWithinS = 8;

/// In µS. Open electrodes read under the least, or a small share of what skin gave.
constexpr float kLeastOnSkin = 0.0125F;
constexpr float kDryShare = 0.05F;
constexpr float kSurelyOnSkin = 0.1F;
/// Between the least and this, it may be either.
constexpr float kLeastShowingSkin = 0.03F;
constexpr float kMostOnSkin = 150;
/// A smaller share may be the noise of a converter whose input has stuck.
constexpr float kLeastChange = 0.003F;
/// Skin is slow. A channel that moves by more than this share in a step, on average, is noise.
constexpr float kMostUnrest = 0.15F;
/// A loose band loses contact for a moment several times an hour, and a hand-over takes longer.
constexpr double kDryIsOffS = 3;
constexpr double kWetIsBackS = 1.5;
/// Electrodes that have had no more skin than this are still settling, or aren't there at all.
constexpr double kStartUpS = 4;

/// In °C. An infrared thermometer that leaves a wrist falls by 2.7 or more within seconds. Less is
/// enough where the conductance has gone too.
constexpr float kChill = 2;
constexpr float kChillWhenDry = 1;
constexpr float kCoolestSkin = 24;
constexpr float kWarmestSkin = 43;

}  // namespace

float ContactWatch::Latest::at(double now_s) const {
  return now_s - time_s <= kStaleS ? value : NAN;
}

void ContactWatch::push(double time_s, const Contact& contact) {
  now_s_ = time_s;
  if (std::abs(contact.conductance) <= kMostOnSkin) conductance_ = {contact.conductance, time_s};
  if (contact.temperature <= kWarmestSkin && contact.temperature > 0)
    temperature_ = {contact.temperature, time_s};
  if (time_s - weighed_s_ < kStepS) return;
  weigh_conductance(std::min(time_s - std::exchange(weighed_s_, time_s), kStaleS));
  weigh_temperature();
  measure_swing();
}

void ContactWatch::weigh_conductance(double step_s) {
  const float value = conductance_.at(now_s_);
  const float last = std::exchange(last_conductance_, value);
  const bool is_dry =
      value <= std::clamp(kDryShare * usual_conductance_, kLeastOnSkin, kSurelyOnSkin);
  if (is_dry || std::isnan(value) || step_s >= kStaleS) gap_s_ = now_s_;
  // A first value is no change, since the channel may have stuck at it.
  if (!(last >= kLeastShowingSkin)) shown_conductance_ = value;
  if (std::isnan(value) || std::isnan(last)) return;
  if (is_dry) {
    if (wet_s_ > kStartUpS) dry_s_ = std::min(dry_s_ + step_s, kDryIsOffS);
    if (dry_s_ >= kDryIsOffS && !std::exchange(is_dry_, true)) left_s_ = now_s_;
    return;
  }
  if (value >= kLeastShowingSkin) wet_s_ += step_s;
  dry_s_ = std::max(dry_s_ - step_s, 0.0);
  is_dry_ = is_dry_ && dry_s_ > kDryIsOffS - kWetIsBackS;
  usual_conductance_ += (value - usual_conductance_) / 64;
  unrest_ += (std::abs(value - last) / std::max(value, last) - unrest_) / 32;
  if (value < kLeastShowingSkin || unrest_ > kMostUnrest ||
      std::abs(value - shown_conductance_) < kLeastChange * value)
    return;
  shown_conductance_ = value;
  on_skin_s_ = now_s_;
}

void ContactWatch::measure_swing() {
  std::shift_left(conductances_.begin(), conductances_.end(), 1);
  conductances_.back() = last_conductance_;
  swing_ = {};
  if (is_off() || now_s_ - gap_s_ < kStepS * static_cast<double>(conductances_.size())) return;
  const auto [lowest, highest] = std::ranges::minmax(conductances_);
  swing_ = {lowest, highest};
}

void ContactWatch::weigh_temperature() {
  const float value = temperature_.at(now_s_);
  const bool conducts = dry_s_ == 0 && now_s_ - on_skin_s_ < kChangesWithinS;
  if (conducts || value > chilled_from_c_.value_or(INFINITY) - kChillWhenDry)
    chilled_from_c_.reset();
  if (std::isnan(value)) return;
  if (value >= kCoolestSkin && value != temperatures_c_.back()) warm_s_ = now_s_;
  const float before = std::ranges::max(temperatures_c_);
  std::shift_left(temperatures_c_.begin(), temperatures_c_.end(), 1);
  temperatures_c_.back() = value;
  // Wind and sweat chill a worn sensor too.
  if (conducts || before < kCoolestSkin || before - value < (dry_s_ > 0 ? kChillWhenDry : kChill))
    return;
  chilled_from_c_ = before;
  left_s_ = now_s_;
  temperatures_c_.fill(value);
}

Wear ContactWatch::says() const {
  if (is_off()) return Wear::off_skin;
  return now_s_ - on_skin_s_ < kChangesWithinS ? Wear::on_skin : Wear::unknown;
}

}  // namespace samepulse::session
