#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/signal/butterworth.hpp"
#include "core/signal/history.hpp"

namespace samepulse::session {

/// Finds a recording of 8 to 60 s that is played over and over. Such a loop repeats after some
/// lag of 30 to 61 s. A steady heart is like itself after any whole number of beats, so the sign
/// is one lag that keeps fitting far better than the rest.
class LoopWatch {
 public:
  /// Of its input, which is 32 Hz or more.
  explicit LoopWatch(double rate_hz);

  /// Returns whether the signal is a loop. Holes are passed over.
  bool push(double time_s, double value);
  /// Before the values that bridge a gap between samples. They are no part of a loop.
  void note_gap(double gap_s) {
    if (gap_s > kHarmlessGapS) pass_over(gap_s);
  }
  /// Starts over, and wipes the signal.
  void reset();

 private:
  static constexpr double kHarmlessGapS = 0.21;

  struct Dip {
    std::size_t lag = 0;
    float misfit = INFINITY;
  };

  void pass_over(double gap_s);
  void add(std::int8_t latest);
  void close_block();

  /// Input samples to each of its own.
  std::size_t stride_;
  double rate_hz_;
  signal::BandPassOf<float> filter_;
  std::optional<double> origin_s_;
  /// Of the open stride, and of the last.
  double sum_ = 0;
  double last_sum_ = 0;
  std::size_t summed_ = 0;
  float power_ = 0;
  /// The first sample that owes little to the last hole.
  std::int64_t settled_ = 0;
  std::int64_t last_unknown_ = 0;
  /// At an even size, so that bursts of motion don't outweigh the beats.
  signal::History<std::int8_t> wave_;
  /// For each lag, the longest first, the open block's sum of squared differences, and their count.
  std::vector<std::uint32_t> misfits_;
  std::size_t lag_ = 0;
  int blocks_alike_ = 0;
  int misses_ = 0;
};

}  // namespace samepulse::session
