#include "io/video/backend/module.hpp"

namespace samepulse::video {

/// The one symbol that the module exports.
extern "C" [[gnu::visibility("default")]] const Backend samepulse_video_backend{
    open_libav_decoder, &embedded::kFaceModel};

}  // namespace samepulse::video
