#pragma once

#include "core/match/security.hpp"
#include "core/match/timing_scorer.hpp"

namespace samepulse::match {

inline constexpr std::string_view kTimingKind = "match-default";
/// The prefixes of a model's two other networks: an owner against a relay, and a heart against a
/// machine that both sides see. A model may lack them.
inline constexpr auto kStepNetwork = "step.";
inline constexpr auto kHeartNetwork = "heart.";

/// The default method: it accepts at the first checkpoint whose score passes a threshold that was
/// set on whole attempts, if that is of a heart and in step. The model must outlive it.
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
  enum class Step { untested, sure, likely, doubtful, surely_late, beyond_window };

  Step test_step(const Comparison& comparison);
  double heart_odds();
  bool agrees_out_of_step(const Comparison& comparison);

  TimingFeatures features_;
  TimingScorer scorer_;
  std::optional<Scorer> step_scorer_;
  std::optional<Scorer> heart_scorer_;
  double threshold_;
};

}  // namespace samepulse::match
