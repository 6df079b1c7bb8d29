#include "core/match/delay_check.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

using signal::Values;

/// Delays are looked for up to here. Longer ones score as replays do.
constexpr double kLongestDelayS = 2.3;

/// The filter that turns one sensor's beat into the other's. It spans half a second, or less where
/// that would reach the next beat.
constexpr std::size_t kShapeTaps = 9;
constexpr std::size_t kWidestSpacing = 2;
/// The noise is predicted from its last quarter of a second.
constexpr std::size_t kNoiseTaps = 4;
constexpr std::size_t kNoiseSpacing = 2;
constexpr std::size_t kNoiseMemory = kNoiseTaps * kNoiseSpacing;
/// Added to the normal equations' diagonal, as a share of it: a pulse fills few frequencies.
constexpr double kRidge = 0.003;
/// Added to each moment's noise, as a share of the mean, so that no quiet moment decides alone.
constexpr double kNoiseFloor = 0.2;

/// A FIR filter that predicts `target[i]` from `source[i]`, `source[i + spacing]` and so on.
class Predictor {
 public:
  /// By least squares.
  Predictor(Values target, Values source, std::size_t taps, std::size_t spacing)
      : spacing_(spacing), weights_(static_cast<Eigen::Index>(taps)) {
    const auto from = [&](Eigen::Index tap, std::size_t skipped, std::size_t count) {
      return source.subspan(static_cast<std::size_t>(tap) * spacing + skipped, count);
    };
    const std::size_t count = target.size();
    Matrix products = Matrix::Zero(weights_.size(), weights_.size());
    for (Eigen::Index i = 0; i < weights_.size(); ++i) {
      weights_(i) = signal::dot(from(i, 0, count), target);
      products(i, 0) = signal::dot(from(i, 0, count), from(0, 0, count));
      // Along a diagonal, the sums differ only at their ends.
      for (Eigen::Index j = 1; j <= i; ++j) {
        products(i, j) = products(i - 1, j - 1) -
                         signal::dot(from(i - 1, 0, spacing), from(j - 1, 0, spacing)) +
                         signal::dot(from(i - 1, count, spacing), from(j - 1, count, spacing));
      }
    }
    products.diagonal() *= 1 + kRidge;
    products.ldlt().solveInPlace(weights_);
  }

  /// What is left of the target. `errors` may begin where `target` or `source` does.
  void subtract(Values target, Values source, std::span<double> errors) const {
    const std::span weights(weights_.data(), static_cast<std::size_t>(weights_.size()));
    for (std::size_t i = 0; i < target.size(); ++i) {
      double error = target[i];
      for (std::size_t tap = 0; tap < weights.size(); ++tap)
        error -= weights[tap] * source[i + tap * spacing_];
      errors[i] = error;
    }
  }

 private:
  static constexpr int kMost = kShapeTaps;
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kMost, kMost>;

  std::size_t spacing_;
  Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMost, 1> weights_;
};

}  // namespace

DelayCheck::DelayCheck()
    : errors_(signal::samples_in(kAttemptS, kTimingRateHz)), whitened_(errors_.size()) {}

Lead DelayCheck::lead_in_step(Values token, Values wearable, double lag_s, double beat_hz) {
  const auto period = signal::samples_in(1 / beat_hz, kTimingRateHz);
  const auto spacing = std::clamp<std::size_t>(period / (kShapeTaps - 1), 1, kWidestSpacing);
  const std::ptrdiff_t lag = std::lround(lag_s * kTimingRateHz);
  predict(token, wearable, lag, spacing, in_step_[0]);
  predict(wearable, token, -lag, spacing, in_step_[1]);
  const auto lead_over = [&](double delay_s) {
    const std::ptrdiff_t delay = std::lround(delay_s * kTimingRateHz);
    predict(token, wearable, delay, spacing, rival_);
    const double of_token = log_ratio(rival_, in_step_[0]);
    predict(wearable, token, -delay, spacing, rival_);
    return (of_token + log_ratio(rival_, in_step_[1])) / 2;
  };

  const auto delay_s = [&](int beats) { return lag_s + beats / beat_hz; };
  int beats = 1;
  while (delay_s(beats) <= kLatestS) ++beats;
  const double over_next = lead_over(delay_s(beats));
  double over_later = HUGE_VAL;
  while (delay_s(++beats) <= kLongestDelayS)
    over_later = std::min(lead_over(delay_s(beats)), over_later);
  return {over_next, std::isinf(over_later) ? over_next : over_later, lead_over(delay_s(-1))};
}

/// Cochrane and Orcutt's method: a first fit shows the noise, and a second is made without its
/// colour.
void DelayCheck::predict(Values target, Values source, std::ptrdiff_t lag, std::size_t spacing,
                         Misfit& misfit) {
  const std::size_t span = (kShapeTaps - 1) * spacing;
  const std::ptrdiff_t offset = lag - static_cast<std::ptrdiff_t>(span / 2);
  const auto first = static_cast<std::size_t>(std::max<std::ptrdiff_t>(-offset, 0));
  source = source.subspan(static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
  target = target.subspan(first, std::min(target.size() - first, source.size() - span));
  Predictor(target, source, kShapeTaps, spacing).subtract(target, source, errors_);

  const Values noise = Values(errors_).first(target.size());
  const Predictor colour(noise.subspan(kNoiseMemory), noise, kNoiseTaps, kNoiseSpacing);
  colour.subtract(target.subspan(kNoiseMemory), target, errors_);
  colour.subtract(source.subspan(kNoiseMemory), source, whitened_);
  const auto errors = std::span(errors_).first(target.size() - kNoiseMemory);
  Predictor(errors, whitened_, kShapeTaps, spacing).subtract(errors, whitened_, errors);

  // Each moment's power is taken with its two neighbours'.
  const std::size_t start = first + kNoiseMemory;
  misfit.first = (start + kSamplesPerMoment - 1) / kSamplesPerMoment;
  misfit.end = (start + errors.size()) / kSamplesPerMoment;
  for (std::size_t moment = misfit.first; moment < misfit.end; ++moment) {
    const std::size_t from = std::max(start, (moment - 1) * kSamplesPerMoment) - start;
    const std::size_t to = std::min(errors.size(), (moment + 2) * kSamplesPerMoment - start);
    const Values near = errors.subspan(from, to - from);
    misfit.power[moment] = signal::dot(near, near) / static_cast<double>(near.size());
  }
}

/// The log of the ratio of the two powers, summed over the seconds that both cover.
double DelayCheck::log_ratio(const Misfit& rival, const Misfit& in_step) {
  const std::size_t first = std::max(rival.first, in_step.first);
  const std::size_t count = std::min(rival.end, in_step.end) - first;
  const Values above = Values(rival.power).subspan(first, count);
  const Values below = Values(in_step.power).subspan(first, count);
  const double floor = kNoiseFloor * std::min(signal::mean(above), signal::mean(below)) + 1e-30;
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += std::log((above[i] + floor) / (below[i] + floor));
  return sum / kMomentRateHz;
}

void DelayCheck::wipe() {
  signal::wipe(errors_, whitened_);
  in_step_ = {};
  rival_ = {};
  signal::keep_writes(this);
}

}  // namespace samepulse::match
