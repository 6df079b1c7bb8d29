// Input: a file of a camera network's weights, in ONNX or HDF5.
#include "core/camera/weights.hpp"

#include "core/camera/tensor_files.hpp"
#include "harness.hpp"

namespace samepulse::fuzz {

void try_input(std::string_view input) {
  if (const auto weights = camera::Weights::read(input)) expect(!weights->is_published());
  // Names that a small input can hold.
  const camera::TensorNames names{{"near", "a"}, {"deep", "a/a"}};
  for (const auto find : {camera::find_in_onnx, camera::find_in_hdf5}) {
    for (const auto& [role, tensor] : find(input, names).value_or(camera::StoredTensors{}))
      expect(input.find(tensor.bytes) != std::string_view::npos);
  }
}

}  // namespace samepulse::fuzz
