#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/camera/tensor_names.hpp"
#include "core/nn/model.hpp"

/// Just enough of ONNX and HDF5 to find the published tensors. The formats' own libraries don't
/// build for a page, and are many times the size of the camera's.
namespace samepulse::camera {

struct StoredTensor {
  nn::Shape shape;
  /// Little-endian floats within the file. Nothing says that they are as many as the shape needs.
  std::string_view bytes;
};

/// By role.
using StoredTensors = std::map<std::string, StoredTensor>;

/// These two take bytes that are not yet trusted, and give nothing if they are not a whole file of
/// their format. They leave out any tensor that is missing or isn't of floats.
std::optional<StoredTensors> find_in_onnx(std::string_view file, const TensorNames& names);
/// It knows the layout that h5py writes by default, in which tensors are not compressed.
std::optional<StoredTensors> find_in_hdf5(std::string_view file, const TensorNames& names);

}  // namespace samepulse::camera
