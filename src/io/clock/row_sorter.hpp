#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "io/clock/frame_queue.hpp"
#include "io/clock/time_column.hpp"
#include "io/formats.hpp"

namespace samepulse::io {

/// Puts late rows in their place, so that times never fall.
///
/// A late row fills a vacancy among the rows before it. Where there is none, the clock has stepped
/// back: later times are moved on to follow the earlier ones, and the first is marked.
class RowSorter {
 public:
  RowSorter(const Stamping& stamping, Arrival arrival);

  /// Appends to `out` the rows that are sure of their place by now. Rows with no time are dropped.
  void push(std::span<const Frame> rows, FrameQueue& out);
  /// No more rows will come.
  void finish(FrameQueue& out);

 private:
  void add(const Frame& row);
  bool release(FrameQueue& out);
  /// Returns the time, mended if need be.
  double forget_wild_stamps(double time_s);
  void place_late(Frame row);

  Stamping stamping_;
  Arrival arrival_;
  /// How long a gap is left open for late rows.
  double patience_s_;
  /// The last few seconds, in order. The first `released_` have left, and the first `settled_` may.
  FrameQueue rows_;
  std::size_t released_ = 0;
  std::size_t settled_ = 0;
  /// What is added to the stamps, and the share of it that the last step back added.
  double rebase_s_ = 0;
  double last_step_s_ = 0;
  /// The time by which all released rows had come.
  double known_s_ = -HUGE_VAL;
};

}  // namespace samepulse::io
