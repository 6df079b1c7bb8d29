#pragma once

#include <string>

namespace samepulse::lab {

/// "cuda" if libtorch has a GPU, and else "cpu": a name for `torch::Device`.
std::string best_device();

/// Keeps libtorch and OpenBLAS on the calling thread. The number of their threads would change the
/// rounding, and they spin while they wait, which starves parallel jobs.
void use_one_thread();

}  // namespace samepulse::lab
