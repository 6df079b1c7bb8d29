#include "service/daemon/installed_camera.hpp"

#include <fmt/core.h>

#include <fstream>
#include <iterator>

#include "cli/flags.hpp"
#include "io/video/models.hpp"
#include "service/secrets.hpp"

namespace samepulse::service {

CameraKit installed_camera(video::CameraMethod method) {
  const bool is_chosen = method != video::CameraMethod::automatic;
  CameraKit kit;
  for (const auto& [word, meaning] : cli::camera_words()) {
    if (is_chosen && meaning == method) kit.extractor = word;
  }
  for (const video::Model& model : video::known_models()) {
    if (is_chosen ? model.method != method : !model.is_installed()) continue;
    // A fault is told now, and not at the first look.
    video::load_network(model);
    std::ifstream file(model.path(), std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});
    std::string path = fmt::format("/api/weights/{}.{}", model.name, digest(bytes));
    kit.weights.push_back({std::move(path), std::move(bytes)});
  }
  return kit;
}

}  // namespace samepulse::service
