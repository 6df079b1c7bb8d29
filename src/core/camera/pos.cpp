#include "core/camera/pos.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::camera {
namespace {

constexpr double kWindowS = 1.6;

}  // namespace

Pos::Pos(double rate_hz)
    : colours_(static_cast<std::size_t>(std::max(2.0, std::round(kWindowS * rate_hz)))),
      sums_(colours_.size()) {}

std::optional<double> Pos::step(Rgb colour) {
  if (frames_ == 0) std::ranges::fill(sums_, 0.0);
  std::shift_left(colours_.begin(), colours_.end(), 1);
  std::shift_left(sums_.begin(), sums_.end(), 1);
  colours_.back() = colour;
  sums_.back() = 0;
  if (++frames_ < colours_.size()) return std::nullopt;
  add_window();
  return sums_.front() / static_cast<double>(std::min(frames_ - delay_frames(), sums_.size()));
}

std::span<const double> Pos::finish() {
  const std::size_t frames = std::exchange(frames_, 0);
  if (frames < colours_.size()) return {};
  for (std::size_t i = 1; i < sums_.size(); ++i) {
    sums_[i] /= static_cast<double>(std::min(frames - delay_frames(), sums_.size() - i));
  }
  return std::span(sums_).subspan(1);
}

void Pos::add_window() {
  Rgb total;
  for (const Rgb& colour : colours_) {
    total = {total.red + colour.red, total.green + colour.green, total.blue + colour.blue};
  }
  if (total.red <= 0 || total.green <= 0 || total.blue <= 0) return;

  // Each channel is divided by its mean, so both projections have a mean of zero.
  const auto project = [&, count = static_cast<double>(colours_.size())](const Rgb& colour) {
    const double red = count * colour.red / total.red;
    const double green = count * colour.green / total.green;
    const double blue = count * colour.blue / total.blue;
    return std::pair(green - blue, green + blue - 2 * red);
  };
  double first_power = 0;
  double second_power = 0;
  for (const Rgb& colour : colours_) {
    const auto [first, second] = project(colour);
    first_power += first * first;
    second_power += second * second;
  }
  const double balance = second_power > 0 ? std::sqrt(first_power / second_power) : 0;
  for (std::size_t i = 0; i < colours_.size(); ++i) {
    const auto [first, second] = project(colours_[i]);
    // More blood absorbs more green.
    sums_[i] -= first + balance * second;
  }
}

PosExtractor::PosExtractor() : values_(pos_.delay_frames()) {}

std::span<const float> PosExtractor::push(const Crop& crop) {
  const auto [left, right] = skin_.measure(crop);
  const double weight = std::max(left.weight + right.weight, 1e-9);
  const std::optional<double> value = pos_.step({(left.now.red + right.now.red) / weight,
                                                 (left.now.green + right.now.green) / weight,
                                                 (left.now.blue + right.now.blue) / weight});
  if (!value) return {};
  values_.front() = static_cast<float>(*value);
  return std::span(values_).first(1);
}

std::span<const float> PosExtractor::finish() {
  skin_.reset();
  const std::span<const double> rest = pos_.finish();
  std::ranges::transform(rest, values_.begin(), [](double v) { return static_cast<float>(v); });
  return std::span(values_).first(rest.size());
}

}  // namespace samepulse::camera
