#include "core/session/loop_watch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/signal/frame.hpp"
#include "core/signal/statistics.hpp"
#include "core/wide_vectors.hpp"

namespace samepulse::session {
namespace {

constexpr double kRateHz = 32;
/// In samples. The longest is over a minute at any rate up to 33.4 Hz, and twice the shortest.
constexpr std::size_t kLongestLag = 2016;
constexpr std::size_t kShortestLag = 1000;
constexpr std::int64_t kBlock = 768;
/// Lags need every sample, but a few moments a second are enough to compare.
constexpr std::int64_t kCompareEvery = 4;
constexpr float kPowerMemory = 64;
/// In RMS to a sample. A wild sample would otherwise dwarf the wave for most of a minute.
constexpr float kSteepest = 4;
/// The wave's RMS, in its integers.
constexpr float kUnit = 32;

/// The shortest loop, of 8 s, fits four lags in the range, and so may a ventilator's breaths. The
/// best is held against the one of this rank.
constexpr std::size_t kRivalRank = 7;
/// Loops of real pulses with 10% of noise mostly score under 0.1, and no real heart of the
/// training sets under 0.5.
constexpr float kMostMisfitShare = 0.25F;
/// Below it, the grid's own error would decide.
constexpr float kLeastMisfit = 0.004F * kUnit * kUnit;
/// So many blocks must fit one lag. It may slip by some samples, and miss a block between them.
constexpr int kBlocksAlike = 3;
constexpr std::size_t kLagSlip = 4;
constexpr int kMostMisses = 1;

/// Stands for a sample in a hole, or in the second after one, while the filter settles.
constexpr std::int8_t kUnknown = INT8_MIN;
constexpr std::int64_t kSettling = 32;
/// A lag's count of pairs lies above its sum, which saves a guard 2 kB.
constexpr std::uint32_t kPair = 1U << 24U;
static_assert(kBlock / kCompareEvery < 256);
/// Fewer may fit by chance.
constexpr std::uint32_t kLeastPairs = kBlock / kCompareEvery / 3;

/// A square fits 16 bits, in which the loop is vectorised well.
template <bool kMayBeUnknown>
SAMEPULSE_ALSO_FOR_AVX2 void add_misfits(std::int16_t latest, std::span<const std::int8_t> earlier,
                                         std::uint32_t* __restrict misfits) {
  for (const std::int8_t value : earlier) {
    const auto difference = static_cast<std::int16_t>(latest - value);
    const auto square = static_cast<std::uint16_t>(difference * difference);
    *misfits++ += kMayBeUnknown && value == kUnknown ? 0 : kPair + square;
  }
}

/// NaN if it has too few pairs.
float mean_misfit(std::uint32_t sum) {
  const std::uint32_t pairs = sum / kPair;
  return pairs < kLeastPairs ? NAN : static_cast<float>(sum % kPair) / static_cast<float>(pairs);
}

}  // namespace

LoopWatch::LoopWatch(double rate_hz)
    : stride_(signal::samples_in(1 / kRateHz, rate_hz)),
      rate_hz_(rate_hz / static_cast<double>(stride_)),
      filter_({0.5, 4}, 2, rate_hz_),
      wave_(kLongestLag + 1),
      misfits_(kLongestLag - kShortestLag) {}

bool LoopWatch::push(double time_s, double value) {
  sum_ += value;
  if (++summed_ < stride_) return false;
  auto rise = static_cast<float>(sum_ - last_sum_);
  last_sum_ = std::exchange(sum_, 0);
  summed_ = 0;
  if (!origin_s_) origin_s_ = time_s;
  const std::int64_t position = std::lround((time_s - *origin_s_) * rate_hz_);
  if (position == 0 || position > wave_.count() + 1) {
    rise = 0;
    filter_.reset();
    settled_ = position + kSettling;
  }
  while (wave_.count() < position) add(kUnknown);
  const float steepest = std::isnormal(power_) ? kSteepest * std::sqrt(power_) : INFINITY;
  const float wave = filter_.step_by(std::clamp(rise, -steepest, steepest));
  power_ += (wave * wave - power_) / kPowerMemory;
  const float scaled = std::isnormal(power_) ? kUnit * wave / std::sqrt(power_) : 0;
  const float rounded = std::clamp(scaled + std::copysign(0.5F, scaled), -127.0F, 127.0F);
  add(position < settled_ ? kUnknown : static_cast<std::int8_t>(rounded));
  return blocks_alike_ >= kBlocksAlike;
}

/// The filter takes about as long again to settle.
void LoopWatch::pass_over(double gap_s) {
  const auto samples = signal::samples_in(2 * std::min(gap_s, kMaxBridgedGapS), rate_hz_);
  settled_ = std::max(settled_, wave_.count() + static_cast<std::int64_t>(samples));
}

void LoopWatch::add(std::int8_t latest) {
  const std::int64_t now = wave_.count();
  wave_.push(latest);
  if (latest == kUnknown) last_unknown_ = now;
  if (now % kCompareEvery != 0 || std::cmp_less(now, kLongestLag)) return;
  std::uint32_t* misfit = misfits_.data();
  for (const auto run : wave_.runs(now + 1 - std::int64_t{kLongestLag}, misfits_.size())) {
    if (now > last_unknown_ + std::int64_t{kLongestLag}) {
      add_misfits<false>(latest, run, misfit);
    } else if (latest != kUnknown) {
      add_misfits<true>(latest, run, misfit);
    }
    misfit += run.size();
  }
  if ((now + kCompareEvery - std::int64_t{kLongestLag}) % kBlock == 0) close_block();
}

void LoopWatch::close_block() {
  std::array<Dip, kRivalRank> best{};
  Dip at_last_lag;
  const auto misfit = [this](std::size_t lag) {
    return mean_misfit(misfits_[misfits_.size() - 1 - lag]);
  };
  for (std::size_t lag = 1; lag + 1 < misfits_.size(); ++lag) {
    const auto [before, at, after] = std::array{misfit(lag - 1), misfit(lag), misfit(lag + 1)};
    const bool is_dip = at < before && at <= after;
    if (!is_dip) continue;
    // The bottom of the parabola, since a loop's length is no whole number of samples.
    const float bottom = at - (before - after) * (before - after) / (8 * (before + after - 2 * at));
    Dip dip{lag, std::max(bottom, 0.0F) + kLeastMisfit};
    if (lag + kLagSlip >= lag_ && lag <= lag_ + kLagSlip && dip.misfit < at_last_lag.misfit)
      at_last_lag = dip;
    for (Dip& kept : best) {
      if (dip.misfit < kept.misfit) std::swap(dip, kept);
    }
  }
  const float limit = std::isinf(best.back().misfit) ? 0 : kMostMisfitShare * best.back().misfit;
  const bool fits = best.front().misfit < limit;
  if (at_last_lag.misfit < limit) {
    ++blocks_alike_;
    lag_ = at_last_lag.lag;
    misses_ = 0;
  } else if ((fits || !std::isnan(misfit(lag_))) &&
             (++misses_ > kMostMisses || (fits && blocks_alike_ <= 1))) {
    blocks_alike_ = fits ? 1 : 0;
    lag_ = best.front().lag;
    misses_ = 0;
  }
  std::ranges::fill(misfits_, 0);
}

void LoopWatch::reset() {
  filter_.reset();
  wave_.clear();
  std::ranges::fill(misfits_, 0);
  origin_s_.reset();
  sum_ = last_sum_ = power_ = 0;
  settled_ = last_unknown_ = 0;
  summed_ = lag_ = 0;
  blocks_alike_ = misses_ = 0;
}

}  // namespace samepulse::session
