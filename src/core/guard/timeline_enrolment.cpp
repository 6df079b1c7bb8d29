// The enrolment, seen from what came after it.
#include <algorithm>
#include <cmath>
#include <span>

#include "core/guard/timeline.hpp"

namespace samepulse::guard {
namespace {

/// In windows: each part of the enrolment, what is left out after them since it straddles the
/// enrolment's end, and the start of what follows.
constexpr float kPartWindows = 3;
constexpr float kStraddling = 3;
constexpr float kOnsetWindows = 12;
/// A typical closeness of a block to the others, which counts as a poor window.
constexpr float kTypicalCloseness = 2;
constexpr float kPriorWeight = 0.1F;

}  // namespace

bool Timeline::review_enrolment(EnrolmentFeatures& features) const {
  std::size_t next = 0;
  const auto take = [&](float windows) {
    const std::size_t first = next;
    while (windows > 0 && next < blocks_.size()) windows -= blocks_[next++].windows;
    return sum(first, next);
  };
  std::array<Sum, kEnrolmentParts + 1> parts;
  for (Sum& part : std::span(parts).first(kEnrolmentParts)) part = take(kPartWindows);
  parts.back() = sum(0, next);
  take(kStraddling);
  const std::size_t first = next;
  const Sum onset = take(kOnsetWindows);
  const Sum later = sum(first, blocks_.size());
  if (later.windows < kOnsetWindows || later.windows > kLongestReview) return false;

  const auto log_quality = [](const Sum& part) { return std::log(part.weight / part.windows); };
  const auto blocks = std::span(blocks_).subspan(first);
  float weighted = kPriorWeight * kTypicalCloseness;
  for (const auto direction = later.direction(); const Block& block : blocks)
    weighted += block.weight * closeness(direction.cosine(block.direction));

  auto* out = features.begin();
  *out++ = std::log(later.windows);
  *out++ = log_quality(later);
  *out++ = later.cohesion();
  *out++ = weighted / (kPriorWeight + later.weight);
  *out++ = parts.back().cohesion();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    float nearest = -1;
    for (const auto direction = parts[i].direction(); const Block& block : blocks)
      nearest = std::max(nearest, direction.cosine(block.direction));
    *out++ = log_quality(parts[i]);
    *out++ = closeness(parts[i].cosine(later));
    *out++ = closeness(parts[i].cosine(onset));
    *out++ = closeness(nearest);
    if (i < kEnrolmentParts) *out++ = closeness(parts[i].cosine(parts[(i + 1) % kEnrolmentParts]));
  }
  return true;
}

}  // namespace samepulse::guard
