#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/source.hpp"

/// The words for `ReadOptions`, which flags and manifests share.
namespace samepulse::io {

inline std::vector<std::pair<std::string, Polarity>> polarity_words() {
  return {{"auto", Polarity::automatic}, {"up", Polarity::up}, {"down", Polarity::down}};
}

inline std::vector<std::pair<std::string, TimeUnit>> time_unit_words() {
  return {{"s", TimeUnit::seconds},
          {"ms", TimeUnit::milliseconds},
          {"us", TimeUnit::microseconds},
          {"µs", TimeUnit::microseconds},
          {"ns", TimeUnit::nanoseconds}};
}

}  // namespace samepulse::io
