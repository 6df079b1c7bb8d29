#include "core/camera/pbv.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::camera {
namespace {

constexpr std::size_t kWindowCrops = 64;
/// Of the mean power. It keeps the mix from cancelling a pulse whose signature is a little off.
constexpr double kRidge = 0.05;

}  // namespace

Pbv::Pbv()
    : filters_(3, signal::BandPass({0.7, 4}, 2, kCropRateHz)),
      window_(kWindowCrops),
      values_(kWindowCrops - 1) {}

std::span<const float> Pbv::push(const Crop& crop) {
  const auto [left, right] = skin_.measure(crop);
  std::shift_left(window_.begin(), window_.end(), 1);
  Entry& entry = window_.back() = {};
  constexpr std::array kChannels{&Rgb::red, &Rgb::green, &Rgb::blue};
  for (std::size_t c = 0; c < kChannels.size(); ++c) {
    const double usual = left.usual.*kChannels[c] + right.usual.*kChannels[c];
    entry.change[c] =
        usual > 0 ? (left.now.*kChannels[c] + right.now.*kChannels[c]) / usual - 1 : 0;
    entry.banded[c] = filters_[c].step(entry.change[c]);
  }
  if (++crops_ < kWindowCrops) return {};
  add_window();
  values_.front() = static_cast<float>(window_.front().sum / window_.front().windows);
  return std::span(values_).first(1);
}

std::span<const float> Pbv::finish() {
  skin_.reset();
  for (signal::BandPass& filter : filters_) filter.reset();
  if (std::exchange(crops_, 0) < kWindowCrops) return {};
  std::transform(window_.begin() + 1, window_.end(), values_.begin(),
                 [](const Entry& entry) { return static_cast<float>(entry.sum / entry.windows); });
  return values_;
}

void Pbv::add_window() {
  ColourPower power{};
  Colour mean{};
  for (const Entry& entry : window_) {
    for (std::size_t i = 0; i < 3; ++i) {
      mean[i] += entry.change[i] / kWindowCrops;
      for (std::size_t j = 0; j < 3; ++j) power[i][j] += entry.banded[i] * entry.banded[j];
    }
  }
  const Colour mix = solve(power, kRidge * mean_power(power) + 1e-20, kBloodSignature);
  const double gain = dot(mix, kBloodSignature);
  for (Entry& entry : window_) {
    entry.sum -= (dot(mix, entry.change) - dot(mix, mean)) / gain;
    ++entry.windows;
  }
}

}  // namespace samepulse::camera
