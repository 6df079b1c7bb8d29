#include <fmt/core.h>

#include <map>
#include <set>

#include "ppgtransid/exhibits.hpp"
#include "ppgtransid/feature_classifiers.hpp"

namespace samepulse::ppgtransid {
namespace {

/// Recordings with calendar times that are closer than this are of one day.
constexpr double kAnotherDayS = 12 * 3600;

/// As the paper scores replays: as if they were the owner's, against strangers.
Cells replay_cells(const Bench& bench, const Verdicts& verdicts, double offset_s) {
  const Role role = offset_s == 0 ? Role::owner : Role::replay;
  Verdicts kept = where(verdicts, [&](const Verdict& verdict) {
    return verdict.role == Role::stranger || (verdict.role == role && verdict.offset_s == offset_s);
  });
  for (Verdict& verdict : kept) {
    if (verdict.role == role) verdict.role = Role::owner;
  }
  const std::size_t replays = count(kept, Role::owner);
  if (replays == 0) return {};
  const Accuracy figures = accuracy(bench.study.people, kept);
  return {figures.at_best, figures.at_fixed, accepted(bench.study.people, kept, Role::owner),
          static_cast<double>(replays)};
}

/// The data sets that are long enough for replays of this age.
std::string data_at(const Bench& bench, const Verdicts& verdicts, double offset_s) {
  return bench.study.data_of([&](const Pairing& pairing) {
    return std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
      return verdict.offset_s == offset_s && &bench.study.pairings[verdict.pairing] == &pairing;
    });
  });
}

eval::Axis share_axis(const std::string& label, double lowest) {
  return {label, eval::Interval{lowest, 1}, eval::Scale::share};
}

void add_point(reproduce::Series& series, double x, const Cells& cells, std::size_t column) {
  if (const double y = value_in(cells, column); std::isfinite(y)) series.points.push_back({x, y});
}

/// Adds a condition's line, and dots of its colour for the printed figures if there are any.
void add_lines(reproduce::Chart& chart, std::size_t colour, reproduce::Series ours,
               reproduce::Series beside) {
  ours.colour = beside.colour = colour;
  chart.series.push_back(ours);
  if (!beside.points.empty()) chart.series.push_back(beside);
}

Exhibit figure_8(const Bench& bench) {
  Exhibit exhibit{
      "figure_8",
      "Figure 8: replays",
      "The owner's own wearable, from some seconds before the token. The paper counts replays as "
      "owners, so its accuracy falls towards 50% as they fail. Beside it is what matters to a "
      "user: the share accepted at the fixed threshold. The printed 70.4% implies at least 41%. "
      "The default method's replays come from 10, 30 and 60 s before or after.",
      "A heart keeps its rate for minutes, and most of the features see only that. A recording "
      "shorter than the offset gives no replay, so the people differ between rows.",
      "Offset, condition",
      {{"accuracy_at_best", "Accuracy, best threshold"},
       {"accuracy_at_fixed", "Accuracy, fixed threshold"},
       {"accepted", "Accepted"},
       {"trials", "Trials", eval::Unit::count}}};
  std::vector<double> offsets_s{0};
  offsets_s.insert(offsets_s.end(), kReplayOffsetsS.begin(), kReplayOffsetsS.end());
  reproduce::Chart accuracies{
      "Replays counted as owners", {"Offset, s"}, share_axis("Accuracy, best threshold", 0.5)};
  for (const double offset_s : offsets_s)
    accuracies.x.categories.push_back(fmt::format("{}", offset_s));
  reproduce::Chart shares{"Replays accepted", accuracies.x, share_axis("Accepted", 0)};

  std::size_t colour = 0;
  for (const std::string& condition : bench.study.values_of(&Pairing::condition)) {
    const Pick pick = main_with(&Pairing::condition, condition);
    const Verdicts paper = bench.of(bench.paper, pick);
    const Verdicts standard = bench.of(bench.standard.verdicts, pick);
    reproduce::Series ours{condition, {}};
    reproduce::Series printed{"printed (dots)", {}, true};
    reproduce::Series let_in{"XGBoost, " + condition, {}};
    reproduce::Series by_default{"default (dots), " + condition, {}, true};
    for (std::size_t i = 0; i < offsets_s.size(); ++i) {
      const double offset_s = offsets_s[i];
      Row row{fmt::format("{} s{}, {}", offset_s, i == 0 ? " (the owner)" : "", condition),
              data_at(bench, paper, offset_s),
              {},
              replay_cells(bench, paper, offset_s),
              replay_cells(bench, standard, offset_s)};
      using reproduce::percents;
      if (offset_s == 0) row.printed = by_posture(condition, percents({95.5}), percents({92.9}));
      if (offset_s == 60) row.printed = by_posture(condition, percents({70.4}), percents({66.2}));
      const auto place = static_cast<double>(i);
      add_point(ours, place, row.paper, 0);
      add_point(printed, place, row.printed, 0);
      add_point(let_in, place, row.paper, 2);
      add_point(by_default, place, row.standard, 2);
      exhibit.rows.push_back(row);
    }
    add_lines(accuracies, colour, ours, printed);
    add_lines(shares, colour++, let_in, by_default);
  }
  exhibit.charts = {accuracies, shares};
  return exhibit;
}

