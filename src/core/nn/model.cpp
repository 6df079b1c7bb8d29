#include "core/nn/model.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace samepulse::nn {
namespace {

[[noreturn]] void refuse(std::string_view name) {
  throw std::invalid_argument("the model's tensor '" + std::string(name) +
                              "' is missing or has the wrong shape");
}

}  // namespace

const Tensor* Model::find(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

const Tensor& Model::tensor(std::string_view name, std::size_t dimensions) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->shape.size() != dimensions || found->values.empty()) refuse(name);
  return *found;
}

std::span<const float> Model::values(std::string_view name, std::size_t count) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->values.size() != count) refuse(name);
  return found->values;
}

}  // namespace samepulse::nn
