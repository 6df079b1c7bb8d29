#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/camera/picture.hpp"
#include "io/video/live_face.hpp"

namespace samepulse::video {

/// A picture that snapshots are painted on. It has 16 bits, so that the change of colour space
/// rounds none of the pulse away.
class Canvas {
 public:
  Canvas(int width, int height);

  /// Pixel for pixel, at its own place, which must lie within the canvas.
  void paste(const Snapshot& snapshot);
  /// Stretches another canvas over all of this one.
  void cover_with(const Canvas& other);

  /// Valid until the next change.
  [[nodiscard]] camera::Picture picture(double time_s) const;

 private:
  int width_;
  int height_;
  std::array<std::vector<std::uint16_t>, 3> planes_;
};

}  // namespace samepulse::video
