#include "eval/trial_list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "io/csv_cell.hpp"
#include "io/input_error.hpp"
#include "io/words.hpp"

namespace samepulse::eval {
namespace {

using io::text_cell;

std::string time_cell(std::optional<double> time_s) {
  return time_s ? fmt::format("{:.1f}", *time_s) : "";
}

/// What a row says of a trial's end.
struct Ending {
  std::string_view outcome;
  std::string reason{};
  /// From the join.
  std::optional<double> after_s{};
};

Ending ending_of(const Trial& trial) {
  if (!trial.scene || !trial.outcome.is_built) return {"not_built"};
  const Story& story = trial.stories.guarded;
  const double join_s = trial.scene->join_s;
  if (!trial.outcome.counts) {
    const session::Event last = story.at(join_s);
    const bool is_open = outcome_of(story, join_s).counts;
    return {"left_out", is_open ? "second_not_open" : std::string(code(last.reason)),
            is_open ? std::nullopt : std::optional(last.time_s - join_s)};
  }
  if (const auto& lock = trial.outcome.lock)
    return {name(lock->state), std::string(code(lock->reason)), lock->time_s};
  const session::Event last = story.at(HUGE_VAL);
  return {name(last.state), std::string(code(last.reason))};
}

/// Such as "812.4 stranger | 1920.0 off_skin", in the recording's own seconds.
std::string locks_of(const Trial& trial, double first_s) {
  std::vector<std::string> locks;
  for (const session::Event& event : trial.stories.guarded.events) {
    if (event.state == session::State::locked)
      locks.push_back(fmt::format("{:.1f} {}", event.time_s - first_s, code(event.reason)));
  }
  return fmt::to_string(fmt::join(locks, " | "));
}

std::string row_of(const GuardSet& set, const Trial& trial) {
  const GuardRecording& owner = set.recordings[trial.recording];
  const GuardRecording& other = set.recordings[trial.other_recording.value_or(trial.recording)];
  const Ending ending = ending_of(trial);
  std::vector cells{text_cell(set.label(owner.person)),
                    text_cell(owner.session),
                    text_cell(owner.device),
                    text_cell(owner.condition),
                    trial.stranger ? text_cell(set.label(other.person)) : "",
                    trial.stranger ? text_cell(other.session) : "",
                    std::string(ending.outcome),
                    ending.reason,
                    time_cell(ending.after_s)};
  if (trial.scene) {
    const Scene& scene = *trial.scene;
    const double start_s = scene.script.start_s();
    const bool may_regain = scene.away_s > 0 && trial.outcome.counts;
    cells.insert(cells.end(),
                 {may_regain ? time_cell(trial.outcome.regained_s) : "",
                  time_cell(start_s - owner.track.start_s()), time_cell(scene.join_s - start_s),
                  scene.other_from_s ? time_cell(*scene.other_from_s - other.track.start_s()) : "",
                  text_cell(locks_of(trial, start_s)), text_cell(scene.detail)});
  } else {
    cells.insert(cells.end(), 6, "");
  }
  return fmt::to_string(fmt::join(cells, ","));
}

/// Its values are written in full, and its times count from `start_s`.
class RecordingText {
 public:
  RecordingText(const Track& track, double start_s, const std::string& id)
      : sensor_(track.sensor()), start_s_(start_s) {
    const bool simulated = track.info().format.starts_with("simulated");
    text_ = fmt::format("# {}trial {} of samepulse eval guard\ntime",
                        simulated ? "Simulated by samepulse, not a real person: " : "The ", id);
    for (std::size_t i = 0; i < sensor_.channels; ++i)
      text_ += sensor_.channels == 1 ? ",ppg" : fmt::format(",ppg{}", i + 1);
    if (sensor_.others.motion) text_ += ",acc_x,acc_y,acc_z";
    if (sensor_.others.conductance) text_ += ",eda";
    if (sensor_.others.temperature) text_ += ",temp";
    if (sensor_.others.on_skin) text_ += ",on_skin";
    text_ += '\n';
  }

