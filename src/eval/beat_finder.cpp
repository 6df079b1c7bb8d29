#include "eval/beat_finder.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/signal/statistics.hpp"

namespace samepulse::eval {
namespace {

using Upstroke = BeatFinder::Upstroke;

// Lengths are in samples, of 10 ms. The shares were chosen on the training sets.

/// Half the width of the triangle that smooths the wave.
constexpr std::int64_t kSmoothing = 8;
/// The baseline's slope is taken from this far back to this far ahead: one beat at 35 bpm.
constexpr std::int64_t kBaseline = 85;
/// An upstroke ends where its slope has fallen to this share, be that at a peak or a shoulder.
constexpr double kEndShare = 0.2;
/// Upstrokes this close are one.
constexpr double kShortestBeat = 22;
/// So far to either side, even the slowest heart has another beat.
constexpr double kLongestBeat = 180;

/// Of the steepest upstroke nearby: what makes a beat, and what does where one is missing.
constexpr double kClearShare = 0.5;
constexpr double kFaintShare = 0.12;
/// A dicrotic wave comes this soon after its beat, and is at most this steep beside it.
constexpr double kDicroticDelay = 45;
constexpr double kDicroticShare = 0.7;

double median_around(std::span<const double> values, std::size_t index, std::size_t reach) {
  const std::size_t first = index - std::min(index, reach);
  const auto near = values.subspan(first, std::min(values.size(), index + reach + 1) - first);
  std::vector<double> copy(near.begin(), near.end());
  return signal::median(copy);
}

/// The slope that a beat has near each upstroke. It is the lesser of the steepest before and the
/// steepest after, so that an artefact or a step in size hides no beat beside it.
std::vector<double> usual_slopes(std::span<const Upstroke> all, double length) {
  std::vector<double> steepest;
  steepest.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double at = all[i].position;
    double before = 0;
    double after = 0;
    for (std::size_t j = i + 1; j > 0 && at - all[j - 1].position <= kLongestBeat; --j)
      before = std::max(before, all[j - 1].slope);
    for (std::size_t j = i; j < all.size() && all[j].position - at <= kLongestBeat; ++j)
      after = std::max(after, all[j].slope);
    const bool at_an_end = at < kLongestBeat / 2 || length - at < kLongestBeat / 2;
    steepest.push_back(at_an_end ? std::max(before, after) : std::min(before, after));
  }
  // In a pause of the heart, the steepest is only noise.
  std::vector<double> usual(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    usual[i] = std::max(steepest[i], median_around(steepest, i, 10) / 2);
  return usual;
}

/// Decides which upstrokes are beats.
class Selection {
 public:
  Selection(std::span<const Upstroke> all, double length)
      : all_(all), usual_(usual_slopes(all, length)), chosen_(all.size()) {
    std::vector<std::size_t> clear;
    std::vector<double> intervals;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool dicrotic = i > 0 && apart(i - 1, i) < kDicroticDelay &&
                            all[i].slope < kDicroticShare * all[i - 1].slope;
      if (dicrotic || all[i].slope < kClearShare * usual_[i]) continue;
      if (!clear.empty()) intervals.push_back(apart(clear.back(), i));
      clear.push_back(i);
      chosen_[i] = true;
    }
    for (std::size_t k = 0; k < intervals.size(); ++k) {
      const double period = median_around(intervals, k, 5);
      fill_gap(clear[k], clear[k + 1], period);
      // A premature beat is followed by a pause. What only splits an interval is noise.
      const std::size_t weaker = all[clear[k]].slope < all[clear[k + 1]].slope ? k : k + 1;
      if (intervals[k] < period / 2 && weaker > 0 && weaker < intervals.size() &&
          intervals[weaker - 1] + intervals[weaker] < 1.3 * period) {
        chosen_[clear[weaker]] = false;
      }
    }
  }

  [[nodiscard]] std::vector<double> peaks() const {
    std::vector<double> peaks;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (chosen_[i] && (peaks.empty() || all_[i].peak > peaks.back()))
        peaks.push_back(all_[i].peak);
    }
    return peaks;
  }

 private:
  [[nodiscard]] double apart(std::size_t first, std::size_t second) const {
    return all_[second].position - all_[first].position;
  }

