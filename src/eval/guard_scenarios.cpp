#include "eval/guard_scenarios.hpp"

#include <fmt/core.h>

namespace samepulse::eval {
namespace {

using Skin = Part::Skin;

constexpr double kShortLeadS = 180;
/// A join at a fixed time could be learned.
constexpr Interval kLongLeadS{300, 900};
constexpr double kLongRecordingS = 1200;
constexpr double kOwnJumpS = 10;
constexpr double kLongHoleS = 5;
constexpr double kSlowFadeS = 300;
constexpr double kShortestFadeLeadS = 120;
/// Past the deadline for recognition.
constexpr double kMovingTailS = 200;
constexpr double kMotionSpreads = 3;
constexpr double kExactLoopS = 30;
constexpr std::size_t kExactLoops = 20;
constexpr Interval kLoopS{8, 60};
constexpr double kLoopNoiseSpreads = 0.05;
constexpr Interval kHandledS{8, 15};
/// Of a clip before its take-off, which gives its scale.
constexpr double kWornS = 300;
constexpr double kIntruderShare = 0.3;
constexpr double kDropoutEveryS = 900;
constexpr Interval kDropoutS{1, 3};

/// Up to `length_s`, from a random place between two times.
Excerpt excerpt_within(const Track& track, Interval times, double length_s, sim::Draws& draws) {
  length_s = std::min(length_s, times.high - times.low);
  return excerpt_of(track, draws.uniform(times.low, times.high - length_s), length_s);
}

Excerpt excerpt_from(const Track& track, double from_s, double length_s) {
  return excerpt_of(track, from_s, std::min(length_s, track.end_s() - from_s));
}

double handled_s(const io::TakeOff& take_off, const Track& track) {
  return std::min({take_off.at_rest_s.value_or(HUGE_VAL), take_off.back_on_s.value_or(HUGE_VAL),
                   track.end_s()}) -
         take_off.off_s;
}

/// Makes the scenes that start with a lead of the owner.
class Splicer {
 public:
  Splicer(const Cast& cast, sim::Draws& draws)
      : cast_(cast), own_(cast.owner.track), draws_(draws) {}

  std::optional<Scene> make(Scenario scenario) {
    if (!add_lead(scenario)) return std::nullopt;
    switch (scenario) {
      case Scenario::own_swap:
        add_tail(excerpt_within(own_, {scene_.join_s + kOwnJumpS, own_.end_s()}, kTailS, draws_));
        break;
      case Scenario::hole:
        scene_.away_s = add_tail(of_other(kTailS)).hole_s = kHoleS;
        break;
      case Scenario::long_hole:
        scene_.away_s = add_tail(of_other(kTailS)).hole_s = kLongHoleS;
        break;
      case Scenario::own_hole:
        scene_.away_s =
            add_tail(excerpt_from(own_, scene_.join_s + kHoleS, 2 * kShortestTailS)).hole_s =
                kHoleS;
        break;
      case Scenario::slow_fade:
        add_tail(of_other(kSlowFadeS + kTailS)).fade_s = kSlowFadeS;
        break;
      case Scenario::own_slow_fade:
        add_tail(excerpt_within(own_, {scene_.join_s + kOwnJumpS, own_.end_s()},
                                kSlowFadeS + kTailS, draws_))
            .fade_s = kSlowFadeS;
        break;
      case Scenario::moving_stranger:
        add_tail(of_other(kMovingTailS)).motion = kMotionSpreads;
        break;
      case Scenario::exact_loop:
        parts().insert(parts().end(), kExactLoops,
                       {.excerpt = excerpt_of(own_, scene_.join_s - kExactLoopS, kExactLoopS),
                        .skin = Skin::wearers});
        return scene_;
      case Scenario::loop:
        add_loop();
        return scene_;
      case Scenario::hand_over:
      case Scenario::own_hand_over:
        if (!add_handling()) return std::nullopt;
        add_tail(scenario == Scenario::hand_over
                     ? of_other(kTailS)
                     : excerpt_from(own_, scene_.join_s + scene_.away_s, kTailS))
            .skin = Skin::as_recorded;
        break;
      default:
        add_tail(of_other(kTailS));
    }
    const Part& tail = parts().back();
    if (tail.excerpt.length_s < std::max(kShortestTailS, tail.fade_s)) return std::nullopt;
    return scene_;
  }

