#include "eval/match_report.hpp"

namespace samepulse::eval {
namespace {

using session::State;

constexpr double kTrustedWithinS = 60;

}  // namespace

void report_whole_flow(const MatchPlan& plan, const AttemptSettings& settings,
                       const std::vector<MatchTrial>& trials, Report& report) {
  const auto& recordings = plan.set.recordings;
  Observations owners;
  Observations times;
  Observations strangers;
  std::size_t too_short = 0;
  for (const MatchTrial& trial : trials) {
    const std::size_t person = recordings[trial.token].person;
    const MatchRecording& worn = recordings[trial.wearable];
    const auto [time_s, state, reason, opened_by] = trial.standing;
    // A stranger who is still enrolling when the recording ends counts as trusted.
    if (trial.role == Role::stranger)
      strangers.push_back({person, state != State::locked ? 1.0 : 0, 1, worn.person});
    if (trial.role != Role::owner) continue;
    if (worn.wearable.end_s() < trial.wearable_start_s + kTrustedWithinS) {
      ++too_short;
      continue;
    }
    owners.push_back({person, state == State::trusted && time_s <= kTrustedWithinS ? 1.0 : 0});
    if (state == State::trusted) times.push_back({person, time_s});
  }
  report.methods.back().groups.push_back(
      {"The whole flow: a match, enrolment from its beats, and the guard",
       {{"flow_owners_trusted_60s", "Owners trusted within 60 s", Unit::share,
         proportion(plan.people(), owners)},
        {"flow_median_time_s", "Median time until trusted", Unit::seconds,
         median(plan.people(), times)},
        {"flow_strangers_trusted", "Strangers ever trusted", Unit::share,
         proportion(plan.people(), strangers)},
        count_figure("flow_owner_trials", "Trials of owners", owners.size()),
        count_figure("flow_left_out", "Left out: under 60 s of the owner's wearable", too_short)}});

  const nn::Model& guard_model = guard_model_of(plan, settings);
  const auto seen = std::ranges::count_if(recordings, [&](const MatchRecording& recording) {
    return was_trained_on(guard_model, recording.wearable) ||
           was_trained_on(guard_model, recording.token);
  });
  if (seen == 0) return;
  report.notes.push_back(fmt::format(
      "The {} guard was trained on {} of these recordings, so the whole flow's figures may be too "
      "good. --guard-model names another.",
      models::name(plan.models.method()), seen));
}

}  // namespace samepulse::eval
