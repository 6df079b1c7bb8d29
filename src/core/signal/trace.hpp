#pragma once

#include <cmath>
#include <vector>

#include "core/signal/frame.hpp"
#include "core/signal/resampler.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// A bounded stretch of one sensor on an even grid. Cells with no signal hold NaN. The others
/// count from the first of their unbroken run, so that floats hold them at any level.
class Trace {
 public:
  Trace(Sensor sensor, double rate_hz, double length_s);

  /// Empties the trace, which then begins at `start_s`.
  void begin(double start_s);
  /// Ahead of each push, it empties a channel that has held only zeros until this frame.
  void drop_zeros_ended_by(const Frame& frame);
  void push(const Frame& frame);

  [[nodiscard]] Sensor sensor() const { return sensor_; }
  [[nodiscard]] Samples channel(std::size_t index) const {
    return Samples(cells_).subspan(index * length_, length_);
  }
  /// Whether any channel has signal in a cell.
  [[nodiscard]] bool covers(std::size_t cell) const {
    for (; cell < cells_.size(); cell += length_) {
      if (!std::isnan(cells_[cell])) return true;
    }
    return false;
  }

 private:
  struct Input {
    Resampler resampler;
    /// Of the latest run's first cell.
    double level = 0;
    /// It has given nothing but zeros.
    bool is_starting = true;
  };

  Sensor sensor_;
  double rate_hz_;
  std::size_t length_;
  std::vector<Input> inputs_;
  std::vector<float> cells_;
};

}  // namespace samepulse::signal
