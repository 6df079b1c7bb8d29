#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "core/camera/face_finder.hpp"
#include "io/models/model_file.hpp"
#include "io/module.hpp"
#include "io/video/tensor_names.hpp"

namespace samepulse::video {

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The next picture, valid until the next call. Times rise strictly. Throws `io::InputError`.
  virtual std::optional<camera::Picture> next() = 0;
};

/// What needs libav, dlib, protobuf and HDF5. They take long to load, so they live in a module of
/// their own.
struct Backend {
  /// Pictures before `start_s` are skipped.
  std::unique_ptr<Decoder> (*open_decoder)(const std::filesystem::path& path, double start_s);
  std::unique_ptr<camera::FaceDetector> (*make_face_detector)();
  /// These two take bytes that are not yet trusted, and give nothing if they are not in their
  /// format. They give the tensors by role, and leave out any that is missing or isn't of floats.
  std::optional<models::Arrays> (*read_onnx)(std::string_view bytes, const TensorNames& names);
  std::optional<models::Arrays> (*read_hdf5)(std::string_view bytes, const TensorNames& names);
};

/// Loads the module on the first call.
inline const Backend& backend() {
  static const void* const loaded = io::load_module("samepulse_video_backend");
  return *static_cast<const Backend*>(loaded);
}

}  // namespace samepulse::video
