#include "core/signal/texture.hpp"

#include <array>

namespace samepulse::signal {

Texture texture_of(Samples values, std::size_t stride) {
  values = values.last((Texture::kSteps + 1) * stride);
  std::array<float, Texture::kSteps> slope{};
  for (std::size_t i = 0; i < slope.size(); ++i) {
    for (std::size_t at = i * stride; at < (i + 1) * stride; ++at)
      slope[i] += (values[at + stride] - values[at]) / static_cast<float>(stride);
  }
  // Or slow drift would pass for smooth.
  detrend(slope, 1);
  const float energy = dot(slope, slope) + 1e-37F;
  return {std::log(energy) / 2, dot(slope, std::span(slope).subspan(1)) / energy};
}

}  // namespace samepulse::signal
