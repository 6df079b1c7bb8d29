#include "ppgtransid/tables.hpp"

#include "io/words.hpp"

namespace samepulse::ppgtransid {

std::vector<reproduce::Column> accuracy_columns() {
  return {{"eer", "EER"},
          {"auc", "AUC"},
          {"accuracy_at_best", "Accuracy, best threshold"},
          {"accuracy_at_fixed", "Accuracy, fixed threshold"},
          {"owners_in", "Owners in"},
          {"strangers_in", "Strangers in"},
          {"owner_trials", "Owners' trials", eval::Unit::count}};
}

Cells accuracy_cells(const Bench& bench, const Verdicts& verdicts) {
  const std::size_t people = bench.study.people;
  const std::size_t owners = count(verdicts, Role::owner);
  if (owners == 0) return {};
  const Accuracy figures = accuracy(people, verdicts);
  return {figures.equal_error_rate,
          figures.area_under_roc,
          figures.at_best,
          figures.at_fixed,
          accepted(people, verdicts, Role::owner),
          accepted(people, verdicts, Role::stranger),
          static_cast<double>(owners)};
}

Row accuracy_row(const Bench& bench, const std::string& label, const Pick& pick, Cells printed) {
  return {label, bench.study.data_of(pick), std::move(printed),
          accuracy_cells(bench, bench.of(bench.paper, pick)),
          accuracy_cells(bench, bench.of(bench.standard.verdicts, pick))};
}

Cells printed_accuracy(double percent) {
  return reproduce::percents({NAN, NAN, percent});
}

Cells by_posture(const std::string& condition, Cells sitting, Cells standing) {
  const std::string word = io::lower(condition);
  if (io::among(word, "still rest resting sitting seated unstated")) return sitting;
  if (io::among(word, "task standing")) return standing;
  return {};
}

eval::Estimate pass_rate(const Bench& bench, const Pick& pick, bool Screening::* side) {
  eval::Observations passing;
  for (std::size_t i = 0; i < bench.windows.size(); ++i) {
    if (!pick(bench.study.pairings[i])) continue;
    for (const Screening& segment : bench.windows[i].screenings)
      passing.push_back({segment.person, segment.*side ? 1.0 : 0.0});
  }
  return eval::ratio(bench.study.people, passing);
}

double value_of(const eval::Estimate& estimate) {
  return estimate.value.value_or(NAN);
}

double value_in(const Cells& cells, std::size_t column) {
  return column < cells.size() ? value_of(cells[column].estimate) : NAN;
}

void add_bar_chart(Exhibit& exhibit, const std::string& title, const std::string& measure,
                   const std::vector<Bar>& bars) {
  if (exhibit.rows.empty()) return;
  reproduce::Chart chart{title, {measure, eval::Interval{0, 1}, eval::Scale::share}, {""}};
  for (const Row& row : exhibit.rows) chart.y.categories.push_back(row.label);
  for (const Bar& bar : bars) {
    reproduce::Series& series = chart.bars.emplace_back(reproduce::Series{bar.name, {}});
    for (const Row& row : exhibit.rows) {
      series.points.push_back(
          {value_in(row.*bar.source, bar.column), static_cast<double>(series.points.size())});
    }
  }
  exhibit.charts.push_back(chart);
  exhibit.chart_width = 1060;
  exhibit.chart_height = 110 + static_cast<int>(exhibit.rows.size() * (12 + 9 * bars.size()));
}

}  // namespace samepulse::ppgtransid
