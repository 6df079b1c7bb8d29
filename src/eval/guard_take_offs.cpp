#include <cmath>

#include "eval/guard_report.hpp"
#include "eval/guard_sheet.hpp"

namespace samepulse::eval {
namespace {

using session::State;

/// A clip that ends sooner, or in which the sensor is put back sooner, can't show a late lock.
constexpr double kStaysOffS = 40;

/// What the guard made of one take-off. Times are infinite for what never came.
struct Reaction {
  session::Event before;
  /// From leaving the skin. The first is empty unless it was trusted then.
  std::optional<double> untrusted_s{};
  double locked_s = HUGE_VAL;
  std::optional<session::Reason> reason{};
  /// From lying still, and 0 if it had locked by then.
  std::optional<double> locked_at_rest_s{};
  double off_for_s = 0;
  /// With the new login that follows each lock.
  bool trusted_anew_while_off = false;
};

Reaction reaction_to(const io::TakeOff& take_off, const Track& track, const Story& story) {
  Reaction reaction{story.at(take_off.off_s)};
  reaction.off_for_s = take_off.back_on_s.value_or(track.end_s()) - take_off.off_s;
  const auto seconds_until = [&](State state) {
    const auto event = story.next(state, take_off.off_s);
    return event ? event->time_s - take_off.off_s : HUGE_VAL;
  };
  const auto lock = reaction.before.state == State::locked
                        ? reaction.before
                        : story.next(State::locked, take_off.off_s);
  if (lock) {
    reaction.locked_s = std::max(0.0, lock->time_s - take_off.off_s);
    reaction.reason = lock->reason;
  }
  if (reaction.before.state == State::trusted)
    reaction.untrusted_s = std::min(seconds_until(State::doubt), reaction.locked_s);
  if (take_off.at_rest_s) {
    reaction.locked_at_rest_s =
        std::max(0.0, reaction.locked_s - (*take_off.at_rest_s - take_off.off_s));
  }
  reaction.trusted_anew_while_off = seconds_until(State::trusted) < reaction.off_for_s;
  return reaction;
}

Group row_of(const std::string& clip, const Reaction& reaction) {
  return {clip,
          {{"off_for_s", "Off for", Unit::seconds, {reaction.off_for_s}},
           word_figure("state", "Was", name(reaction.before.state)),
           word_figure("state_reason", "Since", code(reaction.before.reason)),
           {"untrusted_s", "Not trusted after", Unit::seconds, {reaction.untrusted_s}},
           {"locked_s", "Locked after", Unit::seconds, {reaction.locked_s}},
           {"locked_at_rest_s", "From lying still", Unit::seconds, {reaction.locked_at_rest_s}},
           word_figure("reason", "Reason", reaction.reason ? code(*reaction.reason) : "")}};
}

void add_times(Sheet& sheet, const std::string& name, const std::string& label,
               const Observations& times) {
  Estimate middle = median(sheet.people(), times);
  if (middle.interval && !std::isfinite(middle.interval->high)) middle.interval.reset();
  sheet.add("take_off_median_" + name, label + ": median", Unit::seconds, middle);
  Estimate worst;
  if (!times.empty()) worst.value = std::ranges::max(times, {}, &Observation::value).value;
  sheet.add("take_off_worst_" + name, label + ": worst", Unit::seconds, worst);
}

}  // namespace

void report_take_offs(GuardSuite& suite, Variant variant, MethodReport& report) {
  const GuardSet& clips = suite.data().take_offs;
  const Trials& trials = suite.trials({Scenario::take_off, variant});
  Sheet sheet(clips, variant, "Take-offs", report);
  Listing listing{sheet.key("take_offs"), sheet.heading() + ", clip by clip", "clip"};
  Observations untrusted;
  Observations locked;
  Observations locked_at_rest;
  std::size_t trusted_anew = 0;
  for (const Trial& trial : trials) {
    const GuardRecording& clip = clips.recordings[trial.recording];
    if (!clip.take_off) continue;
    const Reaction reaction = reaction_to(*clip.take_off, clip.track, trial.stories.guarded);
    listing.rows.push_back(row_of(clip.session, reaction));
    trusted_anew += reaction.trusted_anew_while_off ? 1 : 0;
    if (reaction.untrusted_s) untrusted.push_back({trial.person, *reaction.untrusted_s});
    if (reaction.off_for_s < kStaysOffS) continue;
    locked.push_back({trial.person, reaction.locked_s});
    if (reaction.locked_at_rest_s)
      locked_at_rest.push_back({trial.person, *reaction.locked_at_rest_s});
  }
  add_times(sheet, "untrusted_s", "Until not trusted", untrusted);
  add_times(sheet, "locked_s", "Until locked", locked);
  add_times(sheet, "locked_at_rest_s", "From lying still until locked", locked_at_rest);
  sheet.add_count("take_off_clips", "Clips", trials.size());
  sheet.add_count("take_offs_trusted", "  trusted at the take-off", untrusted.size());
  sheet.add_count("take_offs_staying_off", fmt::format("  off for {} s or more", kStaysOffS),
                  locked.size());
  sheet.add_count("take_offs_trusted_anew", "  trusted anew while off the skin", trusted_anew);
  report.listings.push_back(std::move(listing));
}

}  // namespace samepulse::eval
