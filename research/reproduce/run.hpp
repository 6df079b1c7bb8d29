#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reproduce/steps.hpp"

/// What the reruns of both papers share.
namespace samepulse::reproduce {

/// `tiny` only shows that everything runs. `full` fits about four hours on two cores, and `paper`
/// has the paper's own sizes.
enum class Size { tiny, quick, full, paper };

inline const std::vector<std::pair<std::string, Size>>& size_words() {
  static const std::vector<std::pair<std::string, Size>> words{
      {"tiny", Size::tiny}, {"quick", Size::quick}, {"full", Size::full}, {"paper", Size::paper}};
  return words;
}

inline std::string name(Size size) {
  return size_words()[static_cast<std::size_t>(size)].first;
}

struct Run {
  Size size = Size::full;
  std::uint64_t seed = 1;
  /// The folder of public data sets.
  std::optional<std::string> data;
  /// The user's own data sets.
  std::vector<std::string> manifests;
  eval::Progress progress;
  /// Keyed by the paper and the seed, but not by the size, so that sizes can share steps.
  Steps steps;
  /// Whether samepulse's default method stands beside the paper's.
  bool with_default = true;
  /// The keys of the exhibits to make. None means all.
  std::vector<std::string> only{};
  /// How many of PulseOblivion's splits to make. 0 leaves it to the size.
  std::size_t splits = 0;

  [[nodiscard]] bool wants(const std::string& exhibit) const {
    return only.empty() || std::ranges::count(only, exhibit) > 0;
  }

  template <typename Value>
  [[nodiscard]] Value by_size(Value tiny, Value quick, Value full, Value paper) const {
    if (size == Size::tiny) return tiny;
    if (size == Size::quick) return quick;
    return size == Size::full ? full : paper;
  }
};

}  // namespace samepulse::reproduce
