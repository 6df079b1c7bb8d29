#pragma once

#include <functional>
#include <memory>

#include "io/source.hpp"

namespace samepulse::cli {

/// What a live stream drives. Times are those of a `platform::StreamClock`. Each `bool` says
/// whether to go on.
struct LiveHandlers {
  std::function<void(const io::SourceInfo&)> begin;
  std::function<bool(const Frame&)> push;
  /// Called several times a second from the first frame on.
  std::function<bool(double now_s)> advance;
  /// The stream runs too slowly to be live.
  std::function<void()> held_back;
  /// Called several times a second from the start, whatever the stream does.
  std::function<bool()> tick;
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

/// It may wait, and may outlive its caller.
using OpenSource = std::function<std::unique_ptr<io::Source>()>;

/// Opens and reads a source on a thread of its own, so that time passes when nothing comes.
LiveEnd follow_live(OpenSource open, double first_frame_within_s, const LiveHandlers& handlers);

}  // namespace samepulse::cli
