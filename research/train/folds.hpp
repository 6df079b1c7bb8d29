#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace samepulse::lab {

/// For each person's name, the manifests that list it.
using Appearances = std::map<std::string, std::set<std::size_t>>;

/// Deals names into folds so that every manifest is spread evenly: strangers are drawn within a
/// fold, so each needs several people. A name that two data sets share is held out of both.
std::vector<std::vector<std::string>> deal_folds(const Appearances& appearances, std::size_t folds,
                                                 std::uint64_t seed);

struct Fold {
  std::string file;
  /// The people whom this fold's model never saw.
  std::vector<std::string> held_out;
};

/// The index of a folder of models by folds.
void write_fold_index(const std::filesystem::path& folder, const std::vector<Fold>& folds);

}  // namespace samepulse::lab
