#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/video/open_video.hpp"
#include "support/files.hpp"

namespace samepulse::test {

/// Makes clips with ffmpeg, in a folder that goes with it.
class Clips {
 public:
  /// ffmpeg's options that keep every sample, and with it the pulse.
  static constexpr auto kLossless = "-c:v libx264 -preset ultrafast -qp 0";

  /// Runs ffmpeg on `inputs`. `options` are split at spaces.
  std::string make(const std::string& name, const std::vector<std::string>& inputs,
                   const std::string& options) const;

  /// Filters real faces. `[a]` and `[b]` are two people in 320×288 pictures, each with a face of
  /// about 130 pixels in the middle. `[a]` blinks at 2 s.
  std::string of_faces(const std::string& name, const std::string& filters,
                       const std::string& options = kLossless, double seconds = 6) const;

  /// A simulated fingertip: a red glow that dims by `depth` with each beat at 1.2 Hz.
  std::string of_fingertip(const std::string& name, double depth,
                           const std::string& options = kLossless) const;

  [[nodiscard]] const TempDir& folder() const { return folder_; }

 private:
  TempDir folder_;
};

/// All that a video gave.
struct Reading {
  std::vector<Frame> frames;
  std::string format;
  /// Over the whole video, or empty.
  std::string trouble;

  explicit Reading(const std::string& path, video::CameraMethod method = video::CameraMethod::pos,
                   double start_s = 0);

  /// The correlation of the pulses from 0.7 to 3 Hz, over the times that both have.
  [[nodiscard]] double agreement_with(const Reading& other) const;
  [[nodiscard]] std::size_t frames_between(double from_s, double to_s) const;
};

}  // namespace samepulse::test
