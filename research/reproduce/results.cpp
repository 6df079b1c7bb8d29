#include "reproduce/results.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/input_error.hpp"

namespace samepulse::reproduce {

Cell::Cell(double value) {
  if (std::isfinite(value)) estimate.value = value;
}

Cell::Cell(const eval::Estimate& figure) : estimate(figure) {
  if (figure.interval && figure.interval->low == figure.interval->high) estimate.interval.reset();
}

Cells percents(std::initializer_list<double> values) {
  Cells cells;
  // In millionths, so that 93.5 is 0.935 in JSON and not a neighbour of it.
  for (const double value : values) cells.emplace_back(std::round(value * 1e4) / 1e6);
  return cells;
}

void check_exhibits(const Run& run, const std::vector<std::string>& keys) {
  for (const std::string& key : run.only) {
    if (std::ranges::count(keys, key) == 0) {
      throw io::InputError(
          fmt::format("--only {}: this paper's exhibits are {}", key, fmt::join(keys, ", ")));
    }
  }
}

std::vector<std::string> warnings(const Results& results, Size size) {
  std::vector<std::string> lines;
  for (const DataSet& set : results.data.found) {
    if (set.simulated) {
      lines.push_back(
          set.name + ": this is simulated data, so its figures say nothing of accuracy on people.");
    }
  }
  if (size < Size::full) {
    lines.push_back(fmt::format(
        "This is a {} run. It shows that every system works; quote the figures of a full one.",
        name(size)));
  }
  for (const PublicSet& set : results.data.missing) lines.push_back(describe_missing(set));
  lines.insert(lines.end(), results.notes.begin(), results.notes.end());
  return lines;
}

std::string format_cell(const Cell& cell, eval::Unit unit) {
  if (!cell.text.empty()) return cell.text;
  std::string text = eval::format_figure({"", "", unit, cell.estimate});
  if (!cell.deviation) return text;
  return unit == eval::Unit::share ? fmt::format("{} ±{:.1f}", text, 100 * *cell.deviation)
                                   : fmt::format("{} ±{:.2f}", text, *cell.deviation);
}

}  // namespace samepulse::reproduce
