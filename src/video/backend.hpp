#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "video/picture.hpp"

namespace samepulse::video {

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The next picture, valid until the next call. Times rise strictly. Throws `io::InputError`.
  virtual std::optional<Picture> next() = 0;
};

class FaceDetector {
 public:
  /// Narrower faces, in cells, are mostly missed.
  static constexpr double kSmallestFace = 64;

  virtual ~FaceDetector() = default;

  /// The faces in rows of `columns` cells of brightness from 0 to 1.
  virtual std::vector<Square> find(std::span<const float> cells, std::size_t columns) = 0;
};

/// What needs libav and dlib. They take long to load, so they live in a module of their own.
struct Backend {
  /// Pictures before `start_s` are skipped.
  std::unique_ptr<Decoder> (*open_decoder)(const std::filesystem::path& path, double start_s);
  std::unique_ptr<FaceDetector> (*make_face_detector)();
};

/// Loads the module on the first call.
const Backend& backend();

}  // namespace samepulse::video
