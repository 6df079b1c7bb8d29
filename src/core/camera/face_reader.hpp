#pragma once

#include "core/camera/face_tracker.hpp"
#include "core/camera/motion_liveness.hpp"
#include "core/camera/pulse_reader.hpp"

namespace samepulse::camera {

/// Pictures in, the pulse of one live face out.
class FaceReader {
 public:
  /// `troubles` must outlive it.
  FaceReader(std::unique_ptr<FaceDetector> detector, std::unique_ptr<Extractor> extractor,
             TroubleLog& troubles);

  Sighting look(const Picture& picture);

  PulseReader& pulse() { return pulse_; }

 private:
  FaceTracker tracker_;
  MotionLiveness movement_;
  PulseReader pulse_;
};

}  // namespace samepulse::camera