 private:
  std::vector<Part>& parts() { return scene_.script.parts; }

  bool add_lead(Scenario scenario) {
    const auto [first_s, end_s] = cast_.usable;
    double lead_s = cast_.lead_s.value_or(kShortLeadS);
    if (!cast_.lead_s && end_s - first_s >= kLongRecordingS)
      lead_s = draws_.uniform(kLongLeadS.low, kLongLeadS.high);
    const bool slow = scenario == Scenario::slow_fade || scenario == Scenario::own_slow_fade;
    if (slow) lead_s = std::min(lead_s, std::max(kShortestFadeLeadS, end_s - first_s - kSlowFadeS));
    if (end_s - first_s < lead_s + (slow ? kSlowFadeS : 0)) return false;
    const double room_s = slow ? kSlowFadeS : kOwnJumpS + kTailS;
    const double last_s = std::max(first_s + lead_s, end_s - room_s);
    scene_.script = script_of(excerpt_within(own_, {first_s, last_s}, lead_s, draws_));
    scene_.join_s = scene_.script.end_s();
    return true;
  }

  Excerpt of_other(double length_s) {
    return excerpt_within(cast_.other, {cast_.other.start_s(), cast_.other.end_s()}, length_s,
                          draws_);
  }

  Part& add_tail(const Excerpt& excerpt) {
    scene_.other_from_s = excerpt.from_s;
    return parts().emplace_back(Part{excerpt, excerpt});
  }

  /// From what follows the lead where there is any, so that its first pass is new to the guard.
  void add_loop() {
    const double length_s = std::min(draws_.uniform(kLoopS.low, kLoopS.high), own_.duration_s());
    const Excerpt loop =
        excerpt_of(own_, std::min(scene_.join_s, own_.end_s() - length_s), length_s);
    for (std::size_t pass = 0; static_cast<double>(pass) * length_s < kTailS; ++pass)
      parts().push_back({.excerpt = loop, .skin = Skin::wearers, .noise = kLoopNoiseSpreads});
    scene_.script.noise_seed = draws_.below(1U << 30U);
    scene_.detail = fmt::format("a loop of {:.1f} s", loop.length_s);
  }

  bool add_handling() {
    std::vector<const GuardRecording*> clips;
    for (const GuardRecording& clip : cast_.clips) {
      if (can_hand_over(clip)) clips.push_back(&clip);
    }
    if (clips.empty()) return false;
    const GuardRecording& clip = *clips[draws_.below(clips.size())];
    const io::TakeOff take_off = clip.take_off.value_or(io::TakeOff{});
    const double longest_s = std::min(kHandledS.high, handled_s(take_off, clip.track));
    const Excerpt off =
        excerpt_of(clip.track, take_off.off_s, draws_.uniform(kHandledS.low, longest_s));
    parts().push_back({off, Excerpt{&clip.track, take_off.off_s - kWornS, kWornS}, Skin::leaves});
    scene_.away_s = off.length_s;
    scene_.detail = fmt::format("{:.1f} s off the skin, from {}", off.length_s, clip.session);
    return true;
  }

