#include <fmt/core.h>

#include <numeric>

#include "ppgtransid/exhibits.hpp"
#include "ppgtransid/feature_classifiers.hpp"
#include "reproduce/tsne.hpp"
#include "sim/draws.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::size_t kFeatures = match::kPaperFeatureNames.size();
// Figure 4's.
constexpr std::size_t kTsnePeople = 5;
constexpr std::size_t kTsnePairs = 640;
constexpr double kTsneOffsetS = 60;

/// The tests as they are, and then once for each feature, with that one shuffled among them.
Protocol with_shuffled_copies(const Protocol& protocol, std::uint64_t seed) {
  Protocol copies = protocol;
  for (std::size_t feature = 0; feature < kFeatures; ++feature) {
    Trials donors = protocol.tests;
    sim::Draws(seed, feature).shuffle(donors);
    for (std::size_t i = 0; i < donors.size(); ++i)
      copies.tests.emplace_back(protocol.tests[i]).features[feature] = donors[i].features[feature];
  }
  return copies;
}

/// For each feature, the AUC that is lost when it is shuffled.
std::vector<double> importances(const Bench& bench, const Verdicts& of_copies) {
  const std::size_t size = of_copies.size() / (kFeatures + 1);
  const auto area = [&](std::size_t copy) {
    const auto part = std::span(of_copies).subspan(copy * size, size);
    return value_of(accuracy(bench.study.people, {part.begin(), part.end()}).area_under_roc);
  };
  std::vector<double> lost(kFeatures, area(0));
  for (std::size_t feature = 0; feature < kFeatures; ++feature) lost[feature] -= area(feature + 1);
  return lost;
}

double rank_of(const std::vector<double>& values, std::size_t index) {
  return static_cast<double>(
      1 + std::ranges::count_if(values, [&](double value) { return value > values[index]; }));
}

Exhibit section_4_4(const Bench& bench) {
  constexpr auto kCount = eval::Unit::count;
  Exhibit exhibit{
      "section_4_4",
      "Section 4.4: ranking and ablation of the features",
      "Each classifier ranks a feature by the AUC that it loses on people it never saw when that "
      "feature is shuffled; the SVM's are standardised. Rows go by the mean rank. Then XGBoost is "
      "trained again without each one. The paper prints only the loss without its least important "
      "feature. Data: " +
          bench.study.data_of(is_main) + ".",
      "Many features overlap, and Pearson and cosine are all but one, so losing any one costs "
      "little. Differences of a few tenths of a point are within this data's noise: it can't "
      "confirm that every feature is needed.",
      "Feature",
      {{"rank_xgboost", "Rank, XGBoost", kCount},
       {"rank_forest", "Rank, Random Forest", kCount},
       {"rank_svm", "Rank, SVM", kCount},
       {"accuracy_at_best", "Accuracy without it, best threshold"},
       {"accuracy_at_fixed", "Accuracy without it, fixed threshold"}}};
  const std::uint64_t seed = bench.run.seed;
  const Protocol protocol = bench.sizes.ranks_features_by_folds
                                ? bench.folds
                                : bench.one_out.narrowed(bench.study, is_main);
  const Protocol copies = with_shuffled_copies(protocol, seed);
  reproduce::Chart chart{
      "Importance", {"AUC lost when it is shuffled", {}, eval::Scale::share}, {""}};
  std::vector<std::vector<double>> lost;
  for (const auto& [name, learner] : {std::pair("XGBoost", xgboost(seed)),
                                      {"Random Forest", random_forest(seed)},
                                      {"SVM", support_vector_machine(true)}}) {
    lost.push_back(
        importances(bench, bench.examine(fmt::format("Ranking by {}", name), learner, copies)));
    chart.bars.push_back({name, {}});
  }
  if (std::isnan(lost[0][0])) return exhibit;

  const auto add_row = [&](const std::string& label, std::optional<std::size_t> feature) {
    Row& row = exhibit.rows.emplace_back(Row{label, ""});
    for (const auto& values : lost)
      row.paper.emplace_back(feature ? rank_of(values, *feature) : NAN);
    const Accuracy figures = accuracy(
        bench.study.people, bench.examine("Ablation: " + label, xgboost(seed, feature), protocol));
    row.paper.insert(row.paper.end(), {figures.at_best, figures.at_fixed});
  };
  std::multimap<double, std::size_t> by_rank;
  for (std::size_t i = 0; i < kFeatures; ++i)
    by_rank.emplace(rank_of(lost[0], i) + rank_of(lost[1], i) + rank_of(lost[2], i), i);
  add_row("none left out", std::nullopt);
  for (const auto& entry : by_rank) {
    const std::size_t feature = entry.second;
    for (std::size_t i = 0; i < lost.size(); ++i) {
      chart.bars[i].points.push_back(
          {lost[i][feature], static_cast<double>(chart.y.categories.size())});
    }
    add_row(chart.y.categories.emplace_back(match::kPaperFeatureNames[feature]), feature);
  }
  exhibit.rows.front().printed = reproduce::percents({NAN, NAN, NAN, 95.5});
  exhibit.rows.back().printed = reproduce::percents({NAN, NAN, NAN, 95.3});
  exhibit.charts.push_back(chart);
  exhibit.chart_width = 1060;
  exhibit.chart_height = 640;
  return exhibit;
}

