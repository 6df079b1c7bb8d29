#include "core/camera/face_reader.hpp"

#include <algorithm>

#include "core/camera/pulse_liveness.hpp"

namespace samepulse::camera {
namespace {

/// Whether `inner` lies in `outer`, as far as it lies in the picture.
bool holds(Rectangle outer, Rectangle inner, const Picture& picture) {
  return std::max(inner.left, 0.0) >= outer.left && std::max(inner.top, 0.0) >= outer.top &&
         std::min(inner.left + inner.width, picture.width) <= outer.left + outer.width &&
         std::min(inner.top + inner.height, picture.height) <= outer.top + outer.height;
}

}  // namespace

FaceReader::FaceReader(std::unique_ptr<FaceDetector> detector, std::unique_ptr<Extractor> extractor,
                       TroubleLog& troubles)
    : tracker_(std::move(detector)),
      pulse_({std::move(extractor), std::make_unique<FacePulseLiveness>(), Trouble::still_picture},
             troubles) {}

Sighting FaceReader::look(const Picture& picture, const std::optional<Rectangle>& fresh) {
  Sighting sighting = tracker_.follow(picture);
  if (sighting.new_face) {
    pulse_.start_again();
    movement_ = {};
  }
  if (!sighting.trouble && fresh && !holds(*fresh, sighting.crop, picture))
    sighting.trouble = Trouble::moving;
  if (sighting.trouble) {
    pulse_.advance(picture.time_s);
    return sighting;
  }
  if (movement_.evidence(picture.time_s, sighting.patch) >= 1) pulse_.mark_live(picture.time_s);
  pulse_.push(picture.time_s, sample_crop(picture, sighting.crop));
  return sighting;
}

}  // namespace samepulse::camera
