#include <fmt/core.h>

#include "io/words.hpp"
#include "ppgtransid/exhibits.hpp"
#include "ppgtransid/feature_classifiers.hpp"

namespace samepulse::ppgtransid {
namespace {

using reproduce::percents;
using video::CameraMethod;

/// A line of Table 2: EER, AUC and accuracy.
struct PrintedDevice {
  CameraMethod camera;
  /// Words that name such a wearable. The last line of each camera is its total.
  std::string_view words;
  Cells sitting;
  Cells standing;
};

/// Video-based rPPG is TN-rPPG, and frame-based is ME-rPPG. A finger stands beside the ring.
Cells printed_table_2(const Pairing& pairing) {
  using enum CameraMethod;
  const std::vector<PrintedDevice> lines{
      {tn_rppg, "band wrist* watch*", percents({4.67, 98.7, 96.2}), percents({9.01, 95.8, 92.5})},
      {tn_rppg, "ring finger*", percents({2.57, 99.4, 98.1}), percents({6.18, 97.8, 95.2})},
      {tn_rppg, "glasses", percents({6.99, 97.3, 94.4}), percents({7.18, 96.7, 94.4})},
      {tn_rppg, "ear*", percents({4.65, 98.6, 96.2}), percents({6.55, 97.6, 94.6})},
      {tn_rppg, "", percents({5.09, 98.7, 95.5}), percents({7.80, 97.3, 92.9})},
      {me_rppg, "band wrist* watch*", percents({5.86, 98.2, 95.2}), percents({11.5, 94.4, 90.8})},
      {me_rppg, "ring finger*", percents({3.64, 99.1, 97.2}), percents({5.98, 97.7, 95.1})},
      {me_rppg, "glasses", percents({8.55, 96.3, 93.2}), percents({11.7, 94.3, 90.9})},
      {me_rppg, "ear*", percents({6.18, 98.1, 95.4}), percents({7.92, 97.0, 93.4})},
      {me_rppg, "", percents({6.14, 98.1, 94.5}), percents({9.07, 96.6, 91.7})}};
  // Without a face, the nearest is the paper's usual token.
  const CameraMethod camera = pairing.camera.value_or(tn_rppg);
  for (const PrintedDevice& line : lines) {
    if (line.camera == camera && (line.words.empty() || io::has_word(pairing.device, line.words)))
      return by_posture(pairing.condition, line.sitting, line.standing);
  }
  return {};
}

Pick only(const Pairing& one) {
  return [&one](const Pairing& pairing) { return &pairing == &one; };
}

bool as_recorded(const Pairing& pairing) {
  return !pairing.degradation;
}

Exhibit table_2(const Bench& bench) {
  Exhibit exhibit{
      "table_2",
      "Table 2: by device, condition and camera method",
      "XGBoost, as in Table 1, and trained on the best camera method alone. The printed line is "
      "that of the nearest wearable, with the paper's face camera as the token: TN-rPPG is its "
      "video-based method and ME-rPPG its frame-based one, and a finger stands beside its ring. "
      "Any other wearable gets its total. The AUC that is printed as 9.81 is taken for 98.1.",
      "None of the public sets pairs a face with the paper's wearables. Compression harms a face's "
      "pulse, and where few segments pass (Figure 7) few windows stand behind a figure. The "
      "offsets of CogWear, AffectiveROAD and Fingercam were fitted on the signals, which flatters "
      "both methods. "
      "PBV and "
      "the camera's settings were chosen on UBFC-rPPG's videos, which flatters their rows.",
      "Token + wearable, condition",
      accuracy_columns()};
  for (const Pairing& pairing : bench.study.pairings) {
    if (!as_recorded(pairing)) continue;
    exhibit.rows.push_back(
        accuracy_row(bench, pairing.label(), only(pairing), printed_table_2(pairing)));
  }
  return exhibit;
}

Exhibit figure_7(const Bench& bench) {
  Exhibit exhibit{"figure_7",
                  "Figure 7: pass rates",
                  "The share of 12 s segments that pass the paper's screening for motion, and our "
                  "check that there is a pulse. The paper gives its own only as bars.",
                  "",
                  "Token + wearable, condition",
                  {{"token", "Token"}, {"wearable", "Wearable"}, {"pair", "Both"}}};
  for (const Pairing& pairing : bench.study.pairings) {
    if (!as_recorded(pairing)) continue;
    Row& row = exhibit.rows.emplace_back(Row{pairing.label(), pairing.data});
    for (const auto side : {&Screening::token, &Screening::wearable, &Screening::pair})
      row.paper.emplace_back(pass_rate(bench, only(pairing), side));
  }
  add_bar_chart(
      exhibit, "Pass rates", "Segments that pass",
      {{"token", &Row::paper, 0}, {"wearable", &Row::paper, 1}, {"both", &Row::paper, 2}});
  return exhibit;
}

/// Adds the token's pass rate to a row of `accuracy_columns`.
Row with_pass_rate(const Bench& bench, Row row, const Pick& pick) {
  row.paper.resize(accuracy_columns().size());
  row.paper.emplace_back(pass_rate(bench, pick, &Screening::token));
  return row;
}

std::vector<reproduce::Column> columns_with_pass_rate() {
  auto columns = accuracy_columns();
  columns.push_back({"token_pass_rate", "Token's pass rate"});
  return columns;
}

Cells printed_figure_9(const std::string& token, const std::string& condition) {
  if (io::has_word(token, "tn"))
    return by_posture(condition, printed_accuracy(95.5), printed_accuracy(92.9));
  if (io::has_word(token, "band"))
    return by_posture(condition, printed_accuracy(93.7), printed_accuracy(89.8));
  return {};
}

Exhibit figure_9(const Bench& bench) {
  Exhibit exhibit{"figure_9",
                  "Figure 9: by token",
                  "Accuracy against the token's pass rate, over all of its wearables. The paper's "
                  "text gives figures for its front camera and its band.",
                  "Each public set has its own token, wearable and people, so more than the token "
                  "differs between rows.",
                  "Token, condition",
                  columns_with_pass_rate()};
  reproduce::Chart chart{"Accuracy and pass rate",
                         {"Token's segments that pass", eval::Interval{0, 1}, eval::Scale::share},
                         {"Accuracy, best threshold", eval::Interval{0.5, 1}, eval::Scale::share}};
  for (const std::string& token : bench.study.values_of(&Pairing::token, as_recorded)) {
    const Pick has_token = [&](const Pairing& pairing) { return pairing.token == token; };
    for (const std::string& condition : bench.study.values_of(&Pairing::condition, has_token)) {
      const Pick pick = [&](const Pairing& pairing) {
        return has_token(pairing) && pairing.condition == condition;
      };
      const std::string label = fmt::format("{}, {}", token, condition);
      const Row& row = exhibit.rows.emplace_back(with_pass_rate(
          bench, accuracy_row(bench, label, pick, printed_figure_9(token, condition)), pick));
      const eval::Point point{value_of(row.paper.back().estimate),
                              value_in(row.paper, kBestColumn)};
      chart.series.push_back({.name = label, .points = {point}, .as_dots = true, .dot_size = 11});
    }
  }
  exhibit.charts.push_back(chart);
  exhibit.chart_width = 1060;
  return exhibit;
}

/// Two rows for each device or condition: with it in training, and without.
void add_unseen(const Bench& bench, std::string Pairing::* field, Exhibit& exhibit) {
  const bool is_device = field == &Pairing::device;
  const auto values = bench.study.values_of(field);
  if (values.size() < 2) return;
  for (const std::string& value : values) {
    const Pick pick = main_with(field, value);
    const Verdicts verdicts = bench.examine(
        fmt::format("XGBoost without the {} {}", is_device ? "device" : "condition", value),
        xgboost(bench.run.seed), bench.one_out.narrowed(bench.study, pick),
        [&](const Pairing& pairing) { return pairing.main && !pick(pairing); });
    const auto printed = [&](double earphone, double standing) {
      return is_device ? printed_accuracy(earphone)
                       : by_posture(value, {}, printed_accuracy(standing));
    };
    // No model of the default method is trained without a condition.
    const auto standard = [&](bool retrained) {
      if (!is_device) return decltype(accuracy_cells(bench, verdicts)){};
      return accuracy_cells(
          bench, where(bench.of(bench.standard.verdicts, pick), [&](const Verdict& verdict) {
            return bench.standard.retrained[verdict.pairing] == retrained;
          }));
    };
    const std::string data = bench.study.data_of(pick);
    exhibit.rows.push_back({value + ", in training", data, printed(96.2, 92.9),
                            accuracy_cells(bench, bench.of(bench.paper, pick)), standard(true)});
    exhibit.rows.push_back({value + ", unseen", data, printed(95.6, 92.3),
                            accuracy_cells(bench, verdicts), standard(false)});
  }
}

Exhibit figure_10(const Bench& bench) {
  Exhibit exhibit{
      "figure_10",
      "Figure 10: an unseen device or condition",
      "XGBoost is trained again without each wearable, and without each condition, and tested on "
      "the same pairs. Beside each device is the paper's largest drop, that of its earphone. The "
      "default method stands under \"unseen\" for data sets that it was never trained on.",
      "In the public sets, leaving out a wearable also leaves out its token and its people.",
      "Device or condition",
      accuracy_columns()};
  add_unseen(bench, &Pairing::device, exhibit);
  add_unseen(bench, &Pairing::condition, exhibit);
  add_bar_chart(exhibit, "XGBoost", "Accuracy",
                {{"best threshold", &Row::paper, kBestColumn},
                 {"fixed threshold", &Row::paper, kFixedColumn}});
  return exhibit;
}

Exhibit study_2(const Bench& bench) {
  Exhibit exhibit{"study_2",
                  "Study 2, by stand-ins: dimmed, cropped and shaken copies",
                  "These are edited copies of the face videos, and no new recordings. The models "
                  "are Table 1's, trained on no such copy. The printed lines are the paper's mid "
                  "position, dim light, near position and far position.",
                  "A copy has none of a real camera's automatic exposure, and shaking it turns no "
                  "head and changes no light.",
                  "Video",
                  columns_with_pass_rate()};
  struct Copy {
    std::optional<Degradation> degradation;
    double accuracy;
    double pass_rate;
  };
  for (const Copy& copy :
       {Copy{{}, 96.9, 85.8}, Copy{Degradation::dimmed, 96.6, 77.8},
        Copy{Degradation::cropped, 97.5, 79.6}, Copy{Degradation::shaken, 96.2, 66.8}}) {
    const Pick pick = [&](const Pairing& pairing) {
      return pairing.camera && pairing.degradation == copy.degradation &&
             (pairing.main || pairing.degradation);
    };
    const auto tokens = bench.study.values_of(&Pairing::token, pick);
    if (tokens.empty()) continue;
    const Cells printed = percents({NAN, NAN, copy.accuracy, NAN, NAN, NAN, NAN, copy.pass_rate});
    const std::string label = tokens.front() + (copy.degradation ? " (stand-in)" : ", as recorded");
    exhibit.rows.push_back(with_pass_rate(bench, accuracy_row(bench, label, pick, printed), pick));
    if (copy.degradation) {
      exhibit.method +=
          fmt::format(" The {} copy: {}.", name(*copy.degradation), describe(*copy.degradation));
    }
  }
  return exhibit;
}

}  // namespace

std::vector<Part> compare_devices() {
  return {{"table_2", table_2},
          {"figure_7", figure_7},
          {"figure_9", figure_9},
          {"figure_10", figure_10},
          {"study_2", study_2}};
}

}  // namespace samepulse::ppgtransid
