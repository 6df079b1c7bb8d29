#pragma once

#include <torch/types.h>

#include <span>

#include "io/models/model_file.hpp"

/// Between libtorch's tensors and plain arrays. Only the files that need libtorch include this.
namespace samepulse::lab {

// libtorch declares this and never uses it, which the lint takes for a misplaced `nn::Tensor`.
static_assert(std::is_class_v<caffe2::Tensor>);

inline torch::Tensor to_rows(std::span<const float> values, std::size_t width) {
  auto rows = torch::empty(
      {static_cast<std::int64_t>(values.size() / width), static_cast<std::int64_t>(width)});
  std::ranges::copy(values, rows.data_ptr<float>());
  return rows;
}

inline std::vector<float> values_of(const torch::Tensor& tensor) {
  const auto dense = tensor.detach().cpu().contiguous();
  return {dense.data_ptr<float>(), dense.data_ptr<float>() + dense.numel()};
}

inline models::Array to_array(const torch::Tensor& tensor) {
  return {{tensor.sizes().begin(), tensor.sizes().end()}, values_of(tensor)};
}

}  // namespace samepulse::lab
