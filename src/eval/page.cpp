#include "eval/page.hpp"

#include <fmt/core.h>

namespace samepulse::eval {
namespace {

constexpr auto kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1080px; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .9rem .25rem 0; text-align: left; border-bottom: 1px solid #e3e7ec }
td:first-child { white-space: pre-wrap }
th[colspan] { padding-top: 1rem }
nav { columns: 2 24rem }
nav a { display: block }
.wide { overflow-x: auto }
.note { background: #fff6dd; padding: .6rem .9rem }
svg { max-width: 100%; height: auto }
)";

std::string table_html(const Table& table) {
  std::string html = "<div class=wide><table>\n";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) {
      if (row.size() == 1) {
        html += fmt::format("<th colspan={}>{}</th>", table.front().size(), escape_markup(cell));
      } else {
        html +=
            fmt::format("<{0}>{1}</{0}>", &row == table.data() ? "th" : "td", escape_markup(cell));
      }
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string paragraphs_html(const std::vector<std::string>& texts, const char* attributes = "") {
  std::string html;
  for (const std::string& text : texts)
    html += fmt::format("<p{}>{}</p>\n", attributes, escape_markup(text));
  return html;
}

}  // namespace

std::string to_html(const Page& page) {
  std::string contents;
  std::string body;
  for (const Section& section : page.sections) {
    const std::string title = escape_markup(section.title);
    const std::string anchor = escape_markup(section.anchor);
    if (!anchor.empty()) contents += fmt::format("<a href='#{}'>{}</a>\n", anchor, title);
    body += fmt::format("<h2{}>{}</h2>\n", anchor.empty() ? "" : " id='" + anchor + "'", title);
    body += paragraphs_html(section.paragraphs);
    if (!section.table.empty()) body += table_html(section.table);
    for (const Chart& chart : section.charts)
      body += to_svg({chart}, section.chart_width, section.chart_height);
  }
  return fmt::format(
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
      "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n{2}{3}<nav>{4}</nav>\n{5}</html>\n",
      escape_markup(page.title), kStyle, paragraphs_html(page.paragraphs),
      paragraphs_html(page.notes, " class=note"), contents, body);
}

}  // namespace samepulse::eval
