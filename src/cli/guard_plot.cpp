#include "cli/guard_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "eval/chart.hpp"

namespace samepulse::cli {
namespace {

using eval::Chart;
using eval::Interval;
using eval::Point;
using eval::Series;
using session::Reason;
using session::State;
using session::Wear;
using Column = Timeline::Column;

/// Longer than the wait for a recognition.
constexpr double kCloseUpS = 250;
/// Bounds the moments of a guard whose time stands still, as before its first sample.
constexpr std::size_t kMostCloseUpMoments = 1000;
constexpr double kMinutesFromS = 1800;
constexpr Point kBreak{NAN, NAN};
// In pixels.
constexpr int kWidth = 1200;
constexpr int kCloseUpWidth = 440;
constexpr int kHeadline = 36;
constexpr int kPanelHeight = 180;
/// Only the last panel needs the room for a label under its axis.
constexpr int kOverlap = 20;

/// Places in the charts' palette.
enum Colour : std::size_t { blue, red, green, amber, purple, grey };

/// One timeline's charts, on one axis of time.
class Panels {
 public:
  Panels(const Timeline& timeline, bool has_second)
      : timeline_(timeline),
        unit_s_(timeline.end_s() - timeline.start_s() > kMinutesFromS ? 60 : 1),
        has_second_(has_second) {}

  [[nodiscard]] std::vector<Chart> charts() const {
    std::vector<Chart> all{states(), wear(),
                           numbers("Shape: signal quality", &Column::quality, {0, 1}),
                           numbers("Shape: score, above 0 for the wearer", &Column::score, {-2, 2}),
                           numbers("Shape: suspicion", &Column::suspicion, {0, 1.05})};
    all[3].series.push_back(level("", 0, grey));
    all[4].series.push_back(level("doubt", guard::kDoubtSuspicion, amber));
    all[4].series.push_back(level("lock", 1, red));
    if (has_second_) {
      all.push_back(
          numbers("Second pulse: above 0 for one heart", &Column::second_score, {-2, 2}, true));
      all.back().series.push_back(level("", 0, grey));
    }
    all.back().x.label =
        fmt::format("{} from the first sample", unit_s_ > 1 ? "Minutes" : "Seconds");
    return all;
  }

 private:
  /// With a margin at the end, where a lock most often is.
  [[nodiscard]] Interval range() const {
    const double span_s = std::max(timeline_.end_s() - timeline_.start_s(), 1.0);
    return {timeline_.start_s() / unit_s_, (timeline_.start_s() + 1.02 * span_s) / unit_s_};
  }

  [[nodiscard]] double place(std::size_t column, double share) const {
    const double from_start_s = (static_cast<double>(column) + share) * timeline_.column_s();
    return std::min(timeline_.start_s() + from_start_s, timeline_.end_s()) / unit_s_;
  }

  /// Adds to a series the columns that have most of their time at `value`, or else any of it.
  void paint(Series& series, Timeline::Band band, double row, auto value, bool most) const {
    bool painting = false;
    for (std::size_t i = 0; i < timeline_.columns().size(); ++i) {
      const auto& seconds = timeline_.columns()[i].seconds[band];
      const double time_s = seconds[static_cast<std::size_t>(value)];
      const bool has_it = time_s > 0 && (!most || time_s == std::ranges::max(seconds));
      if (has_it && !painting)
        series.points.insert(series.points.end(), {kBreak, {place(i, 0), row}, {}});
      if (has_it) series.points.back() = {place(i, 1), row};
      painting = has_it;
    }
  }

  static Series band(std::string_view name, Colour colour, int thickness = 16) {
    return {std::string(name),
            {},
            false,
            colour,
            fmt::format("stroke-width:{};stroke-linecap:butt", thickness),
            "■"};
  }

  [[nodiscard]] Chart states() const {
    Chart chart{"State", {"", range()}, {.label = "", .categories = {"locks", "state"}}};
    if (has_second_) chart.y.categories.emplace_back("second");
    for (const auto& [state, colour] : {std::pair{State::enrolling, blue},
                                        {State::trusted, green},
                                        {State::doubt, amber},
                                        {State::locked, red}}) {
      Series& series = chart.series.emplace_back(band(name(state), colour));
      paint(series, Timeline::state, 1, state, true);
      paint(series, Timeline::second_state, 2, state, true);
    }
    std::map<Reason, std::vector<Point>> locks;
    for (const Column& column : timeline_.columns()) {
      if (column.lock) locks[column.lock->reason].push_back({column.lock->time_s / unit_s_, 0});
    }
    std::size_t colour = purple;
    for (const auto& [reason, points] : locks)
      chart.series.push_back({std::string(code(reason)), points, true, colour++, "stroke-width:8"});
    return chart;
  }

