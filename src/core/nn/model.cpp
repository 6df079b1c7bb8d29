#include "core/nn/model.hpp"

#include <algorithm>
#include <string>

#include "core/refuse.hpp"

namespace samepulse::nn {
namespace {

constexpr std::string_view kUnfit = "is missing or has the wrong shape";

std::string describe(std::span<const std::size_t> shape) {
  std::string text;
  for (const std::size_t size : shape) text += (text.empty() ? "" : "×") + std::to_string(size);
  return text;
}

}  // namespace

const Tensor* Model::find(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

bool Model::is_quantised(std::string_view name) const {
  const Tensor* found = find(name);
  return found != nullptr && !found->bytes.empty();
}

std::span<const std::size_t> Model::shape(std::string_view name, std::size_t dimensions) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->shape.size() != dimensions ||
      (found->values.empty() && found->bytes.empty()))
    refuse_tensor(name, kUnfit);
  return found->shape;
}

const Tensor& Model::tensor(std::string_view name, std::size_t dimensions) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->shape.size() != dimensions || found->values.empty())
    refuse_tensor(name, kUnfit);
  return *found;
}

std::span<const float> Model::values(std::string_view name, std::size_t count) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->values.size() != count) refuse_tensor(name, kUnfit);
  return found->values;
}

std::span<const std::int8_t> Model::bytes(std::string_view name, std::size_t count) const {
  const Tensor* found = find(name);
  if (found == nullptr || found->bytes.size() != count) refuse_tensor(name, kUnfit);
  return found->bytes;
}

std::span<const float> Model::shaped(std::string_view name, const Shape& shape) const {
  const Tensor& found = tensor(name, shape.size());
  if (!std::ranges::equal(found.shape, shape))
    refuse_tensor(name, "has the shape " + describe(found.shape) + ", not " + describe(shape));
  return found.values;
}

}  // namespace samepulse::nn
