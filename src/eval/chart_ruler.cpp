#include "eval/chart_ruler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace samepulse::eval {
namespace {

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

}  // namespace

Ruler::Ruler(const Chart& chart, double Point::* coordinate, Interval pixels)
    : axis_(coordinate == &Point::x ? chart.x : chart.y),
      range_(axis_.range.value_or(fitted(chart, axis_, coordinate))),
      pixels_(pixels) {
  if (!(range_.high > range_.low))
    range_.high = range_.low + std::max(1.0, std::abs(range_.low) / 100);
}

double Ruler::pixel(double value) const {
  const double share = (warp(std::clamp(value, range_.low, range_.high)) - warp(range_.low)) /
                       (warp(range_.high) - warp(range_.low));
  return std::lerp(pixels_.low, pixels_.high, share);
}

std::vector<std::pair<double, std::string>> Ruler::ticks() const {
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
    ticks.emplace_back(pixel(value), axis_.scale == Scale::share ? fmt::format("{:g}%", 100 * value)
                                                                 : fmt::format("{:g}", value));
  }
  return ticks;
}

double Ruler::warp(double value) const {
  return axis_.scale == Scale::deviate ? normal_deviate(value) : value;
}

}  // namespace samepulse::eval
