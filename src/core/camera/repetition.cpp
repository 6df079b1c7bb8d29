#include "core/camera/repetition.hpp"

#include <algorithm>
#include <cmath>

#include "core/camera/fading_mean.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::camera {
namespace {

/// In crops.
constexpr std::size_t kSizeMemory = 45;
constexpr std::size_t kCorrelationMemory = 180;
/// For each crop of its length. Two beats repeat about as well as one.
constexpr double kLongBeatCost = 0.005;

}  // namespace

double Repetition::step(double value) {
  if (count_++ == 0) filter_.reset(value);
  const double banded = filter_.step(value);
  banded_power_ += fading_share(count_, kSizeMemory) * (banded * banded - banded_power_);
  whole_power_ += fading_share(count_, kSizeMemory) * (value * value - whole_power_);
  const double size = std::sqrt(banded_power_ + 1e-20);

  std::shift_right(recent_.begin(), recent_.end(), 1);
  recent_.front() = banded / size;
  for (std::size_t lag = kShortestBeat; lag <= kLongestBeat; ++lag) {
    correlations_[lag] += fading_share(count_, kCorrelationMemory) *
                          (recent_.front() * recent_[lag] - correlations_[lag]);
  }
  // The filter's output is small at first, and so is that of a wave with no pulse in it.
  return value / std::max(size, std::sqrt(whole_power_) / 3);
}

double Repetition::beat() const {
  const auto merit = [this](std::size_t lag) {
    return correlations_[lag] - kLongBeatCost * static_cast<double>(lag);
  };
  std::size_t best = kShortestBeat + 1;
  for (std::size_t lag = best; lag < kLongestBeat; ++lag) {
    if (merit(lag) > merit(best)) best = lag;
  }
  if (correlations_[best] <= 0) return 0;
  return static_cast<double>(best) +
         signal::peak_offset(correlations_[best - 1], correlations_[best], correlations_[best + 1]);
}

}  // namespace samepulse::camera
