#include "train/folds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/input_error.hpp"
#include "io/models/model_set.hpp"
#include "io/output_file.hpp"
#include "sim/draws.hpp"

namespace samepulse::lab {

std::vector<std::vector<std::string>> deal_folds(const Appearances& appearances, std::size_t folds,
                                                 std::uint64_t seed) {
  if (appearances.size() < 2 * folds) {
    throw io::InputError(fmt::format(
        "--folds {} needs at least {} people, so that each has a stranger, and there are {}", folds,
        2 * folds, appearances.size()));
  }
  std::vector<std::string> names;
  for (const auto& entry : appearances) names.push_back(entry.first);
  sim::Draws(seed, folds).shuffle(names);
  // Those in the most manifests go first, while there is still a choice of folds.
  std::multimap<std::size_t, std::string, std::greater<>> in_turn;
  for (const std::string& name : names) in_turn.emplace(appearances.at(name).size(), name);

  std::vector<std::vector<std::string>> dealt(folds);
  for (const auto& entry : in_turn) {
    const std::string& name = entry.second;
    const auto crowding = [&](const std::vector<std::string>& fold) {
      std::size_t shared = 0;
      for (const std::string& other : fold) {
        for (const std::size_t manifest : appearances.at(name))
          shared += appearances.at(other).count(manifest);
      }
      return std::pair(shared, fold.size());
    };
    std::ranges::min_element(dealt, {}, crowding)->push_back(name);
  }
  return dealt;
}

void write_fold_index(const std::filesystem::path& folder, const std::vector<Fold>& folds) {
  nlohmann::json index{{"version", models::kFormatVersion}};
  for (const Fold& fold : folds)
    index["folds"].push_back({{"file", fold.file}, {"held_out", fold.held_out}});
  io::write_file(folder / models::kFoldIndex, index.dump(2) + "\n");
}

}  // namespace samepulse::lab
