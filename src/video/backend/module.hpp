#pragma once

#include <string_view>

#include "video/backend.hpp"

namespace samepulse::video {

std::unique_ptr<Decoder> open_libav_decoder(const std::filesystem::path& path, double start_s);
std::unique_ptr<FaceDetector> make_dlib_face_detector();

/// Defined in the source that `unpack_face_model` writes.
std::string_view dlib_face_model();

}  // namespace samepulse::video
