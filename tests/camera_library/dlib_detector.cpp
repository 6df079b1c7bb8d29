// Debian's configuration would call LAPACK for some small decompositions, which dlib can do itself.
#include <dlib/test_for_odr_violations.h>  // The last to include the configuration.
#undef DLIB_USE_BLAS
#undef DLIB_USE_LAPACK

#include <dlib/image_processing/frontal_face_detector.h>

#include <algorithm>

#include "camera_library/dlib_detector.hpp"

namespace samepulse::test {

camera::Squares find_with_dlib(std::span<const float> cells, std::size_t columns) {
  static dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  dlib::array2d<unsigned char> image(static_cast<long>(cells.size() / columns),
                                     static_cast<long>(columns));
  std::ranges::transform(cells, image.begin(), [](float cell) {
    return static_cast<unsigned char>(std::clamp(cell, 0.0F, 1.0F) * 255);
  });
  camera::Squares faces;
  for (const dlib::rectangle& box : detector(image)) {
    faces.push_back({static_cast<double>(box.left() + box.right() + 1) / 2,
                     static_cast<double>(box.top() + box.bottom() + 1) / 2,
                     static_cast<double>(box.width() + box.height()) / 2});
  }
  return faces;
}

}  // namespace samepulse::test
