#include "core/match/step_features.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::match {

bool may_be_in_step(const Comparison& comparison) {
  return comparison.lag_s <= kLatestS && !comparison.is_better_out_of_step();
}

StepFeatures step_features(const Comparison& comparison, const Lead& lead) {
  const std::array values{std::asinh(lead.over_late()),
                          std::asinh(lead.over_early),
                          comparison.exact_lag_s,
                          std::log(comparison.beat_hz),
                          std::log(comparison.seconds),
                          log_noise(comparison.token_noise),
                          log_noise(comparison.wearable_noise),
                          std::asinh(lead.over_next),
                          std::asinh(lead.over_later),
                          comparison.exact_lag_s * comparison.beat_hz,
                          fisher_z(comparison.likeness),
                          comparison.gain_out_of_step,
                          std::log(comparison.variability_s + 1e-3),
                          comparison.quality_of(comparison.token),
                          comparison.quality_of(comparison.wearable)};
  StepFeatures features;
  static_assert(values.size() == features.size());
  std::ranges::transform(values, features.begin(),
                         [](double value) { return static_cast<float>(value); });
  return features;
}

}  // namespace samepulse::match
