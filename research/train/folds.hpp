#pragma once

#include <cstdint>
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

}  // namespace samepulse::lab
