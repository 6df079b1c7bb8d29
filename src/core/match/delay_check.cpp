#include "core/match/delay_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/signal/dots.hpp"

namespace samepulse::match {
namespace {

using signal::Samples;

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
constexpr float kRidge = 0.003F;
/// Added to each moment's noise, as a share of the mean, so that no quiet moment decides alone.
constexpr float kNoiseFloor = 0.2F;

/// A FIR filter that predicts `target[i]` from `source[i]`, `source[i + spacing]` and so on.
class Predictor {
 public:
  /// By least squares.
  Predictor(Samples target, Samples source, std::size_t taps, std::size_t spacing)
      : taps_(taps), spacing_(spacing) {
    const std::size_t count = target.size();
    Matrix products;
    signal::dots(target, source, spacing, std::span(weights_).first(taps));
    signal::dots(source.first(count), source, spacing, std::span(products[0]).first(taps));
    for (std::size_t i = 1; i < taps; ++i) {
      products[i][0] = products[0][i];
      // Along a diagonal, the sums differ only at their ends.
      for (std::size_t j = 1; j <= i; ++j) {
        float change = 0;
        for (std::size_t a = (i - 1) * spacing, b = (j - 1) * spacing; a < i * spacing; ++a, ++b)
          change += source[a + count] * source[b + count] - source[a] * source[b];
        products[i][j] = products[i - 1][j - 1] + change;
      }
    }
    solve(products);
  }

  /// What is left of the target. `errors` may begin where `target` or `source` does.
  void subtract(Samples target, Samples source, std::span<float> errors) const {
    std::size_t i = 0;
    for (; i + kRun <= target.size(); i += kRun)
      subtract_run<kRun>(&target[i], &source[i], &errors[i]);
    for (; i < target.size(); ++i) subtract_run<1>(&target[i], &source[i], &errors[i]);
  }

 private:
  using Matrix = std::array<std::array<float, kShapeTaps>, kShapeTaps>;
  /// So many errors are kept in registers while the taps go by.
  static constexpr std::size_t kRun = 16;

  /// Turns `weights_` from the equations' right side into their solution, by an LDLᵀ factorisation
  /// of the lower triangle. Eigen's takes more stack and flash than a wearable can spare.
  void solve(Matrix& products) {
    for (std::size_t i = 0; i < taps_; ++i) products[i][i] *= 1 + kRidge;
    for (std::size_t j = 0; j < taps_; ++j) {
      // A tap that adds nothing, as on a flat line, gets no weight.
      const float scale = products[j][j] > 1e-20F ? 1 / products[j][j] : 0;
      for (std::size_t i = j + 1; i < taps_; ++i) {
        const float share = products[j][i] = products[i][j] * scale;
        for (std::size_t k = j + 1; k <= i; ++k) products[i][k] -= share * products[k][j];
        weights_[i] -= share * weights_[j];
      }
      weights_[j] *= scale;
    }
    for (std::size_t j = taps_; j-- > 0;) {
      for (std::size_t i = j + 1; i < taps_; ++i) weights_[j] -= products[j][i] * weights_[i];
    }
  }

  template <std::size_t Count>
  void subtract_run(const float* target, const float* source, float* errors) const {
    std::array<float, Count> left;
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Count; ++k) left[k] = target[k];
    for (std::size_t tap = 0; tap < taps_; ++tap) {
      const float weight = weights_[tap];
      const float* const tapped = source + tap * spacing_;
#pragma GCC unroll 16
      for (std::size_t k = 0; k < Count; ++k) left[k] -= weight * tapped[k];
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < Count; ++k) errors[k] = left[k];
  }

