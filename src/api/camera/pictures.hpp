#pragma once

#include <samepulse/camera.h>

#include "core/camera/picture.hpp"

namespace samepulse::api {

/// Checks all but the time, so that sampling `picture` reads only bytes that `given` declares.
samepulse_camera_status read_picture(const samepulse_picture& given, camera::Picture& picture);

}  // namespace samepulse::api
