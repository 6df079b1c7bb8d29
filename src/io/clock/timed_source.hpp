#pragma once

#include <memory>
#include <optional>

#include "io/clock/time_column.hpp"
#include "io/formats.hpp"

namespace samepulse::io {

/// Rows in the order of their file. A row's `time_s` is its stamp as written, in seconds, or its
/// sample number in a file with no stamps.
class Rows {
 public:
  virtual ~Rows() = default;
  virtual std::optional<Frame> next() = 0;
};

/// Makes a source of rows. With a `stamping`, it puts their times in order, spreads bursts and
/// measures the rate. Without, it counts them off at `info.rate_hz`.
std::unique_ptr<Source> timed_source(std::unique_ptr<Rows> rows, SourceInfo info,
                                     const std::optional<Stamping>& stamping, Arrival arrival,
                                     const Request& request);

}  // namespace samepulse::io
