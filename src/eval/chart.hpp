#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/estimate.hpp"

namespace samepulse::eval {

/// `share` labels shares in percent. `deviate` also spaces them as normal deviates, as DET curves
/// do.
enum class Scale { linear, share, deviate };

struct Axis {
  std::string label;
  /// Without one, it fits the data.
  std::optional<Interval> range{};
  Scale scale = Scale::linear;
  /// Names for the places 0, 1, 2... in place of numbers. On the y axis they run downwards.
  std::vector<std::string> categories{};
};

struct Point {
  double x = 0;
  double y = 0;
};

struct Series {
  std::string name;
  /// A point that isn't finite breaks the line.
  std::vector<Point> points;
  bool as_dots = false;
  /// Which colour of the palette, if not the next.
  std::optional<std::size_t> colour{};
  /// CSS that overrides the plain line's. `currentColor` is the series' colour.
  std::string style{};
  /// Before its name in the legend.
  std::string sign = "●";
  /// Written beside the points, each of which then gets a dot.
  std::vector<std::string> labels{};
  /// Its points are drawn as rings, in the colour of the series before it.
  bool rings_last = false;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series{};
  /// Stretches of the x axis to shade.
  std::vector<Interval> shaded{};
};

/// A detection error trade-off, with room for more series.
Chart det_chart(const std::string& title, const std::string& name,
                std::span<const OperatingPoint> curve);

/// The charts one above the other, each of this size in pixels.
std::string to_svg(const std::vector<Chart>& charts, int width, int height);

/// Makes any bytes plain text in HTML or XML.
std::string escape_markup(const std::string& text);

}  // namespace samepulse::eval
