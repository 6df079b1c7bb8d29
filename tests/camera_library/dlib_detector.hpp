#pragma once

#include <span>

#include "core/camera/face_detector.hpp"

namespace samepulse::test {

/// What `camera::FaceDetector::find` should give, by dlib's own detector.
camera::Squares find_with_dlib(std::span<const float> cells, std::size_t columns);

}  // namespace samepulse::test
