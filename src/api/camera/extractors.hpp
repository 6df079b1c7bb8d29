#pragma once

#include <samepulse/camera.h>

#include <memory>

#include "core/camera/extractor.hpp"

namespace samepulse::api {

struct Extractors {
  std::unique_ptr<camera::Extractor> together;
  /// Of SAMEPULSE_EXTRACTOR_*.
  std::uint32_t running = 0;
};

/// Checks the options and their weights first, so only a lack of memory throws.
samepulse_camera_status make_extractors(const samepulse_camera_options& options, Extractors& made);

}  // namespace samepulse::api
