#include <fmt/core.h>

#include "reproduce/results.hpp"

namespace samepulse::reproduce {
namespace {

/// A word joiner follows an interval's hyphen, so that a narrow cell breaks before the interval.
std::string cell_text(const Cell& cell, eval::Unit unit) {
  std::string text = format_cell(cell, unit);
  const std::size_t hyphen = text.rfind('-');
  if (cell.estimate.interval && hyphen != std::string::npos) text.insert(hyphen + 1, "\u2060");
  return text;
}

eval::Table table_of(const Exhibit& exhibit) {
  if (exhibit.rows.empty()) return {};
  eval::Table table{{exhibit.row_heading}};
  for (const Column& column : exhibit.columns) table.front().push_back(column.label);
  const auto add_line = [&](const char* source, const Cells& cells) {
    if (cells.empty()) return;
    table.push_back({source});
    for (std::size_t i = 0; i < exhibit.columns.size(); ++i)
      table.back().push_back(
          cell_text(i < cells.size() ? cells[i] : Cell{}, exhibit.columns[i].unit));
  };
  for (const Row& row : exhibit.rows) {
    table.push_back({row.data.empty() ? row.label : row.label + " · " + row.data});
    add_line("printed", row.printed);
    add_line("ours, paper's method", row.paper);
    add_line("ours, default method", row.standard);
  }
  return table;
}

eval::Section section_of(const Exhibit& exhibit) {
  eval::Section section{exhibit.title,       {exhibit.method},     table_of(exhibit), {},
                        exhibit.chart_width, exhibit.chart_height, exhibit.key};
  std::ranges::copy(exhibit.trainings, std::back_inserter(section.paragraphs));
  if (!exhibit.difference.empty())
    section.paragraphs.push_back("Likely reason for a difference: " + exhibit.difference);
  for (const Chart& chart : exhibit.charts) section.charts.push_back(as_lines(chart));
  return section;
}

}  // namespace

std::string to_html(const Results& results, const Provenance& provenance) {
  eval::Page page{results.paper + ", rerun",
                  {results.citation, provenance.command,
                   fmt::format("Size: {}. Seed: {}. "
                               "In brackets: 95% intervals that resample people.",
                               name(provenance.size), provenance.seed)},
                  warnings(results, provenance.size)};
  const auto add_list = [&](const char* title, const std::vector<std::string>& items) {
    if (!items.empty()) page.sections.push_back({title, items});
  };
  std::vector<std::string> data;
  data.reserve(results.data.found.size());
  for (const DataSet& set : results.data.found) {
    data.push_back(fmt::format("{}: {} recordings of {} people, from {}", set.name,
                               set.recordings(), set.people, set.manifest));
  }
  add_list("The systems", results.systems);
  add_list("Data", data);
  add_list("Cuts at this size", results.cuts);
  for (const Exhibit& exhibit : results.exhibits) page.sections.push_back(section_of(exhibit));
  add_list("Choices that are ours", results.choices);
  add_list("Not rerun", results.not_rerun);
  return to_html(page);
}

}  // namespace samepulse::reproduce
