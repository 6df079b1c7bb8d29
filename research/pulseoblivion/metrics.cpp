#include "pulseoblivion/metrics.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <set>

#include "core/signal/statistics.hpp"

namespace samepulse::pulseoblivion {
namespace {

struct Definition {
  const char* key;
  const char* label;
  double (*value)(const Outcome&);
};

// Owners and strangers have as many windows each, so shares stand in for counts.
constexpr std::array<Definition, 8> kDefinitions{{
    {"eer", "EER", [](const Outcome& o) { return o.equal_error; }},
    {"frr", "FRR", [](const Outcome& o) { return 1 - o.owner_passed; }},
    {"far", "FAR", [](const Outcome& o) { return o.strangers_passed; }},
    {"accuracy", "Accuracy",
     [](const Outcome& o) { return (o.owner_passed + 1 - o.strangers_passed) / 2; }},
    {"f1", "F1",
     [](const Outcome& o) {
       return 2 * o.owner_passed / (o.owner_passed + o.strangers_passed + 1);
     }},
    {"precision", "Precision",
     [](const Outcome& o) {
       return o.owner_passed > 0 ? o.owner_passed / (o.owner_passed + o.strangers_passed) : 0;
     }},
    {"recall", "Recall", [](const Outcome& o) { return o.owner_passed; }},
    {"intruder_passed", "The intruder passes", [](const Outcome& o) { return o.intruder_passed; }},
}};

const Definition& definition(Metric metric) {
  return kDefinitions[static_cast<std::size_t>(metric)];
}

}  // namespace

reproduce::Column column_of(Metric metric) {
  return {definition(metric).key, definition(metric).label};
}

std::vector<reproduce::Column> columns_of(const Metrics& metrics) {
  std::vector<reproduce::Column> columns(metrics.size());
  std::ranges::transform(metrics, columns.begin(), column_of);
  return columns;
}

std::vector<double> values_of(Metric metric, const Outcomes& outcomes) {
  std::vector<double> values(outcomes.size());
  std::ranges::transform(outcomes, values.begin(), definition(metric).value);
  return values;
}

reproduce::Cells cells_of(const Metrics& metrics, const Outcomes& outcomes, const Cohort& cohort,
                          bool with_deviation) {
  reproduce::Cells cells;
  if (outcomes.empty()) return cells;
  for (const Metric metric : metrics) {
    const auto values = values_of(metric, outcomes);
    eval::Observations observations;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(values[i]))
        observations.push_back({cohort.person(outcomes[i].recording), values[i]});
    }
    cells.emplace_back(eval::ratio(cohort.set.people.size(), observations));
    if (with_deviation) cells.back().deviation = signal::moments(values).deviation;
  }
  return cells;
}

std::string describe(const Study& study, const Outcomes& outcomes, std::size_t splits) {
  std::set<std::size_t> people;
  double windows = 0;
  for (const Outcome& outcome : outcomes) {
    people.insert(study.cohort.person(outcome.recording));
    windows += outcome.windows;
  }
  // A window is tried again in every split that tests its person.
  return fmt::format("{}: {} people, {} owners' trials over {} split{}", study.name(),
                     people.size(), windows, splits, splits == 1 ? "" : "s");
}

}  // namespace samepulse::pulseoblivion
