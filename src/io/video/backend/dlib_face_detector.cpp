// Debian's configuration would load BLAS and its threads for one small decomposition, which dlib
// can do itself.
#include <dlib/test_for_odr_violations.h>  // The last to include the configuration.
#undef DLIB_USE_BLAS
#undef DLIB_USE_LAPACK

#include <dlib/image_processing/object_detector.h>
#include <dlib/image_processing/scan_fhog_pyramid.h>

#include <algorithm>
#include <sstream>

#include "io/video/backend/module.hpp"

namespace samepulse::video {
namespace {

using Detector = dlib::object_detector<dlib::scan_fhog_pyramid<dlib::pyramid_down<6>>>;

Detector load_detector() {
  std::istringstream model{std::string(dlib_face_model())};
  Detector detector;
  deserialize(detector, model);
  return detector;
}

class DlibFaceDetector final : public camera::FaceDetector {
 public:
  std::vector<camera::Square> find(std::span<const float> cells, std::size_t columns) override {
    image_.set_size(static_cast<long>(cells.size() / columns), static_cast<long>(columns));
    std::ranges::transform(cells, image_.begin(), [](float cell) {
      return static_cast<unsigned char>(std::clamp(cell, 0.0F, 1.0F) * 255);
    });
    std::vector<camera::Square> faces;
    for (const dlib::rectangle& box : detector_(image_)) {
      faces.push_back({static_cast<double>(box.left() + box.right() + 1) / 2,
                       static_cast<double>(box.top() + box.bottom() + 1) / 2,
                       static_cast<double>(box.width() + box.height()) / 2});
    }
    return faces;
  }

 private:
  Detector detector_ = load_detector();
  dlib::array2d<unsigned char> image_;
};

}  // namespace

std::unique_ptr<camera::FaceDetector> make_dlib_face_detector() {
  return std::make_unique<DlibFaceDetector>();
}

}  // namespace samepulse::video
