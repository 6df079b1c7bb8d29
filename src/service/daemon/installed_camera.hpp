#pragma once

#include "io/video/open_video.hpp"
#include "service/camera_kit.hpp"

namespace samepulse::service {

/// With the installed weights that this method uses. Throws `io::InputError` if they are damaged,
/// or if it needs some that are missing.
CameraKit installed_camera(video::CameraMethod method);

}  // namespace samepulse::service
