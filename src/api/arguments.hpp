#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

/// What the C APIs share: their bound on times, and structs that can grow.
namespace samepulse::api {

/// Beyond it, a double no longer tells one sample's time from the next's well.
inline constexpr double kLargestTimeS = 1e11;

inline bool is_time(double time_s) {
  return std::abs(time_s) <= kLargestTimeS;
}

/// Copies a caller's struct, which may be shorter or longer than ours, over the defaults. A field
/// that we would ignore may make it stricter or change what the others mean, and so must be zero.
template <typename Struct>
std::optional<Struct> take(const Struct& theirs, std::size_t size, Struct defaults = {}) {
  const std::size_t known = std::min(size, sizeof defaults);
  std::memcpy(&defaults, &theirs, known);
  const auto unknown = std::span(reinterpret_cast<const char*>(&theirs), size).subspan(known);
  if (std::ranges::count(unknown, 0) != std::ssize(unknown)) return std::nullopt;
  return defaults;
}

/// Fills a caller's struct, which may be shorter or longer than ours.
template <typename Struct>
void give(const Struct& ours, Struct* theirs, std::size_t size) {
  std::memset(static_cast<void*>(theirs), 0, size);
  std::memcpy(theirs, &ours, std::min(size, sizeof ours));
}

}  // namespace samepulse::api
