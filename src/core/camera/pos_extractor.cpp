#include "core/camera/pos_extractor.hpp"

#include <algorithm>

namespace samepulse::camera {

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
