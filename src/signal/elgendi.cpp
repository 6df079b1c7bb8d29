#include "signal/elgendi.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::signal {
namespace {

constexpr double kPeakWindowS = 0.111;
constexpr double kBeatWindowS = 0.667;
constexpr double kLevelShare = 0.02;
constexpr double kLeastDistanceS = 0.3;
constexpr double kLevelMemoryS = 4;

std::int64_t half_width(double window_s, double rate_hz) {
  return std::max(1L, std::lround((window_s * rate_hz - 1) / 2));
}

}  // namespace

ElgendiDetector::ElgendiDetector(double rate_hz)
    : peak_half_width_(half_width(kPeakWindowS, rate_hz)),
      beat_half_width_(half_width(kBeatWindowS, rate_hz)),
      least_distance_(kLeastDistanceS * rate_hz),
      level_memory_(kLevelMemoryS * rate_hz),
      clipped_(static_cast<std::size_t>(2 * beat_half_width_ + 2)) {}

void ElgendiDetector::reset() {
  clipped_.clear();
  state_ = {};
}

std::optional<double> ElgendiDetector::push(double filtered) {
  clipped_.push(std::max(filtered, 0.0));
  const auto square = [this](std::int64_t position) {
    return clipped_[position] * clipped_[position];
  };
  const std::int64_t newest = clipped_.count() - 1;
  const std::int64_t centre = newest - beat_half_width_;
  const std::int64_t peak_width = 2 * peak_half_width_ + 1;
  const std::int64_t beat_width = 2 * beat_half_width_ + 1;

  state_.beat_sum += square(newest) - square(newest - beat_width);
  state_.peak_sum += square(centre + peak_half_width_) - square(centre - peak_half_width_ - 1);
  // Summing afresh now and then keeps the rounding error of one huge artefact from staying.
  if (newest % 256 == 0) {
    state_.beat_sum = state_.peak_sum = 0;
    for (std::int64_t i = -beat_half_width_; i <= beat_half_width_; ++i) {
      state_.beat_sum += square(centre + i);
      if (std::abs(i) <= peak_half_width_) state_.peak_sum += square(centre + i);
    }
  }
  state_.level +=
      (square(newest) - state_.level) / std::min(static_cast<double>(newest + 1), level_memory_);

  const bool in_wave =
      state_.peak_sum / static_cast<double>(peak_width) >
      state_.beat_sum / static_cast<double>(beat_width) + kLevelShare * state_.level;
  if (!in_wave) return state_.wave_length > 0 ? end_wave() : std::nullopt;

  ++state_.wave_length;
  if (clipped_[centre] > state_.wave_height) {
    state_.wave_height = clipped_[centre];
    state_.wave_peak = static_cast<double>(centre) +
                       peak_offset(clipped_[centre - 1], clipped_[centre], clipped_[centre + 1]);
  }
  return std::nullopt;
}

std::optional<double> ElgendiDetector::end_wave() {
  const bool wide = std::exchange(state_.wave_length, 0) >= 2 * peak_half_width_ + 1;
  const bool high = std::exchange(state_.wave_height, 0) > 0;
  const bool apart = !state_.last_peak || state_.wave_peak - *state_.last_peak >= least_distance_;
  if (!wide || !high || !apart) return std::nullopt;
  state_.last_peak = state_.wave_peak;
  return state_.last_peak;
}

void ElgendiDetector::find_all(Values filtered, std::vector<double>& peaks) {
  reset();
  peaks.clear();
  const auto size = std::ssize(filtered);
  for (std::int64_t i = 0; i < size + beat_half_width_ + peak_half_width_ + 1; ++i) {
    const auto peak = push(i < size ? filtered[static_cast<std::size_t>(i)] : 0);
    // A highest value at either end is a cut wave, not a peak.
    if (peak && *peak >= 1 && *peak <= static_cast<double>(size - 2) &&
        peaks.size() < peaks.capacity()) {
      peaks.push_back(*peak);
    }
  }
}

}  // namespace samepulse::signal