/// Five people at random, from among those with replays if there are any.
lab::People tsne_people(const Bench& bench) {
  std::vector<std::size_t> order(bench.study.people);
  std::iota(order.begin(), order.end(), 0);
  sim::Draws(bench.run.seed, kTsnePeople).shuffle(order);
  lab::People replayed(order.size());
  for (const Trial& trial : bench.one_out.tests) {
    if (trial.offset_s == kTsneOffsetS) replayed[trial.owner] = true;
  }
  if (std::ranges::count(replayed, true) > 0)
    std::erase_if(order, [&](std::size_t person) { return !replayed[person]; });
  lab::People chosen(bench.study.people);
  for (std::size_t i = 0; i < std::min(kTsnePeople, order.size()); ++i) chosen[order[i]] = true;
  return chosen;
}

reproduce::Matrix standardised(const Trials& trials) {
  reproduce::Matrix points{kFeatures, std::vector<float>(trials.size() * kFeatures)};
  std::vector<double> column(trials.size());
  for (std::size_t feature = 0; feature < kFeatures; ++feature) {
    for (std::size_t i = 0; i < trials.size(); ++i) column[i] = trials[i].features[feature];
    signal::standardise(column);
    for (std::size_t i = 0; i < trials.size(); ++i)
      points.values[i * kFeatures + feature] = static_cast<float>(column[i]);
  }
  return points;
}

Exhibit figure_4(const Bench& bench) {
  Exhibit exhibit{"figure_4", "Figure 4: t-SNE of the features",
                  "Up to 640 pairs of five people, with each feature standardised. Data: " +
                      bench.study.data_of(is_main) + "."};
  const lab::People people = tsne_people(bench);
  const auto draw = [&](Role role) {
    Trials trials = bench.one_out.tests;
    std::erase_if(trials, [&](const Trial& trial) {
      return trial.role != role || !people[trial.owner] ||
             !bench.study.pairings[trial.pairing].main ||
             (role == Role::replay && trial.offset_s != kTsneOffsetS);
    });
    sim::Draws(bench.run.seed, trials.size()).shuffle(trials);
    trials.resize(std::min(trials.size(), kTsnePairs / 2));
    return trials;
  };
  for (const Role other : {Role::stranger, Role::replay}) {
    Trials trials = draw(other);
    const Trials owners = draw(Role::owner);
    if (std::min(trials.size(), owners.size()) < 2) continue;
    trials.insert(trials.end(), owners.begin(), owners.end());
    const auto places = reproduce::tsne(
        standardised(trials), {.iterations = bench.sizes.tsne_iterations, .seed = bench.run.seed});
    const std::string name = other == Role::stranger ? "two people" : "one person, 60 s apart";
    reproduce::Chart chart{
        other == Role::stranger ? "(a) Owners and strangers" : "(b) Owners and replays",
        {"t-SNE 1"},
        {"t-SNE 2"},
        {{"one person, at once", {}, true}, {name, {}, true}}};
    for (std::size_t i = 0; i < trials.size(); ++i)
      chart.series[trials[i].role == Role::owner ? 0 : 1].points.push_back(places[i]);
    exhibit.charts.push_back(chart);
  }
  return exhibit;
}

}  // namespace

std::vector<Part> study_features() {
  return {{"section_4_4", section_4_4}, {"figure_4", figure_4}};
}

}  // namespace samepulse::ppgtransid
