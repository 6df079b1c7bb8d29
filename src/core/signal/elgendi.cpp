#include "core/signal/elgendi.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::signal {
namespace {

constexpr double kPeakWindowS = 0.111;
constexpr double kBeatWindowS = 0.667;
template <typename Real>
constexpr Real kLevelShare = 0.02;
constexpr double kLeastDistanceS = 0.3;
constexpr double kLevelMemoryS = 4;

std::int64_t half_width(double window_s, double rate_hz) {
  return std::max(1L, std::lround((window_s * rate_hz - 1) / 2));
}

}  // namespace

template <typename Real>
ElgendiDetector<Real>::ElgendiDetector(double rate_hz)
    : peak_half_width_(half_width(kPeakWindowS, rate_hz)),
      beat_half_width_(half_width(kBeatWindowS, rate_hz)),
      least_distance_(kLeastDistanceS * rate_hz),
      level_memory_(std::lround(kLevelMemoryS * rate_hz)),
      peak_share_(1 / static_cast<Real>(2 * peak_half_width_ + 1)),
      beat_share_(1 / static_cast<Real>(2 * beat_half_width_ + 1)),
      level_share_(1 / static_cast<Real>(level_memory_)),
      clipped_(static_cast<std::size_t>(2 * beat_half_width_ + 2)) {}

template <typename Real>
void ElgendiDetector<Real>::reset() {
  clipped_.clear();
  state_ = {};
}

/// Summing afresh now and then keeps the rounding error of one huge artefact from staying.
template <typename Real>
[[gnu::noinline]] void ElgendiDetector<Real>::sum_afresh(std::int64_t centre) {
  state_.beat_sum = state_.peak_sum = 0;
  for (std::int64_t i = -beat_half_width_; i <= beat_half_width_; ++i) {
    const Real square = clipped_[centre + i] * clipped_[centre + i];
    state_.beat_sum += square;
    if (std::abs(i) <= peak_half_width_) state_.peak_sum += square;
  }
}

template <typename Real>
bool ElgendiDetector<Real>::push(Real filtered) {
  // The larger of it and 0, with no branch to mispredict twice a beat.
  const Real clipped = (filtered + std::abs(filtered)) / 2;
  clipped_.push(clipped);
  const auto square = [this](std::int64_t position) {
    return clipped_[position] * clipped_[position];
  };
  const std::int64_t newest = clipped_.count() - 1;
  const std::int64_t centre = newest - beat_half_width_;
  const std::int64_t beat_width = 2 * beat_half_width_ + 1;

  state_.beat_sum += clipped * clipped - square(newest - beat_width);
  state_.peak_sum += square(centre + peak_half_width_) - square(centre - peak_half_width_ - 1);
  if (newest % 256 == 0) sum_afresh(centre);
  const Real share =
      newest < level_memory_ ? 1 / static_cast<Real>(static_cast<int>(newest) + 1) : level_share_;
  state_.level += (clipped * clipped - state_.level) * share;

  const bool in_wave = state_.peak_sum * peak_share_ >
                       state_.beat_sum * beat_share_ + kLevelShare<Real> * state_.level;
  if (!in_wave) return state_.wave_length > 0 && end_wave();

  ++state_.wave_length;
  if (clipped_[centre] > state_.wave_height) {
    state_.wave_height = clipped_[centre];
    state_.wave_top = centre;
    state_.before_top = clipped_[centre - 1];
    state_.after_top = clipped_[centre + 1];
  }
  return false;
}

template <typename Real>
[[gnu::noinline]] bool ElgendiDetector<Real>::end_wave() {
  const bool wide = std::exchange(state_.wave_length, 0) >= 2 * peak_half_width_ + 1;
  const Real height = std::exchange(state_.wave_height, 0);
  const double peak = static_cast<double>(state_.wave_top) +
                      peak_offset(state_.before_top, height, state_.after_top);
  const bool apart = !state_.last_peak || peak - *state_.last_peak >= least_distance_;
  if (!wide || height == 0 || !apart) return false;
  state_.last_peak = peak;
  return true;
}

template <typename Real>
void ElgendiDetector<Real>::find_all(std::span<const Real> filtered, std::vector<Real>& peaks) {
  reset();
  peaks.clear();
  const auto size = std::ssize(filtered);
  for (std::int64_t i = 0; i < size + beat_half_width_ + peak_half_width_ + 1; ++i) {
    if (!push(i < size ? filtered[static_cast<std::size_t>(i)] : 0)) continue;
    // A highest value at either end is a cut wave, not a peak.
    if (peak() >= 1 && peak() <= static_cast<double>(size - 2) && peaks.size() < peaks.capacity()) {
      peaks.push_back(static_cast<Real>(peak()));
    }
  }
}

template class ElgendiDetector<float>;
template class ElgendiDetector<double>;

}  // namespace samepulse::signal
