#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "core/camera/picture.hpp"
#include "io/source.hpp"

namespace samepulse::video {

class Decoder;

enum class CameraMethod { automatic, pos, pbv, me_rppg, tn_rppg, fingertip };

struct VideoOptions {
  CameraMethod method = CameraMethod::automatic;
  /// Frames before this time are not wanted. Decoding starts `warm_up_s` earlier.
  double start_s = 0;
  /// Is told what `automatic` chose and, with no network installed, how to get better.
  std::function<void(const std::string&)> note{};
  /// Replaces each picture before it is looked at, for experiments on worse video.
  std::function<camera::Picture(const camera::Picture&)> edit{};
  /// With none, it reads as a camera that is first opened at `start_s` would.
  double warm_up_s = 4;
  /// The video is taken to end here.
  double end_s = HUGE_VAL;
};

/// Judges by the name and the first bytes. It loads no decoder.
bool is_video(const std::filesystem::path& path);

/// The upright pulse of the face or fingertip in a video, timed from its first picture. Where there
/// is none to read, frames are missing and `trouble` says why. It decodes only as far as it is
/// read. Each thread may have sources of its own. Throws `io::InputError`.
std::unique_ptr<io::Source> open_video(const std::filesystem::path& path,
                                       const VideoOptions& options = {});

/// The same for pictures from elsewhere, of which it passes over those before the warm-up.
std::unique_ptr<io::Source> open_pictures(std::unique_ptr<Decoder> pictures,
                                          const VideoOptions& options = {});

}  // namespace samepulse::video
