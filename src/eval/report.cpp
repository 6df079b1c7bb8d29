#include "eval/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace samepulse::eval {
namespace {

std::string format_number(double value, Unit unit) {
  if (!std::isfinite(value)) return "never";
  if (unit == Unit::count) return fmt::format("{:.0f}", value);
  if (unit == Unit::seconds) return fmt::format("{:.1f}", value);
  if (unit == Unit::number) return fmt::format("{:.2f}", value);
  return fmt::format("{:.{}f}", 100 * value, value < 0.01 ? 2 : 1);
}

/// The row that starts with `first` under a heading, which is added if it is missing.
std::vector<std::string>& row_under(Table& table, const std::string& heading,
                                    const std::string& first) {
  auto row = std::ranges::find(table, std::vector{heading});
  if (row == table.end()) row = table.insert(row, {heading});
  for (++row; row != table.end() && row->size() > 1; ++row) {
    if (row->front() == first) return *row;
  }
  std::vector<std::string> cells(table.front().size(), "-");
  cells.front() = first;
  return *table.insert(row, cells);
}

/// "42 people, 42 recordings, 5.6 hours"
std::string describe_data(const Report& report) {
  std::string text;
  for (const Figure& figure : report.data) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", format_figure(figure), figure.label);
  }
  return text;
}

/// The methods side by side.
Table figure_table(const Report& report) {
  Table table{{""}};
  for (const MethodReport& method : report.methods) table.front().push_back(method.method);
  for (std::size_t column = 0; column < report.methods.size(); ++column) {
    for (const Group& group : report.methods[column].groups) {
      for (const Figure& figure : group.figures)
        row_under(table, group.name, figure.label)[column + 1] = format_figure(figure);
    }
  }
  return table;
}

Table people_table(const std::vector<Group>& people) {
  Table table{{"Person"}};
  for (const Figure& figure : people.front().figures) table.front().push_back(figure.label);
  for (const Group& person : people) {
    table.push_back({person.name});
    for (const Figure& figure : person.figures) table.back().push_back(format_figure(figure));
  }
  return table;
}

std::vector<Chart> merged_charts(const Report& report) {
  std::vector<Chart> charts;
  for (const MethodReport& method : report.methods) {
    for (const Chart& chart : method.charts) {
      auto merged = std::ranges::find(charts, chart.title, &Chart::title);
      if (merged == charts.end()) merged = charts.insert(merged, {chart.title, chart.x, chart.y});
      for (Series series : chart.series) {
        series.name = method.method + (series.name.empty() ? "" : ", " + series.name);
        merged->series.push_back(series);
      }
    }
  }
  return charts;
}

using Json = nlohmann::ordered_json;

void add_figures(Json& object, const std::vector<Figure>& figures) {
  for (const Figure& figure : figures) add_figure(object, figure);
}

}  // namespace

std::string format_figure(const Figure& figure) {
  const auto& [value, interval] = figure.estimate;
  if (!value) return "-";
  std::string text = format_number(*value, figure.unit);
  if (figure.unit == Unit::share) text += "%";
  if (figure.unit == Unit::seconds && std::isfinite(*value)) text += " s";
  if (!interval) return text;
  const double high = figure.unit == Unit::share ? std::min(interval->high, 1.0) : interval->high;
  return fmt::format("{} ({}-{})", text, format_number(interval->low, figure.unit),
                     format_number(high, figure.unit));
}

std::string to_text(const Report& report) {
  const Table table = figure_table(report);
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = fmt::format("{}: {}. In brackets: 95% intervals over people.\n", report.job,
                                 describe_data(report));
  for (const auto& row : table) {
    std::string line = row.size() == 1 ? "\n" + row.front() : "";
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i)
      line += fmt::format("  {:<{}}", row[i], widths[i]);
    text += "\n" + line.substr(0, line.find_last_not_of(' ') + 1);
  }
  for (const std::string& note : report.notes) text += "\n\n" + note;
  return text;
}

std::string to_html(const Report& report) {
  Page page{"samepulse eval " + report.job,
            {fmt::format("{}", fmt::join(report.manifests, ", ")),
             describe_data(report) + ". In brackets: 95% intervals that resample people."},
            report.notes,
            {{"Figures", {}, figure_table(report)}}};
  const auto charts = merged_charts(report);
  if (!charts.empty()) page.sections.push_back({"Curves", {}, {}, charts});
  for (const MethodReport& method : report.methods) {
    if (!method.people.empty())
      page.sections.push_back({"Each person: " + method.method, {}, people_table(method.people)});
  }
  return to_html(page);
}

void add_figure(Json& object, const Figure& figure) {
  const auto& [value, interval] = figure.estimate;
  object[figure.key] = value ? Json(*value) : Json();
  if (value && figure.unit == Unit::count) object[figure.key] = static_cast<std::size_t>(*value);
  if (interval) object[figure.key + "_interval"] = {interval->low, interval->high};
}

std::string to_json(const Report& report) {
  Json root{{"job", report.job}, {"manifests", report.manifests}};
  add_figures(root, report.data);
  for (const MethodReport& method : report.methods) {
    Json& figures = root["methods"][method.method];
    for (const Group& group : method.groups) add_figures(figures, group.figures);
    for (const Group& person : method.people) {
      Json row{{"person", person.name}};
      add_figures(row, person.figures);
      figures["people"].push_back(row);
    }
  }
  root["notes"] = report.notes;
  return root.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace samepulse::eval
