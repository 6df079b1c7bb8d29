// A build step: turns the shipped model files into plain arrays in a C++ source file.
// Usage: embed OUTPUT.cpp MODEL...
#include <fmt/format.h>

#include <cstdio>
#include <span>

#include "io/models/model_file.hpp"
#include "io/output_file.hpp"

namespace {

std::string source_for(std::span<char*> paths) {
  std::string source =
      "#include <array>\n#include \"io/models/shipped.hpp\"\nnamespace samepulse::models "
      "{\nnamespace "
      "{\n";
  std::string models;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto model = samepulse::models::read_model(paths[i]);
    std::string tensors;
    std::size_t count = 0;
    for (const auto& [name, array] : model.arrays()) {
      const auto id = fmt::format("{}_{}", i, count++);
      source += fmt::format("constexpr std::array<std::size_t, {}> kShape{}{{{}}};\n",
                            array.shape.size(), id, fmt::join(array.shape, ","));
      source += fmt::format("alignas(64) constexpr std::array<float, {}> kValues{}{{{:a}}};\n",
                            array.values.size(), id, fmt::join(array.values, ",\n"));
      tensors += fmt::format("{{\"{0}\", kShape{1}, kValues{1}}},\n", name, id);
    }
    source += fmt::format("constexpr nn::Tensor kTensors{}[] = {{{}}};\n", i, tensors);
    models += fmt::format("{{\"{}\", kTensors{}}},\n", model.kind(), i);
  }
  source += fmt::format("constexpr std::array<nn::Model, {}> kModels{{{{{}}}}};\n}}\n",
                        paths.size(), models);
  return source + "std::span<const nn::Model> shipped_models() { return kModels; }\n}\n";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    if (arguments.size() < 2) throw std::invalid_argument("usage: embed OUTPUT.cpp MODEL...");
    samepulse::io::write_file(arguments[1], source_for(arguments.subspan(2)));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
