#pragma once

#include <cmath>

#include "core/match/result.hpp"
#include "core/match/security.hpp"
#include "core/session/event.hpp"
#include "eval/trial_plan.hpp"

namespace samepulse::eval {

/// In both of the match's protocols, a wearable's clock is off by up to this.
inline constexpr double kClockErrorS = 0.05;

enum class Role {
  /// With a clock error within ±50 ms, and within ±100 ms.
  owner,
  owner_with_worse_clock,
  stranger,
  /// The owner's wearable from anywhere at least 10 s away, and from a set distance.
  replay,
  replay_10_s,
  replay_30_s,
  replay_60_s,
  /// The owner's wearable as a relay would pass it on: 0.5 to 2 s late, and 0.4 s late.
  delayed,
  delayed_400_ms,
  /// The token is a video whose pictures are stamped 0 to 200 ms late, as a phone's are.
  owner_with_late_stamps,
  /// Those stamps hide a part of a delay of 0.5 to 2 s.
  delayed_with_late_stamps,
};

struct AttemptSettings {
  match::Security security = match::Security::standard;
  /// For each manifest, at least. Replays are a third as many, and delayed attempts a tenth.
  std::size_t strangers = 10'000;
  /// Between owners' attempts. Without it, 6 s.
  std::optional<double> every_s;
  /// It enrols after an accept. Without it, the shipped one of the same method.
  const nn::Model* guard_model = nullptr;
};

struct MatchTrial {
  Role role = Role::owner;
  /// Recordings of the data set, and where the attempt starts in each, on its own clock.
  std::size_t token = 0;
  std::size_t wearable = 0;
  double token_start_s = 0;
  double wearable_start_s = 0;

  match::Result result{};
  /// When the enrolment after an accept ended, and how. `enrolling` if the recording ended first.
  session::Event standing{};
  /// The highest score of any checkpoint, had no threshold ended the attempt; −∞ if none was
  /// scored.
  double best_score = -HUGE_VAL;
};

const nn::Model& guard_model_of(const MatchPlan& plan, const AttemptSettings& settings);

/// Runs owners', strangers' and replayed attempts through the authenticator. A video is read
/// afresh for each start, so its attempts wait for the camera's warm-up and for liveness.
std::vector<MatchTrial> run_attempts(const MatchPlan& plan, const AttemptSettings& settings);

}  // namespace samepulse::eval
