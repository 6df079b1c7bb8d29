#include "core/signal/cycles.hpp"

#include <algorithm>

#include "core/signal/wipe.hpp"

namespace samepulse::signal {

Cycles::Cycles(double rate_hz, double longest_s) : detector_(rate_hz) {
  centred_.reserve(samples_in(longest_s, rate_hz));
  peaks_.reserve(samples_in(longest_s, 4));
  feet_.reserve(peaks_.capacity());
}

void Cycles::find(Values wave) {
  const double level = mean(wave);
  centred_.clear();
  for (const double value : wave) centred_.push_back(value - level);
  detector_.find_all(centred_, peaks_);

  feet_.clear();
  auto from = wave.begin();
  for (const double peak : peaks_) {
    const auto to = wave.begin() + std::lround(peak);
    const auto lowest = std::min_element(from, to);
    if (lowest != wave.begin()) feet_.push_back(static_cast<std::size_t>(lowest - wave.begin()));
    from = to;
  }
}

Cycles::Shape Cycles::shape(Values wave, std::size_t cycle) const {
  Shape shape{};
  const auto foot = static_cast<double>(feet_[cycle]);
  const double step = (static_cast<double>(feet_[cycle + 1]) - foot) / (shape.size() - 1);
  for (std::size_t i = 0; i < shape.size(); ++i) {
    shape[i] = interpolate(wave, foot + step * static_cast<double>(i));
  }
  return shape;
}

void Cycles::wipe() {
  detector_.reset();
  wipe_and_clear(centred_, peaks_, feet_);
}

}  // namespace samepulse::signal