  void add(const Frame& frame) {
    fmt::format_to(std::back_inserter(text_), "{:.6f}", std::max(0.0, frame.time_s - start_s_));
    for (std::size_t i = 0; i < sensor_.channels; ++i) add_cell(true, frame.pulse[i]);
    for (const float axis : frame.motion) add_cell(sensor_.others.motion, axis);
    add_cell(sensor_.others.conductance, frame.contact.conductance);
    add_cell(sensor_.others.temperature, frame.contact.temperature);
    add_cell(sensor_.others.on_skin, frame.contact.on_skin);
    text_ += '\n';
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  template <typename Value>
  void add_cell(bool is_declared, Value value) {
    if (is_declared) text_ += std::isnan(value) ? "," : fmt::format(",{}", value);
  }

  Sensor sensor_;
  double start_s_;
  std::string text_;
};

void add_polarity(std::vector<std::string>& flags, const std::string& flag, Polarity polarity) {
  if (polarity != Polarity::automatic)
    flags.insert(flags.end(), {flag, polarity == Polarity::up ? "up" : "down"});
}

}  // namespace

std::string trial_list_header() {
  return "id,kind,method,person,session,device,condition,stranger,stranger_session,outcome,reason,"
         "after_s,trusted_after_s,from_s,join_s,stranger_from_s,locks,detail\n";
}

std::string list_trials(const GuardSuite& suite, const std::string& method) {
  std::string text;
  for (const auto& [batch, trials] : suite.played()) {
    const GuardSet& set = suite.run_of(batch).plan.set;
    for (std::size_t i = 0; i < trials.size(); ++i)
      text +=
          fmt::format("{0}-{1},{0},{2},{3}\n", batch.name(), i + 1, method, row_of(set, trials[i]));
  }
  return text;
}

WrittenTrial write_trial(const GuardSuite& suite, const std::string& id) {
  const std::size_t dash = id.rfind('-');
  const auto batch = Batch::named(id.substr(0, dash));
  std::size_t number = 0;
  const char* const end = id.data() + id.size();
  if (!batch || std::from_chars(id.data() + dash + 1, end, number).ptr != end) {
    throw io::InputError(
        fmt::format("'{}' is no trial's id, such as swap-1: --list gives them", io::printable(id)));
  }
  const GuardRun run = suite.run_of(*batch);
  Trials trials = run.plan_trials(batch->scenario, suite.count_of(*batch));
  if (number == 0 || number > trials.size()) {
    throw io::InputError(
        fmt::format("there is no trial {}: this data has {} of its kind. Give the same manifests "
                    "and flags as for --list",
                    id, trials.size()));
  }
  Trial& trial = trials[number - 1];
  if (!trial.scene) {
    throw io::InputError(fmt::format(
        "{} can't be built: its recordings are too short, or it needs --take-offs", id));
  }

  const GuardRecording& owner = run.plan.set.recordings[trial.recording];
  const Track& beside =
      run.plan.set.recordings[owner.partner ? owner.partner->index : trial.recording].track;
  const double start_s = trial.scene->script.start_s();
  const double join_s = trial.scene->join_s - start_s;
  RecordingText first(owner.track, start_s, id);
  RecordingText second(beside, start_s, id);
  run.play_trial(batch->scenario, trial, [&](const Frame& frame, bool of_second) {
    (of_second ? second : first).add(frame);
  });

  const Ending ending = ending_of(trial);
  WrittenTrial written{first.text(),
                       owner.partner ? second.text() : "",
                       {},
                       fmt::format("{} ({})", ending.outcome, ending.reason)};
  if (ending.after_s) written.outcome += fmt::format(" at {:.1f} s", join_s + *ending.after_s);
  if (join_s > 0) written.outcome += fmt::format(", and the join is at {:.1f} s", join_s);
  add_polarity(written.flags, "--polarity", owner.track.sensor().polarity);
  if (beside.sensor().polarity != owner.track.sensor().polarity)
    add_polarity(written.flags, "--second-polarity", beside.sensor().polarity);
  if (run.duty)
    written.flags.insert(written.flags.end(), {"--pauses", fmt::format("{}", run.duty->off_s)});
  if (plays_whole(batch->scenario)) written.flags.emplace_back("--keep-going");
  return written;
}

}  // namespace samepulse::eval
