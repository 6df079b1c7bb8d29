#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace samepulse::nn {

using Shape = std::vector<std::size_t>;

struct Tensor {
  std::string_view name;
  std::span<const std::size_t> shape;
  std::span<const float> values;
  /// In place of those, if it is quantised.
  std::span<const std::int8_t> bytes{};
};

/// A trained model as plain arrays, which it doesn't own.
struct Model {
  /// Its job and method, such as "guard-paper".
  std::string_view kind;
  std::span<const Tensor> tensors;

  [[nodiscard]] const Tensor* find(std::string_view name) const;
  [[nodiscard]] bool is_quantised(std::string_view name) const;
  /// These throw `std::invalid_argument` when the model lacks what is asked for.
  [[nodiscard]] const Tensor& tensor(std::string_view name, std::size_t dimensions) const;
  [[nodiscard]] std::span<const std::size_t> shape(std::string_view name,
                                                   std::size_t dimensions) const;
  [[nodiscard]] std::span<const float> values(std::string_view name, std::size_t count) const;
  [[nodiscard]] std::span<const std::int8_t> bytes(std::string_view name, std::size_t count) const;
  [[nodiscard]] std::span<const float> shaped(std::string_view name, const Shape& shape) const;
  [[nodiscard]] float scalar(std::string_view name) const { return values(name, 1).front(); }
};

}  // namespace samepulse::nn
