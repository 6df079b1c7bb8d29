#pragma once

#include <string>

#include "cli/terminal/command_line.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::cli {

std::vector<std::pair<std::string, video::CameraMethod>> camera_words();

/// Declares the flag that picks how a video's pulse is read, such as "--camera".
void add_camera_flag(terminal::Command command, const std::string& flag_name,
                     video::CameraMethod& method);

}  // namespace samepulse::cli