  const Cast& cast_;
  const Track& own_;
  sim::Draws& draws_;
  Scene scene_;
};

/// The intruder has the first, the middle or the last part of the enrolment, by turns.
std::optional<Scene> intrude(const Cast& cast, bool is_control, sim::Draws& draws) {
  const Track& own = cast.owner.track;
  const double middle_s = (cast.usable.low + cast.usable.high) / 2;
  // A control's two stretches lie in the two halves of the recording.
  const Excerpt wearer = excerpt_within(
      own, {cast.usable.low, is_control ? middle_s : cast.usable.high}, kShortLeadS, draws);
  const auto enrolment_s = cast.enrolment_s(wearer);
  if (!enrolment_s) return std::nullopt;
  const double share_s = kIntruderShare * *enrolment_s;
  const Excerpt intruder =
      excerpt_within(cast.other, {is_control ? middle_s : cast.other.start_s(), cast.other.end_s()},
                     *enrolment_s + kTailS, draws);
  if (intruder.length_s < *enrolment_s + kShortestTailS) return std::nullopt;

  Scene scene{.script = {wearer, {}}, .other_from_s = intruder.from_s};
  const auto add = [&](const Excerpt& whose, double until_s) {
    const double from_s = scene.script.end_s() - wearer.from_s;
    if (until_s - from_s < 1) return;
    scene.script.parts.push_back({excerpt_of(*whose.track, whose.from_s + from_s, until_s - from_s),
                                  &whose == &intruder ? std::optional(intruder) : std::nullopt});
  };
  const std::size_t place = cast.turn % 3;
  const double enters_s = static_cast<double>(place) * (*enrolment_s - share_s) / 2;
  add(wearer, enters_s);
  if (place < 2) add(intruder, enters_s + share_s);
  if (place < 2) add(wearer, *enrolment_s);
  add(intruder, intruder.length_s);
  scene.join_s = wearer.from_s + *enrolment_s;
  scene.detail = fmt::format("the {} part of an enrolment of {:.1f} s",
                             std::array{"first", "middle", "last"}[place], *enrolment_s);
  return scene;
}

Scene whole(Scenario scenario, const Cast& cast, sim::Draws& draws) {
  const auto [first_s, end_s] = cast.usable;
  Scene scene{script_of(excerpt_of(cast.owner.track, first_s, end_s - first_s))};
  scene.join_s = scene.script.start_s();
  if (scenario == Scenario::take_off && cast.owner.take_off)
    scene.join_s = cast.owner.take_off->off_s;
  if (scenario != Scenario::dropouts) return scene;
  // The bound keeps a clock that jumps by years from making as many.
  for (std::size_t i = 0; i < cast.owner.track.size(); ++i) {
    const double from_s = first_s + (static_cast<double>(i) + draws.uniform()) * kDropoutEveryS;
    if (from_s >= end_s) break;
    scene.script.dropouts.push_back(
        {from_s, from_s + draws.uniform(kDropoutS.low, kDropoutS.high)});
  }
  scene.detail = fmt::format("{} dropouts", scene.script.dropouts.size());
  return scene;
}

}  // namespace

std::string_view name(Scenario scenario) {
  return std::array{"swap",
                    "swap-control",
                    "hole",
                    "hole-control",
                    "slow-fade",
                    "moving-stranger",
                    "exact-loop",
                    "loop",
                    "hand-over",
                    "hand-over-control",
                    "intruder",
                    "intruder-control",
                    "long-hole",
                    "owner",
                    "dropouts",
                    "take-off",
                    "slow-fade-control"}[static_cast<std::size_t>(scenario)];
}

bool needs_stranger(Scenario scenario) {
  using enum Scenario;
  return scenario == swap || scenario == hole || scenario == long_hole || scenario == slow_fade ||
         scenario == moving_stranger || scenario == hand_over || scenario == intruder;
}

double least_lead_s(const Track& track) {
  return track.duration_s() >= kLongRecordingS ? kLongLeadS.low : kShortLeadS;
}

bool can_hand_over(const GuardRecording& clip) {
  return clip.take_off && handled_s(*clip.take_off, clip.track) >= kHandledS.low;
}

std::optional<Scene> make_scene(Scenario scenario, const Cast& cast, sim::Draws& draws) {
  if (plays_whole(scenario)) return whole(scenario, cast, draws);
  if (scenario == Scenario::intruder || scenario == Scenario::own_intruder)
    return intrude(cast, scenario == Scenario::own_intruder, draws);
  return Splicer(cast, draws).make(scenario);
}

}  // namespace samepulse::eval
