#include "core/session/signal_watch.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/signal/frame.hpp"

namespace samepulse::session {
namespace {

constexpr double kBlockS = 0.1;
/// Blocks left out at each end of the range. It takes more signal to come back than to stay, so
/// that noise near the limit doesn't keep putting off the lock.
constexpr std::size_t kTrimToStay = 2;
constexpr std::size_t kTrimToReturn = 4;
/// The trimmed range of a wave whose RMS is 1.
constexpr float kRangePerRms = 2.5F;
/// Under these shares of its usual size, a channel gives only its own noise. Until a pulse is
/// enrolled or found, the usual size may be that of motion, which dwarfs a real pulse.
constexpr float kShareOfEnrolled = 0.03F;
constexpr float kShareOfFound = 0.02F;
constexpr float kShareOfUnknown = 0.003F;
/// Under this share of the enrolled pulse, signal is faint.
constexpr float kFaintShare = 0.15F;
/// The means of a line stray from it by less than this share of its rise.
constexpr float kRounding = 1e-5F;
/// Up to a larger share, a spread within so many standard errors is hiss.
constexpr float kMostHissShare = 0.2F;
constexpr float kHissErrors = 2;
/// The mean absolute second difference of white noise whose RMS is 1.
constexpr float kRoughnessPerRms = 1.95F;
/// The memory of the usual size.
constexpr int kUsualBlocks = 80;
/// A sensor's start-up can pass for this much signal.
constexpr int kStartUpBlocks = 20;

/// Sorts by a fixed network, which has no branch to mispredict ten times a second.
template <std::size_t Size>
std::array<float, Size> in_order(std::array<float, Size> values) {
  // Batcher's odd-even merge, as a list of pairs of places.
  static constexpr auto kNetwork = [] {
    std::pair<std::array<std::array<std::uint8_t, 2>, Size * Size / 2>, std::size_t> network{};
    for (std::size_t run = 1; run < Size; run *= 2) {
      for (std::size_t gap = run; gap > 0; gap /= 2) {
        for (std::size_t i = gap % run; i + gap < Size; ++i) {
          if ((i - gap % run) / gap % 2 == 0 && i / (2 * run) == (i + gap) / (2 * run))
            network.first[network.second++] = {static_cast<std::uint8_t>(i),
                                               static_cast<std::uint8_t>(i + gap)};
        }
      }
    }
    return network;
  }();
#ifndef __OPTIMIZE_SIZE__
#pragma GCC unroll 128
#endif
  for (std::size_t i = 0; i < kNetwork.second; ++i) {
    const float first = values[kNetwork.first[i][0]];
    const float second = values[kNetwork.first[i][1]];
    values[kNetwork.first[i][0]] = first < second ? first : second;
    values[kNetwork.first[i][1]] = first > second ? first : second;
  }
  return values;
}

template <std::size_t Size>
float median(const std::array<float, Size>& values) {
  return in_order(values)[Size / 2];
}

float spread(std::span<const float> sorted, std::size_t trim) {
  return (sorted[sorted.size() - 1 - trim] - sorted[trim]) / kRangePerRms;
}

/// At most the spread to stay, without sorting: each group reaches both `high` and `low`, and the
/// trimming can't take that from them all.
template <std::size_t Size>
float floor_on_spread(const std::array<float, Size>& values) {
  constexpr std::size_t kGroups = kTrimToStay + 1;
  float high = INFINITY;
  float low = -INFINITY;
  for (std::size_t group = 0; group < kGroups; ++group) {
    float highest = values[group];
    float lowest = highest;
#pragma GCC unroll 8
    for (std::size_t i = 1; i < Size / kGroups; ++i) {
      highest = std::max(highest, values[group + i * kGroups]);
      lowest = std::min(lowest, values[group + i * kGroups]);
    }
    high = std::min(high, highest);
    low = std::max(low, lowest);
  }
  return (high - low) / kRangePerRms;
}

}  // namespace

void SignalWatch::push(double time_s, double value, float pulse_size) {
  if (!origin_s_) last_value_ = value;
  // The margins keep the rounding of times from deciding.
  if (const double gap_s = time_s - std::exchange(last_s_, time_s);
      !origin_s_ || gap_s > kMaxBridgedGapS + 1e-6) {
    if (faint_s_) faint_s_ = time_s;
    origin_s_ = time_s - 1e-4;
    block_ = 0;
    open_block();
  }
  if (time_s >= closes_s_) {
    for (; time_s >= closes_s_; open_block()) close_block(pulse_size);
    for (float& mean : means_) mean -= height_;
    height_ = sum_ = roughness_ = count_ = 0;
  }
  const auto step = static_cast<float>(value - std::exchange(last_value_, value));
  height_ += step;
  sum_ += height_;
  roughness_ += std::abs(step - std::exchange(last_step_, step));
  ++count_;
}

void SignalWatch::open_block() {
  closes_s_ = *origin_s_ + kBlockS * static_cast<double>(++block_);
}

bool SignalWatch::has_started() const {
  return signal_blocks_ > kStartUpBlocks;
}

[[gnu::noinline]] void SignalWatch::close_block(float pulse_size) {
  std::shift_left(means_.begin(), means_.end(), 1);
  means_.back() = sum_ / count_;
  next_error_ = (next_error_ + 1) % kBlocks;
  errors_[next_error_] = roughness_ / count_ / kRoughnessPerRms / std::sqrt(count_);
  const auto level_means = without_drift();
  const float plain_spread = kMostHissShare * pulse_size;
  if (has_signal_ && pulse_size > 0 && floor_on_spread(level_means) > plain_spread) {
    faint_s_.reset();
    signal_blocks_ = std::min(signal_blocks_ + 1, kUsualBlocks);
    return;
  }
  const auto sorted = in_order(level_means);
  const float size = spread(sorted, kTrimToStay);
  const double quiet_from_s = last_s_ - kBlockS * (kBlocks - kTrimToStay);

  if (size >= kFaintShare * pulse_size) {
    faint_s_.reset();
  } else if (!faint_s_) {
    faint_s_ = quiet_from_s;
  }
  const bool had_signal = has_signal_;
  const float judged = had_signal ? size : spread(sorted, kTrimToReturn);
  const bool plain = pulse_size > 0 && judged > plain_spread;
  has_signal_ = plain || judged > least_spread(pulse_size);
  if (has_signal_) {
    signal_blocks_ = std::min(signal_blocks_ + 1, kUsualBlocks);
    if (!(pulse_size > 0)) note_spread(size);
  } else if (had_signal) {
    lost_s_ = quiet_from_s;
    if (!has_started()) signal_blocks_ = 0;
  }
}

/// The drift is the median slope over half the window, which blips don't move.
std::array<float, SignalWatch::kBlocks> SignalWatch::without_drift() const {
  std::array<float, kBlocks / 2> steps{};
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = means_[i + steps.size()] - means_[i];
  const float drift = median(steps) / static_cast<float>(steps.size());
  auto level = means_;
#pragma GCC unroll 18
  for (std::size_t i = 0; i < kBlocks; ++i) level[i] -= drift * static_cast<float>(i);
  return level;
}

float SignalWatch::least_spread(float pulse_size) const {
  const auto least = [this](float usual, float share) {
    return std::clamp(kHissErrors * median(errors_), share * usual, kMostHissShare * usual);
  };
  if (pulse_size > 0) return least(pulse_size, kShareOfEnrolled);
  if (signal_blocks_ == 0) return kRounding * std::abs(means_.back() - means_.front());
  return least(std::exp(usual_log_spread_), pulse_found_ ? kShareOfFound : kShareOfUnknown);
}

void SignalWatch::note_spread(float spread) {
  const float step = (std::log(spread) - usual_log_spread_) / static_cast<float>(signal_blocks_);
  // Motion after a pulse was found must not make that pulse look small.
  if (step < 0 || !pulse_found_) usual_log_spread_ += step;
}

}  // namespace samepulse::session
