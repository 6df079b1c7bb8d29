#include "core/match/step_features.hpp"

#include <cmath>

namespace samepulse::match {

bool may_be_in_step(const Comparison& comparison) {
  return comparison.lag_s <= kLatestS && !comparison.is_better_out_of_step();
}

StepFeatures step_features(const Comparison& comparison, const Lead& lead) {
  const auto single = [](double value) { return static_cast<float>(value); };
  return {std::asinh(single(lead.over_late())),
          std::asinh(single(lead.over_early)),
          single(comparison.exact_lag_s),
          std::log(single(comparison.beat_hz)),
          std::log(single(comparison.seconds)),
          log_noise(comparison.token_noise),
          log_noise(comparison.wearable_noise),
          std::asinh(single(lead.over_next)),
          std::asinh(single(lead.over_later)),
          single(comparison.exact_lag_s * comparison.beat_hz),
          fisher_z(single(comparison.likeness)),
          single(comparison.gain_out_of_step),
          std::log(single(comparison.variability_s + 1e-3)),
          single(comparison.quality_of(comparison.token)),
          single(comparison.quality_of(comparison.wearable))};
}

}  // namespace samepulse::match
