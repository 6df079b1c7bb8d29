#include <algorithm>
#include <cmath>
#include <utility>

#include "core/signal/resampler.hpp"
#include "eval/chart.hpp"
#include "eval/survey.hpp"

namespace samepulse::eval {
namespace {

constexpr double kCloseUpS = 12;
constexpr double kColumns = 1500;
constexpr Point kBreak{NAN, NAN};
constexpr auto kTimeLabel = "Seconds from the first sample";

/// The samples within a range of seconds, thinned to the lowest and highest of each column.
Series wave(const Track& track, std::size_t channel, Interval range) {
  std::vector<Point> points;
  std::vector<Point> column;
  const auto end_column = [&] {
    if (column.empty()) return;
    const auto [low, high] = std::ranges::minmax(column, {}, &Point::y);
    points.push_back(low.x < high.x ? low : high);
    points.push_back(low.x < high.x ? high : low);
    column.clear();
  };
  double last_s = range.low;
  for (std::size_t i = track.index_at(track.start_s() + range.low); i < track.size(); ++i) {
    const Frame frame = track.frame(i);
    const Point point{frame.time_s - track.start_s(), frame.pulse[channel]};
    if (point.x > range.high) break;
    if (!signal::is_sample(point.y)) continue;
    const bool hole =
        point.x - std::exchange(last_s, point.x) > kMaxBridgedGapS || frame.clock_stepped;
    if (hole ||
        (!column.empty() && point.x - column.front().x > (range.high - range.low) / kColumns))
      end_column();
    if (hole) points.push_back(kBreak);
    column.push_back(point);
  }
  end_column();
  return {"", points};
}

}  // namespace

std::string plot_survey(const Track& track, const Survey& survey, const std::string& title,
                        std::optional<double> close_up_s) {
  const double start_s = track.start_s();
  std::vector<Interval> usable;
  usable.reserve(survey.usable.size());
  for (const TimeSpan& span : survey.usable)
    usable.push_back({span.from_s - start_s, span.to_s - start_s});
  const auto longest =
      std::ranges::max_element(usable, {}, [](Interval span) { return span.high - span.low; });
  const double from_s =
      close_up_s.value_or(longest == usable.end() ? 0 : std::max(0.0, std::round(longest->low)));
  const Interval whole{0, track.duration_s()};
  const Interval close{from_s, from_s + kCloseUpS};

  Series rates{"", {}, true};
  Series peaks{
      survey.choice.inverted ? "systolic peaks, which point down" : "systolic peaks", {}, true};
  for (std::size_t i = 0; i < survey.beats.size(); ++i) {
    const TimedBeat& beat = survey.beats[i];
    const double time_s = beat.time_s - start_s;
    if (i > 0 && beat.usable && survey.beats[i - 1].usable &&
        survey.beats[i - 1].stretch == beat.stretch) {
      rates.points.push_back({time_s, 60 / (beat.time_s - survey.beats[i - 1].time_s)});
    }
    const std::size_t nearest = track.index_at(beat.time_s - 0.5 / track.info().rate_hz);
    if (time_s >= close.low && time_s <= close.high && nearest < track.size()) {
      peaks.points.push_back({time_s, track.frame(nearest).pulse[survey.choice.channel]});
    }
  }
  const std::size_t channel = survey.choice.channel;
  return to_svg(
      {{title + " (green: a clear pulse)",
        {kTimeLabel, whole},
        {"As recorded"},
        {wave(track, channel, whole)},
        usable},
       {"Heart rate, beat by beat", {kTimeLabel, whole}, {"Beats a minute"}, {rates}, usable},
       {"Close-up",
        {kTimeLabel, close},
        {"As recorded"},
        {wave(track, channel, close), peaks},
        usable}},
      1100, 270);
}

}  // namespace samepulse::eval
