#include "eval/guard_protocols.hpp"

#include "core/match/matcher.hpp"

namespace samepulse::eval {
namespace {

using session::State;

/// In random order, each stranger once before any comes again.
std::vector<std::size_t> shuffled_strangers(const GuardPlan& plan, const GuardRecording& owner,
                                            sim::Draws& draws) {
  auto strangers = plan.strangers_of(owner);
  std::erase_if(strangers, [&](std::size_t index) {
    const GuardRecording& other = plan.set.recordings[index];
    return other.device != owner.device ||
           other.track.sensor().channels != owner.track.sensor().channels ||
           other.track.sensor().others != owner.track.sensor().others ||
           other.track.duration_s() < kShortestTailS;
  });
  draws.shuffle(strangers);
  std::vector<std::size_t> heard(plan.people());
  std::vector<std::size_t> turn(plan.set.recordings.size());
  for (std::size_t i = 0; i < strangers.size(); ++i)
    turn[strangers[i]] = heard[plan.set.recordings[strangers[i]].person]++ * strangers.size() + i;
  std::ranges::sort(strangers, {}, [&](std::size_t other) { return turn[other]; });
  return strangers;
}

/// All of a recording, or what its partner covers too.
Interval usable_part(const GuardSet& set, const GuardRecording& recording) {
  Interval times{recording.track.start_s(), recording.track.end_s()};
  if (!recording.partner) return times;
  const auto [index, shift_s] = *recording.partner;
  const Track& other = set.recordings[index].track;
  times.low = std::max(times.low, other.start_s() + shift_s);
  times.high = std::max(times.low, std::min(times.high, other.end_s() + shift_s));
  return times;
}

Makers makers_for(const GuardRun& run, const GuardRecording& owner) {
  return {[&run, &owner] { return run.make(run.plan.model_for(owner)); }, run.make_matcher};
}

Trials plan_for(const GuardRun& run, std::size_t index, Scenario scenario, std::size_t count) {
  const auto& recordings = run.plan.set.recordings;
  const GuardRecording& owner = recordings[index];
  sim::Draws draws(run.plan.seed, static_cast<std::size_t>(scenario) * recordings.size() + index);
  const auto others =
      needs_stranger(scenario) ? shuffled_strangers(run.plan, owner, draws) : std::vector{index};
  const auto enrolment_s = [&](const Excerpt& wearer) {
    const Staging alone{script_of(wearer), Staging::Until::trust};
    return sum_up(play(alone, makers_for(run, owner)).guarded, alone.script).enrolled_after_s;
  };
  Trials trials;
  for (std::size_t turn = 0; turn < count && !others.empty(); ++turn) {
    const std::size_t other = others[turn % others.size()];
    Trial& trial = trials.emplace_back(Trial{index, owner.person});
    if (other != index) {
      trial.other_recording = other;
      trial.stranger = recordings[other].person;
    }
    trial.scene = make_scene(scenario,
                             {owner, recordings[other].track, turn,
                              usable_part(run.plan.set, owner), run.lead_s, run.clips, enrolment_s},
                             draws);
  }
  return trials;
}

/// Fills in what its stories come to.
void judge(Scenario scenario, const GuardRun& run, Trial& trial) {
  if (!trial.scene) return;
  const Scene& scene = *trial.scene;
  const auto& [story, second] = trial.stories;
  Outcome& outcome = trial.outcome = outcome_of(story, scene.join_s, scene.away_s);
  if (plays_whole(scenario)) {
    trial.followed = sum_up(story, scene.script);
    outcome.counts = true;
  } else if (scenario == Scenario::intruder || scenario == Scenario::own_intruder) {
    // A lock before the enrolment is over has kept the intruder out too.
    outcome.counts = true;
    outcome.lock = story.next(State::locked, -HUGE_VAL);
    if (outcome.lock) outcome.lock->time_s -= scene.join_s;
  } else if (outcome.counts && scene.away_s == 0 && !run.duty &&
             tells_of_a_hole(story, scene.join_s)) {
    outcome.is_built = outcome.counts = false;
  } else if (run.plan.set.recordings[trial.recording].partner) {
    outcome.counts = outcome.counts && outcome_of(second, scene.join_s).counts;
  }
}

}  // namespace

Trials GuardRun::plan_trials(Scenario scenario, std::size_t count) const {
  std::vector<Trials> of_each(plan.set.recordings.size());
  parallel_for(of_each.size(),
               [&](std::size_t i) { of_each[i] = plan_for(*this, i, scenario, count); });
  Trials all;
  for (Trials& some : of_each) std::ranges::move(some, std::back_inserter(all));
  return all;
}

void GuardRun::play_trial(Scenario scenario, Trial& trial, const Tap& tap) const {
  if (!trial.scene) return;
  const GuardRecording& owner = plan.set.recordings[trial.recording];
  Staging staging{trial.scene->script,
                  plays_whole(scenario) ? Staging::Until::end : Staging::Until::lock, duty};
  if (owner.partner)
    staging.second = {&plan.set.recordings[owner.partner->index].track, owner.partner->shift_s};
  trial.stories = play(staging, makers_for(*this, owner), tap);
  judge(scenario, *this, trial);
}

Trials GuardRun::trials(Scenario scenario, std::size_t count, const std::string& step) const {
  Trials all = plan_trials(scenario, count);
  const auto run = [&](std::size_t i) {
    const auto& partner = plan.set.recordings[all[i].recording].partner;
    const bool in_pairs = partner && scenario == Scenario::owner && count == 1;
    if (in_pairs && partner->index < i) return;
    play_trial(scenario, all[i]);
    if (!in_pairs) return;
    // One run of a pair tells the story of both.
    Trial& other = all[partner->index];
    other.stories = {all[i].stories.second, all[i].stories.guarded};
    for (Story* story : {&other.stories.guarded, &other.stories.second}) {
      for (session::Event& event : story->events) event.time_s -= partner->shift_s;
    }
    judge(scenario, *this, other);
  };
  parallel_for(all.size(), run, plan.progress, plan.step(step));
  return all;
}

std::vector<Followed> GuardRun::follow_all(const std::string& step) const {
  std::vector<Followed> followed;
  for (const Trial& trial : trials(Scenario::owner, 1, step)) followed.push_back(trial.followed);
  return followed;
}

}  // namespace samepulse::eval
