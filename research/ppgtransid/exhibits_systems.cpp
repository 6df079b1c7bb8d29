#include <fmt/core.h>

#include "ppgtransid/exhibits.hpp"
#include "ppgtransid/feature_classifiers.hpp"
#include "reproduce/trainings.hpp"
#include "train/device.hpp"

namespace samepulse::ppgtransid {
namespace {

using reproduce::percents;

constexpr double kMebibyte = 1 << 20;
constexpr std::size_t kTimedPairs = 20;
constexpr std::size_t kRocSteps = 200;

struct System {
  std::string name;
  /// Table 1's EER, AUC and accuracy; its size; and the latency, where the text gives it.
  Cells sitting;
  Cells standing;
  double size = NAN;
  double latency_ms = NAN;
  Learner learner{};
  std::optional<Architecture> architecture{};
  Verdicts verdicts{};
  /// A network's, for the report.
  std::string trainings{};
};

/// XGBoost comes first.
std::vector<System> all_systems(const Bench& bench) {
  const std::uint64_t seed = bench.run.seed;
  return {{"XGBoost", percents({5.09, 98.7, 95.5}), percents({7.80, 97.3, 92.9}), 0.46, 9.3,
           xgboost(seed)},
          {"Random Forest", percents({5.10, 98.6, 95.4}), percents({7.93, 97.2, 92.8}), NAN, NAN,
           random_forest(seed)},
          {"SVM", percents({9.24, 96.8, 91.7}), percents({13.1, 94.0, 88.2}), 16.0, NAN,
           support_vector_machine(false)},
          {"SVM on standardised features", {}, {}, NAN, NAN, support_vector_machine(true)},
          {"Siamese-LSTM",
           percents({8.00, 96.2, 92.8}),
           percents({10.3, 95.4, 90.7}),
           12.1,
           NAN,
           {},
           Architecture::lstm},
          {"Siamese-ResNet18",
           percents({8.10, 96.6, 92.8}),
           percents({11.3, 94.9, 90.0}),
           14.8,
           NAN,
           {},
           Architecture::resnet18},
          {"Siamese-RAPID (approximation)",
           percents({5.77, 98.0, 95.1}),
           percents({8.85, 96.0, 92.3}),
           2.28,
           NAN,
           {},
           Architecture::rapid}};
}

void examine_network(const Bench& bench, System& system) {
  Protocol protocol = bench.folds;
  protocol.key += name(bench.run.size);
  const auto steps = bench.score(
      system.name,
      siamese(*system.architecture, bench.sizes.network, bench.run.seed, lab::best_device()),
      protocol);
  system.verdicts = protocol.verdicts(steps);
  system.trainings = reproduce::describe_trainings(system.name, steps);
}

std::vector<System> examine_systems(const Bench& bench) {
  std::vector<System> systems = all_systems(bench);
  systems.front().verdicts = bench.paper;
  const Protocol one_out = bench.one_out.narrowed(bench.study, is_main);
  for (System& system : std::span(systems).subspan(1)) {
    if (system.architecture) {
      examine_network(bench, system);
    } else {
      system.verdicts = bench.examine(system.name, system.learner, one_out);
    }
  }
  return systems;
}

/// Each system under each condition, and then the default method if it is wanted.
void add_rows(const Bench& bench, const std::vector<System>& systems, bool with_default,
              Exhibit& exhibit) {
  for (const System& system : systems) {
    if (system.architecture) exhibit.trainings.push_back(system.trainings);
  }
  for (const std::string& condition : bench.study.values_of(&Pairing::condition)) {
    const Pick pick = main_with(&Pairing::condition, condition);
    const std::string data = bench.study.data_of(pick);
    for (const System& system : systems) {
      exhibit.rows.push_back({system.name + ", " + condition, data,
                              by_posture(condition, system.sitting, system.standing),
                              accuracy_cells(bench, bench.of(system.verdicts, pick))});
    }
    if (!with_default) continue;
    exhibit.rows.push_back({"samepulse, " + condition,
                            data,
                            {},
                            {},
                            accuracy_cells(bench, bench.of(bench.standard.verdicts, pick))});
  }
}

Exhibit table_1(const Bench& bench) {
  Exhibit exhibit{
      "table_1",
      "Table 1: six classifiers",
      fmt::format(
          "Pairs of 6 s windows that pass the paper's screening, as many of strangers as of "
          "owners. The classifiers on features leave out one person at a time, together with the "
          "strangers who are tested against them; the networks use {} folds of people. Accuracy is "
          "balanced accuracy. The best threshold is each person's best on their own test pairs, "
          "which flatters; the fixed one is even odds. The paper's sitting stands beside still "
          "people, and its standing beside a task. Here and below, the default method makes whole "
          "attempts of up to 30 s on all of the signal, at its standard security, and a retry "
          "counts as not getting in: it trades owners for far fewer strangers.",
          bench.folds.splits.size()),
      "Other sensors, and fewer training pairs than the paper's, which costs the networks most. "
      "With few test pairs a person, the best "
      "threshold flatters more than in the paper. Where the default method is trained again, "
      "the cut in its training may cost owners.",
      "System, condition",
      accuracy_columns()};
  add_rows(bench, examine_systems(bench), true, exhibit);
  return exhibit;
}

Exhibit networks(const Bench& bench) {
  Exhibit exhibit{
      "table_1_networks",
      "Table 1 on equal terms: the networks and XGBoost",
      fmt::format("Table 1's networks, beside XGBoost on their {} folds of people and their test "
                  "pairs. Accuracy is balanced. The best threshold is each person's best on their "
                  "own test pairs, which flatters; the fixed one is even odds.",
                  bench.folds.splits.size()),
      "Other sensors, and fewer training pairs than the paper's, from fewer people.",
      "System, condition",
      accuracy_columns()};
  std::vector<System> systems = all_systems(bench);
  System trees = systems.front();
  trees.verdicts = bench.examine(trees.name, trees.learner, bench.folds);
  std::erase_if(systems, [](const System& system) { return !system.architecture; });
  for (System& system : systems) examine_network(bench, system);
  systems.insert(systems.begin(), trees);
  add_rows(bench, systems, false, exhibit);
  return exhibit;
}

/// The size in MiB, and the milliseconds for one pair, features included where it uses them.
std::vector<double> cost_of(const Bench& bench, const Learner& learner, bool uses_features) {
  const Trials training =
      training_trials(bench.study, bench.lessons, is_main, lab::People(bench.study.people));
  const auto classifier = learner(training);
  match::PaperFeatureExtractor extractor;
  std::vector<double> seconds(kTimedPairs);
  for (std::size_t i = 0; i < kTimedPairs; ++i) {
    Trial trial = training[i % training.size()];
    seconds[i] = reproduce::thread_seconds([&] {
      if (uses_features) trial.features = extractor.extract(*trial.token, *trial.wearable);
      classifier->scores({trial});
    });
  }
  return {static_cast<double>(classifier->bytes()) / kMebibyte, 1000 * signal::median(seconds)};
}

reproduce::Numbers costs_of(const Bench& bench, const System& system) {
  if (!system.architecture) {
    const auto cost = cost_of(bench, system.learner, true);
    return {{"whole", cost}, {"run", cost}};
  }
  const auto untrained = [&](NetworkSize size) {
    size.epochs = 0;
    return cost_of(bench, siamese(*system.architecture, size, bench.run.seed), false);
  };
  const auto whole = untrained({});
  return {{"whole", whole},
          {"run", bench.sizes.network == NetworkSize{} ? whole : untrained(bench.sizes.network)}};
}

Exhibit figure_6(const Bench& bench) {
  const std::vector<System> systems = examine_systems(bench);
  constexpr auto kNumber = eval::Unit::number;
  Exhibit exhibit{
      "figure_6",
      "Table 1 and Figure 6: size and latency",
      "The median processor time for one pair on one thread, with its features where they are "
      "used. Each network is sized and timed at section 4.5's size, and as it was trained here. "
      "The paper calls its sizes parameters, but they equal the MiB of 32-bit weights. Some "
      "decimal points are illegible in its text: we read 12.1 for the LSTM and 2.28 for RAPID, and "
      "leave "
      "out the forest's 198 or 19.8. Of its latencies, only XGBoost's is in the text.",
      "Another processor, and C++. A forest and an SVM grow with their training pairs, of which "
      "the paper has many more. XGBoost's size is that of its JSON.",
      "System",
      {{"size_mib", "Size, MiB", kNumber},
       {"latency_ms", "Latency, ms", kNumber},
       {"trained_size_mib", "Size as trained, MiB", kNumber},
       {"trained_latency_ms", "Latency as trained, ms", kNumber},
       {"accuracy_at_best", "Accuracy, best threshold"}}};
  const auto costs =
      bench.run.steps.keyed(name(bench.run.size))
          .each(
              "Timing", systems.size(), [&](std::size_t i) { return costs_of(bench, systems[i]); },
              bench.run.progress);
  // The LSTM is a thousand times slower than the trees, so each place is a power of ten.
  const auto place_of = [](double ms) { return std::clamp(std::log10(ms / 0.01), 0.0, 5.0); };
  reproduce::Chart chart{
      "As trained here; a larger dot is a larger model",
      {.label = "Latency, ms", .categories = {"0.01", "0.1", "1", "10", "100", "1000"}},
      {"Accuracy, best threshold", {}, eval::Scale::share}};
  for (std::size_t i = 0; i < systems.size(); ++i) {
    const System& system = systems[i];
    const std::vector<double>& whole = costs[i].at("whole");
    const std::vector<double>& run = costs[i].at("run");
    const auto best = accuracy(bench.study.people, bench.of(system.verdicts, is_main)).at_best;
    Row row{system.name, "", {}, {whole[0], whole[1], run[0], run[1], best}};
    if (!system.sitting.empty())
      row.printed = {system.size, system.latency_ms, NAN, NAN, system.sitting[kBestColumn]};
    exhibit.rows.push_back(row);
    chart.series.push_back({.name = system.name,
                            .points = {{place_of(run[1]), value_of(best)}},
                            .as_dots = true,
                            .dot_size = 6 + 7 * std::sqrt(run[0])});
    const eval::Interval range = chart.y.range.value_or(eval::Interval{1, 1});
    chart.y.range = {std::min(range.low, best.value.value_or(1) - 0.03), 1};
  }
  exhibit.method += " Data: " + bench.study.data_of(is_main) + ".";
  exhibit.charts.push_back(chart);
  exhibit.chart_width = 1060;
  return exhibit;
}

/// At each share of strangers let in, the mean over people of the most owners who can be.
std::vector<eval::Point> mean_roc(const Bench& bench, const Verdicts& verdicts) {
  auto curves = error_curves(bench.study.people, verdicts);
  std::erase_if(curves, [](const auto& curve) { return curve.empty(); });
  std::vector<eval::Point> mean;
  for (std::size_t step = 0; step <= kRocSteps && !curves.empty(); ++step) {
    eval::Point& point = mean.emplace_back(eval::Point{static_cast<double>(step) / kRocSteps});
    for (const auto& curve : curves) {
      const auto reached = std::ranges::find_if(
          curve, [&](const eval::OperatingPoint& one) { return one.false_accepts <= point.x; });
      point.y += (1 - reached->false_rejects) / static_cast<double>(curves.size());
    }
  }
  return mean;
}

reproduce::Chart roc_chart(const std::string& title) {
  const eval::Interval whole{0, 1};
  return {
      title, {"Strangers in", whole, eval::Scale::share}, {"Owners in", whole, eval::Scale::share}};
}

Exhibit roc_curves(const Bench& bench) {
  constexpr std::size_t kGrey = 5;
  Exhibit exhibit{"figures_14_15", "Figures 14 and 15: ROC curves",
                  "XGBoost's curve for each person in grey, with their mean, and the mean for each "
                  "wearable. The paper draws these for its live study; these are from Table 1's "
                  "recordings. Data: " +
                      bench.study.data_of(is_main) + "."};
  for (const std::string& condition : bench.study.values_of(&Pairing::condition)) {
    const Pick pick = main_with(&Pairing::condition, condition);
    const Verdicts paper = bench.of(bench.paper, pick);
    reproduce::Chart people = roc_chart("Each person, " + condition);
    for (const auto& curve : error_curves(bench.study.people, paper)) {
      if (curve.empty()) continue;
      reproduce::Series& line = people.series.emplace_back(
          reproduce::Series{"", {}, false, reproduce::Stroke::faint, kGrey});
      for (const eval::OperatingPoint& point : curve)
        line.points.push_back({point.false_accepts, 1 - point.false_rejects});
    }
    people.series.push_back({"mean", mean_roc(bench, paper), false, reproduce::Stroke::solid, 1});
    if (bench.run.with_default) {
      people.series.push_back({"default method's mean",
                               mean_roc(bench, bench.of(bench.standard.verdicts, pick)), false,
                               reproduce::Stroke::dashed, 2});
    }
    reproduce::Chart devices = roc_chart("Each wearable, " + condition);
    for (const std::string& device : bench.study.values_of(&Pairing::device, pick)) {
      devices.series.push_back(
          {device, mean_roc(bench, bench.of(paper, main_with(&Pairing::device, device)))});
    }
    exhibit.charts.insert(exhibit.charts.end(), {people, devices});
  }
  return exhibit;
}

}  // namespace

std::vector<Part> compare_systems() {
  return {{"table_1", table_1},
          {"table_1_networks", networks},
          {"figure_6", figure_6},
          {"figures_14_15", roc_curves}};
}

}  // namespace samepulse::ppgtransid