  /// Searches back for faint beats, as Pan and Tompkins do in the ECG.
  void fill_gap(std::size_t from, std::size_t to, double period) {
    // Past this the pulse was lost, and what lies between is no faint beat.
    constexpr double kMostMissed = 8;
    if (apart(from, to) <= 1.5 * period || apart(from, to) > kMostMissed * period) return;
    const double least = kFaintShare * std::min(usual_[from], usual_[to]);
    std::optional<std::size_t> best;
    for (std::size_t i = from + 1; i < to; ++i) {
      const bool fits =
          all_[i].slope >= least && std::min(apart(from, i), apart(i, to)) >= 0.6 * period;
      if (fits && (!best || all_[i].slope > all_[*best].slope)) best = i;
    }
    if (!best) return;
    chosen_[*best] = true;
    fill_gap(from, *best, period);
    fill_gap(*best, to, period);
  }

  std::span<const Upstroke> all_;
  std::vector<double> usual_;
  std::vector<bool> chosen_;
};

}  // namespace

void BeatFinder::push(double value) {
  // The wave is held level before its start, and after its end.
  while (raw_.count() < kSmoothing) raw_.push(value);
  smooth(value);
}

std::vector<double> BeatFinder::finish() {
  const std::int64_t length = raw_.count() - kSmoothing;
  if (length <= 0) return {};
  // An upstroke that the end cuts off has no peak.
  const double last = raw_[raw_.count() - 1];
  for (std::int64_t i = 0; i < kSmoothing + kBaseline - 2; ++i) smooth(last);
  auto peaks = Selection(upstrokes_, static_cast<double>(length)).peaks();
  std::erase_if(peaks,
                [&](double peak) { return peak < 1 || peak > static_cast<double>(length - 2); });
  *this = {};
  return peaks;
}

void BeatFinder::smooth(double value) {
  raw_.push(value);
  const std::int64_t centre = raw_.count() - 1 - kSmoothing;
  if (centre < kSmoothing) return;
  double sum = 0;
  for (std::int64_t i = -kSmoothing; i <= kSmoothing; ++i)
    sum += static_cast<double>(kSmoothing + 1 - std::abs(i)) * raw_[centre + i];
  smoothed_.push(sum);
  if (smoothed_.count() > kBaseline) follow(smoothed_.count() - 1 - kBaseline);
}

double BeatFinder::smoothed(std::int64_t at) const {
  return smoothed_[std::max<std::int64_t>(at, 0)];
}

void BeatFinder::follow(std::int64_t at) {
  const double slope = (smoothed(at + 1) - smoothed(at - 1)) / 2 -
                       (smoothed(at + kBaseline) - smoothed(at - kBaseline)) / (2 * kBaseline);
  // A flat line has the slopes of its rounding errors.
  const double least = rising_ ? rising_->slope : 1e-11 * std::abs(smoothed(at));
  if (slope > std::max(least, std::exchange(last_slope_, slope))) {
    rising_ = Upstroke{static_cast<double>(at), slope};
  } else if (rising_ && slope < kEndShare * rising_->slope) {
    rising_->peak = peak_near(at);
    if (upstrokes_.empty() || rising_->position - upstrokes_.back().position > kShortestBeat) {
      upstrokes_.push_back(*rising_);
    } else if (rising_->slope > upstrokes_.back().slope) {
      upstrokes_.back() = *rising_;
    }
    rising_.reset();
  }
}

/// The top near an upstroke's end. A later one may be higher, but is a reflected wave's.
double BeatFinder::peak_near(std::int64_t at) const {
  constexpr std::int64_t kEarliest = -3;
  constexpr std::int64_t kLatest = 10;
  std::int64_t top = at + kEarliest;
  for (std::int64_t i = top; i <= at + kLatest; ++i) top = smoothed(i) > smoothed(top) ? i : top;
  const bool inside = top > at + kEarliest && top < at + kLatest;
  return static_cast<double>(top) +
         (inside ? signal::peak_offset(smoothed(top - 1), smoothed(top), smoothed(top + 1)) : 0);
}

}  // namespace samepulse::eval
