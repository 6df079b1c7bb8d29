#include "io/models/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/input_error.hpp"

namespace samepulse::models {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::uintmax_t kLargestFile = std::uintmax_t{64} << 20;
constexpr std::ptrdiff_t kMostJsonValues = 2'000'000;
constexpr std::size_t kMostTensors = 1000;
constexpr std::size_t kLongestSide = 262'144;
constexpr std::string_view kArrayAttribute = "samepulse_array.";

void require(bool condition, const std::string& cause) {
  if (!condition) throw std::runtime_error(cause);
}

/// A parsed value takes up to a hundred times the room of its text, so they are counted first.
json parse_json(std::string_view text) {
  const auto leads_a_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  require(std::ranges::count_if(text, leads_a_value) <= kMostJsonValues,
          fmt::format("its JSON holds more than the limit of {} values", kMostJsonValues));
  return json::parse(text);
}

std::vector<std::size_t> sizes_in(const json& list, const std::string& tensor) {
  require(std::ranges::all_of(list, &json::is_number_unsigned),
          fmt::format("tensor '{}' has a size that is no whole number", tensor));
  return list.get<std::vector<std::size_t>>();
}

/// Both formats keep the kind and the version as text among their metadata.
std::string kind_in(const json& metadata) {
  require(metadata.contains("samepulse_kind"), "it wasn't written by samepulse-lab");
  const auto version = metadata.at("samepulse_version").get<std::string>();
  require(
      version == std::to_string(kFormatVersion),
      fmt::format("its format version is {}, and this release reads {}", version, kFormatVersion));
  return metadata.at("samepulse_kind").get<std::string>();
}

std::map<std::string, std::string> metadata_for(const std::string& kind) {
  return {{"samepulse_kind", kind}, {"samepulse_version", std::to_string(kFormatVersion)}};
}

/// In a double, which no shape overflows.
double volume(const nn::Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>{});
}

Array parse_tensor(const std::string& name, const json& entry, std::string_view data) {
  require(entry.at("dtype") == "F32", fmt::format("tensor '{}' is not F32", name));
  Array array{sizes_in(entry.at("shape"), name), {}};
  const auto offsets = sizes_in(entry.at("data_offsets"), name);
  require(offsets.size() == 2, fmt::format("tensor '{}' needs a start and an end", name));
  const std::size_t begin = offsets.front();
  const std::size_t end = offsets.back();
  require(std::ranges::all_of(array.shape, [](std::size_t side) { return side <= kLongestSide; }),
          fmt::format("tensor '{}' has a side past the limit of {}", name, kLongestSide));
  require(begin <= end && end <= data.size() &&
              sizeof(float) * volume(array.shape) == static_cast<double>(end - begin),
          fmt::format("tensor '{}' is cut short, or its size and shape disagree", name));
  array.values.resize((end - begin) / sizeof(float));
  if (end > begin) std::memcpy(array.values.data(), &data[begin], end - begin);
  return array;
}

ModelFile parse_safetensors(std::string_view content, std::size_t header_size) {
  const json header = parse_json(content.substr(sizeof(std::uint64_t), header_size));
  const std::string_view data = content.substr(sizeof(std::uint64_t) + header_size);
  // Copying a value recurses, and a file may nest deeper than the stack allows.
  const json none;
  std::string kind = kind_in(header.contains("__metadata__") ? header["__metadata__"] : none);
  Arrays arrays;
  std::size_t bytes = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    bytes += (arrays[name] = parse_tensor(name, entry, data)).values.size() * sizeof(float);
    require(bytes <= data.size(), "its tensors overlap");
  }
  return {std::move(kind), std::move(arrays)};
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
  std::string kind = kind_in(learner.at("attributes"));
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

Arrays arrays_of(const nn::Model& model) {
  Arrays arrays;
  for (const auto& [name, shape, values] : model.tensors) {
    arrays[std::string(name)] = {{shape.begin(), shape.end()}, {values.begin(), values.end()}};
  }
  return arrays;
}

}  // namespace

ModelFile::ModelFile(std::string kind, Arrays arrays)
    : kind_(std::move(kind)), arrays_(std::move(arrays)) {
  require(arrays_.size() <= kMostTensors,
          fmt::format("it holds more than the limit of {} tensors", kMostTensors));
  for (const auto& [name, array] : arrays_) {
    require(std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); }),
            fmt::format("tensor '{}' holds a value that is not a number", name));
    require(volume(array.shape) == static_cast<double>(array.values.size()),
            fmt::format("tensor '{}' has a size and a shape that disagree", name));
    tensors_.push_back({name, array.shape, array.values});
  }
}

ModelFile::ModelFile(const nn::Model& model)
    : ModelFile(std::string(model.kind), arrays_of(model)) {}

ModelFile parse_model(std::string_view content) {
  std::uint64_t header_size = 0;
  require(content.size() > sizeof(header_size), "it is empty");
  std::memcpy(&header_size, content.data(), sizeof(header_size));
  if (header_size <= content.size() - sizeof(header_size))
    return parse_safetensors(content, header_size);
  require(content.front() == '{', "it is neither whole safetensors nor XGBoost's JSON");
  return parse_xgboost(content);
}

ModelFile read_model(const std::filesystem::path& path) {
  try {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    require(!error, error.message());
    require(size <= kLargestFile, "it is larger than the limit of 64 MiB");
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
    data.append(reinterpret_cast<const char*>(array.values.data()),
                array.values.size() * sizeof(float));
    header[name] = {
        {"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {begin, data.size()}}};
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
