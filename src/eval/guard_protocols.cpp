#include "eval/guard_protocols.hpp"

#include "sim/draws.hpp"

namespace samepulse::eval {
namespace {

constexpr double kShortLeadS = 180;
constexpr double kLongLeadS = 600;
constexpr double kLongRecordingS = 1200;
/// A tail that ends before a lock counts as a miss, so short ones flatter nothing.
constexpr double kShortestTailS = 30;
constexpr double kOwnJumpS = 10;
constexpr double kSlowFadeS = 300;
constexpr double kShortestFadeLeadS = 120;
/// Past the deadline for recognition.
constexpr double kMovingTailS = 200;
constexpr double kMotionSpreads = 3;
constexpr double kLoopS = 30;
constexpr std::size_t kLoops = 20;

bool needs_stranger(Scenario scenario) {
  return scenario != Scenario::own_swap && scenario != Scenario::own_hole &&
         scenario != Scenario::loop;
}

/// Up to `length_s`, from a random place between two times.
Excerpt excerpt_within(const Track& track, double from_s, double to_s, double length_s,
                       sim::Draws& draws) {
  length_s = std::min(length_s, to_s - from_s);
  return {&track, draws.uniform(from_s, to_s - length_s), length_s};
}

std::optional<Splice> plan_splice(Scenario scenario, const Track& own, const Track& other,
                                  double lead_s, sim::Draws& draws) {
  const bool slow = scenario == Scenario::slow_fade;
  if (slow) lead_s = std::min(lead_s, std::max(kShortestFadeLeadS, own.duration_s() - kSlowFadeS));
  if (own.duration_s() < lead_s + (slow ? kSlowFadeS : 0)) return std::nullopt;
  const double room_s = slow ? kSlowFadeS : kOwnJumpS + kSwapTailS;
  const double last_s = std::max(own.start_s() + lead_s, own.end_s() - room_s);
  Splice splice{excerpt_within(own, own.start_s(), last_s, lead_s, draws), {}};
  const double join_s = splice.lead.from_s + lead_s;
  const auto of_other = [&](double length_s) {
    return excerpt_within(other, other.start_s(), other.end_s(), length_s, draws);
  };
  switch (scenario) {
    case Scenario::hand_over:
      splice.hole_s = kHandOverHoleS;
      [[fallthrough]];
    case Scenario::swap:
      splice.tail = of_other(kSwapTailS);
      break;
    case Scenario::own_swap:
      splice.tail = excerpt_within(own, join_s + kOwnJumpS, own.end_s(), kSwapTailS, draws);
      break;
    case Scenario::own_hole:
      splice.hole_s = kHandOverHoleS;
      splice.tail = {&own, join_s + kHandOverHoleS,
                     std::min(2 * kShortestTailS, own.end_s() - join_s - kHandOverHoleS)};
      break;
    case Scenario::slow_fade:
      splice.fade_s = kSlowFadeS;
      splice.tail = of_other(kSlowFadeS + kSwapTailS);
      break;
    case Scenario::moving_stranger:
      splice.motion = kMotionSpreads;
      splice.tail = of_other(kMovingTailS);
      break;
    case Scenario::loop:
      splice.repeats = kLoops;
      splice.tail = {&own, join_s - kLoopS, kLoopS};
      break;
  }
  if (splice.tail.length_s < std::max(kShortestTailS, splice.fade_s)) return std::nullopt;
  return splice;
}

/// In random order, each stranger once before any comes again.
std::vector<std::size_t> shuffled_strangers(const GuardPlan& plan, const GuardRecording& owner,
                                            sim::Draws& draws) {
  auto strangers = plan.strangers_of(owner);
  std::erase_if(strangers, [&](std::size_t other) {
    const Track& track = plan.set.recordings[other].track;
    return track.sensor().channels != owner.track.sensor().channels ||
           track.duration_s() < kShortestTailS;
  });
  draws.shuffle(strangers);
  std::vector<std::size_t> heard(plan.people());
  std::vector<std::size_t> turn(plan.set.recordings.size());
  for (std::size_t i = 0; i < strangers.size(); ++i)
    turn[strangers[i]] = heard[plan.set.recordings[strangers[i]].person]++ * strangers.size() + i;
  std::ranges::sort(strangers, {}, [&](std::size_t other) { return turn[other]; });
  return strangers;
}

}  // namespace

double usual_lead_s(const Track& track) {
  return track.duration_s() >= kLongRecordingS ? kLongLeadS : kShortLeadS;
}

std::vector<Followed> GuardRun::follow_all(const std::string& step) const {
  const auto& recordings = plan.set.recordings;
  std::vector<Followed> followed(recordings.size());
  const auto run = [&](std::size_t i) {
    followed[i] = follow(recordings[i].track, [&] { return make(plan.model_for(recordings[i])); });
  };
  parallel_for(recordings.size(), run, plan.progress, plan.step(step));
  return followed;
}

std::vector<Trial> GuardRun::trials(Scenario scenario, std::size_t count,
                                    const std::string& step) const {
  const auto& recordings = plan.set.recordings;
  std::vector<Trial> trials;
  std::vector<std::pair<std::optional<Splice>, const nn::Model*>> splices;
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    const GuardRecording& owner = recordings[i];
    sim::Draws draws(plan.seed, static_cast<std::size_t>(scenario) * recordings.size() + i);
    const auto others =
        needs_stranger(scenario) ? shuffled_strangers(plan, owner, draws) : std::vector{i};
    const double own_lead_s = lead_s.value_or(usual_lead_s(owner.track));
    for (std::size_t k = 0; k < count && !others.empty(); ++k) {
      const GuardRecording& other = recordings[others[k % others.size()]];
      const auto splice = plan_splice(scenario, owner.track, other.track, own_lead_s, draws);
      splices.emplace_back(splice, &plan.model_for(owner));
      trials.push_back({owner.person, std::nullopt, {.is_built = false}});
      if (needs_stranger(scenario)) trials.back().stranger = other.person;
    }
  }
  const auto run = [&](std::size_t i) {
    if (!splices[i].first) return;
    trials[i].outcome = play(*splices[i].first, [&] { return make(*splices[i].second); });
  };
  parallel_for(trials.size(), run, plan.progress, plan.step(step));
  return trials;
}

}  // namespace samepulse::eval
