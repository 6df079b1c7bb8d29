#pragma once

#include <cmath>
#include <utility>
#include <vector>

namespace samepulse::session {

/// What a recogniser is given during a match, so that it can start over from any moment of that.
class HeardPulse {
 public:
  HeardPulse(double rate_hz, double length_s);

  /// On an even grid, with rising times. What it has no room for is a break.
  void push(double time_s, double value);
  /// A break follows the latest sample.
  void cut();
  void wipe();

  /// Infinite while it is empty.
  [[nodiscard]] double first_s() const { return first_s_; }
  /// From that time on, gives `hear` each sample, and `miss` the seconds of each break.
  void replay(double from_s, auto hear, auto miss) const {
    double missed = 0;
    for (std::size_t cell = cell_at(from_s); cell < cells_.size(); ++cell) {
      if (std::isnan(cells_[cell])) {
        ++missed;
        continue;
      }
      if (missed > 0) miss(std::exchange(missed, 0) / rate_hz_);
      hear(level_ + cells_[cell]);
    }
    if (missed > 0) miss(missed / rate_hz_);
  }

 private:
  [[nodiscard]] std::size_t cell_at(double time_s) const;

  double rate_hz_;
  double first_s_ = HUGE_VAL;
  /// The first sample, from which the cells count, so that floats hold raw counts.
  double level_ = 0;
  std::vector<float> cells_;
};

}  // namespace samepulse::session
