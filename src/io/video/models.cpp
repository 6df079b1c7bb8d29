#include "io/video/models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/camera/face_extractor.hpp"
#include "core/camera/me_rppg.hpp"
#include "core/camera/pbv.hpp"
#include "core/camera/pos.hpp"
#include "core/camera/tn_rppg.hpp"
#include "core/camera/weights.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/user_folder.hpp"

namespace samepulse::video {
namespace {

namespace fs = std::filesystem;

constexpr std::array kModels{
    Model{CameraMethod::tn_rppg, "tn-rppg", "TN-rPPG", "tn-rppg.h5",
          "github.com/KegangWangCCNU/TemporalNormalization (arXiv 2411.15283)", "none stated",
          "download weights/tnts_san_36.weights.h5 from "
          "github.com/KegangWangCCNU/TemporalNormalization, and run `samepulse models add FILE`"},
    Model{CameraMethod::me_rppg, "me-rppg", "ME-rPPG", "me-rppg.onnx",
          "github.com/KegangWangCCNU/ME-rPPG (arXiv 2504.01774)", "MIT",
          "run `make models` in the source, or download model.onnx from "
          "github.com/KegangWangCCNU/ME-rPPG and run `samepulse models add FILE`"}};
constexpr const Model& kTnRppg = kModels[0];
constexpr const Model& kMeRppg = kModels[1];

[[noreturn]] void fail(const fs::path& file, const std::string& cause) {
  throw io::InputError(fmt::format("{}: {}", file.string(), cause));
}

std::string read_bytes(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) fail(file, "can't be read: " + error.message());
  if (size > camera::Weights::kMostFileBytes)
    fail(file, "at over 8 MB, this is not the weights of a camera network");
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    fail(file, fmt::format("can't be read: {}", std::strerror(errno)));
  }
  return bytes;
}

Network parse_network(const fs::path& file, std::string_view bytes) {
  const auto weights = camera::Weights::read(bytes);
  if (!weights) fail(file, "not a whole ONNX or HDF5 file of weights: damaged, or something else");

  const bool is_hdf5 = weights->network() == camera::Weights::Network::tn_rppg;
  const Model& model = is_hdf5 ? kTnRppg : kMeRppg;
  try {
    Network network{&model, models::ModelFile(weights->view()), nullptr};
    if (is_hdf5) {
      network.extractor = std::make_unique<camera::TnRppg>(network.weights.view());
    } else {
      network.extractor = std::make_unique<camera::MeRppg>(network.weights.view());
    }
    if (!weights->is_published())
      throw std::invalid_argument("its values differ from the published ones");
    return network;
  } catch (const std::exception& error) {
    fail(file, fmt::format("not the weights of {}, or damaged: {}", model.title, error.what()));
  }
}

}  // namespace

fs::path Model::path() const {
  return models_folder() / file_name;
}

bool Model::is_installed() const {
  std::error_code ignored;
  return !models_folder().empty() && fs::exists(path(), ignored);
}

std::span<const Model> known_models() {
  return kModels;
}

fs::path models_folder() {
  if (const char* own = std::getenv("SAMEPULSE_MODELS"); own != nullptr && *own != '\0') return own;
  const fs::path data = io::user_folder("XDG_DATA_HOME", ".local/share");
  return data.empty() ? data : data / "models";
}

Network load_network(const fs::path& file) {
  return parse_network(file, read_bytes(file));
}

Network load_network(const Model& model) {
  if (!model.is_installed()) {
    throw io::InputError(fmt::format("{} is not installed: {}", model.name, model.how_to_add));
  }
  Network network = load_network(model.path());
  if (network.model->method != model.method) {
    fail(model.path(), fmt::format("holds {}, not {}", network.model->title, model.title));
  }
  return network;
}

std::vector<const Model*> models_for(CameraMethod method) {
  std::vector<const Model*> used;
  for (const Model& model : known_models()) {
    if (method == CameraMethod::automatic ? model.is_installed() : model.method == method)
      used.push_back(&model);
  }
  return used;
}

std::unique_ptr<camera::Extractor> face_extractor(CameraMethod method, Fused fused) {
  if (method == CameraMethod::pos) return std::make_unique<camera::PosExtractor>();
  if (method == CameraMethod::pbv) return std::make_unique<camera::Pbv>();
  if (method == CameraMethod::tn_rppg) return load_network(kTnRppg).extractor;
  if (method == CameraMethod::me_rppg) {
    const Network network = load_network(kMeRppg);
    const nn::Model view = network.weights.view();
    return fused == Fused::yes ? camera::make_face_extractor({.me_rppg = &view})
                               : camera::make_me_rppg(view);
  }

  const auto installed = [](const Model& model) {
    return model.is_installed() ? std::optional(load_network(model).weights) : std::nullopt;
  };
  const std::optional<models::ModelFile> tn_rppg = installed(kTnRppg);
  const std::optional<models::ModelFile> me_rppg = installed(kMeRppg);
  const nn::Model tn_view = tn_rppg ? tn_rppg->view() : nn::Model{};
  const nn::Model me_view = me_rppg ? me_rppg->view() : nn::Model{};
  return camera::make_face_extractor({tn_rppg ? &tn_view : nullptr, me_rppg ? &me_view : nullptr});
}

const Model& add_model(const fs::path& file) {
  const std::string bytes = read_bytes(file);
  const Model& model = *parse_network(file, bytes).model;
  if (models_folder().empty()) {
    throw io::InputError("there is no home folder: name a folder in SAMEPULSE_MODELS");
  }
  std::error_code error;
  fs::create_directories(models_folder(), error);
  if (error) fail(models_folder(), "can't be made: " + error.message());
  io::write_file(model.path(), bytes);
  return model;
}

}  // namespace samepulse::video
