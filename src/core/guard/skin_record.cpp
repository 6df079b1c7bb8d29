#include "core/guard/skin_record.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::guard {
namespace {

/// All in windows.
constexpr std::int64_t kKept = 512;
constexpr std::int64_t kReference = 200;
constexpr std::int64_t kRecent = 20;
constexpr std::int64_t kPiece = 8;
constexpr std::int64_t kOnset = 6;
/// In µS. A smaller movement may be a converter's last bit.
constexpr float kLeastSwing = 0.005F;

}  // namespace

SkinRecord::SkinRecord() : activities_(kKept) {}

void SkinRecord::add(const Conductance& conductance, std::int64_t index) {
  while (activities_.count() < index) activities_.push(NAN);
  const float swing = conductance.highest - conductance.lowest;
  activities_.push(std::isnan(swing) ? NAN : std::log(std::max(swing, kLeastSwing) + kLeastSwing));
}

float SkinRecord::activity(std::int64_t first, std::int64_t end) const {
  float sum = 0;
  std::int64_t count = 0;
  for (std::int64_t i = first; i < end; ++i) {
    if (std::isnan(activities_[i])) continue;
    sum += activities_[i];
    ++count;
  }
  return 2 * count >= end - first ? sum / static_cast<float>(count) : NAN;
}

bool SkinRecord::compare(ChangePoint point, float shape_ratio, SkinFeatures& features) const {
  const std::int64_t end = activities_.count();
  const std::int64_t first = std::max({end - kKept, point.before - kReference, std::int64_t{0}});
  if (std::isnan(activities_[end - 1])) return false;
  // A break stands for windows too, and the reference is what came before it.
  std::int64_t before = point.before;
  while (before > first && std::isnan(activities_[before - 1])) --before;
  if (before - first < kPiece) return false;

  const float probe = activity(point.from, end);
  float sum = 0;
  float squares = 0;
  float pieces = 0;
  float over_nearest = INFINITY;
  for (std::int64_t start = before - kPiece; start >= first; start -= kPiece) {
    const float piece = activity(start, start + kPiece);
    if (std::isnan(piece)) continue;
    sum += piece;
    squares += piece * piece;
    ++pieces;
    if (std::abs(probe - piece) < std::abs(over_nearest)) over_nearest = probe - piece;
  }
  const float usual = sum / pieces;

  features[kShapeRatio] = shape_ratio;
  features[kSkinProbeWindows] = std::log(static_cast<float>(end - point.from));
  features[kSkinReferenceWindows] = std::log(pieces * kPiece);
  features[kSkinGap] = std::log1p(static_cast<float>(point.from - before));
  features[kUsualActivity] = usual;
  features[kActivitySpread] = std::sqrt(std::max(squares / pieces - usual * usual, 0.0F));
  features[kActivityOverUsual] = probe - usual;
  features[kActivityOverRecent] = probe - activity(std::max(first, before - kRecent), before);
  features[kActivityOverNearest] = over_nearest;
  features[kActivityAtOnset] =
      activity(point.from, std::min(point.from + kOnset, end)) - activity(before - kOnset, before);
  return std::ranges::all_of(features, [](float feature) { return std::isfinite(feature); });
}

}  // namespace samepulse::guard
