#pragma once

#include <vector>

#include "core/signal/frame.hpp"
#include "core/signal/resampler.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// A bounded stretch of one sensor on an even grid. Cells with no signal hold NaN.
class Trace {
 public:
  Trace(Sensor sensor, double rate_hz, double length_s);

  /// Empties the trace, which then begins at `start_s`.
  void begin(double start_s);
  void push(const Frame& frame);

  [[nodiscard]] Sensor sensor() const { return sensor_; }
  [[nodiscard]] Values channel(std::size_t index) const {
    return Values(cells_).subspan(index * length_, length_);
  }
  /// Whether any channel has signal in a cell.
  [[nodiscard]] bool covers(std::size_t cell) const;

 private:
  Sensor sensor_;
  double rate_hz_;
  std::size_t length_;
  std::vector<Resampler> resamplers_;
  std::vector<double> cells_;
};

}  // namespace samepulse::signal
