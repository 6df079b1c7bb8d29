#pragma once

#include <array>

#include "core/match/delay_check.hpp"
#include "core/match/security.hpp"
#include "core/match/timing_features.hpp"
#include "core/nn/dense_network.hpp"

namespace samepulse::match {

inline constexpr std::string_view kTimingKind = "match-default";
/// A camera with TN-rPPG gives its pulse up to each even second.
inline constexpr std::array kTimingCheckpointsS{6.0,  7.0,  8.5,  10.0, 12.0,     14.0,
                                                16.0, 18.0, 22.0, 26.0, kAttemptS};

/// The network that turns timing features into log odds of one pulse. The model must outlive it.
class TimingScorer {
 public:
  explicit TimingScorer(const nn::Model& model);

  double log_odds(std::span<const float> features);

  /// The log odds, less what an early checkpoint, a steady heart or a faint pulse takes away.
  /// Nothing when the signals must not be accepted, however well they agree.
  std::optional<double> score(const Comparison& comparison) {
    return score(comparison, log_odds(comparison.features));
  }
  static std::optional<double> score(const Comparison& comparison, double log_odds);

  void wipe() { hidden_.wipe(); }

 private:
  nn::DenseNetwork hidden_;
  std::span<const float> weights_;
  float bias_;
};

/// The default method: it accepts at the first checkpoint whose score passes a threshold that was
/// set on whole attempts. The model must outlive it.
class TimingMatcher final : public Matcher {
 public:
  TimingMatcher(const nn::Model& model, Security security);

  [[nodiscard]] double rate_hz() const override { return kTimingRateHz; }
  [[nodiscard]] std::span<const double> checkpoints_s() const override {
    return kTimingCheckpointsS;
  }
  Checkpoint test(const signal::Trace& token, const signal::Trace& wearable,
                  std::size_t cells) override;
  void wipe() override;

 private:
  Lead lead_in_step(const Comparison& comparison);
  bool agrees_out_of_step(const Comparison& comparison);

  TimingFeatures features_;
  TimingScorer scorer_;
  DelayCheck delay_;
  double threshold_;
};

}  // namespace samepulse::match
