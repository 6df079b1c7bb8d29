#pragma once

#include <memory>
#include <optional>
#include <span>

#include "io/clock/time_column.hpp"
#include "io/formats.hpp"

namespace samepulse::io {

/// Rows in the order of their file. A row's `time_s` is its stamp as written, in seconds. In a
/// file with no stamps it is a count of samples, which may skip, fall back or be missing.
class Rows {
 public:
  virtual ~Rows() = default;
  /// Gives the next row, and further ones as far as they fit and need no waiting or refusal. Sets
  /// each one's time, `clock_stepped` and samples, with NaN for a sample that is no finite number.
  /// Returns how many, which is 0 at the end.
  virtual std::size_t read(std::span<Frame> rows) = 0;
};

/// Makes a source of rows. With a `stamping`, it puts their times in order, spreads bursts and
/// measures the rate. Without, it counts them off at `info.rate_hz`.
std::unique_ptr<Source> timed_source(std::unique_ptr<Rows> rows, SourceInfo info,
                                     const std::optional<Stamping>& stamping, Arrival arrival,
                                     const Request& request);

}  // namespace samepulse::io
