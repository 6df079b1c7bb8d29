#pragma once

#include <utility>
#include <vector>

#include "io/source.hpp"

namespace samepulse::io {

/// A whole source in memory, for work that goes over it many times.
struct Recording {
  SourceInfo info;
  std::vector<Frame> frames;

  [[nodiscard]] double start_s() const { return frames.empty() ? 0 : frames.front().time_s; }
  [[nodiscard]] double end_s() const { return frames.empty() ? 0 : frames.back().time_s; }
  [[nodiscard]] double duration_s() const { return end_s() - start_s(); }
};

inline Recording read_all(Source& source) {
  std::vector<Frame> frames;
  while (const auto frame = source.next()) frames.push_back(*frame);
  return {source.info(), std::move(frames)};
}

}  // namespace samepulse::io
