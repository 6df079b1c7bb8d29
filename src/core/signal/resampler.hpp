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
inline constexpr double kAliasOnly = 25;

/// Turns timed samples into an even grid. Cell k is the mean, from k / rate to (k + 1) / rate after
/// the origin, of the line through the samples; the averaging keeps fast noise from aliasing. Cells
/// that touch a hole are left out, so a hole shows as a jump in k. It looks ahead one sample.
/// Cells that would hold only an alias, which can have the very shape of a pulse, stay level.
class Resampler {
 public:
  explicit Resampler(double rate_hz, double origin_s = 0)
      : rate_hz_(rate_hz), origin_s_(origin_s) {}

  /// Calls `emit(k, value)` for each cell that this sample completes. A sample that is missing, or
  /// not later than the last, is passed over.
  template <typename Emit>
  void push(double time_s, double value, Emit&& emit) {
    const double position = (time_s - origin_s_) * rate_hz_;
    if (!is_sample(value) || !is_sample(position) || position <= position_) return;
    // The margin lets a gap of exactly the limit pass, whatever the rounding of its times.
    if (!joined_ || position - position_ > (kMaxBridgedGapS + 1e-6) * rate_hz_) {
      begin_at(position, value);
    } else {
      integrate_to(position, value, emit);
    }
  }

  /// The next sample follows a hole, however soon it comes.
  void cut() { joined_ = false; }

 private:
  static constexpr double kMemory = 0.97;

  struct Cell {
    std::int64_t index = 0;
    double mean = 0;
    bool is_whole = false;
  };

  void begin_at(double position, double value) {
    joined_ = true;
    cell_ = static_cast<std::int64_t>(std::floor(position));
    edge_ = std::floor(position) + 1;
    cell_is_whole_ = position == std::floor(position);
    area_ = swing_ = movement_ = 0;
    mean_ = given_ = value;
    position_ = position;
    value_ = value;
  }

  /// The last cell leaves last of all, so that nothing need be kept through that call.
  template <typename Emit>
  void integrate_to(double position, double value, Emit& emit) {
    swing_ += std::abs(value - value_) * std::min(position - position_, 1.0);
    if (edge_ > position) return add_area(position, value);
    const double slope = (value - value_) / (position - position_);
    Cell cell = close_cell(slope);
    for (; edge_ <= position; cell = close_cell(slope)) [[unlikely]] {
      if (cell.is_whole) emit(cell.index, cell.mean);
    }
    add_area(position, value);
    if (cell.is_whole) emit(cell.index, cell.mean);
  }

  void add_area(double position, double value) {
    area_ += (position - position_) * (value_ + value) / 2;
    position_ = position;
    value_ = value;
  }

  Cell close_cell(double slope) {
    add_area(edge_, value_ + slope * (edge_ - position_));
    edge_ += 1;
    if (cell_is_whole_) {
      movement_ += std::abs(area_ - std::exchange(mean_, area_));
      // Without the hysteresis, an alias near the limit would come and go like a living thing.
      aliased_ = swing_ > (aliased_ ? kAliasOnly / 2 : kAliasOnly) * movement_;
      if (!aliased_) given_ = area_;
    }
    swing_ *= kMemory;
    movement_ *= kMemory;
    area_ = 0;
    return {cell_++, given_, std::exchange(cell_is_whole_, true)};
  }

  double rate_hz_;
  double origin_s_;
  /// The last sample; its position counts cells.
  double position_ = -HUGE_VAL;
  double value_ = 0;
  /// The open cell, and where it ends.
  std::int64_t cell_ = 0;
  double edge_ = 0;
  double area_ = 0;
  /// The last whole cell's mean, and what was given for it.
  double mean_ = 0;
  double given_ = 0;
  /// Fading sums of the steps between samples, and of those between cells.
  double swing_ = 0;
  double movement_ = 0;
  bool cell_is_whole_ = false;
  bool aliased_ = false;
  bool joined_ = false;
};

}  // namespace samepulse::signal
