#include "eval/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <utility>

namespace samepulse::eval {
namespace {

constexpr std::array kColours{"#1763a6", "#d1495b", "#2a9d72", "#c98a00", "#7b52ab", "#555555",
                              "#17b3cf", "#e86fc0", "#8c564b", "#8fb420", "#ff7f0e", "#0b2f6b",
                              "#8a1030", "#0d5a3a", "#9aa5f0", "#a9a9a9"};
// Margins and text, in pixels.
constexpr double kLeft = 74;
constexpr double kRight = 22;
constexpr double kBottom = 46;
constexpr double kLetterWidth = 6.6;
constexpr double kLegendLine = 14;

double normal_deviate(double share) {
  double low = -8;
  double high = 8;
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    (std::erfc(-middle / std::numbers::sqrt2) / 2 < share ? low : high) = middle;
  }
  return low;
}

Interval fitted(const Chart& chart, const Axis& axis, double Point::* coordinate) {
  if (!axis.categories.empty()) return {-0.5, static_cast<double>(axis.categories.size()) - 0.5};
  std::vector<double> values;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      if (std::isfinite(point.*coordinate)) values.push_back(point.*coordinate);
    }
  }
  if (values.empty()) return {0, 1};
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = (high - low) / 20;
  return {low - margin, high + margin};
}

/// One axis of a chart, laid over a stretch of pixels.
class Ruler {
 public:
  Ruler(const Chart& chart, double Point::* coordinate, Interval pixels)
      : axis_(coordinate == &Point::x ? chart.x : chart.y),
        range_(axis_.range.value_or(fitted(chart, axis_, coordinate))),
        pixels_(pixels) {
    if (!(range_.high > range_.low))
      range_.high = range_.low + std::max(1.0, std::abs(range_.low) / 100);
  }

  /// Values past the range are held at its ends.
  [[nodiscard]] double pixel(double value) const {
    const double share = (warp(std::clamp(value, range_.low, range_.high)) - warp(range_.low)) /
                         (warp(range_.high) - warp(range_.low));
    return std::lerp(pixels_.low, pixels_.high, share);
  }

  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
    std::vector<std::pair<double, std::string>> ticks;
    ticks.reserve(axis_.categories.size());
    for (const std::string& category : axis_.categories)
      ticks.emplace_back(pixel(static_cast<double>(ticks.size())), category);
    if (!ticks.empty()) return ticks;
    if (axis_.scale == Scale::deviate) {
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
      const double value = (first + i) * step + 0.0;
      ticks.emplace_back(pixel(value), axis_.scale == Scale::share
                                           ? fmt::format("{:g}%", 100 * value)
                                           : fmt::format("{:g}", value));
    }
    return ticks;
  }

 private:
  [[nodiscard]] double warp(double value) const {
    return axis_.scale == Scale::deviate ? normal_deviate(value) : value;
  }

  Axis axis_;
  Interval range_;
  Interval pixels_;
};

std::string text_at(double x, double y, const char* anchor, const std::string& text,
                    const std::string& attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor,
                     attributes, escape_markup(text));
}

double width_of(const std::string& text) {
  return kLetterWidth * static_cast<double>(text.size());
}

/// Hands out the colours, and lays their names out in lines under the title.
class Legend {
 public:
  explicit Legend(double width) : width_(width) {}

  const char* add(const Series& series) {
    if (!series.rings_last) last_ = series.colour.value_or(count_++);
    const char* colour = kColours[last_ % kColours.size()];
    if (series.name.empty()) return colour;
    const double room = width_of(series.name) + 20;
    if (x_ > kLeft / 4 && x_ + room > width_) {
      x_ = kLeft / 4;
      y_ += kLegendLine;
    }
    svg_ += text_at(x_, y_, "start", (series.rings_last ? "○" : series.sign) + " " + series.name,
                    fmt::format("font-size='11' fill='{}'", colour));
    x_ += room;
    return colour;
  }

  [[nodiscard]] double bottom() const { return y_ + 11; }
  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  double width_;
  double x_ = kLeft / 4;
  double y_ = 39;
  std::size_t count_ = 0;
  std::size_t last_ = 0;
  std::string svg_;
};

struct Plot {
  Ruler x;
  Ruler y;
};

