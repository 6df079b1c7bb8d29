#include "io/text/sidecar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/input_file.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

/// Whether each part of "task-rest_physio" is one of "sub-01_task-rest_physio".
bool applies(std::string_view sidecar, const std::string& table) {
  if (!sidecar.ends_with("physio")) return false;
  while (!sidecar.empty()) {
    const std::string_view part = sidecar.substr(0, sidecar.find('_'));
    if (fmt::format("_{}_", table).find(fmt::format("_{}_", part)) == std::string::npos)
      return false;
    sidecar.remove_prefix(std::min(sidecar.size(), part.size() + 1));
  }
  return true;
}

/// The nearest first. A table lies at most at sub-*/ses-*/func/ in its data set.
std::vector<fs::path> sidecars_of(fs::path table) {
  if (table.extension() == ".gz") table.replace_extension();
  if (table.extension() != ".tsv") return {};
  const std::string stem = table.stem();
  std::vector<fs::path> found{table.replace_extension(".json")};
  std::error_code ignored;
  fs::path folder = fs::absolute(table, ignored).lexically_normal().parent_path();
  for (int up = 0; up < 4 && stem.starts_with("sub-"); ++up, folder = folder.parent_path()) {
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
      const fs::path& path = entry.path();
      if (path.extension() == ".json" && applies(path.stem().string(), stem)) found.push_back(path);
    }
    if (fs::exists(folder / "dataset_description.json", ignored)) break;
  }
  std::erase_if(found, [&](const fs::path& path) { return !fs::is_regular_file(path, ignored); });
  return found;
}

void add_what_is_lacking(const nlohmann::json& json, Sidecar& sidecar) {
  const auto rate = json.find("SamplingFrequency");
  if (!sidecar.rate_hz && rate != json.end() && rate->is_number())
    sidecar.rate_hz = rate->get<double>();
  const auto columns = json.find("Columns");
  if (!sidecar.columns.empty() || columns == json.end() || !columns->is_array()) return;
  for (const auto& column : *columns) {
    sidecar.columns.push_back(column.is_string() ? column.get<std::string>() : "");
    std::string& unit = sidecar.units.emplace_back();
    const auto about = json.find(sidecar.columns.back());
    if (about != json.end() && about->contains("Units") && about->at("Units").is_string())
      unit = about->at("Units").get<std::string>();
  }
}

}  // namespace

std::optional<Sidecar> find_sidecar(const fs::path& table, const Request& request) {
  constexpr std::size_t kMaxBytes = 1'000'000;
  Sidecar sidecar;
  for (const fs::path& path : sidecars_of(table)) {
    const InputFile file(
        path,
        {fmt::format("{}: sidecar {}", request.name, printable(path.filename().string())), {}});
    std::string text(std::min(file.size(), kMaxBytes), ' ');
    file.read_at(0, text);
    const auto json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    // Another JSON file of the table's name may be about anything.
    if (!json.is_object() && path.stem().string().ends_with("physio"))
      file.request().refuse(fmt::format("is no JSON object of up to {} bytes", kMaxBytes));
    add_what_is_lacking(json, sidecar);
  }
  return sidecar.columns.empty() ? std::nullopt : std::optional(sidecar);
}

}  // namespace samepulse::io
