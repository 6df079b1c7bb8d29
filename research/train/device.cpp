#include "train/device.hpp"

#include <ATen/Parallel.h>
#include <cblas.h>
#include <torch/cuda.h>

namespace samepulse::lab {

std::string best_device() {
  return torch::cuda::is_available() ? "cuda" : "cpu";
}

void use_one_thread() {
  at::set_num_threads(1);
  openblas_set_num_threads(1);
}

}  // namespace samepulse::lab
