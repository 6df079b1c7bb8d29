#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/camera/extractor.hpp"
#include "io/models/model_file.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::video {

/// A published camera network. Its weights aren't shipped: users add them.
struct Model {
  CameraMethod method;
  std::string_view name;
  std::string_view title;
  std::string_view file_name;
  std::string_view source;
  std::string_view licence;
  std::string_view how_to_add;

  /// In `models_folder()`.
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] bool is_installed() const;
};

/// The best first.
std::span<const Model> known_models();

/// $SAMEPULSE_MODELS, or else samepulse/models in the user's data folder. Empty if there is none.
std::filesystem::path models_folder();

struct Network {
  const Model* model;
  /// The tensors that the network was made from.
  models::ModelFile weights;
  std::unique_ptr<camera::Extractor> extractor;
};

/// Recognises a file by its tensors, and checks their shapes and values. Throws `io::InputError`.
Network load_network(const std::filesystem::path& file);

/// The installed network. Throws `io::InputError` if it is missing or damaged.
Network load_network(const Model& model);

/// The networks that a method reads a face with. For `automatic`, all that are installed.
std::vector<const Model*> models_for(CameraMethod method);

/// Whether ME-rPPG is fused with the skin's colours. Alone it lets in relays.
enum class Fused { yes, no };

/// Throws `io::InputError` if the method's weights are missing.
std::unique_ptr<camera::Extractor> face_extractor(CameraMethod method, Fused fused = Fused::yes);

/// Checks a file and copies it into `models_folder()`. Throws `io::InputError`.
const Model& add_model(const std::filesystem::path& file);

}  // namespace samepulse::video
