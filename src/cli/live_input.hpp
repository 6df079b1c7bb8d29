#pragma once

#include <functional>

#include "io/source.hpp"

namespace samepulse::cli {

/// What a live stream drives. Times are on the stream's clock. `push` and `advance` return whether
/// to go on.
struct LiveHandlers {
  std::function<void(const io::SourceInfo&)> begin;
  std::function<bool(const Frame&)> push;
  /// Called several times a second while the stream is silent or behind the wall clock.
  std::function<bool(double now_s)> advance;
};

enum class LiveEnd {
  stopped_by_handler,
  no_data,
  /// To the last it came much faster than real time, so it was a recording, and its end is that of
  /// a file.
  recording_ended,
  /// A stream that came in real time was closed.
  stream_closed,
};

/// Reads standard input on a thread of its own, so that time passes when nothing comes.
LiveEnd follow_standard_input(const io::ReadOptions& options, const LiveHandlers& handlers);

}  // namespace samepulse::cli
