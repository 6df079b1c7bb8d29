#pragma once

#include <string>
#include <vector>

namespace samepulse::service {

/// What a phone is given, to read a face's pulse with.
struct CameraKit {
  struct Weights {
    /// Where it is served. It changes with the bytes, so a phone may keep them.
    std::string path;
    std::string bytes;
  };

  /// The one extractor that the owner chose. Empty for all that the weights allow.
  std::string extractor{};
  std::vector<Weights> weights{};
};

}  // namespace samepulse::service
