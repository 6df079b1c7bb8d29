#include "ppgtransid/exhibits.hpp"

namespace samepulse::ppgtransid {
namespace {

reproduce::Cell with_deviation(double mean, double deviation) {
  reproduce::Cell cell(mean);
  cell.deviation = deviation;
  return cell;
}

/// The mean and deviation, over people, of each one's mean of a feature.
reproduce::Cell similarity(const Bench& bench, const Pick& pick, Role role, std::string_view name) {
  const auto feature = static_cast<std::size_t>(std::ranges::find(match::kPaperFeatureNames, name) -
                                                match::kPaperFeatureNames.begin());
  std::vector<std::vector<double>> values(bench.study.people);
  for (const Trial& trial : bench.one_out.tests) {
    if (trial.role == role && pick(bench.study.pairings[trial.pairing]))
      values[trial.owner].push_back(trial.features[feature]);
  }
  std::vector<double> means;
  for (const std::vector<double>& own : values) {
    if (!own.empty()) means.push_back(signal::mean(own));
  }
  if (means.empty()) return {};
  const signal::Moments spread = signal::moments(means);
  return with_deviation(spread.mean, spread.deviation);
}

/// All main pairings, and then each data set's where there are several.
std::vector<Pick> whole_and_parts(const Study& study) {
  std::vector<Pick> picks{is_main};
  const auto sets = study.values_of(&Pairing::data);
  for (const std::string& data : sets) {
    if (sets.size() > 1) picks.push_back(main_with(&Pairing::data, data));
  }
  return picks;
}

Exhibit section_3_2(const Bench& bench) {
  constexpr auto kNumber = eval::Unit::number;
  Exhibit exhibit{"section_3_2",
                  "Section 3.2: correlation and coherence",
                  "Of Table 1's test pairs: the mean over people, with their standard deviation.",
                  "At no lag, two people's pulses correlate by about 0, so the printed 0.50 must "
                  "have been taken at the best lag or as a magnitude; it stands under the best "
                  "lag. Coherence depends on the length of Welch's segments, which the paper "
                  "doesn't give.",
                  "Pairs",
                  {{"pearson", "Pearson, no lag", kNumber},
                   {"best_correlation", "Correlation, best lag", kNumber},
                   {"coherence", "Coherence", kNumber}}};
  for (const Pick& pick : whole_and_parts(bench.study)) {
    for (const Role role : {Role::owner, Role::stranger}) {
      Row row{role == Role::owner ? "Within a person" : "Between people",
              bench.study.data_of(pick)};
      for (const reproduce::Column& column : exhibit.columns)
        row.paper.push_back(similarity(bench, pick, role, column.key));
      exhibit.rows.push_back(row);
    }
  }
  exhibit.rows[0].printed = {NAN, with_deviation(0.830, 0.070), with_deviation(0.743, 0.071)};
  exhibit.rows[1].printed = {NAN, with_deviation(0.501, 0.007), with_deviation(0.326, 0.053)};
  return exhibit;
}

Exhibit section_3_3(const Bench& bench) {
  Exhibit exhibit{"section_3_3",
                  "Section 3.3: mimicry, as strangers at the owner's heart rate",
                  "Strangers whose wearable shows a heart rate within 5 bpm of the owner's, at the "
                  "fixed threshold. The paper found that people can't match a rate at will, and "
                  "prints no figure; but some have it by chance.",
                  "",
                  "Strangers",
                  {{"strangers_in", "Any stranger in"},
                   {"mimics_in", "Within 5 bpm, in"},
                   {"mimic_trials", "Trials within 5 bpm", eval::Unit::count}}};
  for (const Pick& pick : whole_and_parts(bench.study)) {
    const auto cells = [&](const Verdicts& all) -> Cells {
      if (all.empty()) return {};
      const Verdicts verdicts = bench.of(all, pick);
      return {accepted(bench.study.people, verdicts, Role::stranger),
              accepted(bench.study.people, verdicts, Role::mimic),
              static_cast<double>(count(verdicts, Role::mimic))};
    };
    exhibit.rows.push_back({exhibit.rows.empty() ? "All" : "Of one data set",
                            bench.study.data_of(pick),
                            {},
                            cells(bench.paper),
                            cells(bench.standard.verdicts)});
  }
  return exhibit;
}

}  // namespace

std::vector<Part> compare_people() {
  return {{"section_3_2", section_3_2}, {"section_3_3", section_3_3}};
}

}  // namespace samepulse::ppgtransid
