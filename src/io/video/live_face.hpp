#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/signal/frame.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::video {

/// Where a remote camera should crop: were its video `width` by `height`, this square.
struct Aim {
  static constexpr int kSide = 96;

  int width = 0;
  int height = 0;
  int left = 0;
  int top = 0;
};

/// What a remote camera sends: its whole view, small, or the square that it was aimed at.
struct Snapshot {
  double time_s = 0;
  bool is_crop = false;
  int width = 0;
  int height = 0;
  int left = 0;
  int top = 0;
  /// Rows of R, G, B.
  std::vector<std::uint8_t> pixels;
};

/// Reads a face's pulse from a remote camera. Each crop is laid over the latest whole view, and
/// that picture is read as a video's would be, so other faces and still pictures are noticed alike.
class LiveFace {
 public:
  struct News {
    /// When it has moved.
    std::optional<Aim> aim;
    /// Once, when the face is chosen for good: the time from which there may be a pulse.
    std::optional<double> starts_s;
    std::vector<Frame> pulse;
    /// What the person should change now.
    std::optional<std::string> advice;
  };

  /// Throws `io::InputError` if the method's weights are missing.
  static std::unique_ptr<LiveFace> open(CameraMethod method);
  virtual ~LiveFace() = default;

  /// The crops' times must rise. A crop that fits no aim is passed over.
  virtual News push(const Snapshot& snapshot) = 0;

  /// What most kept the pulse from being read since `from_s`.
  [[nodiscard]] virtual std::optional<std::string> trouble_since(double from_s) const = 0;
};

}  // namespace samepulse::video
