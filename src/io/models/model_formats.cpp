#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/input_error.hpp"
#include "io/models/safetensors.hpp"

namespace samepulse::models {
namespace {

using nlohmann::json;

constexpr std::string_view kArrayAttribute = "samepulse_array.";

json parse_json(std::string_view text) {
  check_json_size(text);
  return json::parse(text);
}

std::map<std::string, std::string> metadata_for(const std::string& kind) {
  return {{"samepulse_kind", kind}, {"samepulse_version", std::to_string(kFormatVersion)}};
}

void append_tree(const json& tree, std::vector<float>& nodes) {
  const auto first_row = static_cast<float>(nodes.size()) / 4;
  const json& below = tree.at("left_children");
  for (std::size_t i = 0; i < below.size(); ++i) {
    const bool leaf = below.at(i) == -1;
    nodes.push_back(leaf ? -1 : tree.at("split_indices").at(i).get<float>());
    nodes.push_back(tree.at("split_conditions").at(i).get<float>());
    nodes.push_back(leaf ? 0 : first_row + below.at(i).get<float>());
    nodes.push_back(leaf ? 0 : first_row + tree.at("right_children").at(i).get<float>());
  }
}

ModelFile parse_xgboost(std::string_view content) {
  const json file = parse_json(content);
  const json& learner = file.at("learner");
  std::string kind = kind_in(learner.at("attributes").get<Metadata>());
  require(learner.at("objective").at("name") == "binary:logistic", "it is not a binary classifier");

  Arrays arrays;
  for (const auto& [name, text] : learner.at("attributes").items()) {
    if (!name.starts_with(kArrayAttribute)) continue;
    arrays[name.substr(kArrayAttribute.size())] =
        Array::list(parse_json(text.get<std::string>()).get<std::vector<float>>());
  }
  std::vector<float> roots;
  std::vector<float> nodes;
  for (const json& tree : learner.at("gradient_booster").at("model").at("trees")) {
    roots.push_back(static_cast<float>(nodes.size()) / 4);
    append_tree(tree, nodes);
  }
  const auto base =
      parse_json(learner.at("learner_model_param").at("base_score").get<std::string>())
          .get<float>();
  arrays["trees.base"] = Array::list({std::log(base / (1 - base))});
  arrays["trees.roots"] = Array::list(std::move(roots));
  arrays["trees.nodes"] = {{nodes.size() / 4, 4}, std::move(nodes)};
  return {std::move(kind), std::move(arrays)};
}

}  // namespace

ModelFile parse_model(std::string_view content) {
  require(content.size() > sizeof(std::uint64_t), "it is empty");
  if (has_safetensors_header(content)) return parse_safetensors(content);
  require(content.front() == '{', "it is neither whole safetensors nor XGBoost's JSON");
  return parse_xgboost(content);
}

ModelFile read_model(const std::filesystem::path& path) {
  try {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    require(!error, error.message());
    require(size <= kLargestModelBytes, "it is larger than the limit of 64 MiB");
    std::string content(size, '\0');
    std::ifstream file(path, std::ios::binary);
    require(file.read(content.data(), std::ssize(content)).good(), "it can't be read");
    return parse_model(content);
  } catch (const std::exception& error) {
    throw io::InputError(fmt::format("{}: not a usable model: {}", path.string(), error.what()));
  }
}

std::string to_safetensors(const ModelFile& model) {
  json header{{"__metadata__", metadata_for(model.kind())}};
  std::string data;
  for (const auto& [name, array] : model.arrays()) {
    const std::size_t begin = data.size();
    data += array.data();
    header[name] = {{"dtype", array.bytes.empty() ? "F32" : "I8"},
                    {"shape", array.shape},
                    {"data_offsets", {begin, data.size()}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t size = text.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof(size)) + text + data;
}

std::map<std::string, std::string> xgboost_attributes(const std::string& kind,
                                                      const Arrays& arrays) {
  auto attributes = metadata_for(kind);
  for (const auto& [name, array] : arrays) {
    attributes[std::string(kArrayAttribute) + name] = json(array.values).dump();
  }
  return attributes;
}

}  // namespace samepulse::models
