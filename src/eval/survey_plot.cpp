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
class Wave {
 public:
  explicit Wave(Interval range) : range_(range), last_s_(range.low) {}

  void push(Point point, bool clock_stepped) {
    if (point.x < range_.low || point.x > range_.high || !signal::is_sample(point.y)) return;
    const bool hole = point.x - std::exchange(last_s_, point.x) > kMaxBridgedGapS || clock_stepped;
    const double width_s = (range_.high - range_.low) / kColumns;
    if (hole || (!column_.empty() && point.x - column_.front().x > width_s)) end_column();
    if (hole) points_.push_back(kBreak);
    column_.push_back(point);
  }

  Series finish() {
    end_column();
    return {"", points_};
  }

 private:
  void end_column() {
    if (column_.empty()) return;
    const auto [low, high] = std::ranges::minmax(column_, {}, &Point::y);
    points_.push_back(low.x < high.x ? low : high);
    points_.push_back(low.x < high.x ? high : low);
    column_.clear();
  }

  Interval range_;
  double last_s_;
  std::vector<Point> points_;
  std::vector<Point> column_;
};

Series heart_rates(const Survey& survey) {
  Series rates{"", {}, true};
  for (std::size_t i = 1; i < survey.beats.size(); ++i) {
    const TimedBeat& beat = survey.beats[i];
    const TimedBeat& before = survey.beats[i - 1];
    if (beat.usable && before.usable && before.stretch == beat.stretch)
      rates.points.push_back(
          {beat.time_s - survey.whole.from_s, 60 / (beat.time_s - before.time_s)});
  }
  return rates;
}

}  // namespace

std::string plot_survey(const Playback& recording, const Survey& survey, const std::string& title,
                        std::optional<double> close_up_s) {
  const double start_s = survey.whole.from_s;
  std::vector<Interval> usable;
  usable.reserve(survey.usable.size());
  for (const TimeSpan& span : survey.usable)
    usable.push_back({span.from_s - start_s, span.to_s - start_s});
  const auto longest =
      std::ranges::max_element(usable, {}, [](Interval span) { return span.high - span.low; });
  const double from_s =
      close_up_s.value_or(longest == usable.end() ? 0 : std::max(0.0, std::round(longest->low)));
  const Interval whole{0, survey.whole.to_s - start_s};
  const Interval close{from_s, from_s + kCloseUpS};

  Wave whole_wave(whole);
  Wave close_wave(close);
  Series peaks{
      survey.choice.inverted ? "systolic peaks, which point down" : "systolic peaks", {}, true};
  auto beat = std::ranges::lower_bound(survey.beats, start_s + close.low, {}, &TimedBeat::time_s);
  recording.play([&](const Frame& frame) {
    const Point point{frame.time_s - start_s, frame.pulse[survey.choice.channel]};
    whole_wave.push(point, frame.clock_stepped);
    close_wave.push(point, frame.clock_stepped);
    // A peak is drawn at the height of the nearest sample.
    const double reached_s = std::min(close.high, point.x + 0.5 / recording.info.rate_hz);
    for (; beat != survey.beats.end() && beat->time_s - start_s <= reached_s; ++beat)
      peaks.points.push_back({beat->time_s - start_s, point.y});
  });
  return to_svg(
      {{title + " (green: a clear pulse)",
        {kTimeLabel, whole},
        {"As recorded"},
        {whole_wave.finish()},
        usable},
       {"Heart rate, beat by beat",
        {kTimeLabel, whole},
        {"Beats a minute"},
        {heart_rates(survey)},
        usable},
       {"Close-up", {kTimeLabel, close}, {"As recorded"}, {close_wave.finish(), peaks}, usable}},
      1100, 270);
}

}  // namespace samepulse::eval
