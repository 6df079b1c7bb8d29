#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "reproduce/results.hpp"

namespace samepulse::reproduce {
namespace {

using eval::escape_markup;

constexpr auto kStyle = R"(<style>
h2 { margin-top: 2.4rem }
table { font-size: 14px }
tbody td { border: 0; padding-block: .1rem; vertical-align: top }
tbody { border-bottom: 1px solid #d5dae1 }
tbody th { border: 0; padding-block: .1rem; vertical-align: top; font-weight: 600 }
th small { display: block; font-weight: normal }
.printed td, small { color: #5d6877 }
.default td { color: #17694b }
td small { display: block; font-size: 11px; white-space: nowrap }
.source { white-space: nowrap }
nav ul { columns: 2 24rem }
</style>
)";

std::string paragraph(const std::string& lead, const std::string& text) {
  if (text.empty()) return "";
  return fmt::format("<p><b>{}</b> {}</p>\n", lead, escape_markup(text));
}

std::string list_html(const std::string& title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n<ul>\n", title);
  for (const std::string& item : items) html += "<li>" + escape_markup(item) + "</li>\n";
  return html + "</ul>\n";
}

std::string cells_html(const Cells& cells, const std::vector<Column>& columns) {
  std::string html;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Cell cell = i < cells.size() ? cells[i] : Cell{};
    std::string text = escape_markup(format_cell(cell, columns[i].unit));
    // A spread goes under its figure, which keeps wide tables on the page.
    const auto spread = std::min(text.find(" ("), text.find(" ±"));
    if (cell.text.empty() && spread != std::string::npos)
      text.replace(spread, 1, " <small>").append("</small>");
    html += "<td>" + text + "</td>";
  }
  return html;
}

std::string row_html(const Row& row, const std::vector<Column>& columns) {
  struct Line {
    const Cells& cells;
    const char* style;
    const char* source;
  };
  const std::array lines{Line{row.printed, "printed", "printed"},
                         Line{row.paper, "paper", "ours, paper&#39;s method"},
                         Line{row.standard, "default", "ours, default method"}};
  const auto shown = std::ranges::count_if(lines, [](Line line) { return !line.cells.empty(); });
  std::string head = fmt::format("<th rowspan={}>{}<small>{}</small></th>", shown,
                                 escape_markup(row.label), escape_markup(row.data));
  std::string html = "<tbody>\n";
  for (const Line& line : lines) {
    if (line.cells.empty()) continue;
    html += fmt::format("<tr class={}>{}<td class=source>{}</td>{}</tr>\n", line.style,
                        std::exchange(head, ""), line.source, cells_html(line.cells, columns));
  }
  return html + "</tbody>\n";
}

std::string exhibit_html(const Exhibit& exhibit) {
  std::string html = fmt::format("<h2 id='{}'>{}</h2>\n<p>{}</p>\n", escape_markup(exhibit.key),
                                 escape_markup(exhibit.title), escape_markup(exhibit.method));
  if (!exhibit.rows.empty()) {
    html += fmt::format("<div class=wide><table>\n<thead><tr><th>{}</th><th></th>",
                        escape_markup(exhibit.row_heading));
    for (const Column& column : exhibit.columns)
      html += "<th>" + escape_markup(column.label) + "</th>";
    html += "</tr></thead>\n";
    for (const Row& row : exhibit.rows) html += row_html(row, exhibit.columns);
    html += "</table></div>\n";
  }
  html += paragraph("Likely reason for a difference:", exhibit.difference);
  for (const eval::Chart& chart : exhibit.charts)
    html += eval::to_svg({chart}, exhibit.chart_width, exhibit.chart_height);
  return html;
}

}  // namespace

std::string to_html(const Results& results, const Provenance& provenance) {
  std::string html = eval::page_start(results.paper + ", rerun") + kStyle;
  html += fmt::format(
      "<p>{}</p>\n<p><code>{}</code><br>Size: {}. Seed: {}. Networks train on: {}. "
      "In brackets: 95% intervals that resample people.</p>\n",
      escape_markup(results.citation), escape_markup(provenance.command), name(provenance.size),
      provenance.seed, escape_markup(provenance.device));
  for (const std::string& warning : warnings(results, provenance.size))
    html += "<p class=note>" + escape_markup(warning) + "</p>\n";

  html += "<nav><ul>\n";
  for (const Exhibit& exhibit : results.exhibits) {
    html += fmt::format("<li><a href='#{}'>{}</a></li>\n", escape_markup(exhibit.key),
                        escape_markup(exhibit.title));
  }
  html += "</ul></nav>\n";
  std::vector<std::string> data;
  data.reserve(results.data.found.size());
  for (const DataSet& set : results.data.found) {
    data.push_back(fmt::format("{}: {} recordings of {} people, from {}", set.name,
                               set.recordings(), set.people, set.manifest));
  }
  html += list_html("Data", data) + list_html("Cuts at this size", results.cuts);
  for (const Exhibit& exhibit : results.exhibits) html += exhibit_html(exhibit);
  return html + list_html("Choices that are ours", results.choices) +
         list_html("Not rerun", results.not_rerun) + "</html>\n";
}

}  // namespace samepulse::reproduce
