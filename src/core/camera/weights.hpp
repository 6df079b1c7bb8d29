#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::camera {

/// A camera network's tensors by role, copied from the file in which they are published.
class Weights {
 public:
  enum class Network { me_rppg, tn_rppg };

  /// The published files have under 4 MB.
  static constexpr std::size_t kMostFileBytes = 8 << 20;

  /// Takes bytes that are not yet trusted. Gives nothing unless they are a whole ONNX or HDF5 file.
  static std::optional<Weights> read(std::string_view file);

  Weights(Weights&&) = default;
  Weights& operator=(Weights&&) = default;

  [[nodiscard]] Network network() const { return network_; }
  /// It lacks the tensors that the file lacks.
  [[nodiscard]] nn::Model view() const { return {"camera", tensors_}; }
  /// Whether every shape and value is as published, whatever else the file holds. Neither format
  /// has a checksum, and a flipped bit would go unseen.
  [[nodiscard]] bool is_published() const;

 private:
  struct Array {
    std::string role;
    nn::Shape shape;
    std::vector<float> values;
  };

  Weights(Network network, std::vector<Array> arrays);

  Network network_;
  std::vector<Array> arrays_;
  std::vector<nn::Tensor> tensors_;
};

}  // namespace samepulse::camera
