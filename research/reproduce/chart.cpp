#include "reproduce/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace samepulse::reproduce {
namespace {

using eval::Interval;
using eval::Point;
using Lines = std::vector<eval::Series>;

constexpr Point kBreak{NAN, NAN};

void add_line(eval::Series& series, Point from, Point to) {
  series.points.insert(series.points.end(), {from, to, kBreak});
}

void add_rectangle(eval::Series& series, Interval x, Interval y) {
  series.points.insert(
      series.points.end(),
      {{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}, {x.low, y.low}, kBreak});
}

std::string filled(double opacity, const char* colour = "currentColor") {
  return fmt::format("stroke:none;fill:{};fill-opacity:{:.2f}", colour, opacity);
}

std::string sign_of(Stroke stroke) {
  return stroke == Stroke::solid ? "●" : stroke == Stroke::dashed ? "╍" : "○";
}

/// One of several bars that share a category.
struct Slot {
  std::size_t index;
  std::size_t count;

  /// The part of the category's width that it takes.
  [[nodiscard]] Interval within(double category) const {
    const double width = 0.8 / static_cast<double>(count);
    const double start = category - 0.4 + width * static_cast<double>(index);
    return {start + width / 20, start + width - width / 20};
  }
};

void add_bars(Lines& lines, const Series& series, std::size_t colour, Slot slot, bool sideways) {
  const double opacity = series.stroke == Stroke::solid ? 0.9 : 0.4;
  eval::Series bars{series.name, {}, false, colour, filled(opacity), sign_of(series.stroke)};
  eval::Series whiskers{"", {}, false, colour, "stroke:#1c2430;stroke-width:1"};
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const auto [x, y] = series.points[i];
    if (!std::isfinite(x) || !std::isfinite(y)) continue;
    const Interval across = slot.within(sideways ? y : x);
    add_rectangle(bars, across, {0, sideways ? x : y});
    if (i >= series.spread.size()) continue;
    const double middle = (across.low + across.high) / 2;
    add_line(whiskers, {middle, series.spread[i].low}, {middle, series.spread[i].high});
  }
  for (eval::Series* part : {&bars, &whiskers}) {
    if (sideways) {
      for (Point& point : part->points) std::swap(point.x, point.y);
    }
    lines.push_back(*part);
  }
}

void add_series(Lines& lines, const Series& series, std::size_t colour) {
  eval::Series spread{"", {}, false, colour, series.as_dots ? "stroke-width:1" : filled(0.16)};
  for (std::size_t i = 0; i < std::min(series.points.size(), series.spread.size()); ++i) {
    const Point low{series.points[i].x, series.spread[i].low};
    const Point high{series.points[i].x, series.spread[i].high};
    if (!std::isfinite(low.x + low.y + high.y)) continue;
    if (series.as_dots) {
      add_line(spread, low, high);
    } else {
      // A band's outline runs back along its lower edge, and forward along its upper.
      spread.points.insert(spread.points.begin(), low);
      spread.points.push_back(high);
    }
  }
  if (!spread.points.empty()) lines.push_back(spread);

  std::string style = series.stroke == Stroke::dashed  ? "stroke-dasharray:5 5;"
                      : series.stroke == Stroke::faint ? "stroke-opacity:0.3;"
                                                       : "";
  if (series.dot_size) style += fmt::format("stroke-width:{}", *series.dot_size);
  lines.push_back(
      {series.name, series.points, series.as_dots, colour, style, sign_of(series.stroke)});
}

/// Gives an axis of numbers that has no range one that holds the lines. Bars start at its edge.
void fit(eval::Axis& axis, const Lines& lines, double Point::* coordinate, bool has_bars) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const eval::Series& line : lines) {
    for (const Point& point : line.points) {
      if (const double value = point.*coordinate; std::isfinite(value))
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  const auto [low, high] = range;
  if (axis.range || !axis.categories.empty() || low > high) return;
  const double margin = (high - low) / 20;
  axis.range = has_bars ? Interval{1.05 * low, 1.05 * high} : Interval{low - margin, high + margin};
}

Lines heat_cells(const std::vector<Point>& heat, Interval height) {
  Lines cells;
  const double half = heat.size() < 2 ? 0.5 : (heat[1].x - heat[0].x) / 2;
  for (const auto [x, strength] : heat) {
    if (!(strength > 0)) continue;
    cells.push_back({"", {}, false, 0, filled(0.6 * std::min(strength, 1.0), "#f08a24")});
    add_rectangle(cells.back(), {x - half, x + half}, height);
  }
  return cells;
}

}  // namespace

eval::Chart as_lines(const Chart& chart) {
  eval::Chart drawn{chart.title, chart.x, chart.y};
  Lines& lines = drawn.series;
  std::size_t next_colour = 0;
  for (std::size_t i = 0; i < chart.bars.size(); ++i) {
    add_bars(lines, chart.bars[i], chart.bars[i].colour.value_or(next_colour++),
             {i, chart.bars.size()}, !chart.y.categories.empty());
  }
  for (const Series& series : chart.series)
    add_series(lines, series, series.colour.value_or(next_colour++));

  fit(drawn.x, lines, &Point::x, !chart.bars.empty());
  fit(drawn.y, lines, &Point::y, !chart.bars.empty());
  const Lines heat = heat_cells(chart.heat, drawn.y.range.value_or(Interval{0, 1}));
  lines.insert(lines.begin(), heat.begin(), heat.end());
  return drawn;
}

}  // namespace samepulse::reproduce
