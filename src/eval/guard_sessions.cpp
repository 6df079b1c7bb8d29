#include <cmath>

#include "core/guard/methods.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "eval/guard_report.hpp"

namespace samepulse::eval {
namespace {

using session::Reason;

constexpr std::size_t kControls = 3;
constexpr std::size_t kAttacks = 2;
constexpr std::size_t kCurveSwaps = 4;

struct Cause {
  const char* key;
  const char* label;
  std::vector<Reason> reasons;

  [[nodiscard]] bool covers(Reason reason) const { return std::ranges::count(reasons, reason) > 0; }
};

std::vector<Cause> causes() {
  return {{"stranger", "  as another wearer", {Reason::stranger}},
          {"timeout", "  not recognised for too long", {Reason::unrecognised_too_long}},
          {"signal",
           "  a hole, or no signal",
           {Reason::no_signal, Reason::contact_lost, Reason::unrecognised_after_hole}},
          {"enrolment",
           "  while enrolling",
           {Reason::not_worn, Reason::no_pulse_to_enrol, Reason::hole_while_enrolling}},
          {"age", "  session too old", {Reason::too_old}}};
}

template <typename Count>
Observations hourly(const GuardPlan& plan, const std::vector<Followed>& followed, Count count) {
  Observations observations;
  for (std::size_t i = 0; i < followed.size(); ++i) {
    observations.push_back({plan.set.recordings[i].person, static_cast<double>(count(followed[i])),
                            followed[i].seconds / 3600});
  }
  return observations;
}

Observations false_locks(const GuardPlan& plan, const std::vector<Followed>& followed) {
  return hourly(plan, followed, [](const Followed& one) { return one.locks.size(); });
}

/// A value for each trial that counts.
template <typename Value>
Observations observe(const std::vector<Trial>& trials, Value value) {
  Observations observations;
  for (const Trial& trial : trials) {
    if (trial.outcome.counts) {
      observations.push_back(
          {trial.person, static_cast<double>(value(trial.outcome)), 1, trial.stranger});
    }
  }
  return observations;
}

Observations locked_within(const std::vector<Trial>& trials, double seconds) {
  return observe(trials, [seconds](const SpliceOutcome& outcome) {
    return outcome.lock && outcome.lock->time_s <= seconds;
  });
}

Observations regained(const std::vector<Trial>& trials) {
  return observe(trials,
                 [](const SpliceOutcome& outcome) { return outcome.regained_s.has_value(); });
}

/// A trial that never locked is later than any other, so there is no median unless half locked.
Estimate median_delay(std::size_t people, const std::vector<Trial>& trials) {
  Estimate estimate = median(people, observe(trials, [](const SpliceOutcome& outcome) {
                               return outcome.lock ? outcome.lock->time_s : HUGE_VAL;
                             }));
  if (estimate.value && std::isinf(*estimate.value)) return {};
  if (estimate.interval && !std::isfinite(estimate.interval->high)) estimate.interval.reset();
  return estimate;
}

std::size_t counted(const std::vector<Trial>& trials) {
  return locked_within(trials, 0).size();
}

class SessionReport {
 public:
  SessionReport(const GuardRun& run, MethodReport& report)
      : run_(run), people_(run.plan.people()), report_(report) {
    for (std::size_t i = 0; i < people_; ++i) report.people.push_back({run.plan.set.label(i), {}});
  }

  void add_owners() {
    const auto followed = run_.follow_all("Owners");
    begin("Owners, followed from the start");
    add_with_rows("false_locks_per_hour", "False locks an hour", Unit::number,
                  false_locks(run_.plan, followed));
    for (const Cause& cause : causes()) {
      const auto locks = hourly(run_.plan, followed, [&](const Followed& one) {
        return std::ranges::count_if(one.locks,
                                     [&](Reason reason) { return cause.covers(reason); });
      });
      add(fmt::format("false_locks_per_hour_{}", cause.key), cause.label, Unit::number,
          {ratio(people_, locks).value});
    }
    add_with_rows("doubts_per_hour", "Doubts an hour", Unit::number,
                  hourly(run_.plan, followed, [](const Followed& one) { return one.doubts; }));
    Observations trusted;
    Observations enrolment;
    std::size_t locks = 0;
    for (std::size_t i = 0; i < followed.size(); ++i) {
      const std::size_t person = run_.plan.set.recordings[i].person;
      locks += followed[i].locks.size();
      if (!followed[i].enrolled_after_s) continue;
      trusted.push_back({person, followed[i].trusted_s, followed[i].enrolled_s});
      enrolment.push_back({person, *followed[i].enrolled_after_s});
    }
    add_with_rows("trusted_share", "Time trusted, once enrolled", Unit::share, trusted);
    add("median_enrolment_s", "Median time to enrol", Unit::seconds, median(people_, enrolment));
    add_count("false_locks", "False locks in all", locks);
    add_count("never_enrolled", "Recordings that never enrolled", followed.size() - trusted.size());
  }

