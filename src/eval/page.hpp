#pragma once

#include <string>
#include <vector>

#include "eval/chart.hpp"

namespace samepulse::eval {

/// Rows of cells. The first is the header, and a row of one cell is a heading.
using Table = std::vector<std::vector<std::string>>;

/// Its parts are shown in this order, and empty ones are left out.
struct Section {
  std::string title;
  std::vector<std::string> paragraphs{};
  Table table{};
  std::vector<Chart> charts{};
  /// Of each chart, in pixels. Two of 530 fit side by side, or one of 1060.
  int chart_width = 530;
  int chart_height = 400;
  /// With one, the section is listed at the top of the page.
  std::string anchor{};
};

/// A report as people read it, whether of `eval` or of a paper's rerun. All of it is plain text.
struct Page {
  std::string title;
  std::vector<std::string> paragraphs;
  /// What a reader must know to judge the figures.
  std::vector<std::string> notes;
  std::vector<Section> sections{};
};

/// One file that loads nothing.
std::string to_html(const Page& page);

}  // namespace samepulse::eval
