#include "train/quantise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::lab {
namespace {

constexpr std::size_t kLeastDenseWeights = 1500;

/// Returns the scales, of which `scale_of` says which one a weight has.
models::Array quantise(models::Array& weights, std::size_t count, auto scale_of) {
  const std::vector<float> values = std::exchange(weights.values, {});
  std::vector<float> scales(count);
  for (std::size_t i = 0; i < values.size(); ++i)
    scales[scale_of(i)] = std::max(scales[scale_of(i)], std::abs(values[i]) / INT8_MAX);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float scale = scales[scale_of(i)];
    weights.bytes.push_back(
        static_cast<std::int8_t>(std::isnormal(scale) ? std::round(values[i] / scale) : 0));
  }
  return models::Array::list(std::move(scales));
}

}  // namespace

models::Arrays quantised(models::Arrays arrays) {
  models::Arrays scales;
  for (auto& [name, array] : arrays) {
    if (!name.ends_with(".weight") || array.values.empty()) continue;
    const std::string layer = name.substr(0, name.rfind('.'));
    const std::size_t outputs = array.shape.back();
    if (array.shape.size() == 3) {
      scales[layer + ".output_scale"] =
          quantise(array, outputs, [=](std::size_t i) { return i % outputs; });
    } else if (array.values.size() >= kLeastDenseWeights) {
      scales[layer + ".input_scale"] =
          quantise(array, array.shape.front(), [=](std::size_t i) { return i / outputs; });
    }
  }
  arrays.merge(scales);
  return arrays;
}

}  // namespace samepulse::lab
