#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/signal/frame.hpp"

namespace samepulse::signal {

/// False for NaN, and for magnitudes that no sensor gives and that would overflow a float's square.
inline bool is_sample(double value) {
  return std::abs(value) < 1e15;
}

/// Where samples swing this many times further than their averages move, the averages hold nothing
/// but an alias of the swings. Channels that are interleaved in one column do that.
inline constexpr float kAliasOnly = 25;

/// Turns timed samples into an even grid. Cell k is the mean, from k / rate to (k + 1) / rate after
/// the origin, of the line through the samples; the averaging keeps fast noise from aliasing. Cells
/// that touch a hole are left out, so a hole shows as a jump in k. It looks ahead one sample.
/// Cells that would hold only an alias, which can have the very shape of a pulse, stay level.
/// Times and levels are doubles. The work is in floats, on heights above a recent sample.
class Resampler {
 public:
  explicit Resampler(double rate_hz, double origin_s = 0)
      : rate_hz_(rate_hz),
        origin_s_(origin_s),
        // The margin lets a gap of exactly the limit pass, whatever the rounding of its times.
        widest_gap_((kMaxBridgedGapS + 1e-6) * rate_hz) {}

  /// Calls `emit(k, value)` for each cell that this sample completes. A sample that is missing, or
  /// not later than the last, is passed over.
  template <typename Emit>
  void push(double time_s, double value, Emit&& emit) {
    const double position = (time_s - origin_s_) * rate_hz_;
    if (!is_sample(value) || !is_sample(position) || position <= position_) return;
    if (!joined_ || position - position_ > widest_gap_) {
      begin_at(position, value);
    } else {
      integrate_to(position, value, emit);
    }
  }

  /// The next sample follows a hole, however soon it comes.
  void cut() { joined_ = false; }

 private:
  static constexpr float kMemory = 0.97F;

  void begin_at(double position, double value) {
    joined_ = true;
    cell_ = static_cast<std::int64_t>(std::floor(position));
    edge_ = std::floor(position) + 1;
    cell_is_whole_ = position == std::floor(position);
    area_ = swing_ = movement_ = height_ = mean_ = 0;
    base_ = given_ = value;
    position_ = position;
  }

  template <typename Emit>
  void integrate_to(double position, double value, Emit& emit) {
    const auto height = static_cast<float>(value - base_);
    auto width = static_cast<float>(position - position_);
    swing_ += std::abs(height - height_) * std::min(width, 1.0F);
    if (edge_ > position) {
      position_ = position;
      return add_area(width, height);
    }
    const float slope = (height - height_) / width;
    for (; edge_ <= position; position_ = edge_++) {
      width = static_cast<float>(edge_ - position_);
      add_area(width, height_ + slope * width);
      close_cell();
      if (const std::int64_t cell = cell_++; std::exchange(cell_is_whole_, true))
        emit(cell, given_);
    }
    base_ = value;
    height_ -= height;
    mean_ -= height;
    add_area(static_cast<float>(position - std::exchange(position_, position)), 0);
  }

  void add_area(float width, float height) {
    area_ += width * (std::exchange(height_, height) + height) / 2;
  }

  void close_cell() {
    if (cell_is_whole_) {
      movement_ += std::abs(area_ - std::exchange(mean_, area_));
      // Without the hysteresis, an alias near the limit would come and go like a living thing.
      aliased_ = swing_ > (aliased_ ? kAliasOnly / 2 : kAliasOnly) * movement_;
      if (!aliased_) given_ = base_ + area_;
    }
    swing_ *= kMemory;
    movement_ *= kMemory;
    area_ = 0;
  }

  double rate_hz_;
  double origin_s_;
  /// Positions count cells.
  double widest_gap_;
  /// Of the last sample.
  double position_ = -HUGE_VAL;
  /// The open cell, and where it ends.
  std::int64_t cell_ = 0;
  double edge_ = 0;
  /// The open cell's first sample, and what was given for the last whole cell.
  double base_ = 0;
  double given_ = 0;
  /// Above the base: the last sample, the open cell's area, and the last whole cell's mean.
  float height_ = 0;
  float area_ = 0;
  float mean_ = 0;
  /// Fading sums of the steps between samples, and of those between cells.
  float swing_ = 0;
  float movement_ = 0;
  bool cell_is_whole_ = false;
  bool aliased_ = false;
  bool joined_ = false;
};

}  // namespace samepulse::signal