  std::size_t taps_;
  std::size_t spacing_;
  std::array<float, kShapeTaps> weights_{};
};

/// The power that a prediction leaves, for each moment from `first` up to `end`.
struct Misfit {
  std::span<float> power;
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Predicts `target` from `source`, which is `lag` samples later, with taps `spacing` apart.
/// It is Cochrane and Orcutt's method: a first fit shows the noise, and a second is made without
/// its colour.
void predict(Samples target, Samples source, std::ptrdiff_t lag, std::size_t spacing,
             std::span<float, 2 * kMostSamples> scratch, Misfit& misfit) {
  const std::size_t span = (kShapeTaps - 1) * spacing;
  const std::ptrdiff_t offset = lag - static_cast<std::ptrdiff_t>(span / 2);
  const auto first = static_cast<std::size_t>(std::max<std::ptrdiff_t>(-offset, 0));
  source = source.subspan(static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
  target = target.subspan(first, std::min(target.size() - first, source.size() - span));
  const auto noise = scratch.first(target.size());
  Predictor(target, source, kShapeTaps, spacing).subtract(target, source, noise);

  const Predictor colour(noise.subspan(kNoiseMemory), noise, kNoiseTaps, kNoiseSpacing);
  const auto errors = scratch.first(target.size() - kNoiseMemory);
  const auto whitened = scratch.last(source.size() - kNoiseMemory);
  colour.subtract(target.subspan(kNoiseMemory), target, errors);
  colour.subtract(source.subspan(kNoiseMemory), source, whitened);
  Predictor(errors, whitened, kShapeTaps, spacing).subtract(errors, whitened, errors);

  // Each moment's power is taken with its two neighbours'.
  const std::size_t start = first + kNoiseMemory;
  misfit.first = (start + kSamplesPerMoment - 1) / kSamplesPerMoment;
  misfit.end = (start + errors.size()) / kSamplesPerMoment;
  for (std::size_t moment = misfit.first; moment < misfit.end; ++moment) {
    const std::size_t from = std::max(start, (moment - 1) * kSamplesPerMoment) - start;
    const std::size_t to = std::min(errors.size(), (moment + 2) * kSamplesPerMoment - start);
    const Samples near = errors.subspan(from, to - from);
    misfit.power[moment] = signal::dot(near, near) / static_cast<float>(near.size());
  }
}

/// The log of the ratio of the two powers, summed over the seconds that both cover.
double log_ratio(const Misfit& rival, const Misfit& in_step) {
  const std::size_t first = std::max(rival.first, in_step.first);
  const std::size_t count = std::min(rival.end, in_step.end) - first;
  const Samples above = rival.power.subspan(first, count);
  const Samples below = in_step.power.subspan(first, count);
  const float floor = kNoiseFloor * std::min(signal::mean(above), signal::mean(below)) + 1e-30F;
  float sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += std::log((above[i] + floor) / (below[i] + floor));
  return sum / kMomentRateHz;
}

}  // namespace

Lead lead_in_step(Samples token, Samples wearable, double lag_s, double beat_hz,
                  std::span<float, kDelayScratch> scratch) {
  const auto period = signal::samples_in(1 / beat_hz, kTimingRateHz);
  const auto spacing = std::clamp<std::size_t>(period / (kShapeTaps - 1), 1, kWidestSpacing);
  const auto work = scratch.last<2 * kMostSamples>();
  Misfit of_token{scratch.first(kMostMoments)};
  Misfit of_wearable{scratch.subspan(kMostMoments, kMostMoments)};
  Misfit rival{scratch.subspan(2 * kMostMoments, kMostMoments)};
  const std::ptrdiff_t lag = std::lround(lag_s * kTimingRateHz);
  predict(token, wearable, lag, spacing, work, of_token);
  predict(wearable, token, -lag, spacing, work, of_wearable);
  const auto lead_over = [&](double delay_s) {
    const std::ptrdiff_t delay = std::lround(delay_s * kTimingRateHz);
    predict(token, wearable, delay, spacing, work, rival);
    const double by_token = log_ratio(rival, of_token);
    predict(wearable, token, -delay, spacing, work, rival);
    return (by_token + log_ratio(rival, of_wearable)) / 2;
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

}  // namespace samepulse::match
