#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/camera/face_finder.hpp"
#include "core/nn/vision/convolution.hpp"

namespace samepulse::video {

class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The next picture, valid until the next call. Times rise strictly. Throws `io::InputError`.
  virtual std::optional<camera::Picture> next() = 0;
};

/// Named tensors of floats, in a file that is not yet trusted.
class TensorFile {
 public:
  virtual ~TensorFile() = default;

  /// Nothing if there is no such tensor.
  virtual std::optional<camera::Shape> shape(const std::string& name) = 0;

  /// Nothing if the tensor doesn't hold `count` floats.
  virtual std::optional<std::vector<float>> values(const std::string& name, std::size_t count) = 0;
};

/// What needs libav, dlib, protobuf and HDF5. They take long to load, so they live in a module of
/// their own.
struct Backend {
  /// Pictures before `start_s` are skipped.
  std::unique_ptr<Decoder> (*open_decoder)(const std::filesystem::path& path, double start_s);
  std::unique_ptr<camera::FaceDetector> (*make_face_detector)();
  /// These two give null if the bytes are not in their format. They don't keep the bytes.
  std::unique_ptr<TensorFile> (*parse_onnx)(std::string_view bytes);
  std::unique_ptr<TensorFile> (*parse_hdf5)(std::string_view bytes);
};

/// Loads the module on the first call.
const Backend& backend();

}  // namespace samepulse::video
