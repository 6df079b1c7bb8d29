#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "core/camera/picture.hpp"
#include "io/source.hpp"

namespace samepulse::video {

enum class CameraMethod { automatic, pos, pbv, me_rppg, tn_rppg, fingertip };

struct VideoOptions {
  CameraMethod method = CameraMethod::automatic;
  /// Frames before this time are not wanted. Decoding starts a few seconds earlier, to warm up.
  double start_s = 0;
  /// Is told what `automatic` chose and, with no network installed, how to get better.
  std::function<void(const std::string&)> note{};
  /// Replaces each picture before it is looked at, for experiments on worse video.
  std::function<camera::Picture(const camera::Picture&)> edit{};
};

/// Judges by the name and the first bytes. It loads no decoder.
bool is_video(const std::filesystem::path& path);

/// The upright pulse of the face or fingertip in a video, timed from its first picture. Where there
/// is none to read, frames are missing and `trouble` says why. It decodes only as far as it is
/// read. Each thread may have sources of its own. Throws `io::InputError`.
std::unique_ptr<io::Source> open_video(const std::filesystem::path& path,
                                       const VideoOptions& options = {});

}  // namespace samepulse::video
