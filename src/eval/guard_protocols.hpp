#pragma once

#include <functional>

#include "eval/guard_trials.hpp"
#include "eval/trial_plan.hpp"

/// Runs the guard's trials over a whole data set. Every method meets the same trials.
namespace samepulse::eval {

using MakeRecogniser = std::function<std::unique_ptr<guard::Recogniser>(const nn::Model&)>;

inline constexpr double kSwapTailS = 180;
inline constexpr double kHandOverHoleS = 3;

/// 600 s in recordings of 20 minutes or more, and else 180 s.
double usual_lead_s(const Track& track);

enum class Scenario {
  /// A stranger, cross-faded over 0.5 s.
  swap,
  /// The same join, to a later place in the wearer's own recording.
  own_swap,
  /// A hole, and then a stranger.
  hand_over,
  /// A hole, and then the wearer again.
  own_hole,
  /// A stranger faded in over five minutes, and heard alone for up to three more.
  slow_fade,
  /// A swap to a stranger under simulated motion of three times the signal's spread.
  moving_stranger,
  /// The lead's last 30 s, played over and over for ten minutes.
  loop,
};

struct Trial {
  std::size_t person = 0;
  std::optional<std::size_t> stranger;
  SpliceOutcome outcome;
};

/// One method on one data set.
struct GuardRun {
  const GuardPlan& plan;
  MakeRecogniser make;
  /// How long the wearer plays before a splice, if not the usual.
  std::optional<double> lead_s;

  /// One for each recording.
  [[nodiscard]] std::vector<Followed> follow_all(const std::string& step) const;
  /// `count` for each recording that has a stranger if it needs one.
  [[nodiscard]] std::vector<Trial> trials(Scenario scenario, std::size_t count,
                                          const std::string& step) const;
};

}  // namespace samepulse::eval
