#include "io/video/models.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/json_line.hpp"
#include "io/input_error.hpp"

namespace samepulse::cli {
namespace {

using terminal::print_result;

std::string as_json(const video::Model& model) {
  return json_line({{"name", std::string(model.name)},
                    {"path", model.path().string()},
                    {"source", std::string(model.source)},
                    {"licence", std::string(model.licence)}});
}

terminal::Exit list_models(bool json) {
  terminal::Exit exit = terminal::Exit::ok;
  for (const video::Model& model : video::known_models()) {
    if (!model.is_installed()) {
      terminal::print_message(fmt::format("{} is not installed: {}", model.name, model.how_to_add));
      continue;
    }
    try {
      video::load_network(model);
      print_result(json ? as_json(model)
                        : fmt::format("{}\n  file     {}\n  source   {}\n  licence  {}", model.name,
                                      model.path().string(), model.source, model.licence));
    } catch (const io::InputError& damage) {
      terminal::print_message(damage.what());
      exit = terminal::Exit::bad_input;
    }
  }
  return exit;
}

terminal::Exit store_model(const std::string& file, bool json) {
  const video::Model& model = video::add_model(file);
  print_result(json ? as_json(model)
                    : fmt::format("Added {} as {} (licence: {})", model.name, model.path().string(),
                                  model.licence));
  return terminal::Exit::ok;
}

}  // namespace

void add_models(terminal::Command program) {
  terminal::Command models = program.subcommand(
      "models", "Keep the camera networks' weights, in SAMEPULSE_MODELS or the user's data folder");
  const auto json = std::make_shared<bool>();

  terminal::Command list = models.subcommand("list", "Show what is installed");
  list.flag("--json", *json, "Write a line of JSON for each model");
  list.runs([json] { return list_models(*json); });

  const auto file = std::make_shared<std::string>();
  terminal::Command add = models.subcommand("add", "Check a file of weights and install it");
  add.required("FILE", *file, "ME-rPPG's ONNX file or TN-rPPG's HDF5 file");
  add.flag("--json", *json, "Write the result as JSON");
  add.runs([file, json] { return store_model(*file, *json); });
}

}  // namespace samepulse::cli
