#include "core/camera/face_reader.hpp"

#include "core/camera/pulse_liveness.hpp"

namespace samepulse::camera {

FaceReader::FaceReader(std::unique_ptr<FaceDetector> detector, std::unique_ptr<Extractor> extractor,
                       TroubleLog& troubles)
    : tracker_(std::move(detector)),
      pulse_({std::move(extractor), std::make_unique<FacePulseLiveness>(), Trouble::still_picture},
             troubles) {}

Sighting FaceReader::look(const Picture& picture) {
  Sighting sighting = tracker_.follow(picture);
  if (sighting.new_face) {
    pulse_.start_again();
    movement_ = {};
  }
  if (sighting.trouble) {
    pulse_.advance(picture.time_s);
    return sighting;
  }
  if (movement_.shows_life(picture.time_s, sighting.patch)) pulse_.mark_live(picture.time_s);
  pulse_.push(picture.time_s, sample_crop(picture, sighting.crop));
  return sighting;
}

}  // namespace samepulse::camera
