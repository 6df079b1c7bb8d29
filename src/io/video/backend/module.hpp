#pragma once

#include <string_view>

#include "io/video/backend.hpp"

namespace samepulse::video {

std::unique_ptr<Decoder> open_libav_decoder(const std::filesystem::path& path, double start_s);
std::unique_ptr<camera::FaceDetector> make_dlib_face_detector();
std::optional<models::Arrays> read_onnx(std::string_view bytes, const TensorNames& names);
std::optional<models::Arrays> read_hdf5(std::string_view bytes, const TensorNames& names);

/// Defined in the source that `unpack_face_model` writes.
std::string_view dlib_face_model();

}  // namespace samepulse::video
