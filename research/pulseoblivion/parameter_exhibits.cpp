#include <fmt/core.h>

#include "pulseoblivion/exhibits.hpp"

namespace samepulse::pulseoblivion {
namespace {

using enum Metric;
using reproduce::Cells;
using reproduce::Exhibit;
using reproduce::percents;

struct Line {
  std::string label;
  Experiment experiment;
  Cells printed;
  /// Whether the default method has this setting too.
  bool with_standard = true;
};

/// A table that changes one setting from line to line.
struct Sweep {
  std::string step;
  Metrics metrics;
  const char* printed_on;
  std::vector<Line> lines{};
  /// Adds the processor time of one split, after the metrics.
  bool timed = false;
};

Cells cells_for(const Sweep& sweep, const Study& study, const Outcomes& outcomes) {
  Cells cells = cells_of(sweep.metrics, outcomes, study.cohort);
  if (!sweep.timed || cells.empty()) return cells;
  double seconds = 0;
  for (const Outcome& outcome : outcomes) seconds += outcome.seconds;
  cells.emplace_back(seconds / static_cast<double>(study.sizes.sweep_splits));
  return cells;
}

Exhibit swept(Exhibit exhibit, const Sweep& sweep, const Studies& studies) {
  exhibit.columns = columns_of(sweep.metrics);
  if (sweep.timed) exhibit.columns.push_back({"duration_s", "Seconds", eval::Unit::number});
  std::vector<Experiment> experiments;
  for (const Line& line : sweep.lines) {
    experiments.push_back(line.experiment);
    if (line.with_standard) experiments.emplace_back(line.experiment).system = System::standard;
  }
  for (Study* study : studies) {
    const auto results = study->measure(sweep.step, experiments, study->sizes.sweep_splits);
    auto next = results.begin();
    for (const Line& line : sweep.lines) {
      const Outcomes& ours = *next++;
      const Cells standard = line.with_standard ? cells_for(sweep, *study, *next++) : Cells{};
      if (ours.empty()) continue;
      exhibit.rows.push_back({line.label, describe(*study, ours, study->sizes.sweep_splits),
                              printed_for(*study, sweep.printed_on, line.printed),
                              cells_for(sweep, *study, ours), standard});
    }
  }
  return exhibit;
}

}  // namespace

Exhibit detectors(const Studies& studies) {
  Sweep sweep{.step = "Table 4", .metrics = {accuracy, f1, far, frr}, .printed_on = kBidmc};
  sweep.timed = true;
  const auto add = [&](const char* label, Detector detector, Cells printed, double seconds) {
    printed.emplace_back(seconds);
    sweep.lines.push_back(
        {label, {.detector = detector}, printed, detector == Detector::local_outlier_factor});
  };
  add("Elliptic Envelope", Detector::elliptic_envelope, percents({88.14, 86.41, 9.83, 14.04}),
      575.49);
  add("Isolation Forest", Detector::isolation_forest, percents({87.89, 85.96, 8.23, 16.34}),
      372.20);
  add("Local outlier factor", Detector::local_outlier_factor, percents({91.49, 90.49, 5.38, 11.91}),
      18.21);
  add("One-class SVM", Detector::one_class_svm, percents({61.67, 31.23, 0.06, 80.22}), 12.98);
  return swept(
      {"table_4", "Table 4: the outlier detectors",
       "The autoencoder's embeddings under each detector, with scikit-learn's defaults, fitted "
       "again after every window that passes. Seconds are the processor time of one "
       "split; the default method's leave out its encoder.",
       "The paper's times are of Python on a Xeon Gold 6128, and its figures seem to be "
       "of one split. The one-class SVM leaves half of its own template outside by "
       "default, so it fails most owners in both.",
       "Detector"},
      sweep, studies);
}

Exhibit vote_thresholds(const Studies& studies) {
  Sweep sweep{"Table 5", {f1, accuracy, far, frr}, kBidmc};
  for (const Cells& printed :
       {percents({90.84, 88.97, 19.91, 1.28}), percents({90.89, 89.75, 16.51, 3.37}),
        percents({92.88, 92.61, 9.78, 4.75}), percents({93.71, 93.95, 5.35, 6.80}),
        percents({92.20, 92.71, 6.07, 8.62}), percents({91.68, 92.63, 3.71, 11.38}),
        percents({88.34, 90.06, 4.16, 16.27}), percents({84.94, 88.30, 1.58, 22.76}),
        percents({77.58, 83.12, 2.66, 32.45})}) {
    const double vote = static_cast<double>(sweep.lines.size() + 1) / 10;
    sweep.lines.push_back({fmt::format("{}", vote), {.vote = vote}, printed, false});
  }
  return swept({"table_5", "Table 5: the vote threshold",
                "A window passes with at least this share of inliers, and only then is it learned. "
                "The default method has no vote.",
                "The printed FAR doesn't fall steadily, which suggests a fresh split for each "
                "line; ours share their splits and strangers. The paper asks for a share that "
                "surpasses the threshold; ours may also equal it, so with 10 beats its line is our "
                "next higher one.",
                "Threshold"},
               sweep, studies);
}

Exhibit window_sizes(const Studies& studies) {
  Sweep sweep{"Table 6", {accuracy, f1, far, frr}, kBidmc};
  const auto add = [&](std::size_t beats, const Cells& printed) {
    sweep.lines.push_back({std::to_string(beats), {.window = beats}, printed, beats >= 10});
  };
  add(1, percents({89.82, 88.99, 5.64, 15.14}));
  add(5, percents({90.72, 90.18, 7.05, 11.71}));
  add(10, percents({90.09, 89.60, 8.63, 11.31}));
  add(20, percents({92.97, 92.28, 5.16, 9.05}));
  add(30, percents({93.67, 92.93, 5.00, 7.75}));
  add(60, percents({95.94, 95.35, 3.74, 4.41}));
  return swept(
      {"table_6", "Table 6: the window",
       "Beats in each vote. The default method needs 5.7 s for one embedding, so it has no "
       "figure below 10 beats.",
       "A stranger's window here is one person's run of beats. The paper samples "
       "strangers' data at random, and a long window that mixes people is easier to "
       "refuse.",
       "Beats"},
      sweep, studies);
}

Exhibit buffer_sizes(const Studies& studies) {
  Sweep sweep{"Table 7", {accuracy, f1, far, frr}, kCapnoBase};
  for (const Cells& printed :
       {percents({92.44, 92.07, 4.94, 10.21}), percents({92.45, 91.94, 4.72, 10.51}),
        percents({92.57, 91.85, 4.42, 10.62}), percents({92.01, 91.34, 5.39, 10.83}),
        percents({92.25, 91.30, 4.89, 10.94}), percents({93.00, 91.84, 3.51, 11.00})}) {
    const std::size_t beats = 15 * (sweep.lines.size() + 1);
    sweep.lines.push_back({std::to_string(beats), {.buffer = beats}, printed});
  }
  return swept({"table_7", "Table 7: the buffer",
                "Beats to enrol from. The local outlier factor takes 30 neighbours, or all other "
                "beats of a smaller template.",
                "The paper's caption names CapnoBase, but its FAR of 5% at 60 beats is that of "
                "BIDMC in its Table 2, where CapnoBase has 0.4%. So both are given here.",
                "Beats"},
               sweep, studies);
}

Exhibit recovery(const Studies& studies) {
  // The paper's FAR column is 100 less its recall, so it stands here under FRR.
  Sweep sweep{"Table 8", {f1, accuracy, precision, recall, frr, far, eer, intruder}, kBidmc};
  for (const Cells& printed : {percents({84.74, 85.05, 87.86, 87.25, 12.75, 16.96, 10.14}),
                               percents({89.48, 89.81, 93.12, 88.23, 11.77, 8.69, 9.73}),
                               percents({82.29, 81.45, 82.90, 88.30, 11.70, 24.90, 12.05}),
                               percents({87.70, 87.29, 89.92, 88.78, 11.22, 14.07, 13.05}),
                               percents({81.85, 80.78, 82.59, 88.09, 11.91, 26.03, 12.69}),
                               percents({85.67, 84.78, 86.40, 88.33, 11.67, 18.54, 15.10}),
                               percents({77.60, 74.69, 74.72, 88.41, 11.59, 38.36, 21.67}),
                               percents({83.47, 81.71, 81.57, 89.55, 10.45, 25.71, 18.95}),
                               percents({79.68, 77.63, 78.89, 88.17, 11.83, 32.38, 16.99}),
                               percents({87.41, 86.97, 89.06, 89.00, 11.00, 14.91, 13.56})}) {
    const std::size_t tenths = sweep.lines.size() / 2 + 1;
    const bool updates = sweep.lines.size() % 2 == 1;
    sweep.lines.push_back({fmt::format("{}0%, {}", tenths, updates ? "updating" : "not updating"),
                           {.updates = updates, .corruption = static_cast<double>(tenths) / 10},
                           printed});
  }
  return swept({"table_8", "Table 8: recovery from a stranger's beats in the template",
                "The end of the buffer is replaced by beats of one stranger, the intruder. FAR is "
                "of random strangers, as in the paper. The last column is ours: how often that "
                "intruder's own later windows pass. The paper's FAR and FRR columns are exchanged "
                "here, since its FAR is 100 less its recall.",
                "The paper doesn't say whose beats corrupt the template, or how many people's. "
                "Updating only adds beats, so the intruder's stay in it.",
                "Corruption"},
               sweep, studies);
}

}  // namespace samepulse::pulseoblivion
