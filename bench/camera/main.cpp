// camera_bench [--benchmark_...] MODELS_FOLDER [VIDEO]

#include <hwy/targets.h>

#include <iostream>
#include <random>

#include "camera/benchmarks.hpp"

namespace samepulse::bench {

void count_flops(benchmark::State& state, double flops_per_iteration) {
  const auto rate = benchmark::Counter::kIsIterationInvariantRate;
  state.counters["FLOP"] = {flops_per_iteration, rate};
  state.counters["percent_of_peak"] = {100 * flops_per_iteration / peak_flops_per_s(), rate};
}

std::vector<float> noise(std::size_t count, float size) {
  std::mt19937 generator(count);
  std::uniform_real_distribution<float> uniform(-size, size);
  std::vector<float> values(count);
  for (float& value : values) value = uniform(generator);
  return values;
}

}  // namespace samepulse::bench

int main(int argc, char** argv) {
  using namespace samepulse::bench;
  benchmark::Initialize(&argc, argv);
  if (argc < 2) {
    std::cerr << "usage: camera_bench [--benchmark_...] MODELS_FOLDER [VIDEO]\n";
    return 2;
  }
  benchmark::AddCustomContext("Vectors", hwy::TargetName(hwy::SupportedAndGeneratedTargets()[0]));
  benchmark::AddCustomContext("Peak GFLOP/s", std::to_string(peak_flops_per_s() / 1e9));
  register_convolutions();
  register_networks(argv[1], argc > 2 ? argv[2] : "");
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
