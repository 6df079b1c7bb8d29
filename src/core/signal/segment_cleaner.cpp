#include "core/signal/segment_cleaner.hpp"

#include <algorithm>
#include <numeric>

#include "core/signal/wipe.hpp"

namespace samepulse::signal {
namespace {

// From the paper.
constexpr double kCleanRelativePower = 0.4;
constexpr double kCleanTemplateMatch = 0.95;
// Our choices, where it gives no figure.
constexpr double kConfidentCycle = 0.9;
constexpr double kStableIntervalSpread = 0.2;
constexpr double kShortestIntervalS = 0.4;
constexpr double kLongestIntervalS = 1.6;
constexpr double kPeakHalfWidthHz = 0.15;
constexpr double kPaddingS = 2;
constexpr std::size_t kSpectrumSegment = 360;
constexpr std::size_t kSpectrumSize = 1024;
constexpr std::size_t kSmoothingWidth = 11;

}  // namespace

double SegmentQuality::score() const {
  const bool usual_skewness = skewness >= -0.5 && skewness <= 0.8;
  const bool usual_kurtosis = excess_kurtosis <= 0.7;
  return (usual_skewness ? 0.1 : 0) + (usual_kurtosis ? 0.1 : 0) + 0.4 * relative_power +
         0.4 * template_match;
}

SegmentCleaner::SegmentCleaner()
    : filter_(kSegmentBand, 2, kSegmentRateHz),
      cycles_(kSegmentRateHz, kSegmentS),
      baseline_(cycles_.capacity()),
      spectrum_(kSpectrumSegment, kSpectrumSize, kSegmentRateHz),
      smoother_(kSmoothingWidth, 3),
      scratch_(samples_in(kSegmentS, kSegmentRateHz)) {
  wave_.reserve(scratch_.size());
  shapes_.reserve(cycles_.capacity());
  confidence_.reserve(cycles_.capacity());
}

SegmentQuality SegmentCleaner::clean(Values raw, bool inverted) {
  wave_.clear();
  for (const double value : raw) wave_.push_back(inverted ? -value : value);
  filter_.filter_both_ways(wave_, samples_in(kPaddingS, kSegmentRateHz), scratch_);
  cycles_.find(wave_);
  baseline_.remove(wave_, cycles_.feet());

  const Moments shape = moments(wave_);
  SegmentQuality quality{shape.skewness, shape.excess_kurtosis, relative_power(), match_template()};
  if (quality.relative_power > kCleanRelativePower &&
      quality.template_match > kCleanTemplateMatch) {
    quality.corruption = Corruption::clean;
  } else if (is_repairable()) {
    quality.corruption = Corruption::weak;
    repair();
  }
  return quality;
}

double SegmentCleaner::relative_power() {
  const auto shares = std::span(scratch_).first(spectrum_.bins());
  spectrum_.power_shares(wave_, shares);
  const auto bin = [this](double hz) { return std::lround(hz / spectrum_.bin_hz()); };
  const auto peak = std::max_element(shares.begin() + bin(kSegmentBand.low_hz),
                                     shares.begin() + bin(kSegmentBand.high_hz) + 1);
  return std::reduce(peak - bin(kPeakHalfWidthHz), peak + bin(kPeakHalfWidthHz) + 1);
}

double SegmentCleaner::match_template() {
  shapes_.clear();
  confidence_.clear();
  if (cycles_.count() < 2) return 0;
  Cycles::Shape mean_shape{};
  for (std::size_t cycle = 0; cycle < cycles_.count(); ++cycle) {
    Cycles::Shape shape = shapes_.emplace_back(cycles_.shape(wave_, cycle));
    standardise(shape);
    std::ranges::transform(mean_shape, shape, mean_shape.begin(), std::plus());
  }
  for (const auto& shape : shapes_) confidence_.push_back(pearson(shape, mean_shape));
  return mean(confidence_);
}

bool SegmentCleaner::is_repairable() {
  if (std::ranges::count_if(confidence_, [](double r) { return r >= kConfidentCycle; }) < 2) {
    return false;
  }
  const Values peaks = cycles_.peaks();
  const auto intervals = std::span(scratch_).first(peaks.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    intervals[i] = (peaks[i + 1] - peaks[i]) / kSegmentRateHz;
    if (intervals[i] < kShortestIntervalS || intervals[i] > kLongestIntervalS) return false;
  }
  const Moments rhythm = moments(intervals);
  return rhythm.deviation <= kStableIntervalSpread * rhythm.mean;
}

/// Averages each damaged cycle's shape with the nearest confident one on either side, and keeps its
/// timing.
void SegmentCleaner::repair() {
  const auto count = std::ssize(shapes_);
  const auto confident = [this](std::ptrdiff_t cycle) {
    return confidence_[static_cast<std::size_t>(cycle)] >= kConfidentCycle;
  };
  for (std::ptrdiff_t cycle = 0; cycle < count; ++cycle) {
    if (confident(cycle)) continue;
    const auto index = static_cast<std::size_t>(cycle);
    Cycles::Shape sum = shapes_[index];
    double parts = 1;
    for (const std::ptrdiff_t direction : {-1, 1}) {
      std::ptrdiff_t other = cycle + direction;
      while (other >= 0 && other < count && !confident(other)) other += direction;
      if (other < 0 || other >= count) continue;
      std::ranges::transform(sum, shapes_[static_cast<std::size_t>(other)], sum.begin(),
                             std::plus());
      ++parts;
    }
    const std::size_t foot = cycles_.feet()[index];
    const std::size_t length = cycles_.feet()[index + 1] - foot;
    for (std::size_t i = 0; i < length; ++i) {
      const double phase = static_cast<double>(i) / static_cast<double>(length);
      wave_[foot + i] = interpolate(sum, phase * (sum.size() - 1)) / parts;
    }
  }
}

void SegmentCleaner::cut_window(std::size_t first, std::span<double> window) {
  const auto part = std::span(scratch_).first(window.size());
  std::ranges::copy(wave().subspan(first, window.size()), part.begin());
  standardise(part);
  smoother_.smooth(part, window);
}

void SegmentCleaner::wipe() {
  filter_.reset();
  cycles_.wipe();
  baseline_.wipe();
  spectrum_.wipe();
  signal::wipe(wave_, scratch_);
  wipe_and_clear(shapes_, confidence_);
}

}  // namespace samepulse::signal
