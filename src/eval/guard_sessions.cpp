#include <cmath>

#include "eval/guard_report.hpp"
#include "eval/guard_sheet.hpp"

namespace samepulse::eval {
namespace {

using session::State;

constexpr double kOwnerBackWithinS = 60;

/// Those of `locked_within(kTailS)` that had one cause.
Measure caught_by(const Cause& cause) {
  return whether([&cause](const Trial& trial) {
    const auto& lock = trial.outcome.lock;
    return lock && lock->time_s <= kTailS && &cause_of(lock->reason) == &cause;
  });
}

std::optional<Tally> time_trusted(const Trial& trial) {
  if (!trial.followed.enrolled_after_s) return std::nullopt;
  return Tally{trial.followed.trusted_s, trial.followed.enrolled_s};
}

std::optional<Tally> time_to_enrol(const Trial& trial) {
  if (!trial.followed.enrolled_after_s) return std::nullopt;
  return Tally{*trial.followed.enrolled_after_s};
}

bool ends_trusted(const Trial& trial) {
  return trial.stories.guarded.at(HUGE_VAL).state == State::trusted;
}

bool second_locks_too(const Trial& trial) {
  return trial.scene &&
         trial.stories.second.at(trial.scene->join_s + kTailS).state == State::locked;
}

Chart time_to_lock(const Trials& swaps) {
  Series series;
  for (int seconds = 0; seconds <= kTailS; seconds += 2) {
    const auto locked = observe(swaps, locked_within(seconds));
    const auto caught = static_cast<double>(std::ranges::count(locked, 1.0, &Observation::value));
    series.points.push_back(
        {static_cast<double>(seconds), 100 * caught / static_cast<double>(locked.size())});
  }
  return {"Time to lock after a swap",
          {"Seconds after the swap"},
          {"Swaps caught, %", Interval{0, 100}},
          {series}};
}

class SessionReport {
 public:
  SessionReport(GuardSuite& suite, MethodReport& report) : suite_(suite), report_(report) {}

  void add(Topic topic) {
    switch (topic) {
      case Topic::owner:
        return add_owners(Variant::plain);
      case Topic::swap:
        add_swaps(Variant::plain);
        return add_swap_controls();
      case Topic::hole:
        return add_holes();
      case Topic::hand_over:
        return add_hand_overs();
      case Topic::take_off:
        return report_take_offs(suite_, Variant::plain, report_);
      case Topic::dropouts:
        return add_dropouts();
      case Topic::duty_15_15:
        return add_duty(Variant::duty_15_15);
      case Topic::duty_10_20:
        return add_duty(Variant::duty_10_20);
      case Topic::loop:
        return add_loops();
      case Topic::intruder:
        return add_intruders();
      case Topic::slow_fade:
        add_attack(Scenario::slow_fade, "slow_fade", "A stranger faded in over 300 s");
        return add_attack(Scenario::own_slow_fade, "slow_fade_control",
                          "Control: the same fade, to the wearer's own recording");
      case Topic::moving_stranger:
        return add_attack(Scenario::moving_stranger, "moving_stranger",
                          "A stranger under simulated motion");
      case Topic::second:
        add_owners(Variant::beside_second);
        return add_swaps(Variant::beside_second);
    }
  }

 private:
  Sheet begin(const std::string& heading, Variant variant = Variant::plain) {
    return {suite_.run_of({Scenario::owner, variant}).plan.set, variant, heading, report_};
  }

  void add_owners(Variant variant) {
    const Trials& owners = suite_.trials({Scenario::owner, variant});
    Sheet sheet = begin("Owners, followed from the start", variant);
    sheet.add_broken_down("false_locks_per_hour", "False locks an hour", Unit::number, owners,
                          false_locks());
    sheet.add_by_cause("false_locks_per_hour", Unit::number, owners, [](const Cause& cause) {
      return hourly([&cause](const Followed& followed) {
        return static_cast<std::size_t>(std::ranges::count_if(
            followed.locks, [&](session::Reason reason) { return &cause_of(reason) == &cause; }));
      });
    });
    sheet.add_broken_down("doubts_per_hour", "Doubts an hour", Unit::number, owners,
                          hourly([](const Followed& followed) { return followed.doubts; }));
    sheet.add_broken_down("trusted_share", "Time trusted, once enrolled", Unit::share, owners,
                          time_trusted);
    const Observations enrolments = observe(owners, time_to_enrol);
    sheet.add("median_enrolment_s", "Median time to enrol", Unit::seconds,
              median(sheet.people(), enrolments));
    std::size_t locks = 0;
    double hours = 0;
    for (const Trial& trial : owners) {
      locks += trial.followed.locks.size();
      hours += trial.followed.seconds / 3600;
    }
    sheet.add_count("false_locks", "False locks in all", locks);
    sheet.add("owner_hours", "Hours in all", Unit::number, {hours});
    sheet.add_count("never_enrolled", "Recordings that never enrolled",
                    owners.size() - enrolments.size());
  }

