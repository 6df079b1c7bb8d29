#include "core/camera/tn_rppg.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::camera {

TnRppg::TnRppg(const nn::Model& model) : network_(model) {
  crops_.reserve(kChunk);
  tail_.reserve(kOverlap);
}

std::span<const float> TnRppg::push(const Crop& crop) {
  if (crops_.size() < kChunk) {
    crops_.push_back(crop);
  } else {
    crops_[oldest_] = crop;
    oldest_ = (oldest_ + 1) % kChunk;
  }
  if (++owed_ < kChunk) return {};
  const std::span<const float> values = run_chunk();
  tail_.assign(values.end() - kOverlap, values.end());
  owed_ = kOverlap;
  return values.first(kChunk - kOverlap);
}

std::span<const float> TnRppg::finish() {
  std::span<const float> values;
  if (owed_ == tail_.size()) {
    values = std::span(values_).last(owed_);
  } else if (crops_.size() >= kShortestChunk) {
    values = run_chunk();
  }
  crops_.clear();
  tail_.clear();
  oldest_ = owed_ = 0;
  return values;
}

/// Gives all the values that are owed.
std::span<const float> TnRppg::run_chunk() {
  std::ranges::rotate(crops_, crops_.begin() + static_cast<std::ptrdiff_t>(oldest_));
  oldest_ = 0;
  network_.run(crops_, values_);
  const std::span values = std::span(values_).subspan(crops_.size() - owed_, owed_);
  for (std::size_t i = 0; i < tail_.size(); ++i) {
    values[i] = std::lerp(tail_[i], values[i], (static_cast<float>(i) + 0.5F) / kOverlap);
  }
  return values;
}

}  // namespace samepulse::camera
