#include "eval/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

namespace samepulse::eval {
namespace {

constexpr std::array kColours{"#1763a6", "#d1495b", "#2a9d72", "#c98a00", "#7b52ab", "#555555"};
// Margins, in pixels.
constexpr double kLeft = 74;
constexpr double kRight = 22;
constexpr double kTop = 50;
constexpr double kBottom = 46;

double normal_deviate(double share) {
  double low = -8;
  double high = 8;
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    (std::erfc(-middle / std::numbers::sqrt2) / 2 < share ? low : high) = middle;
  }
  return low;
}

/// One axis, laid over a stretch of pixels.
class Ruler {
 public:
  Ruler(const Chart& chart, const Axis& axis, double Point::* coordinate, Interval pixels)
      : scale_(axis.scale),
        range_(axis.range.value_or(fitted(chart, coordinate))),
        pixels_(pixels) {
    if (!(range_.high > range_.low))
      range_.high = range_.low + std::max(1.0, std::abs(range_.low) / 100);
  }

  [[nodiscard]] double pixel(double value) const {
    const double share = (warp(std::clamp(value, range_.low, range_.high)) - warp(range_.low)) /
                         (warp(range_.high) - warp(range_.low));
    return std::lerp(pixels_.low, pixels_.high, share);
  }

  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
    std::vector<std::pair<double, std::string>> ticks;
    if (scale_ == Scale::deviate) {
      for (const double share : {1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95}) {
        if (share >= range_.low && share <= range_.high)
          ticks.emplace_back(pixel(share), fmt::format("{:g}%", 100 * share));
      }
      return ticks;
    }
    const double rough = (range_.high - range_.low) * 70 / std::abs(pixels_.high - pixels_.low);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 5 : rough > 2 * decade ? 2 : 1);
    const double first = std::ceil(range_.low / step);
    for (int i = 0; i < 50 && (first + i) * step <= range_.high + step / 1000; ++i) {
      const double value = (first + i) * step;
      ticks.emplace_back(pixel(value), fmt::format("{:g}", value + 0.0));
    }
    return ticks;
  }

 private:
  static Interval fitted(const Chart& chart, double Point::* coordinate) {
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const Series& series : chart.series) {
      for (const Point& point : series.points) {
        const double value = point.*coordinate;
        if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
      }
    }
    if (range.low > range.high) return {0, 1};
    const double margin = (range.high - range.low) / 20;
    return {range.low - margin, range.high + margin};
  }

  [[nodiscard]] double warp(double value) const {
    return scale_ == Scale::deviate ? normal_deviate(value) : value;
  }

  Scale scale_;
  Interval range_;
  Interval pixels_;
};

std::string text_at(double x, double y, const char* anchor, const std::string& text,
                    const std::string& attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor,
                     attributes, escape_markup(text));
}

std::string series_svg(const Series& series, const Ruler& x, const Ruler& y, const char* colour) {
  std::string path;
  std::string last;
  for (const Point& point : series.points) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
      last.clear();
      continue;
    }
    const std::string place = fmt::format("{:.1f} {:.1f}", x.pixel(point.x), y.pixel(point.y));
    if (place == last) continue;
    path += series.as_dots ? "M" + place + "h0" : (last.empty() ? "M" : "L") + place;
    last = place;
  }
  const double dot_size = series.points.size() > 100 ? 3 : 7;
  return fmt::format(
      "<path d='{}' fill='none' stroke='{}' stroke-width='{}' stroke-linecap='round' "
      "stroke-linejoin='round'/>\n",
      path, colour, series.as_dots ? dot_size : 1.5);
}

std::string chart_svg(const Chart& chart, double width, double height) {
  const double bottom = height - kBottom;
  const Ruler x(chart, chart.x, &Point::x, {kLeft, width - kRight});
  const Ruler y(chart, chart.y, &Point::y, {bottom, kTop});
  std::string svg = text_at(kLeft, 20, "start", chart.title, "font-size='14' font-weight='bold'");
  for (const Interval& span : chart.shaded) {
    svg += fmt::format("<path d='M{:.1f} {}H{:.1f}V{}H{:.1f}z' fill='#dff3e6'/>\n",
                       x.pixel(span.low), kTop, x.pixel(span.high), bottom, x.pixel(span.low));
  }
  std::string grid;
  for (const auto& [pixel, label] : x.ticks()) {
    grid += fmt::format("M{:.1f} {}V{}", pixel, kTop, bottom);
    svg += text_at(pixel, bottom + 16, "middle", label);
  }
  for (const auto& [pixel, label] : y.ticks()) {
    grid += fmt::format("M{} {:.1f}H{}", kLeft, pixel, width - kRight);
    svg += text_at(kLeft - 6, pixel + 4, "end", label);
  }
  svg += fmt::format("<path d='{}' stroke='#dde2e8'/>\n", grid);
  svg += fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='#667'/>\n", kLeft, kTop, bottom,
                     width - kRight);
  svg += text_at((kLeft + width - kRight) / 2, height - 10, "middle", chart.x.label);
  svg += text_at(-(kTop + bottom) / 2, 14, "middle", chart.y.label, "transform='rotate(-90)'");

  std::string legend;
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    const Series& series = chart.series[i];
    const char* colour = kColours[i % kColours.size()];
    svg += series_svg(series, x, y, colour);
    if (series.name.empty()) continue;
    legend += fmt::format("<tspan fill='{}' dx='{}'>&#9679; {}</tspan>", colour,
                          legend.empty() ? 0 : 8, escape_markup(series.name));
  }
  return svg + fmt::format("<text x='{}' y='39' font-size='11'>{}</text>\n", kLeft / 4, legend);
}

}  // namespace

Chart det_chart(const std::string& title, const std::string& name,
                std::span<const OperatingPoint> curve) {
  Series series{name, {}};
  for (const OperatingPoint& point : curve)
    series.points.push_back({point.false_accepts, point.false_rejects});
  return {title,
          {"Let in", Interval{1e-4, 0.5}, Scale::deviate},
          {"Owners kept out", Interval{1e-3, 0.95}, Scale::deviate},
          {series}};
}

std::string to_svg(const std::vector<Chart>& charts, int width, int height) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#1c2430'>\n<rect width='{0}' height='{1}' "
      "fill='white'/>\n",
      width, height * std::ssize(charts));
  int top = 0;
  for (const Chart& chart : charts) {
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", top,
                       chart_svg(chart, width, height));
    top += height;
  }
  return svg + "</svg>\n";
}

std::string escape_markup(const std::string& text) {
  // A round trip through JSON replaces bytes that aren't UTF-8, which XML can't hold.
  using nlohmann::json;
  const auto valid = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace))
                         .get<std::string>();
  std::string escaped;
  for (const char character : valid) {
    if (std::string_view("&<>'\"").find(character) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(character));
    } else {
      escaped += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
  }
  return escaped;
}

}  // namespace samepulse::eval
