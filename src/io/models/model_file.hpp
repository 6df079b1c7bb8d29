#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::models {

/// The version of the model formats that this release writes.
inline constexpr int kFormatVersion = 1;

struct Array {
  std::vector<std::size_t> shape;
  std::vector<float> values;
  /// In place of those, if it is quantised.
  std::vector<std::int8_t> bytes{};

  [[nodiscard]] std::string_view data() const {
    if (!bytes.empty()) return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
  }
  static Array list(std::vector<float> values) { return {{values.size()}, std::move(values)}; }
};

using Arrays = std::map<std::string, Array>;

/// A model that owns its arrays.
class ModelFile {
 public:
  ModelFile(std::string kind, Arrays arrays);
  /// A copy of a model that is built in or that another owns.
  explicit ModelFile(const nn::Model& model);
  ModelFile(ModelFile&&) = default;
  ModelFile& operator=(ModelFile&&) = default;

  [[nodiscard]] const std::string& kind() const { return kind_; }
  [[nodiscard]] const Arrays& arrays() const { return arrays_; }
  [[nodiscard]] nn::Model view() const { return {kind_, tensors_}; }

 private:
  std::string kind_;
  Arrays arrays_;
  std::vector<nn::Tensor> tensors_;
};

/// Reads safetensors or XGBoost's JSON, as `samepulse-lab` writes them. Throws `io::InputError`.
ModelFile read_model(const std::filesystem::path& path);

/// The same for a file's content. Throws `std::exception`, with no file name in the message.
ModelFile parse_model(std::string_view content);

std::string to_safetensors(const ModelFile& model);

/// What XGBoost's JSON must carry as attributes to be a model of this kind with these arrays.
std::map<std::string, std::string> xgboost_attributes(const std::string& kind,
                                                      const Arrays& arrays);

}  // namespace samepulse::models
