#include "cli/camera_flags.hpp"

namespace samepulse::cli {

void add_camera_flag(terminal::Command command, const std::string& flag_name,
                     video::CameraMethod& method) {
  using enum video::CameraMethod;
  command.choice<video::CameraMethod, video::CameraMethod>(
      flag_name, method,
      {{"auto", automatic},
       {"pos", pos},
       {"pbv", pbv},
       {"me-rppg", me_rppg},
       {"tn-rppg", tn_rppg},
       {"fingertip", fingertip}},
      "How to read the pulse from a video. The default, auto, is the best method installed");
}

}  // namespace samepulse::cli
