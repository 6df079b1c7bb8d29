#include "core/camera/skin_pulse.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/camera/fading_mean.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::camera {
namespace {

/// In crops.
constexpr std::size_t kRegionMemory = 60;
constexpr std::size_t kMixMemory = 90;

/// Added to a pixel's usual level, since changes of a black one are all noise.
constexpr double kBlackLevel = 0.02;
/// Added to each region's power, as a share of the skin's median. A region that is clipped, or that
/// a codec has frozen, is quiet too.
constexpr double kPowerFloor = 0.3;

constexpr Colour kGreen{0, 1, 0};
/// The RMS of a weak pulse, in shares of the light. Smaller disturbances leave the mix at green.
constexpr double kWeakPulse = 8e-4;
/// Of the mean power. It keeps the mix from cancelling a pulse whose signature is a little off.
constexpr double kRidge = 0.05;

/// The pulse forgets what is slower. That also puts its beats where the networks put theirs.
constexpr double kSlowestHz = 0.8;

}  // namespace

std::span<const float> SkinPulse::push(const Crop& crop) {
  ++crops_;
  measure(crop);
  const Colour change = mean_change();
  const double keep = std::exp(-2 * std::numbers::pi * kSlowestHz / kCropRateHz);
  pulse_ = static_cast<float>(keep * pulse_ - dot(best_mix(change), change));
  return {&pulse_, 1};
}

void SkinPulse::measure(const Crop& crop) {
  skin_.watch(crop);
  const double share = fading_share(crops_, kRegionMemory);
  constexpr std::size_t kAcross = kCropSide / kRegionSide;
  constexpr std::size_t kPixels = kRegionSide * kRegionSide;
  for (std::size_t i = 0; i < kRegions; ++i) {
    Region& region = regions_[i];
    const std::size_t corner = kRegionSide * (i / kAcross * kCropSide + i % kAcross);
    Colour now{};
    Colour usual{};
    region.skin = 0;
    for (std::size_t k = 0; k < kPixels; ++k) {
      const std::size_t pixel = corner + k / kRegionSide * kCropSide + k % kRegionSide;
      region.skin += skin_.weights()[pixel] / kPixels;
      for (std::size_t c = 0; c < 3; ++c) {
        now[c] += crop[3 * pixel + c];
        usual[c] += skin_.usual()[3 * pixel + c] + kBlackLevel;
      }
    }
    for (std::size_t c = 0; c < 3; ++c)
      region.change[c] = crops_ > 1 ? (now[c] - region.colour[c]) / usual[c] : 0;
    region.colour = now;
    const double green = region.green.step(region.change[1]);
    region.power += share * (green * green - region.power);
  }
}

/// Weighting the changes, and not the levels, keeps a change of weights out of the pulse.
Colour SkinPulse::mean_change() const {
  std::array<double, kRegions> powers{};
  std::size_t of_skin = 0;
  for (const Region& region : regions_) {
    if (region.skin > 0.5) powers[of_skin++] = region.power;
  }
  const double usual = of_skin > 0 ? signal::median(std::span(powers).first(of_skin)) : 0;
  Colour sum{};
  double weights = 1e-30;
  for (const Region& region : regions_) {
    const double weight = region.skin / (region.power + kPowerFloor * usual + 1e-9);
    for (std::size_t c = 0; c < 3; ++c) sum[c] += weight * region.change[c];
    weights += weight;
  }
  return {sum[0] / weights, sum[1] / weights, sum[2] / weights};
}

/// Of the mixes that pass as much blood as green does, the one with the least power, where each
/// step away from green has a price.
Colour SkinPulse::best_mix(const Colour& change) {
  Colour banded{};
  for (std::size_t c = 0; c < 3; ++c) banded[c] = colours_[c].step(change[c]);
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j)
      power_[i][j] += fading_share(crops_, kMixMemory) * (banded[i] * banded[j] - power_[i][j]);
  }
  const double price = kWeakPulse * kWeakPulse + kRidge * mean_power(power_);
  Colour mix = solve(power_, price, {0, price, 0});
  const Colour blood = solve(power_, price, kBloodSignature);
  const double missing = dot(kGreen, kBloodSignature) - dot(mix, kBloodSignature);
  for (std::size_t c = 0; c < 3; ++c) mix[c] += missing * blood[c] / dot(blood, kBloodSignature);
  return mix;
}

std::span<const float> SkinPulse::finish() {
  skin_.reset();
  regions_.fill({});
  colours_.fill(pulse_band());
  power_ = {};
  crops_ = 0;
  pulse_ = 0;
  return {};
}

}  // namespace samepulse::camera
