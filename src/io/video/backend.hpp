#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/camera/face_detector.hpp"
#include "io/module.hpp"

namespace samepulse::video {

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The next picture, valid until the next call. Times rise strictly. Throws `io::InputError`.
  virtual std::optional<camera::Picture> next() = 0;
};

/// libav takes long to load, and the face model needs dlib to build, so they live in a module of
/// their own.
struct Backend {
  /// Pictures before `start_s` are skipped.
  std::unique_ptr<Decoder> (*open_decoder)(const std::filesystem::path& path, double start_s);
  const camera::FaceModel* face_model;

  [[nodiscard]] std::unique_ptr<camera::FaceDetector> make_face_detector() const {
    return std::make_unique<camera::FaceDetector>(*face_model);
  }
};

/// Loads the module on the first call.
inline const Backend& backend() {
  static const void* const loaded = io::load_module("samepulse_video_backend");
  return *static_cast<const Backend*>(loaded);
}

}  // namespace samepulse::video
