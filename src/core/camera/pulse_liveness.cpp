#include "core/camera/pulse_liveness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/signal/statistics.hpp"

namespace samepulse::camera {
namespace {

constexpr std::size_t crops_in(double seconds) {
  return static_cast<std::size_t>(seconds * kCropRateHz);
}

/// A strong pulse shows in a short window, and a weak one in a long window.
constexpr std::array kFaceWindows{crops_in(4), crops_in(7), crops_in(10), crops_in(15),
                                  crops_in(20)};
/// A chance correlation shrinks with the root of its window's seconds. Their product is judged.
constexpr double kPlainAgreement = 1.25;
/// The change of colour for each change of brightness. Blood gives about 0.6.
constexpr double kLeastColouring = 0.25;
/// Each third of a window holds this share of the agreement. One step of the white balance moves
/// both halves too, but only for a moment.
constexpr double kLeastShareOfThird = 0.1;
/// Relative changes of brightness, as root mean squares, that a face's pulse can have.
constexpr double kWeakestFacePulse = 2.5e-4;
constexpr double kStrongestFacePulse = 1e-2;

constexpr std::size_t kFingertipWindow = crops_in(4);
constexpr double kWeakestFingertipPulse = 5e-4;
constexpr double kPlainRepetition = 0.6;

signal::BandPass pulse_band() {
  return {{0.7, 3}, 2, kCropRateHz};
}

template <typename Value>
void keep_newest(WipedVector<Value>& values, std::size_t count, const Value& newest) {
  if (values.size() == count) values.erase(values.begin());
  values.push_back(newest);
}

double correlation(double product, double first_power, double second_power) {
  return product / std::sqrt(first_power * second_power + 1e-30);
}

}  // namespace

FacePulseLiveness::FacePulseLiveness() : filters_(4, pulse_band()) {
  changes_.reserve(kFaceWindows.back());
}

std::span<const float> FacePulseLiveness::push(const Crop& crop) {
  const auto halves = skin_.measure(crop);
  std::array<Change, 2> changes;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    const auto change = [&](double Rgb::* channel) {
      return (halves[i].now.*channel - halves[i].usual.*channel) /
             (halves[i].usual.*channel + 1e-9);
    };
    const double red = change(&Rgb::red);
    const double green = change(&Rgb::green);
    const double blue = change(&Rgb::blue);
    changes[i] = {filters_[2 * i].step(0.36 * red + 0.55 * green + 0.09 * blue),
                  filters_[2 * i + 1].step(green - 0.75 * red - 0.25 * blue)};
  }
  keep_newest(changes_, kFaceWindows.back(), changes);
  evidence_ = static_cast<float>(evidence());
  return {&evidence_, 1};
}

double FacePulseLiveness::evidence() const {
  struct Sums {
    double brightness_power = 0;
    double colour_power = 0;
    double brightness_by_other_colour = 0;
  };
  const auto lasts = [this](std::size_t count, double product) {
    for (std::size_t third = 1, age = 0; third <= 3; ++third) {
      double part = 0;
      for (; 3 * age < third * count; ++age) {
        const auto& [left, right] = changes_[changes_.size() - 1 - age];
        part += left.brightness * right.colour + right.brightness * left.colour;
      }
      if (part < kLeastShareOfThird * product) return false;
    }
    return true;
  };
  std::array<Sums, 2> sums;
  double best = 0;
  std::size_t summed = 0;
  for (const std::size_t count : kFaceWindows) {
    if (count > changes_.size()) break;
    for (; summed < count; ++summed) {
      const std::array<Change, 2>& changes = changes_[changes_.size() - 1 - summed];
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i].brightness_power += changes[i].brightness * changes[i].brightness;
        sums[i].colour_power += changes[i].colour * changes[i].colour;
        sums[i].brightness_by_other_colour += changes[i].brightness * changes[1 - i].colour;
      }
    }

    const auto& [left, right] = sums;
    const double power = left.brightness_power + right.brightness_power;
    const double product = left.brightness_by_other_colour + right.brightness_by_other_colour;
    const double strength = std::sqrt(power / (2 * static_cast<double>(count)));
    if (strength < kWeakestFacePulse || strength > kStrongestFacePulse ||
        product < kLeastColouring * power || !lasts(count, product)) {
      continue;
    }
    const double agreement = std::midpoint(
        correlation(left.brightness_by_other_colour, left.brightness_power, right.colour_power),
        correlation(right.brightness_by_other_colour, right.brightness_power, left.colour_power));
    best = std::max(best, agreement * std::sqrt(static_cast<double>(count) / kCropRateHz));
  }
  return best / kPlainAgreement;
}

std::span<const float> FacePulseLiveness::finish() {
  skin_.reset();
  for (signal::BandPass& filter : filters_) filter.reset();
  changes_.clear();
  return {};
}

FingertipLiveness::FingertipLiveness() : filter_(pulse_band()) {
  pulse_.reserve(kFingertipWindow);
}

std::span<const float> FingertipLiveness::push(const Crop& crop) {
  keep_newest(pulse_, kFingertipWindow, filter_.step(fingertip_.push(crop).front()));
  evidence_ = static_cast<float>(evidence());
  return {&evidence_, 1};
}

double FingertipLiveness::evidence() const {
  if (pulse_.size() < kFingertipWindow) return 0;
  double best = 0;
  // Beats from 180 down to 40 a minute.
  for (std::size_t lag = crops_in(0.34); lag <= crops_in(1.5); ++lag) {
    const std::span earlier = std::span(pulse_).first(pulse_.size() - lag);
    const std::span later = std::span(pulse_).subspan(lag);
    const double earlier_power = signal::dot(earlier, earlier);
    const double later_power = signal::dot(later, later);
    // The filter's ringing after one step of the exposure repeats too, but it dies away.
    const double power = std::max(earlier_power, later_power);
    if (std::sqrt(power / static_cast<double>(later.size())) < kWeakestFingertipPulse) continue;
    best = std::max(best, signal::dot(earlier, later) / power);
  }
  return best / kPlainRepetition;
}

std::span<const float> FingertipLiveness::finish() {
  fingertip_.finish();
  filter_.reset();
  pulse_.clear();
  return {};
}

}  // namespace samepulse::camera
