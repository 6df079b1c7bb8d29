#include "eval/guard_report.hpp"
#include "eval/survey.hpp"
#include "sim/draws.hpp"

namespace samepulse::eval {
namespace {

using Beats = std::vector<signal::Beat>;

struct CutRecording {
  Beats buffer;
  std::vector<Beats> windows;
};

CutRecording cut(const Track& track, const guard::PaperSettings& settings) {
  CutRecording result;
  Beats window;
  std::size_t stretch = 0;
  for (const PaperBeat& beat : paper_beats(track, survey(track))) {
    if (result.buffer.size() < settings.buffer_beats) {
      if (beat.usable) result.buffer.push_back(beat.beat);
      continue;
    }
    if (std::exchange(stretch, beat.stretch) != beat.stretch) window.clear();
    window.push_back(beat.beat);
    if (window.size() == settings.window_beats) result.windows.push_back(std::exchange(window, {}));
  }
  return result;
}

/// Each window's share of inliers.
struct Votes {
  std::vector<double> owner;
  std::vector<double> stranger;
};

Votes vote_on(const GuardPlan& plan, const guard::PaperSettings& settings,
              const std::vector<CutRecording>& cuts, std::size_t index) {
  const GuardRecording& recording = plan.set.recordings[index];
  auto strangers = plan.strangers_of(recording);
  std::erase_if(strangers, [&](std::size_t other) { return cuts[other].windows.empty(); });
  if (strangers.empty() || cuts[index].windows.empty()) return {};

  sim::Draws random(plan.seed, index);
  guard::BeatTemplate wearer(plan.model_for(recording), settings);
  wearer.enrol(cuts[index].buffer);
  Votes votes;
  for (const Beats& window : cuts[index].windows) {
    const auto& others = cuts[strangers[random.below(strangers.size())]].windows;
    votes.stranger.push_back(wearer.vote(others[random.below(others.size())]).inlier_share);
    const guard::WindowVote vote = wearer.vote(window);
    votes.owner.push_back(vote.inlier_share);
    if (vote.passed) wearer.learn(window);
  }
  return votes;
}

}  // namespace

void measure_guard_windows(const GuardPlan& plan, const guard::PaperSettings& settings,
                           MethodReport& report) {
  const auto& recordings = plan.set.recordings;
  std::vector<CutRecording> cuts(recordings.size());
  parallel_for(
      recordings.size(), [&](std::size_t i) { cuts[i] = cut(recordings[i].track, settings); },
      plan.progress, "Finding beats");
  std::vector<Votes> votes(recordings.size());
  parallel_for(
      recordings.size(), [&](std::size_t i) { votes[i] = vote_on(plan, settings, cuts, i); },
      plan.progress, plan.step("Windows"));

  const auto passing = [&](const std::vector<double>& shares) {
    const auto passed = std::ranges::count_if(
        shares, [&](double share) { return share >= settings.vote_threshold; });
    return static_cast<double>(passed) / static_cast<double>(shares.size());
  };
  Observations accuracy;
  Observations f1;
  Observations false_accepts;
  Observations false_rejects;
  Observations equal_errors;
  std::size_t windows = 0;
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    if (votes[i].owner.empty()) continue;
    const std::size_t person = recordings[i].person;
    const double owners = passing(votes[i].owner);
    const double strangers = passing(votes[i].stranger);
    accuracy.push_back({person, (owners + 1 - strangers) / 2});
    f1.push_back({person, 2 * owners / (owners + strangers + 1)});
    false_accepts.push_back({person, strangers});
    false_rejects.push_back({person, 1 - owners});
    equal_errors.push_back(
        {person, equal_error_rate(error_curve(votes[i].owner, votes[i].stranger))});
    windows += votes[i].owner.size();
  }
  const auto mean = [&](const char* key, const char* label, const Observations& observations) {
    return Figure{key, label, Unit::share, ratio(plan.people(), observations)};
  };
  report.groups.push_back(
      {fmt::format("The paper's protocol: windows of {} beats", settings.window_beats),
       {mean("balanced_accuracy", "Balanced accuracy", accuracy), mean("f1", "F1", f1),
        mean("far", "Strangers' windows passed (FAR)", false_accepts),
        mean("frr", "Owners' windows failed (FRR)", false_rejects),
        mean("eer", "Equal error rate", equal_errors),
        count_figure("windows", "Windows of owners, and as many of strangers", windows),
        count_figure("recordings_without_windows",
                     "Recordings left out: too few beats, or no stranger",
                     recordings.size() - accuracy.size())}});
}

}  // namespace samepulse::eval
