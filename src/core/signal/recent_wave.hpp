#pragma once

#include "core/signal/history.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// The latest samples of a stream, in floats, as heights above a level. The level follows them, so
/// that neither raw counts nor a wild sample cost precision for long.
class RecentWave {
 public:
  explicit RecentWave(std::size_t at_least) : heights_(at_least) {}

  void push(double value) {
    if (heights_.count() % kFollowEvery == 0) move_level(value);
    heights_.push(static_cast<float>(value - level_));
  }
  /// Wipes it too.
  void clear();

  [[nodiscard]] std::int64_t count() const { return heights_.count(); }
  /// These last until the next call, and are as `History`'s.
  [[nodiscard]] double level() const { return level_; }
  Samples latest(std::size_t count) { return heights_.latest(count); }
  Samples at_most(std::size_t count) { return heights_.at_most(count); }

 private:
  static constexpr std::int64_t kFollowEvery = 64;

  void move_level(double level);

  History<float> heights_;
  double level_ = 0;
};

}  // namespace samepulse::signal
