#include "video/backend/module.hpp"

/// The one symbol that the module exports.
extern "C" [[gnu::visibility("default")]] const samepulse::video::Backend samepulse_video_backend{
    samepulse::video::open_libav_decoder, samepulse::video::make_dlib_face_detector};
