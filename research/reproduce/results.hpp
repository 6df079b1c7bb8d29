#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "eval/report.hpp"
#include "reproduce/chart.hpp"
#include "reproduce/data_sets.hpp"

namespace samepulse::reproduce {

/// One cell of a table: empty, a number, or words.
struct Cell {
  Cell() = default;
  /// A number that isn't finite makes an empty cell.
  Cell(double value);
  /// Where everyone has the same figure, resampling them shows nothing: that interval is left out.
  Cell(const eval::Estimate& figure);
  Cell(std::string words) : text(std::move(words)) {}

  eval::Estimate estimate{};
  /// Shown after ±, where a paper gives a standard deviation.
  std::optional<double> deviation{};
  std::string text{};
};
/// In the order of the columns. It may stop short.
using Cells = std::vector<Cell>;

/// Shares, typed as a paper prints them. NaN makes an empty cell.
Cells percents(std::initializer_list<double> values);

struct Column {
  /// Its name in JSON.
  std::string key;
  std::string label;
  eval::Unit unit = eval::Unit::share;
};

/// Up to three lines of a table. Those without cells are left out.
struct Row {
  std::string label;
  /// The data set behind our figures.
  std::string data;
  Cells printed{};
  /// Ours, by the paper's method and by samepulse's default one.
  Cells paper{};
  Cells standard{};
};

/// One of a paper's tables or figures, or both. One without rows and charts is left out.
struct Exhibit {
  /// Its name in JSON and its anchor in the page: "table_2".
  std::string key;
  std::string title;
  /// How it was measured, and on how much.
  std::string method;
  /// The likely reason for a difference from the printed figures.
  std::string difference{};
  /// Heads the rows' labels.
  std::string row_heading{};
  std::vector<Column> columns{};
  std::vector<Row> rows{};
  std::vector<Chart> charts{};
  /// Of each chart, in pixels. Two of 530 fit side by side, or one of 1060.
  int chart_width = 530;
  int chart_height = 380;
  /// How its networks' training went.
  std::vector<std::string> trainings{};
};

struct Results {
  /// The paper's name, and its citation.
  std::string paper;
  std::string citation;
  DataSets data;
  std::vector<Exhibit> exhibits{};
  /// Where this size does less than the paper: repetitions, epochs, a network's size.
  std::vector<std::string> cuts{};
  /// Where the paper is silent, what we chose.
  std::vector<std::string> choices{};
  /// What can't be rerun, or couldn't on this data, and why.
  std::vector<std::string> not_rerun{};
  /// More warnings, such as of missing weights.
  std::vector<std::string> notes{};
  /// What the names of the systems stand for.
  std::vector<std::string> systems{};
};

/// How a report was made.
struct Provenance {
  std::string command;
  Size size = Size::full;
  std::uint64_t seed = 1;
};

/// Throws `io::InputError` if the run asks for an exhibit that isn't among these.
void check_exhibits(const Run& run, const std::vector<std::string>& keys);

/// What a reader must know first: simulated data, a small size, missing data sets.
std::vector<std::string> warnings(const Results& results, Size size);

std::string format_cell(const Cell& cell, eval::Unit unit);
/// One page that loads nothing.
std::string to_html(const Results& results, const Provenance& provenance);
std::string to_json(const Results& results, const Provenance& provenance);

}  // namespace samepulse::reproduce
