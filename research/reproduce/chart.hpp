#pragma once

#include "eval/chart.hpp"

/// The kinds of chart that the papers print: bars, bands and heat.
namespace samepulse::reproduce {

enum class Stroke { solid, dashed, faint };

struct Series {
  std::string name;
  /// A point that isn't finite breaks the line.
  std::vector<eval::Point> points;
  bool as_dots = false;
  Stroke stroke = Stroke::solid;
  /// Which colour of the palette, if not the next.
  std::optional<std::size_t> colour{};
  /// For each point: a band round a line, or a whisker on a dot or a bar.
  std::vector<eval::Interval> spread{};
  /// In pixels. Without it, the more dots the smaller.
  std::optional<double> dot_size{};
};

struct Chart {
  std::string title;
  eval::Axis x;
  eval::Axis y;
  std::vector<Series> series{};
  /// Side by side within each category. They lie sideways if the y axis has the categories.
  std::vector<Series> bars{};
  /// A strip of colour behind the chart: evenly spaced x, with a y from 0 to 1 for its strength.
  std::vector<eval::Point> heat{};
};

/// The same picture in styled lines, which is all that `eval::to_svg` draws.
eval::Chart as_lines(const Chart& chart);

}  // namespace samepulse::reproduce