  void add_swaps(std::size_t strangers) {
    const auto swaps = run_.trials(Scenario::swap, strangers, "Swaps");
    begin("Swaps to a stranger, with no hole");
    for (const int seconds : {30, 60, 180}) {
      add_with_rows(fmt::format("swaps_caught_{}s", seconds),
                    fmt::format("Swaps caught within {} s", seconds), Unit::share,
                    locked_within(swaps, seconds));
    }
    for (const Cause& cause : causes()) {
      if (cause.covers(Reason::no_pulse_to_enrol) || cause.covers(Reason::too_old)) continue;
      const auto caught = observe(swaps, [&](const SpliceOutcome& outcome) {
        return outcome.lock && outcome.lock->time_s <= kSwapTailS &&
               cause.covers(outcome.lock->reason);
      });
      add(fmt::format("swaps_caught_{}", cause.key), cause.label, Unit::share,
          {ratio(people_, caught).value});
    }
    add("median_delay_s", "Median delay", Unit::seconds, median_delay(people_, swaps));
    Observations counts;
    for (const Trial& trial : swaps) {
      if (trial.outcome.is_built) counts.push_back({trial.person, trial.outcome.counts ? 1.0 : 0});
    }
    add("swaps_counted_share", "Trials that count", Unit::share, ratio(people_, counts));
    add_count("swap_trials", "Trials that count, in all", counted(swaps));
    add_count("swaps_left_out", "Left out: locked or not enrolled at the join",
              counts.size() - counted(swaps));
    add_count("swaps_not_built", "Left out: too short, or not without a hole",
              swaps.size() - counts.size());
    add_time_to_lock(swaps);

    const auto controls = run_.trials(Scenario::own_swap, kControls, "Controls");
    begin("Control: the same join, to the wearer's own recording");
    for (const int seconds : {60, 180}) {
      add(fmt::format("control_locked_{}s", seconds),
          fmt::format("Owners locked within {} s", seconds), Unit::share,
          error_rate(people_, locked_within(controls, seconds)));
    }
    add_count("control_trials", "Control trials", counted(controls));
  }

  void add_hand_overs(std::size_t strangers) {
    const auto handed = run_.trials(Scenario::hand_over, strangers, "Hand-overs");
    const auto kept = run_.trials(Scenario::own_hole, kControls, "Holes");
    begin(fmt::format("After a hole of {:.0f} s", kHandOverHoleS));
    add_with_rows("hand_over_stranger_trusted", "Strangers who regain trust", Unit::share,
                  regained(handed));
    add("hand_over_owner_trusted", "Owners who regain trust", Unit::share,
        ratio(people_, regained(kept)));
    add_count("hand_over_trials", "Trials of strangers", counted(handed));
    add_count("hole_trials", "Trials of owners", counted(kept));
  }

  void add_attacks() {
    begin("Harder cases");
    add_attack("slow_fade", "Stranger faded in over 300 s",
               run_.trials(Scenario::slow_fade, kAttacks, "Slow fades"));
    add_attack("moving_stranger", "Stranger under simulated motion",
               run_.trials(Scenario::moving_stranger, kAttacks, "Moving strangers"));
    add_attack("loop", "30 s of the owner in a loop", run_.trials(Scenario::loop, 1, "Loops"));
  }

 private:
  void begin(std::string name) { report_.groups.push_back({std::move(name), {}}); }

  void add(std::string key, std::string label, Unit unit, const Estimate& estimate) {
    report_.groups.back().figures.push_back({std::move(key), std::move(label), unit, estimate});
  }