Verdicts examine_shorter(const Bench& bench, int seconds) {
  const std::size_t samples = signal::samples_in(seconds, signal::kSegmentRateHz);
  if (samples == match::kWindowSamples) return bench.paper;
  std::vector<Lesson> lessons = bench.lessons;
  Protocol protocol = bench.one_out.narrowed(bench.study, is_main);
  extract_features(lessons, samples);
  extract_features(protocol.tests, samples);
  return bench.examine(fmt::format("XGBoost on {} s", seconds), xgboost(bench.run.seed), protocol,
                       is_main, &lessons);
}

/// The default method, had it been stopped early. Its scores are those of whole attempts, so only
/// the fixed threshold's figures hold.
Cells stopped_after(const Bench& bench, Verdicts verdicts, int seconds) {
  for (Verdict& verdict : verdicts)
    verdict.accepted = verdict.accepted && verdict.after_s <= seconds;
  Cells cells = accuracy_cells(bench, verdicts);
  if (!cells.empty()) std::fill_n(cells.begin(), kFixedColumn, reproduce::Cell{});
  return cells;
}

Exhibit figure_11(const Bench& bench) {
  Exhibit exhibit{"figure_11",
                  "Figure 11: windows of 3 to 6 s",
                  "XGBoost is trained and tested on the start of each window. The default method "
                  "first tests at 6 s, so its rows give what it has accepted by a given time.",
                  "Each window is still cut from a 12 s segment that was filtered and screened "
                  "whole, which helps the short ones.",
                  "Length, condition",
                  accuracy_columns()};
  std::map<int, Verdicts> by_length;
  for (const int seconds : {3, 4, 5, 6}) by_length[seconds] = examine_shorter(bench, seconds);
  reproduce::Chart chart{"Accuracy by the window's length",
                         {"Window, s", {}, eval::Scale::linear, {"3", "4", "5", "6"}},
                         {"Accuracy, best threshold", {}, eval::Scale::share}};
  std::size_t colour = 0;
  for (const std::string& condition : bench.study.values_of(&Pairing::condition)) {
    const Pick pick = main_with(&Pairing::condition, condition);
    const std::string data = bench.study.data_of(pick);
    reproduce::Series ours{condition, {}};
    reproduce::Series printed{"printed (dots)", {}, true};
    for (const auto& [seconds, verdicts] : by_length) {
      Row row{fmt::format("{} s, {}", seconds, condition),
              data,
              {},
              accuracy_cells(bench, bench.of(verdicts, pick))};
      if (seconds == 3)
        row.printed = by_posture(condition, printed_accuracy(90.8), printed_accuracy(86.3));
      if (seconds == 6)
        row.printed = by_posture(condition, printed_accuracy(95.5), printed_accuracy(92.9));
      add_point(ours, seconds - 3, row.paper, kBestColumn);
      add_point(printed, seconds - 3, row.printed, kBestColumn);
      exhibit.rows.push_back(row);
    }
    add_lines(chart, colour++, ours, printed);
    for (const int seconds : {7, 15, 30}) {
      exhibit.rows.push_back(
          {fmt::format("By {} s, {}", seconds, condition),
           data,
           {},
           {},
           stopped_after(bench, bench.of(bench.standard.verdicts, pick), seconds)});
    }
  }
  exhibit.charts.push_back(chart);
  return exhibit;
}

