#pragma once

#include <cmath>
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
  /// Gives `hear` the samples from that time on, and one NaN for each break.
  void replay(double from_s, auto hear) const {
    bool in_break = true;
    for (std::size_t cell = cell_at(from_s); cell < cells_.size(); ++cell) {
      if (!in_break || !std::isnan(cells_[cell])) hear(level_ + cells_[cell]);
      in_break = std::isnan(cells_[cell]);
    }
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
