#pragma once

#include "eval/dataset.hpp"
#include "eval/guard_trials.hpp"
#include "sim/draws.hpp"

/// What each kind of trial plays. docs/measuring.md gives the same in words.
namespace samepulse::eval {

/// How long whoever follows the wearer is heard.
inline constexpr double kTailS = 180;
inline constexpr double kHoleS = 3;
/// A tail that ends before a lock counts as a miss, so short ones flatter nothing.
inline constexpr double kShortestTailS = 30;

/// Each `own_` is the control of the one before: the same joins, to the wearer's own recording. The
/// numbers seed the trials, so new ones go last.
enum class Scenario {
  /// A stranger, cross-faded.
  swap,
  own_swap,
  /// A hole, and then a stranger.
  hole,
  own_hole,
  /// A stranger faded in over five minutes, and heard alone for up to three more.
  slow_fade,
  /// A swap to a stranger under simulated motion of three times the signal's spread.
  moving_stranger,
  /// The lead's last 30 s, played over and over for ten minutes.
  exact_loop,
  /// 8-60 s of the wearer over and over, with fresh noise.
  loop,
  /// 8-15 s of a sensor that is off the skin and being handled, and then a stranger.
  hand_over,
  own_hand_over,
  /// A stranger in 30% of the enrolment, who then goes on alone.
  intruder,
  own_intruder,
  /// A hole of 5 s, which is more than a dropout, and then a stranger.
  long_hole,
  /// These three play a whole recording, with a new login after each lock.
  owner,
  dropouts,
  take_off,
  /// The control of `slow_fade`.
  own_slow_fade,
};

/// As in a trial's id.
std::string_view name(Scenario scenario);
bool needs_stranger(Scenario scenario);
inline bool plays_whole(Scenario scenario) {
  return scenario >= Scenario::owner && scenario <= Scenario::take_off;
}

/// The shortest lead that a recording is given unless one is asked for.
double least_lead_s(const Track& track);

/// What a scene is made from.
struct Cast {
  const GuardRecording& owner;
  /// The owner's own, for a control.
  const Track& other;
  /// Which of the owner's trials of this kind it is, from 0.
  std::size_t turn = 0;
  /// The part of the owner's recording that may be played.
  Interval usable;
  std::optional<double> lead_s{};
  /// Clips of take-offs, for a hand-over.
  std::span<const GuardRecording> clips{};
  /// For an intruder: how long the owner alone takes to enrol from this, if they do.
  std::function<std::optional<double>(const Excerpt&)> enrolment_s{};
};

struct Scene {
  Script script;
  /// When the owner is heard last.
  double join_s = 0;
  /// For how long from then the sensor is on nobody.
  double away_s = 0;
  /// Where in the other's recording they start.
  std::optional<double> other_from_s{};
  /// For the list of trials, such as a loop's length.
  std::string detail{};
};

/// Nothing if the recordings are too short for it.
std::optional<Scene> make_scene(Scenario scenario, const Cast& cast, sim::Draws& draws);

/// Whether the sensor is off the skin and being handled for long enough to make a hand-over.
bool can_hand_over(const GuardRecording& clip);

}  // namespace samepulse::eval
