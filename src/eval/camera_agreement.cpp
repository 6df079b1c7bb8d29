#include "eval/camera_agreement.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/butterworth.hpp"
#include "core/signal/trace.hpp"

namespace samepulse::eval {
namespace {

constexpr double kRateHz = 30;
constexpr std::size_t kWindow = 180;
constexpr std::size_t kHop = 60;
constexpr std::size_t kMaxLag = 7;
constexpr std::size_t kPadding = 15;
/// Bounds the work when a clock jumps.
constexpr double kLongestS = 24 * 3600;

/// The track's first channel, upright, on an even grid. NaN in holes.
std::vector<double> resampled(const Track& track, double start_s, std::size_t count) {
  signal::Trace trace({}, kRateHz, static_cast<double>(count) / kRateHz);
  trace.begin(start_s);
  for (std::size_t i = 0; i < track.size(); ++i) trace.push(track.frame(i));
  std::vector<double> values(trace.channel(0).begin(), trace.channel(0).end());
  if (track.info().polarity == Polarity::down)
    std::ranges::transform(values, values.begin(), std::negate());
  return values;
}

/// Filters each stretch between holes by itself.
std::vector<double> filtered(std::vector<double> values) {
  signal::BandPass filter({0.7, 3}, 2, kRateHz);
  std::array<double, kPadding> scratch{};
  const auto is_hole = [](double value) { return std::isnan(value); };
  for (auto first = values.begin(); first != values.end();) {
    const auto end = std::find_if(first, values.end(), is_hole);
    const std::span stretch(first, end);
    if (stretch.size() >= kWindow) filter.filter_both_ways(stretch, kPadding, scratch);
    first = std::find_if_not(end, values.end(), is_hole);
  }
  return values;
}

bool has_hole(signal::Values values) {
  return std::isnan(signal::mean(values));
}

/// Each window's best correlation. NaN where the camera gave nothing.
std::vector<double> window_correlations(const MatchRecording& recording) {
  // The camera's warm-up is left out. A video with no pulse at all still has its windows.
  const Track& token = recording.token;
  const Track& wearable = recording.wearable;
  const double start_s = std::max(token.start_s(), wearable.start_s() + recording.shift_s);
  const double end_s = token.size() > 0 ? recording.end_s() : wearable.end_s() + recording.shift_s;
  const auto count =
      static_cast<std::size_t>(std::clamp(end_s - start_s, 0.0, kLongestS) * kRateHz);
  const std::vector<double> camera = filtered(resampled(token, start_s, count));
  const std::vector<double> contact =
      filtered(resampled(wearable, start_s - recording.shift_s, count));

  std::vector<double> correlations;
  for (std::size_t first = 0; first + kWindow + 2 * kMaxLag <= count; first += kHop) {
    const std::span reach = std::span(contact).subspan(first, kWindow + 2 * kMaxLag);
    if (has_hole(reach)) continue;
    const std::span window = std::span(camera).subspan(first + kMaxLag, kWindow);
    double best = NAN;
    for (std::size_t lag = 0; lag <= 2 * kMaxLag && !has_hole(window); ++lag)
      best = std::fmax(best, signal::pearson(window, reach.subspan(lag, kWindow)));
    correlations.push_back(best);
  }
  return correlations;
}

Figure median_correlation(Estimate estimate) {
  return {"median_correlation", "Median correlation", Unit::number, estimate};
}

}  // namespace

MethodReport measure_camera_agreement(const MatchSet& set) {
  Observations correlations;
  Observations holes;
  for (const MatchRecording& recording : set.recordings) {
    for (const double value : window_correlations(recording)) {
      correlations.push_back({recording.person, std::isnan(value) ? 0 : value});
      holes.push_back({recording.person, std::isnan(value) ? 1.0 : 0.0});
    }
  }

  const std::size_t people = set.people.size();
  MethodReport report{set.recordings.front().token.info().format};
  report.groups.push_back({"Agreement with the wearable",
                           {median_correlation(median(people, correlations)),
                            count_figure("windows", "Windows of 6 s", correlations.size()),
                            {"windows_without_pulse", "Windows with no pulse", Unit::share,
                             proportion(people, holes)}}});
  for (std::size_t person = 0; person < people; ++person) {
    Observations own = correlations;
    std::erase_if(own, [&](const Observation& window) { return window.person != person; });
    report.people.push_back({set.label(person), {median_correlation({median(people, own).value})}});
  }
  return report;
}

}  // namespace samepulse::eval
