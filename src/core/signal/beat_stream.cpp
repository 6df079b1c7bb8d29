#include "core/signal/beat_stream.hpp"

#include <cmath>

#include "core/signal/wipe.hpp"

namespace samepulse::signal {
namespace {

constexpr std::size_t kKeptSamples = 256;
constexpr auto kBefore = static_cast<std::int64_t>(kSamplesBeforePeak);
constexpr auto kAfter = static_cast<std::int64_t>(kBeatSamples - kSamplesBeforePeak);

}  // namespace

BeatStream::BeatStream()
    : filter_({0.5, 8}, 3, kBeatRateHz),
      detector_(kBeatRateHz),
      raw_(kKeptSamples),
      filtered_(kKeptSamples) {}

void BeatStream::reset() {
  filter_.reset();
  detector_.reset();
  raw_.clear();
  filtered_.clear();
  // An empty optional would keep its last value.
  waiting_peak_ = 0;
  keep_writes(this);
  waiting_peak_.reset();
}

void BeatStream::push(Values values, const std::function<void(const Beat&)>& found) {
  std::array<double, 256> filtered{};
  while (!values.empty()) {
    if (raw_.count() == 0) filter_.reset(values.front());
    const std::size_t count = std::min(values.size(), filtered.size());
    filter_.filter(values.first(count), filtered);
    for (std::size_t i = 0; i < count; ++i) {
      if (!detect(values[i], filtered[i])) continue;
      if (const auto beat = take_beat()) found(*beat);
    }
    values = values.subspan(count);
  }
}

bool BeatStream::step(double value) {
  if (raw_.count() == 0) filter_.reset(value);
  return detect(value, filter_.step(value));
}

inline bool BeatStream::detect(double value, double filtered) {
  raw_.push(value);
  filtered_.push(filtered);
  // Peaks are 0.3 s apart and reported 0.33 s late, so the last one is never still waiting.
  if (detector_.push(filtered)) waiting_peak_ = detector_.peak();
  return waiting_peak_ && *waiting_peak_ < static_cast<double>(filtered_.count() - kAfter) + 0.5;
}

std::optional<Beat> BeatStream::take_beat() {
  const double peak = *waiting_peak_;
  waiting_peak_.reset();
  const std::int64_t first = std::lround(peak) - kBefore;
  if (first < 0 || filtered_.count() - first > static_cast<std::int64_t>(kKeptSamples)) {
    return std::nullopt;
  }
  Beat beat{.position = unfiltered_peak(peak)};
  for (std::int64_t at = first; float& value : beat.shape)
    value = static_cast<float>(filtered_[at++]);
  return beat;
}

/// A causal filter moves peaks, so the time that is reported comes from the unfiltered wave.
double BeatStream::unfiltered_peak(double filtered_peak) const {
  constexpr std::int64_t kEarliest = -8;
  constexpr std::int64_t kLatest = 12;
  const auto smoothed = [this](std::int64_t i) {
    return raw_[i - 2] + 2 * raw_[i - 1] + 3 * raw_[i] + 2 * raw_[i + 1] + raw_[i + 2];
  };
  const std::int64_t centre = std::lround(filtered_peak);
  std::int64_t best = centre + kEarliest;
  double highest = smoothed(best);
  for (std::int64_t i = best + 1; i <= centre + kLatest; ++i) {
    const double height = smoothed(i);
    best = height > highest ? i : best;
    highest = std::max(highest, height);
  }
  // On a steep drift the unfiltered wave has no peak of its own.
  if (best == centre + kEarliest || best == centre + kLatest) return filtered_peak;
  return static_cast<double>(best) + peak_offset(smoothed(best - 1), highest, smoothed(best + 1));
}

}  // namespace samepulse::signal
