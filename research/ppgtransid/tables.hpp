#pragma once

#include "ppgtransid/bench.hpp"
#include "reproduce/results.hpp"

/// What the exhibits' tables and charts share.
namespace samepulse::ppgtransid {

using reproduce::Cells;
using reproduce::Exhibit;
using reproduce::Row;

/// Section 5.4's three metrics, and then what the fixed threshold gives.
std::vector<reproduce::Column> accuracy_columns();
inline constexpr std::size_t kBestColumn = 2;
inline constexpr std::size_t kFixedColumn = 3;
/// None if no owner was judged.
Cells accuracy_cells(const Bench& bench, const Verdicts& verdicts);
/// Both main methods on the chosen pairings.
Row accuracy_row(const Bench& bench, const std::string& label, const Pick& pick, Cells printed);

/// For `accuracy_columns`, where the paper gives only its balanced accuracy.
Cells printed_accuracy(double percent);
/// The paper's sitting figures stand beside a still or unstated condition, and its standing ones
/// beside a task. Other conditions get none.
Cells by_posture(const std::string& condition, Cells sitting, Cells standing);

/// The share of the chosen pairings' segments that pass the screening on that side.
eval::Estimate pass_rate(const Bench& bench, const Pick& pick, bool Screening::* side);

/// NaN where there is no figure, which leaves a point out of its chart.
double value_of(const eval::Estimate& estimate);
double value_in(const Cells& cells, std::size_t column);

/// Sideways bars of shares, with a category for each row. `bars` says which cell each one shows.
struct Bar {
  std::string name;
  Cells Row::* source;
  std::size_t column;
};
void add_bar_chart(Exhibit& exhibit, const std::string& title, const std::string& measure,
                   const std::vector<Bar>& bars);

}  // namespace samepulse::ppgtransid