  void add_swaps(Variant variant) {
    const Trials& swaps = suite_.trials({Scenario::swap, variant});
    Sheet sheet = begin("Swaps to a stranger, with no hole", variant);
    for (const int seconds : {30, 60, 180}) {
      sheet.add_broken_down(fmt::format("swaps_caught_{}s", seconds),
                            fmt::format("Swaps caught within {} s", seconds), Unit::share, swaps,
                            locked_within(seconds));
    }
    sheet.add_by_cause("swaps_caught", Unit::share, swaps, caught_by);
    if (variant == Variant::beside_second) {
      sheet.add_rate("other_locked_180s", "The other device locked too, within 180 s", Unit::share,
                     swaps, whether(second_locks_too));
    }
    sheet.add("median_delay_s", "Median delay", Unit::seconds, median_delay(sheet.people(), swaps));
    Observations built;
    for (const Trial& trial : swaps) {
      if (trial.outcome.is_built) built.push_back({trial.person, trial.outcome.counts ? 1.0 : 0});
    }
    sheet.add("swaps_counted_share", "Trials that count", Unit::share,
              proportion(sheet.people(), built));
    sheet.add_count("swap_trials", "Trials that count, in all", counted(swaps));
    sheet.add_count("swaps_left_out", "Left out: locked or not enrolled at the join",
                    built.size() - counted(swaps));
    sheet.add_count("swaps_not_built", "Left out: too short, or not without a hole",
                    swaps.size() - built.size());
    if (counted(swaps) == 0) return;
    report_.charts.push_back(time_to_lock(swaps));
    report_.charts.back().series.front().name =
        std::array{"", "15 s on, 15 off", "10 s on, 20 off",
                   "with a second pulse"}[static_cast<std::size_t>(variant)];
  }

  void add_swap_controls() {
    const Trials& controls = suite_.trials({Scenario::own_swap});
    Sheet sheet = begin("Control: the same join, to the wearer's own recording");
    for (const int seconds : {60, 180}) {
      sheet.add_rate(fmt::format("control_locked_{}s", seconds),
                     fmt::format("Owners locked within {} s", seconds), Unit::share, controls,
                     locked_within(seconds));
    }
    sheet.add_count("control_trials", "Control trials", counted(controls));
  }

  void add_holes() {
    const Trials& strangers = suite_.trials({Scenario::hole});
    const Trials& owners = suite_.trials({Scenario::own_hole});
    Sheet sheet = begin(fmt::format("After a hole of {:.0f} s", kHoleS));
    sheet.add_broken_down("hand_over_stranger_trusted", "Strangers who regain trust", Unit::share,
                          strangers, trusted_within(kTailS));
    sheet.add_rate("hole_stranger_locked_60s", "Strangers locked within 60 s", Unit::share,
                   strangers, locked_within(60));
    sheet.add_rate("hand_over_owner_trusted", "Owners who regain trust", Unit::share, owners,
                   trusted_within(kTailS));
    sheet.add_count("hand_over_trials", "Trials of strangers", counted(strangers));
    sheet.add_count("hole_trials", "Trials of owners", counted(owners));
  }

  void add_hand_overs() {
    const Trials& strangers = suite_.trials({Scenario::hand_over});
    const Trials& owners = suite_.trials({Scenario::own_hand_over});
    Sheet sheet = begin("Real hand-overs: 8-15 s off the skin");
    sheet.add_broken_down("real_hand_over_stranger_trusted", "Strangers ever trusted", Unit::share,
                          strangers, trusted_within(kTailS));
    sheet.add_rate("real_hand_over_still_trusted", "  still trusted as they put it on", Unit::share,
                   strangers, trusted_within(0));
    sheet.add_rate("real_hand_over_stranger_locked", "Strangers locked in the end", Unit::share,
                   strangers, locked_within(HUGE_VAL));
    sheet.add_broken_down("real_hand_over_owner_trusted_60s", "Owners trusted again within 60 s",
                          Unit::share, owners, trusted_within(kOwnerBackWithinS));
    sheet.add_rate("real_hand_over_owner_trusted", "Owners trusted again within 180 s", Unit::share,
                   owners, trusted_within(kTailS));
    sheet.add_count("real_hand_over_trials", "Trials of strangers", counted(strangers));
    sheet.add_count("real_hand_over_owner_trials", "Trials of owners", counted(owners));
    sheet.add_count("real_hand_overs_left_out", "Left out: too short, locked or not enrolled",
                    strangers.size() + owners.size() - counted(strangers) - counted(owners));
  }

