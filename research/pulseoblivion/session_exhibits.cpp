#include <fmt/core.h>

#include <set>

#include "core/signal/statistics.hpp"
#include "pulseoblivion/exhibits.hpp"
#include "pulseoblivion/kernel_density.hpp"

namespace samepulse::pulseoblivion {
namespace {

using enum Metric;
using reproduce::Cells;
using reproduce::Exhibit;
using reproduce::percents;

/// Scott's width is 0 when every recording has the same figure.
constexpr double kNarrowestKernel = 0.01;
constexpr double kDayS = 86'400;

struct Systems {
  Outcomes baseline;
  Outcomes autoencoder;
  Outcomes standard;
};

Systems three_systems(Study& study, const std::string& label = "") {
  const auto outcomes = study.measure(
      label, {{System::baseline}, {System::autoencoder}, {System::standard}}, study.sizes.splits);
  return {outcomes[0], outcomes[1], outcomes[2]};
}

Cells with_deviations(Cells means, const Cells& deviations) {
  for (std::size_t i = 0; i < means.size(); ++i) means[i].deviation = deviations[i].estimate.value;
  return means;
}

/// The baseline's line, and the autoencoder's.
std::pair<Cells, Cells> printed_table_2(const Study& study) {
  if (study.name() == kCapnoBase) {
    return {with_deviations(percents({2.1, 18.8, 0.5, 90.3, 85.0, 98.8, 80.1}),
                            percents({4.8, 28.3, 1.7, 13.5, 24.3, 5.1, 28.4})),
            with_deviations(percents({2.0, 13.2, 0.4, 93.5, 91.3, 99.5, 86.7}),
                            percents({4.8, 19.0, 1.9, 8.9, 13.7, 2.0, 19.0}))};
  }
  if (study.name() != kBidmc) return {};
  return {with_deviations(percents({8.1, 11.8, 8.0, 90.2, 89.6, 93.6, 88.1}),
                          percents({12.7, 14.3, 18.2, 12.0, 12.1, 13.4, 14.4})),
          with_deviations(percents({5.8, 11.7, 4.9, 91.8, 91.0, 95.9, 88.3}),
                          percents({11.3, 14.5, 14.8, 11.2, 12.0, 11.3, 14.5}))};
}

void add_density(reproduce::Chart& chart, const std::string& name,
                 const std::vector<double>& values) {
  const double bandwidth = std::max(scott_bandwidth(values), kNarrowestKernel);
  reproduce::Series& series = chart.series.emplace_back(reproduce::Series{name, {}});
  for (int step = 0; step <= 120; ++step) {
    const double at = std::lerp(chart.x.range->low, chart.x.range->high, step / 120.0);
    series.points.push_back({at, kernel_density(values, bandwidth, at)});
  }
}

/// ", a median of 4 days apart", where the recordings have calendar times.
std::string describe_gap(const Cohort& cohort, const Outcomes& outcomes) {
  std::map<std::size_t, double> by_recording;
  for (const Outcome& outcome : outcomes) {
    const auto later = cohort.start_s(outcome.recording);
    const auto first = cohort.start_s(*cohort.first_visit(outcome.recording));
    if (later && first) by_recording[outcome.recording] = (*later - *first) / kDayS;
  }
  std::vector<double> days;
  days.reserve(by_recording.size());
  for (const auto& [recording, gap] : by_recording) days.push_back(gap);
  return days.empty() ? "" : fmt::format("; a median of {:.0f} days apart", signal::median(days));
}

}  // namespace

Exhibit baseline_check(const Studies& studies) {
  const Metrics metrics{eer, accuracy, far, frr};
  Exhibit exhibit{
      "section_4b2",
      "Section IV-B2: the baseline's own check",
      "The baseline, wavelets with kernel PCA, enrols from the first half of each recording, which "
      "is the 240 s that Table 9 "
      "gives for it, and never updates. The paper compares its own rerun with the 1.31% and 99.84% "
      "of Karimian et al.",
      "The paper doesn't describe this protocol. Here the test beats come after the enrolled ones, "
      "the threshold is fixed, and the features are fitted to other people. Enrolling from beats "
      "drawn across the whole recording would hide the drift that fails owners here.",
      "Encoder",
      columns_of(metrics)};
  for (Study* study : studies) {
    const auto outcomes = study->measure(
        "Section IV-B2",
        {{.system = System::baseline, .enrolment = Enrolment::first_half, .updates = false},
         {.system = System::standard, .enrolment = Enrolment::first_half, .updates = false}},
        study->sizes.splits);
    if (outcomes[0].empty()) continue;
    exhibit.rows.push_back({"Baseline", describe(*study, outcomes[0], study->sizes.splits),
                            printed_for(*study, kCapnoBase, percents({1.46, 98.95})),
                            cells_of(metrics, outcomes[0], study->cohort),
                            cells_of(metrics, outcomes[1], study->cohort)});
  }
  return exhibit;
}

Exhibit single_session(const Studies& studies) {
  const Metrics metrics{eer, frr, far, accuracy, f1, precision, recall};
  Exhibit exhibit{
      "table_2",
      "Table 2: one session",
      "The baseline is wavelets with kernel PCA. "
      "Half of the people train the encoder, and the others test it. Each recording enrols from 60 "
      "beats. Its later windows of 10 beats are the owner's trials, and each is met by a window of "
      "a random stranger. Figures are means over recordings and splits, with their standard "
      "deviation after ±. The default method meets the same windows, with its shipped model and "
      "without its sum of evidence over time.",
      "The paper gives neither its beat window, nor its scaling, nor its share of training people. "
      "Our filter runs forward only, and beats are divided by the size of the enrolled ones, as in "
      "a live session. The paper takes BIDMC's 53 records as 53 people; they are of 46.",
      "Encoder",
      columns_of(metrics)};
  for (Study* study : studies) {
    const Systems systems = three_systems(*study, "Table 2");
    if (systems.autoencoder.empty()) continue;
    const auto cells = [&](const Outcomes& of) {
      return cells_of(metrics, of, study->cohort, true);
    };
    const auto printed = printed_table_2(*study);
    const std::string data = describe(*study, systems.autoencoder, study->sizes.splits);
    exhibit.rows.push_back({"Baseline", data, printed.first, cells(systems.baseline)});
    exhibit.rows.push_back(
        {"Autoencoder", data, printed.second, cells(systems.autoencoder), cells(systems.standard)});
    exhibit.trainings.push_back(study->trainings());
  }
  return exhibit;
}

Exhibit densities(const Studies& studies) {
  Exhibit exhibit{"figures_8_9", "Figures 8 and 9: how Table 2's figures are spread",
                  "Gaussian kernel density estimates over recordings and splits, with Scott's "
                  "width but at least one point. The paper finds the autoencoder denser than the "
                  "baseline at a low EER, and at a high F1 and accuracy."};
  exhibit.chart_width = 356;
  exhibit.chart_height = 300;
  for (Study* study : studies) {
    const Systems systems = three_systems(*study);
    if (systems.autoencoder.empty()) continue;
    for (const Metric metric : {eer, f1, accuracy}) {
      const eval::Interval range = metric == eer ? eval::Interval{0, 0.4} : eval::Interval{0.4, 1};
      reproduce::Chart chart{
          study->name(), {column_of(metric).label, range, eval::Scale::share}, {"Density"}};
      add_density(chart, "baseline", values_of(metric, systems.baseline));
      add_density(chart, "autoencoder", values_of(metric, systems.autoencoder));
      exhibit.charts.push_back(chart);
    }
  }
  return exhibit;
}

Exhibit by_device_and_condition(const Studies& studies) {
  const Metrics metrics{eer, frr, far, accuracy, f1};
  Exhibit exhibit{"table_2_groups",
                  "Table 2 by device and condition",
                  "The autoencoder's trials of Table 2, by the manifest's columns. The paper has "
                  "no such table.",
                  "",
                  "Group",
                  columns_of(metrics)};
  for (Study* study : studies) {
    const Systems systems = three_systems(*study);
    const auto add_groups = [&](const std::string& column, const std::vector<std::string>& names) {
      for (const std::string& name : std::set(names.begin(), names.end())) {
        const auto within = [&](Outcomes outcomes) {
          std::erase_if(outcomes, [&](const Outcome& one) { return names[one.recording] != name; });
          return outcomes;
        };
        const Outcomes group = within(systems.autoencoder);
        if (name.empty() || group.empty() || group.size() == systems.autoencoder.size()) continue;
        exhibit.rows.push_back({fmt::format("{}: {}", column, name),
                                describe(*study, group, study->sizes.splits),
                                {},
                                cells_of(metrics, group, study->cohort),
                                cells_of(metrics, within(systems.standard), study->cohort)});
      }
    };
    add_groups("Device", study->cohort.data.devices);
    add_groups("Condition", study->cohort.data.conditions);
  }
  return exhibit;
}

Exhibit repeat_visits(const Studies& studies) {
  const Metrics metrics{eer, accuracy, f1, frr, far};
  Exhibit exhibit{
      "table_3",
      "Table 3: a later session",
      "Both rows judge the same windows of each person's later sessions. One enrols 30 beats of "
      "that session. The other keeps the template that the first session ended with, and goes on "
      "updating it. The printed figures are on BioSec2: the paper's own, and for a kept template "
      "those that it quotes from Hwang et al., whose system is another.",
      "BioSec2 has 100 people's fingertips, 17 days apart. Its stand-ins are of wrists, where the "
      "pulse is far noisier. CogWear has six repeat visitors with a watch at 25 Hz, and five or "
      "six "
      "people to train the encoder. MEFAR's people wore an E4 band for a morning's sitting and an "
      "evening's.",
      "Template",
      columns_of(metrics)};
  for (Study* study : studies) {
    const bool stands_in = study->name() == kCogWear || study->name() == kMefar;
    for (const Enrolment enrolment : {Enrolment::each_visit, Enrolment::first_visit}) {
      const bool fresh = enrolment == Enrolment::each_visit;
      const auto outcomes =
          study->measure(fresh ? "Table 3, fresh" : "Table 3, kept",
                         {{.enrolment = enrolment, .buffer = 30},
                          {.system = System::standard, .enrolment = enrolment, .buffer = 30}},
                         study->sizes.splits);
      if (outcomes[0].empty()) continue;
      if (fresh) exhibit.trainings.push_back(study->trainings());
      const Cells printed = fresh ? percents({2.7, 95.9, 95.9, 1.2, 6.3}) : percents({12.9, 87.1});
      exhibit.rows.push_back({fresh ? "Enrolled afresh" : "Kept from the first session",
                              describe(*study, outcomes[0], study->sizes.splits) +
                                  describe_gap(study->cohort, outcomes[0]),
                              stands_in ? printed : Cells{},
                              cells_of(metrics, outcomes[0], study->cohort),
                              cells_of(metrics, outcomes[1], study->cohort)});
    }
  }
  return exhibit;
}

}  // namespace samepulse::pulseoblivion