  /// A short sign of being off the skin shows as a thin line, however wide its column.
  [[nodiscard]] Chart wear() const {
    Chart chart{"Wear",
                {"", range()},
                {.label = "", .categories = {"light", "motion", "contact"}},
                {band("on the skin", green), band("off the skin", red), band("", red, 5),
                 band("can't tell", grey, 1)}};
    double row = 0;
    for (const Timeline::Band kind : {Timeline::light, Timeline::motion, Timeline::contact}) {
      paint(chart.series[0], kind, row, Wear::on_skin, true);
      paint(chart.series[1], kind, row, Wear::off_skin, true);
      paint(chart.series[2], kind, row, Wear::off_skin, false);
      paint(chart.series[3], kind, row++, Wear::unknown, true);
    }
    chart.series.push_back(lock_lines({-1, 3}));
    return chart;
  }

  /// Each column's mean, over a pale stroke from its lowest to its highest. `shown` grows to fit.
  [[nodiscard]] Chart numbers(const std::string& title, Timeline::Spread Column::* number,
                              Interval shown, bool as_dots = false) const {
    Series spread{"", {}, false, blue, "stroke-width:2;opacity:0.25"};
    Series mean{"", {}, as_dots, blue};
    for (std::size_t i = 0; i < timeline_.columns().size(); ++i) {
      const auto [low, high, sum, count] = timeline_.columns()[i].*number;
      const double x = place(i, 0.5);
      mean.points.push_back(count > 0 ? Point{x, sum / count} : kBreak);
      if (low < high) spread.points.insert(spread.points.end(), {{x, low}, {x, high}, kBreak});
      shown = {std::min(shown.low, low), std::max(shown.high, high)};
    }
    return {title, {"", range()}, {"", shown}, {lock_lines(shown), spread, mean}};
  }

  [[nodiscard]] Series level(const std::string& name, double y, Colour colour) const {
    return {name,   {{range().low, y}, {range().high, y}}, false,
            colour, "stroke-width:1;stroke-dasharray:5 4", "┄"};
  }

  [[nodiscard]] Series lock_lines(Interval height) const {
    Series lines{"", {}, false, red, "stroke-width:1;opacity:0.5"};
    for (const Column& column : timeline_.columns()) {
      if (!column.lock) continue;
      const double x = column.lock->time_s / unit_s_;
      lines.points.insert(lines.points.end(), {{x, height.low}, {x, height.high}, kBreak});
    }
    return lines;
  }

  const Timeline& timeline_;
  double unit_s_;
  bool has_second_;
};

std::string stacked(const std::vector<Chart>& charts, int left, int width) {
  std::string svg;
  int top = kHeadline;
  for (const Chart& chart : charts) {
    svg += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", left, top,
                       eval::to_svg({chart}, width, kPanelHeight));
    top += kPanelHeight - kOverlap;
  }
  return svg;
}

}  // namespace

void GuardPlot::add(const Moment& moment) {
  const bool locks =
      moment.state == State::locked && !latest_.empty() && latest_.back().state != State::locked;
  whole_.add(moment);
  latest_.push_back(moment);
  while (latest_.size() > kMostCloseUpMoments ||
         (latest_.size() > 2 && latest_[1].time_s < moment.time_s - kCloseUpS))
    latest_.pop_front();
  // The reasons from there on come from outside the authenticator.
  if (locks && moment.reason < Reason::logged_out) before_lock_ = latest_;
}

std::string GuardPlot::to_svg(const std::string& input) const {
  const std::deque<Moment>& close = before_lock_.empty() ? latest_ : before_lock_;
  std::string headline = "no samples";
  if (!close.empty()) {
    const Moment& last = close.back();
    headline = last.state == State::locked
                   ? fmt::format("locked at {:.1f} s, {}", last.time_s, describe(last.reason))
                   : fmt::format("{} at the end, {}", name(last.state), describe(last.reason));
  }
  const bool has_second = !latest_.empty() && latest_.back().second_state;
  const std::vector<Chart> charts = Panels(whole_, has_second).charts();
  const bool is_short = whole_.end_s() <= 1.2 * kCloseUpS;
  std::string panels = stacked(charts, 0, is_short ? kWidth : kWidth - kCloseUpWidth);
  if (!is_short) {
    Timeline close_up;
    for (const Moment& moment : close) close_up.add(moment);
    std::vector<Chart> closer = Panels(close_up, has_second).charts();
    for (Chart& chart : closer) chart.title.clear();
    closer.front().title = before_lock_.empty() ? "Close-up of the end" : "Close-up of that lock";
    panels += stacked(closer, kWidth - kCloseUpWidth, kCloseUpWidth);
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}'>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n<text x='18' y='25' font-family='sans-serif' "
      "font-size='17' font-weight='bold' fill='#1c2430'>{2}</text>\n{3}</svg>\n",
      kWidth, kHeadline + std::ssize(charts) * (kPanelHeight - kOverlap) + kOverlap,
      eval::escape_markup(input + ": " + headline), panels);
}

}  // namespace samepulse::cli