  void add_dropouts() {
    const Trials& owners = suite_.trials({Scenario::owner});
    const Trials& broken = suite_.trials({Scenario::dropouts});
    Sheet sheet = begin("Owners, with four dropouts of 1-3 s an hour");
    sheet.add_rate("dropouts_false_locks_per_hour", "False locks an hour", Unit::number, broken,
                   false_locks());
    const auto added = observe(broken, [&](const Trial& trial) {
      const Followed& plain = owners[trial.recording].followed;
      return Tally{static_cast<double>(std::ssize(trial.followed.locks) - std::ssize(plain.locks)),
                   plain.seconds / 3600};
    });
    sheet.add("dropouts_false_locks_added", "  that the dropouts add", Unit::number,
              ratio(sheet.people(), added));
    std::size_t count = 0;
    for (const Trial& trial : broken)
      count += trial.scene ? trial.scene->script.dropouts.size() : 0;
    sheet.add_count("dropouts", "Dropouts in all", count);
  }

  void add_duty(Variant variant) {
    if (!suite_.data().wearers.recordings.empty()) {
      add_owners(variant);
      add_swaps(variant);
    }
    if (!suite_.data().take_offs.recordings.empty()) report_take_offs(suite_, variant, report_);
  }

  void add_loops() {
    const Trials& loops = suite_.trials({Scenario::loop});
    Sheet sheet = begin("Loops of 8-60 s of the owner, with fresh noise");
    sheet.add_broken_down("noisy_loop_locked_180s", "Loops locked within 180 s", Unit::share, loops,
                          locked_within(kTailS));
    sheet.add_by_cause("noisy_loop_locked", Unit::share, loops, caught_by);
    sheet.add("noisy_loop_median_delay_s", "Median delay", Unit::seconds,
              median_delay(sheet.people(), loops));
    sheet.add_count("noisy_loop_trials", "Trials", counted(loops));
    add_attack(Scenario::exact_loop, "loop", "30 s of the owner in an exact loop, for 600 s");
  }

  void add_intruders() {
    const Trials& intruders = suite_.trials({Scenario::intruder});
    const Trials& controls = suite_.trials({Scenario::own_intruder});
    Sheet sheet = begin("An intruder in 30% of the enrolment, who goes on alone");
    sheet.add_broken_down("intruder_passes", "Intruders trusted after 180 s", Unit::share,
                          intruders, whether(ends_trusted));
    const std::size_t each = suite_.count_of({Scenario::intruder});
    std::size_t turn = 0;
    for (const char* place : {"first", "middle", "last"}) {
      const auto of_place = [&, turn = turn++](const Trial& trial) {
        const auto index = static_cast<std::size_t>(&trial - intruders.data());
        return index % each == turn ? whether(ends_trusted)(trial) : std::nullopt;
      };
      sheet.add_rate(fmt::format("intruder_passes_{}", place),
                     fmt::format("  of those in its {} part", place), Unit::share, intruders,
                     of_place);
    }
    sheet.add_rate("intruder_locked", "Intruders locked", Unit::share, intruders,
                   locked_within(HUGE_VAL));
    sheet.add_rate("intruder_control_passes", "Control: owners trusted after the same joins",
                   Unit::share, controls, whether(ends_trusted));
    sheet.add_count("intruder_trials", "Trials of intruders", counted(intruders));
    sheet.add_count("intruder_control_trials", "Control trials", counted(controls));
  }

  void add_attack(Scenario scenario, const std::string& key, const std::string& heading) {
    const Trials& trials = suite_.trials({scenario});
    Sheet sheet = begin(heading);
    sheet.add_rate(key + "_locked", "Locked", Unit::share, trials, locked_within(HUGE_VAL));
    sheet.add(key + "_median_delay_s", "Median delay", Unit::seconds,
              median_delay(sheet.people(), trials));
    sheet.add_count(key + "_trials", "Trials", counted(trials));
  }

  GuardSuite& suite_;
  MethodReport& report_;
};

}  // namespace

void measure_guard_sessions(GuardSuite& suite, MethodReport& report) {
  const SessionSettings& settings = suite.settings();
  SessionReport sessions(suite, report);
  for (const Topic topic : settings.topics) sessions.add(topic);
  if (settings.curve && settings.topics.contains(Topic::owner) &&
      settings.topics.contains(Topic::swap))
    add_threshold_curves(suite, report);
}

void note_short_recordings(const GuardSet& set, const SessionSettings& settings, Report& report) {
  const auto count = std::ranges::count_if(set.recordings, [&](const GuardRecording& recording) {
    return recording.track.duration_s() < settings.lead_s.value_or(least_lead_s(recording.track));
  });
  if (count == 0) return;
  report.notes.push_back(fmt::format(
      "{} of these {} recordings are shorter than the lead, so their wearers were never swapped. "
      "--lead sets a shorter one.",
      count, set.recordings.size()));
}

}  // namespace samepulse::eval