  void add_count(const std::string& key, const std::string& label, std::size_t count) {
    report_.groups.back().figures.push_back(count_figure(key, label, count));
  }

  void add_with_rows(const std::string& key, const std::string& label, Unit unit,
                     const Observations& observations) {
    add(key, label, unit, error_rate(people_, observations));
    for (std::size_t person = 0; person < people_; ++person)
      report_.people[person].figures.push_back({key, label, unit, ratio_of(person, observations)});
  }

  void add_attack(const std::string& key, const std::string& label,
                  const std::vector<Trial>& trials) {
    add(key + "_locked", label + ": locked", Unit::share,
        error_rate(people_, locked_within(trials, HUGE_VAL)));
    add(key + "_median_delay_s", label + ": median delay", Unit::seconds,
        median_delay(people_, trials));
    add_count(key + "_trials", label + ": trials", counted(trials));
  }

  void add_time_to_lock(const std::vector<Trial>& swaps) {
    if (counted(swaps) == 0) return;
    Series series;
    for (int seconds = 0; seconds <= kSwapTailS; seconds += 2) {
      const auto locked = locked_within(swaps, seconds);
      const auto caught = static_cast<double>(std::ranges::count(locked, 1.0, &Observation::value));
      series.points.push_back(
          {static_cast<double>(seconds), 100 * caught / static_cast<double>(locked.size())});
    }
    report_.charts.push_back({"Time to lock after a swap",
                              {"Seconds after the swap"},
                              {"Swaps caught, %", Interval{0, 100}},
                              {series}});
  }

  const GuardRun& run_;
  std::size_t people_;
  MethodReport& report_;
};

/// A method from quick to patient.
std::vector<MakeRecogniser> sweep(models::Method method, guard::PaperSettings paper) {
  std::vector<MakeRecogniser> makers;
  if (method == models::Method::paper) {
    for (const double threshold : {0.7, 0.5, 0.3, 0.1}) {
      paper.vote_threshold = threshold;
      makers.emplace_back(
          [paper](const nn::Model& model) { return make_recogniser(model, paper); });
    }
    return makers;
  }
  for (const double scale : {0.125, 0.25, 0.5, 1.0, 2.0}) {
    makers.emplace_back([scale](const nn::Model& model) {
      auto thresholds = guard::Thresholds::of(model);
      thresholds.lock *= scale;
      return std::make_unique<guard::StandardRecogniser>(model, thresholds);
    });
  }
  return makers;
}

Chart delay_curve(const GuardPlan& plan, const SessionSettings& settings) {
  Series series;
  for (const MakeRecogniser& make : sweep(plan.models.method(), settings.paper)) {
    const GuardRun run{plan, make, settings.lead_s};
    const std::string step = fmt::format("Curve, point {}", series.points.size() + 1);
    const auto delay = median_delay(plan.people(), run.trials(Scenario::swap, kCurveSwaps, step));
    const auto locks = ratio(plan.people(), false_locks(plan, run.follow_all(step + ", owners")));
    series.points.push_back({delay.value.value_or(NAN), locks.value.value_or(NAN)});
  }
  return {"False locks against delay, as the threshold moves",
          {"Median delay after a swap, s"},
          {"False locks an hour"},
          {series}};
}

}  // namespace

void measure_guard_sessions(const GuardPlan& plan, const SessionSettings& settings,
                            MethodReport& report) {
  const GuardRun run{
      plan, [&](const nn::Model& model) { return guard::make_recogniser(model, settings.paper); },
      settings.lead_s};
  SessionReport sessions(run, report);
  sessions.add_owners();
  sessions.add_swaps(settings.strangers);
  sessions.add_hand_overs(settings.strangers);
  sessions.add_attacks();
  if (settings.curve) report.charts.push_back(delay_curve(plan, settings));
}

void note_short_recordings(const GuardSet& set, const SessionSettings& settings, Report& report) {
  const auto count = std::ranges::count_if(set.recordings, [&](const GuardRecording& recording) {
    return recording.track.duration_s() < settings.lead_s.value_or(usual_lead_s(recording.track));
  });
  if (count == 0) return;
  report.notes.push_back(fmt::format(
      "{} of these {} recordings are shorter than the lead, so their wearers were never swapped. "
      "--lead sets a shorter one.",
      count, set.recordings.size()));
}

}  // namespace samepulse::eval
