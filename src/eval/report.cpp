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

bool is_nothing_for_all(const Report& report, const std::string& key) {
  for (const MethodReport& method : report.methods) {
    for (const Group& group : method.groups) {
      const auto figure = std::ranges::find(group.figures, key, &Figure::key);
      if (figure != group.figures.end() && figure->estimate.value.value_or(0) != 0) return false;
    }
  }
  return true;
}

/// The methods side by side.
Table figure_table(const Report& report) {
  Table table{{""}};
  for (const MethodReport& method : report.methods) table.front().push_back(method.method);
  for (std::size_t column = 0; column < report.methods.size(); ++column) {
    for (const Group& group : report.methods[column].groups) {
      for (const Figure& figure : group.figures) {
        if (figure.is_part && is_nothing_for_all(report, figure.key)) continue;
        row_under(table, group.name, figure.label)[column + 1] = format_figure(figure);
      }
    }
  }
  return table;
}

Table table_of(const std::string& corner, const std::vector<Group>& rows) {
  Table table{{corner}};
  for (const Figure& figure : rows.front().figures) table.front().push_back(figure.label);
  for (const Group& row : rows) {
    table.push_back({row.name});
    for (const Figure& figure : row.figures) table.back().push_back(format_figure(figure));
  }
  return table;
}

/// With the rows across if there are fewer of them than figures, which keeps it narrow.
Table listing_table(const Listing& listing) {
  Table table = table_of("", listing.rows);
  if (table.size() >= table.front().size()) return table;
  Table turned(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) turned[i].push_back(row[i]);
  }
  return turned;
}

/// Each row starts a line.
std::string aligned(const Table& table) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line = row.size() == 1 ? "\n" + row.front() : "";
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i)
      line += fmt::format("  {:<{}}", row[i], widths[i]);
    text += "\n" + line.substr(0, line.find_last_not_of(' ') + 1);
  }
  return text;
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

void add_rows(Json& object, const Listing& listing) {
  for (const Group& group : listing.rows) {
    Json row{{listing.column, group.name}};
    add_figures(row, group.figures);
    object[listing.key].push_back(row);
  }
}

}  // namespace

Group& MethodReport::row_of(const std::string& column, const std::string& name) {
  auto listing = std::ranges::find(listings, column, &Listing::column);
  if (listing == listings.end())
    listing = listings.insert(listing, {column + "s", "Each " + column, column});
  const auto row = std::ranges::find(listing->rows, name, &Group::name);
  return row != listing->rows.end() ? *row : listing->rows.emplace_back(Group{name, {}});
}

std::string format_figure(const Figure& figure) {
  if (!figure.word.empty()) return figure.word;
  const auto& [value, interval] = figure.estimate;
  if (!value) return "-";
  std::string text = format_number(*value, figure.unit);
  if (figure.unit == Unit::share) text += "%";
  if (figure.unit == Unit::seconds && std::isfinite(*value)) text += " s";
  if (!interval) return text;
  const double high = figure.unit == Unit::share ? std::min(interval->high, 1.0) : interval->high;
  return fmt::format("{} ({}{}{})", text, format_number(interval->low, figure.unit),
                     interval->low < 0 ? " to " : "-", format_number(high, figure.unit));
}

std::string to_text(const Report& report) {
  std::string text = fmt::format("{}: {}. In brackets: 95% intervals over people.\n{}", report.job,
                                 describe_data(report), aligned(figure_table(report)));
  for (const MethodReport& method : report.methods) {
    for (const Listing& listing : method.listings) {
      text += fmt::format("\n\n{}: {}{}", listing.title, method.method,
                          aligned(listing_table(listing)));
    }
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
    for (const Listing& listing : method.listings)
      page.sections.push_back({listing.title + ": " + method.method, {}, listing_table(listing)});
    if (method.people.empty()) continue;
    page.sections.push_back(
        {"Each person: " + method.method, {}, table_of("Person", method.people)});
  }
  return to_html(page);
}

void add_figure(Json& object, const Figure& figure) {
  const auto& [value, interval] = figure.estimate;
  object[figure.key] = value ? Json(*value) : Json();
  if (value && figure.unit == Unit::count) object[figure.key] = static_cast<std::size_t>(*value);
  if (!figure.word.empty()) object[figure.key] = figure.word;
  if (interval) object[figure.key + "_interval"] = {interval->low, interval->high};
}

std::string to_json(const Report& report) {
  Json root{{"job", report.job}, {"manifests", report.manifests}};
  add_figures(root, report.data);
  for (const MethodReport& method : report.methods) {
    Json& figures = root["methods"][method.method];
    for (const Group& group : method.groups) add_figures(figures, group.figures);
    add_rows(figures, {"people", "", "person", method.people});
    for (const Listing& listing : method.listings) add_rows(figures, listing);
  }
  root["notes"] = report.notes;
  return root.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace samepulse::eval
