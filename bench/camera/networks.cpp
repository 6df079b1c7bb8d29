#include <algorithm>
#include <iostream>

#include "camera/benchmarks.hpp"
#include "io/recording.hpp"
#include "io/video/models.hpp"

namespace samepulse::bench {
namespace {

namespace fs = std::filesystem;

/// Twice the multiply-adds of the convolutions and dense layers, done directly, for one crop.
/// TN-rPPG's include the overlap of its chunks.
constexpr double kMeRppgFlops = 147.3e6;
constexpr double kTnRppgFlops = 111.8e6 * 160 / 120;

/// A hop of TN-rPPG, so that every iteration does the same work.
std::vector<camera::Crop> noisy_crops() {
  std::vector<camera::Crop> crops(120);
  const std::vector<float> values = noise(crops.size() * crops[0].size(), 0.02F);
  auto value = values.begin();
  for (camera::Crop& crop : crops) {
    for (float& sample : crop) sample = 0.5F + *value++;
  }
  return crops;
}

void network_alone(benchmark::State& state, const fs::path& file, double flops) {
  const video::Network network = video::load_network(file);
  const auto push = [&](const camera::Crop& crop) { network.extractor->push(crop); };
  const std::vector<camera::Crop> crops = noisy_crops();
  std::ranges::for_each(crops, push);
  while (state.KeepRunningBatch(std::ssize(crops))) std::ranges::for_each(crops, push);
  count_flops(state, flops);
}

void file_to_pulse(benchmark::State& state, const fs::path& file, video::CameraMethod method) {
  double played_s = 0;
  while (state.KeepRunning()) played_s += io::read_all(*video::open_video(file, {method})).end_s();
  state.counters["video_s"] = {played_s, benchmark::Counter::kIsRate};
}

template <typename... Arguments>
void add(const std::string& name, Arguments&&... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), arguments...)->Unit(benchmark::kMillisecond);
}

}  // namespace

void register_networks(const fs::path& models, const fs::path& video) {
  ::setenv("SAMEPULSE_MODELS", models.c_str(), 1);
  const bool has_video = fs::exists(video);
  if (!has_video) std::cerr << "skipped: no video at " << video << '\n';
  for (const video::Model& model : video::known_models()) {
    const std::string name(model.name);
    if (!model.is_installed()) {
      std::cerr << "skipped: no weights at " << model.path() << '\n';
      continue;
    }
    const bool is_me_rppg = model.method == video::CameraMethod::me_rppg;
    add("crop/" + name, network_alone, model.path(), is_me_rppg ? kMeRppgFlops : kTnRppgFlops);
    if (has_video) add("file_to_pulse/" + name, file_to_pulse, video, model.method);
  }
  if (has_video) add("file_to_pulse/pbv", file_to_pulse, video, video::CameraMethod::pbv);
  if (has_video) add("file_to_pulse/pos", file_to_pulse, video, video::CameraMethod::pos);
}

}  // namespace samepulse::bench
