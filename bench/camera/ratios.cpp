// camera_ratios SAMEPULSE FOLDER MODELS_FOLDER VIDEO PEER_COMMAND...
//
// Times the camera beside FFmpeg and ONNX Runtime. The sides take turns, so that other work on the
// machine disturbs both alike.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iterator>
#include <sstream>

#include "core/camera/face_tracker.hpp"
#include "core/camera/me_rppg.hpp"
#include "io/output_file.hpp"
#include "io/video/backend.hpp"
#include "io/video/models.hpp"
#include "speed/timing.hpp"

namespace samepulse::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kCrops = 300;
/// That of the network's reference outputs. Its pulse swings by about ±1.
constexpr double kTolerance = 1e-3;

struct Setting {
  std::string samepulse;
  fs::path folder;
  fs::path models;
  std::string video;
  std::vector<std::string> peer;
};

struct Least {
  double seconds = HUGE_VAL;

  void add(double run_s) { seconds = std::min(seconds, run_s); }
  void time(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    add(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
};

void compare_with_ffmpeg(const Setting& setting) {
  ::setenv("SAMEPULSE_MODELS", (setting.folder / "no-models").c_str(), 1);
  Least ours;
  Least ffmpeg;
  Least decoding;
  for (int run = 0; run < kRuns; ++run) {
    const Cost pulse = cost_of({setting.samepulse, "pulse", setting.video}, setting.folder, 1);
    if (pulse.output.empty()) throw std::runtime_error("the video gave no pulse");
    ours.add(pulse.seconds);
    ffmpeg.add(cost_of({"ffmpeg", "-v", "error", "-nostdin", "-threads", "1", "-i", setting.video,
                        "-an", "-f", "null", "-"},
                       setting.folder, 1)
                   .seconds);
    const auto decoder = video::backend().open_decoder(setting.video, 0);
    decoding.time([&] {
      while (decoder->next()) {
      }
    });
  }
  fmt::print("A file to a pulse with no weights: {:.3f} s\n", ours.seconds);
  fmt::print("  FFmpeg, decoding alone: {:.3f} s. Ours takes {:.2f} times that.\n", ffmpeg.seconds,
             ours.seconds / ffmpeg.seconds);
  fmt::print("  Its decoder, without start-up: {:.3f} s. Ours takes {:.2f} times that.\n",
             decoding.seconds, ours.seconds / decoding.seconds);
}

std::vector<camera::Crop> first_crops(const fs::path& video) {
  const auto decoder = video::backend().open_decoder(video, 0);
  camera::FaceTracker tracker(video::backend().make_face_detector());
  std::vector<camera::Crop> crops;
  while (crops.size() < kCrops) {
    const std::optional<camera::Picture> picture = decoder->next();
    if (!picture) throw std::runtime_error("the video must show a face in 300 pictures");
    const camera::Sighting sighting = tracker.follow(*picture);
    if (!sighting.trouble) crops.push_back(sample_crop(*picture, sighting.crop));
  }
  return crops;
}

void compare_with_onnx_runtime(const Setting& setting, const fs::path& weights) {
  const video::Network network = video::load_network(weights);
  camera::MeRppg ours(network.weights.view());
  const std::vector<camera::Crop> crops = first_crops(setting.video);
  std::vector<std::string> command = setting.peer;
  io::write_file(command.emplace_back(setting.folder / "me-rppg.safetensors"),
                 models::to_safetensors(network.weights));
  io::write_file(command.emplace_back(setting.folder / "crops.f32"),
                 {reinterpret_cast<const char*>(crops.data()), std::span(crops).size_bytes()});

  Least own;
  Least peer;
  double worst = 0;
  for (int run = 0; run < kRuns; ++run) {
    std::vector<float> values;
    ours.finish();
    own.time([&] {
      for (const camera::Crop& crop : crops) values.push_back(ours.push(crop).front());
    });
    std::istringstream lines(cost_of(command, setting.folder, 1).output);
    const std::vector<double> numbers(std::istream_iterator<double>(lines), {});
    if (numbers.size() != 1 + kCrops) throw std::runtime_error("the peer failed");
    peer.add(numbers.front());
    for (std::size_t i = 0; i < kCrops; ++i) {
      const double difference = std::abs(values[i] - numbers[1 + i]);
      if (!(difference < kTolerance)) throw std::runtime_error("the peer gives another pulse");
      worst = std::max(worst, difference);
    }
  }
  fmt::print("ME-rPPG: {:.2f} ms a crop\n", 1e3 * own.seconds / kCrops);
  fmt::print(
      "  ONNX Runtime: {:.2f} ms. Ours is {:.1f} times as fast. Values differ by {:.0e} at most.\n",
      1e3 * peer.seconds / kCrops, peer.seconds / own.seconds, worst);
}

void compare(const Setting& setting) {
  if (!fs::exists(setting.video))
    return fmt::print(stderr, "skipped: no video at {}\n", setting.video);
  compare_with_ffmpeg(setting);
  const fs::path weights = setting.models / "me-rppg.onnx";
  if (!fs::exists(weights))
    return fmt::print(stderr, "skipped: no weights at {}\n", weights.string());
  compare_with_onnx_runtime(setting, weights);
}

}  // namespace
}  // namespace samepulse::bench

int main(int argc, char** argv) try {
  if (argc < 6)
    throw std::runtime_error("usage: SAMEPULSE FOLDER MODELS_FOLDER VIDEO PEER_COMMAND...");
  samepulse::bench::compare({argv[1], argv[2], argv[3], argv[4], {argv + 5, argv + argc}});
} catch (const std::exception& error) {
  fmt::print(stderr, "camera_ratios: {}\n", error.what());
  return 2;
}