std::optional<double> calendar_start_s(const eval::MatchRecording& recording) {
  const auto& offset_s = recording.wearable.info().calendar_offset_s;
  return offset_s ? std::optional(*offset_s + recording.wearable.start_s()) : std::nullopt;
}

/// Whether a recording is of a later day than another of its person's. Without calendar times,
/// each session is a day, in the manifest's order.
bool is_later(const eval::MatchSet& set, std::size_t index) {
  const eval::MatchRecording& recording = set.recordings[index];
  const auto start_s = calendar_start_s(recording);
  const auto first = std::ranges::find(set.recordings, recording.person, &eval::Origin::person);
  if (!start_s) return recording.session != first->session;
  return std::ranges::any_of(set.recordings, [&](const eval::MatchRecording& other) {
    return other.person == recording.person &&
           calendar_start_s(other).value_or(HUGE_VAL) + kAnotherDayS < *start_s;
  });
}

Exhibit another_day(const Bench& bench) {
  Exhibit exhibit{"section_5_13",
                  "Section 5.13: another day",
                  "The people who came back with the same device and condition, each judged by a "
                  "model that never saw them on either day. Days go by calendar times, or else by "
                  "the manifest's order of sessions.",
                  "The paper's three people came back after three months, and CogWear's after days "
                  "or weeks; AffectiveROAD's drives have no dates. Neither method keeps a "
                  "template, so only the signal's quality differs.",
                  "Day",
                  accuracy_columns()};
  std::set<std::pair<std::size_t, std::size_t>> later;
  std::set<std::pair<std::size_t, std::size_t>> came_back;
  std::set<const Pairing*> used;
  for (std::size_t i = 0; i < bench.study.pairings.size(); ++i) {
    const Pairing& pairing = bench.study.pairings[i];
    for (std::size_t recording = 0; recording < pairing.set.recordings.size(); ++recording) {
      if (!pairing.main || !is_later(pairing.set, recording)) continue;
      later.emplace(i, recording);
      came_back.emplace(i, pairing.set.recordings[recording].person);
      used.insert(&pairing);
    }
  }
  if (later.empty()) return exhibit;
  const std::string data =
      bench.study.data_of([&](const Pairing& pairing) { return used.contains(&pairing); });
  for (const bool second : {false, true}) {
    const auto on_that_day = [&](const Verdict& verdict) {
      return came_back.contains({verdict.pairing, verdict.owner}) &&
             later.contains({verdict.pairing, verdict.recording}) == second;
    };
    exhibit.rows.push_back({second ? "A later day" : "The first day", data,
                            printed_accuracy(second ? 95.1 : 95.3),
                            accuracy_cells(bench, where(bench.paper, on_that_day)),
                            accuracy_cells(bench, where(bench.standard.verdicts, on_that_day))});
  }
  return exhibit;
}

}  // namespace

std::vector<Part> vary_time() {
  return {{"figure_8", figure_8}, {"figure_11", figure_11}, {"section_5_13", another_day}};
}

}  // namespace samepulse::ppgtransid
