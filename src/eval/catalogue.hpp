#pragma once

#include <map>

#include "eval/dataset.hpp"
#include "eval/inputs.hpp"

namespace samepulse::eval {

/// Manifests and recordings in memory, by names that stand in for paths. Any other name is a
/// file's.
struct Catalogue {
  std::map<std::string, std::vector<io::GuardRow>> guard_manifests;
  std::map<std::string, std::vector<io::MatchRow>> match_manifests;
  std::map<std::string, Input> recordings;
};

/// As those of dataset.hpp.
GuardSet load_guard_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress,
                        const Catalogue& memory);
MatchSet load_match_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress,
                        const Catalogue& memory);
GuardSet load_pairs(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                    const video::VideoOptions& video, const Progress& progress,
                    const Catalogue& memory);

}  // namespace samepulse::eval
