#pragma once

#include "core/guard/timeline.hpp"
#include "core/signal/history.hpp"

namespace samepulse::guard {

/// What the scorer of skin is told of a change point. An activity is the mean logarithm of how far
/// the conductance moves within a window.
enum SkinFeature : std::uint8_t {
  /// What the pulse's shape says. A wearer's pulse and skin often change together.
  kShapeRatio,
  /// The logarithms of the probe's windows, of the reference's, and of those between the two.
  kSkinProbeWindows,
  kSkinReferenceWindows,
  kSkinGap,
  /// The reference's activity, and its deviation from one 16 s to the next.
  kUsualActivity,
  kActivitySpread,
  /// The probe's activity, less that of the reference, of its last 40 s, and of its likest 16 s.
  kActivityOverUsual,
  kActivityOverRecent,
  kActivityOverNearest,
  /// The probe's first 12 s, less the 12 s before.
  kActivityAtOnset,
  kSkinFeatureCount,
};
using SkinFeatures = std::array<float, kSkinFeatureCount>;

/// The electrodermal activity in a session's latest windows. It differs a hundredfold between
/// people, and goes on as it was when a change of posture alters the pulse's shape.
class SkinRecord {
 public:
  SkinRecord();

  /// Indices must rise. Those that are passed over hold no conductance.
  void add(const Conductance& conductance, std::int64_t index);
  /// False unless most windows on both sides of the point, and the very latest, have a conductance.
  bool compare(ChangePoint point, float shape_ratio, SkinFeatures& features) const;
  void wipe() { activities_.clear(); }

 private:
  /// Over the windows from `first` up to `end`. NaN unless most of them have a conductance.
  [[nodiscard]] float activity(std::int64_t first, std::int64_t end) const;

  signal::History<float> activities_;
};

}  // namespace samepulse::guard