std::string series_svg(const Series& series, const Plot& plot, const char* colour) {
  std::string path;
  std::string last;
  for (const auto [x, y] : series.points) {
    if (!std::isfinite(x) || !std::isfinite(y)) {
      last.clear();
      continue;
    }
    const std::string here = fmt::format("{:.1f} {:.1f}", plot.x.pixel(x), plot.y.pixel(y));
    if (here == last) continue;
    path += series.as_dots ? "M" + here + "h0" : (last.empty() ? "M" : "L") + here;
    last = here;
  }
  const double dot_size = series.points.size() > 100 ? 3 : series.points.size() > 20 ? 5 : 7;
  return fmt::format(
      "<path d='{0}' fill='none' color='{1}' stroke='{1}' stroke-width='{2}' "
      "stroke-linecap='round' "
      "stroke-linejoin='round' style='{3}'/>\n",
      path, colour, series.as_dots ? dot_size : 1.5, series.style);
}

std::string marks_svg(const Series& series, const Plot& plot, const char* colour) {
  std::string svg;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const auto [x, y] = series.points[i];
    if (!std::isfinite(x) || !std::isfinite(y)) continue;
    const Point at{plot.x.pixel(x), plot.y.pixel(y)};
    const auto circle = [&](int radius, const char* fill) {
      return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}' stroke='{}'/>\n", at.x,
                         at.y, radius, fill, colour);
    };
    if (series.rings_last) svg += circle(8, "none");
    if (i >= series.labels.size()) continue;
    svg += circle(2, colour) + text_at(at.x, at.y - 11, "middle", series.labels[i],
                                       fmt::format("font-size='11' fill='{}'", colour));
  }
  return svg;
}

/// `across` and `down` bound the plot, in pixels.
std::string axes_svg(const Chart& chart, const Plot& plot, Interval across, Interval down) {
  std::string svg;
  std::string grid;
  for (const auto& [pixel, label] : plot.x.ticks()) {
    if (chart.x.categories.empty())
      grid += fmt::format("M{:.1f} {}V{}", pixel, down.low, down.high);
    svg += text_at(pixel, down.high + 16, "middle", label);
  }
  for (const auto& [pixel, label] : plot.y.ticks()) {
    if (chart.y.categories.empty())
      grid += fmt::format("M{:.1f} {:.1f}H{}", across.low, pixel, across.high);
    svg += text_at(across.low - 6, pixel + 4, "end", label);
  }
  svg += fmt::format("<path d='{}' stroke='#dde2e8'/>\n", grid);
  svg += fmt::format("<path d='M{:.1f} {}V{}H{}' fill='none' stroke='#667'/>\n", across.low,
                     down.low, down.high, across.high);
  svg += text_at((across.low + across.high) / 2, down.high + kBottom - 10, "middle", chart.x.label);
  return svg + text_at(-(down.low + down.high) / 2, 14, "middle", chart.y.label,
                       "transform='rotate(-90)'");
}

std::string chart_svg(const Chart& chart, double width, double height) {
  Legend legend(width);
  std::vector<const char*> colours;
  colours.reserve(chart.series.size());
  for (const Series& series : chart.series) colours.push_back(legend.add(series));

  const bool sideways = !chart.y.categories.empty();
  Interval across{kLeft, width - kRight};
  for (const std::string& category : chart.y.categories)
    across.low = std::min(std::max(across.low, width_of(category) + 26), 0.6 * width);
  const Interval down{legend.bottom(), height - kBottom};
  const Plot plot{{chart, &Point::x, across},
                  {chart, &Point::y, sideways ? down : Interval{down.high, down.low}}};

  std::string svg = text_at(kLeft, 20, "start", chart.title, "font-size='14' font-weight='bold'");
  for (const auto [low, high] : chart.shaded) {
    svg += fmt::format("<path d='M{0:.1f} {2}V{3}H{1:.1f}V{2}z' fill='#dff3e6'/>\n",
                       plot.x.pixel(low), plot.x.pixel(high), down.low, down.high);
  }
  svg += axes_svg(chart, plot, across, down);
  for (std::size_t i = 0; i < colours.size(); ++i) {
    svg += series_svg(chart.series[i], plot, colours[i]) +
           marks_svg(chart.series[i], plot, colours[i]);
  }
  return svg + legend.svg();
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
