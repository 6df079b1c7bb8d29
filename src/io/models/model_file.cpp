#include "io/models/model_file.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/models/safetensors.hpp"

namespace samepulse::models {
namespace {

/// In a double, which no shape overflows.
double volume(const nn::Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>{});
}

Arrays arrays_of(const nn::Model& model) {
  Arrays arrays;
  for (const auto& [name, shape, values, bytes] : model.tensors) {
    arrays[std::string(name)] = {
        {shape.begin(), shape.end()}, {values.begin(), values.end()}, {bytes.begin(), bytes.end()}};
  }
  return arrays;
}

}  // namespace

ModelFile::ModelFile(std::string kind, Arrays arrays)
    : kind_(std::move(kind)), arrays_(std::move(arrays)) {
  require(arrays_.size() <= kMostTensors,
          "it holds more than the limit of " + std::to_string(kMostTensors) + " tensors");
  for (const auto& [name, array] : arrays_) {
    require(std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); }),
            "tensor '" + name + "' holds a value that is not a number");
    require(volume(array.shape) == static_cast<double>(array.values.size() + array.bytes.size()),
            "tensor '" + name + "' is cut short, or its size and shape disagree");
    tensors_.push_back({name, array.shape, array.values, array.bytes});
  }
}

ModelFile::ModelFile(const nn::Model& model)
    : ModelFile(std::string(model.kind), arrays_of(model)) {}

}  // namespace samepulse::models
