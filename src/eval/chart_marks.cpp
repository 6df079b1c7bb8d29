#include "eval/chart_marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/signal/statistics.hpp"

namespace samepulse::eval {
namespace {

bool is_finite(Point point) {
  return std::isfinite(point.x) && std::isfinite(point.y);
}

std::string place(const Plot& plot, Point point) {
  return fmt::format("{:.1f} {:.1f}", plot.x.pixel(point.x), plot.y.pixel(point.y));
}

std::string line(const Plot& plot, Point from, Point to) {
  return is_finite(from) && is_finite(to) ? "M" + place(plot, from) + "L" + place(plot, to) : "";
}

std::string rectangle(const Plot& plot, Interval x, Interval y) {
  return fmt::format("M{}H{:.1f}V{:.1f}H{:.1f}z", place(plot, {x.low, y.low}), plot.x.pixel(x.high),
                     plot.y.pixel(y.high), plot.x.pixel(x.low));
}

std::string filled(const std::string& path, const char* colour, double opacity) {
  return fmt::format("<path d='{}' fill='{}' fill-opacity='{:.2f}'/>\n", path, colour, opacity);
}

std::string stroked(const std::string& path, const char* colour, double width,
                    const char* attributes = "") {
  return fmt::format(
      "<path d='{}' fill='none' stroke='{}' stroke-width='{}' stroke-linecap='round' "
      "stroke-linejoin='round'{}/>\n",
      path, colour, width, attributes);
}

/// The part of a category's width that one slot takes.
Interval span_of(Slot slot, double category) {
  const double width = 0.8 / static_cast<double>(slot.count);
  const double start = category - 0.4 + width * static_cast<double>(slot.index);
  return {start + width / 20, start + width - width / 20};
}

std::string spread_svg(const Series& series, const Plot& plot, const char* colour) {
  std::string whiskers;
  std::string upper;
  std::string lower;
  for (std::size_t i = 0; i < std::min(series.points.size(), series.spread.size()); ++i) {
    const Point low{series.points[i].x, series.spread[i].low};
    const Point high{series.points[i].x, series.spread[i].high};
    if (!is_finite(low) || !is_finite(high)) continue;
    whiskers += line(plot, low, high);
    upper += (upper.empty() ? "M" : "L") + place(plot, high);
    lower.insert(0, "L" + place(plot, low));
  }
  if (upper.empty()) return "";
  return series.as_dots ? stroked(whiskers, colour, 1) : filled(upper + lower + "z", colour, 0.16);
}

}  // namespace

std::string series_svg(const Series& series, const Plot& plot, const char* colour) {
  std::string path;
  std::string last;
  for (const Point& point : series.points) {
    if (!is_finite(point)) {
      last.clear();
      continue;
    }
    const std::string here = place(plot, point);
    if (here == last) continue;
    path += series.as_dots ? "M" + here + "h0" : (last.empty() ? "M" : "L") + here;
    last = here;
  }
  const double dot_size = series.points.size() > 100 ? 3 : series.points.size() > 20 ? 5 : 7;
  const char* attributes = series.stroke == Stroke::dashed  ? " stroke-dasharray='5 5'"
                           : series.stroke == Stroke::faint ? " stroke-opacity='0.3'"
                                                            : "";
  return spread_svg(series, plot, colour) +
         stroked(path, colour, series.as_dots ? series.dot_size.value_or(dot_size) : 1.5,
                 attributes);
}

std::string bars_svg(const Series& series, const Plot& plot, const char* colour, Slot slot,
                     bool sideways) {
  std::string bars;
  std::string whiskers;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const Point point = series.points[i];
    if (!is_finite(point)) continue;
    const Interval across = span_of(slot, sideways ? point.y : point.x);
    bars +=
        sideways ? rectangle(plot, {0, point.x}, across) : rectangle(plot, across, {0, point.y});
    if (i >= series.spread.size()) continue;
    const double middle = (across.low + across.high) / 2;
    const auto [low, high] = series.spread[i];
    whiskers += sideways ? line(plot, {low, middle}, {high, middle})
                         : line(plot, {middle, low}, {middle, high});
  }
  return filled(bars, colour, series.stroke == Stroke::solid ? 0.9 : 0.4) +
         stroked(whiskers, "#1c2430", 1);
}

std::string boxes_svg(const Boxes& boxes, const Plot& plot, const char* colour, Slot slot) {
  std::string bodies;
  std::string lines;
  std::string outliers;
  for (std::size_t category = 0; category < boxes.values.size(); ++category) {
    std::vector<double> values = boxes.values[category];
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) continue;
    std::ranges::sort(values);
    const auto quartile = [&](double which) {
      return signal::interpolate(values, which / 4 * static_cast<double>(values.size() - 1));
    };
    const Interval body{quartile(1), quartile(3)};
    const double reach = 1.5 * (body.high - body.low);
    const Interval across = span_of(slot, static_cast<double>(category));
    const double middle = (across.low + across.high) / 2;
    Interval whiskers = body;
    for (const double value : values) {
      if (value < body.low - reach || value > body.high + reach) {
        outliers += "M" + place(plot, {middle, value}) + "h0";
      } else {
        whiskers = {std::min(whiskers.low, value), std::max(whiskers.high, value)};
      }
    }
    bodies += rectangle(plot, across, body);
    lines += line(plot, {across.low, quartile(2)}, {across.high, quartile(2)}) +
             line(plot, {middle, whiskers.low}, {middle, body.low}) +
             line(plot, {middle, body.high}, {middle, whiskers.high});
  }
  return filled(bodies, colour, 0.25) + stroked(bodies + lines, colour, 1.5) +
         stroked(outliers, colour, 3);
}

std::string backdrop_svg(const Chart& chart, const Plot& plot) {
  const Interval whole{-HUGE_VAL, HUGE_VAL};
  std::string svg;
  for (const Interval& span : chart.shaded)
    svg += filled(rectangle(plot, span, whole), "#dff3e6", 1);
  const double half = chart.heat.size() < 2 ? 0.5 : (chart.heat[1].x - chart.heat[0].x) / 2;
  for (const Point& cell : chart.heat) {
    if (!is_finite(cell) || cell.y <= 0) continue;
    svg += filled(rectangle(plot, {cell.x - half, cell.x + half}, whole), "#f08a24",
                  0.6 * std::min(cell.y, 1.0));
  }
  return svg;
}

}  // namespace samepulse::eval
