#include <fmt/core.h>

#include <cmath>

#include "core/guard/methods.hpp"
#include "eval/guard_protocols.hpp"
#include "pulseoblivion/exhibits.hpp"

namespace samepulse::pulseoblivion {
namespace {

using reproduce::Cells;
using reproduce::Numbers;

/// What the paper's Table 9 claims for its system.
constexpr std::size_t kBufferBeats = 15;
constexpr std::size_t kWindowBeats = 20;
constexpr double kCaughtWithinS = 60;

/// Whole sessions of the real guard, on the test side of a split.
Numbers play_sessions(const Study& study, System system, std::size_t split) {
  eval::GuardSet set{study.cohort.set.manifests, study.cohort.set.people, {}};
  const std::vector<std::string>& devices = study.cohort.data.devices;
  for (const std::size_t i : study.split(split).test) {
    // Strangers come from the owner's manifest, so each device counts as one.
    set.recordings.emplace_back(study.cohort.set.recordings[i]).manifest =
        static_cast<std::size_t>(std::ranges::find(devices, devices[i]) - devices.begin());
  }
  const eval::GuardPlan plan{set, study.standard, study.run.seed + split};
  const nn::Model model =
      system == System::standard ? study.standard.only() : study.autoencoder(split);
  const auto make = [&](const nn::Model&) {
    return guard::make_recogniser(model,
                                  {.buffer_beats = kBufferBeats, .window_beats = kWindowBeats});
  };
  const eval::GuardRun guard{plan, make, std::nullopt};

  Numbers step;
  const auto followed = guard.follow_all("");
  for (std::size_t i = 0; i < followed.size(); ++i) {
    step["owner"].push_back(static_cast<double>(set.recordings[i].person));
    step["enrolled_s"].push_back(followed[i].enrolled_after_s.value_or(HUGE_VAL));
    step["locks"].push_back(static_cast<double>(followed[i].locks.size()));
    step["hours"].push_back(followed[i].seconds / 3600);
  }
  for (const eval::Trial& trial : guard.trials(eval::Scenario::swap, study.sizes.swaps, "")) {
    if (!trial.outcome.counts) continue;
    step["swapped"].push_back(static_cast<double>(trial.person));
    step["stranger"].push_back(static_cast<double>(*trial.stranger));
    step["delay_s"].push_back(trial.outcome.lock ? trial.outcome.lock->time_s : HUGE_VAL);
  }
  return step;
}

/// Registration, delay, swaps caught, their number, and false locks.
Cells session_cells(const Study& study, System system) {
  eval::Observations enrolments;
  eval::Observations locks;
  eval::Observations delays;
  eval::Observations caught;
  for (std::size_t split = 0; split < study.sizes.sweep_splits; ++split) {
    Numbers step = study.steps.once(fmt::format("sessions {} {}", static_cast<int>(system), split),
                                    [&] { return play_sessions(study, system, split); });
    for (std::size_t i = 0; i < step["owner"].size(); ++i) {
      const auto person = static_cast<std::size_t>(step["owner"][i]);
      enrolments.push_back({person, step["enrolled_s"][i]});
      locks.push_back({person, step["locks"][i], step["hours"][i]});
    }
    for (std::size_t i = 0; i < step["swapped"].size(); ++i) {
      delays.push_back({static_cast<std::size_t>(step["swapped"][i]), step["delay_s"][i], 1,
                        static_cast<std::size_t>(step["stranger"][i])});
      caught.emplace_back(delays.back()).value = delays.back().value <= kCaughtWithinS ? 1 : 0;
    }
    if (study.run.progress) {
      study.run.progress(
          fmt::format("Table 9, {}'s sessions, {}",
                      system == System::standard ? "default" : "paper", study.name()),
          split + 1, study.sizes.sweep_splits);
    }
  }
  const std::size_t people = study.cohort.set.people.size();
  return {eval::median(people, enrolments), eval::median(people, delays),
          eval::ratio(people, caught), static_cast<double>(caught.size()),
          eval::error_rate(people, locks)};
}

/// Those of `session_cells`, then accuracy, and how often an intruder passes despite updating.
Cells property_cells(Study& study, System system) {
  const auto outcomes =
      study.measure(system == System::standard ? "Table 9, default" : "Table 9, paper",
                    {{.system = system, .buffer = kBufferBeats, .window = kWindowBeats},
                     {.system = system, .corruption = 0.3}},
                    study.sizes.sweep_splits);
  if (outcomes[0].empty()) return {};
  Cells cells = session_cells(study, system);
  cells.push_back(cells_of({Metric::accuracy}, outcomes[0], study.cohort).front());
  if (!outcomes[1].empty())
    cells.push_back(cells_of({Metric::intruder}, outcomes[1], study.cohort).front());
  return cells;
}

}  // namespace

reproduce::Exhibit properties(const Studies& studies) {
  using eval::Unit;
  reproduce::Exhibit exhibit{
      "table_9",
      "Table 9: our row, measured",
      "The paper claims registration from 15 beats, a decision from 20, and recovery from an "
      "adversary. The first five columns run the real guard from raw samples, the paper's with "
      "that buffer and window. They give medians of the time to enrol, and of the time to lock "
      "after a stranger takes over. Swaps count if the owner was still in at the join. Accuracy is "
      "by the protocol of Table 2 with those sizes, and the intruder is Table 8's at 30%, with "
      "updating. Both methods enrol from the owner's data alone, and afresh in each session, which "
      "is their answer to drift (Table 3).",
      "A live guard enrols from whole stretches of 8 s, which it checks for a pulse. The paper "
      "never measures 15 and 20 beats together, nor whole sessions: its Algorithm 1 ends one at "
      "the first failed window.",
      "",
      {{"registration_s", "Registration", Unit::seconds},
       {"authentication_s", "Time to lock", Unit::seconds},
       {"swaps_caught_60s", "Swaps caught in 60 s"},
       {"swaps", "Swaps", Unit::count},
       {"false_locks_per_hour", "False locks an hour", Unit::number},
       column_of(Metric::accuracy),
       column_of(Metric::intruder)}};
  const Cells printed{std::string("15 beats"),  std::string("20 beats"), {}, {}, {},
                      std::string("about 93%"), std::string("recovers")};
  for (Study* study : studies) {
    const Cells paper = property_cells(*study, System::autoencoder);
    if (paper.empty()) continue;
    exhibit.rows.push_back({"PulseOblivion",
                            fmt::format("{}: {} split{}", study->name(), study->sizes.sweep_splits,
                                        study->sizes.sweep_splits == 1 ? "" : "s"),
                            is_the_papers(*study) ? printed : Cells{}, paper,
                            property_cells(*study, System::standard)});
  }
  return exhibit;
}

}  // namespace samepulse::pulseoblivion
