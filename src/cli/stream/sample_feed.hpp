#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "io/source.hpp"

namespace samepulse::cli {

/// A source's frames as they fall due, timed on `platform::boot_time_s`'s clock. It reads on a
/// thread of its own, which may outlive it.
class SampleFeed {
 public:
  struct Playback {
    /// Seconds into the recording.
    double from_s = 0;
    /// When that moment is played.
    double at_s = 0;
  };

  /// With no `playback`, the source is live and already on that clock.
  SampleFeed(std::unique_ptr<io::Source> source, std::optional<Playback> playback);
  ~SampleFeed();

  /// Nothing once the source has ended and all is taken. Throws what the source threw.
  std::optional<std::vector<Frame>> take();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace samepulse::cli
