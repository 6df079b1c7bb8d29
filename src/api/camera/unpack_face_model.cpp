// Runs at build time, and writes the coefficients of dlib's frontal face model as a source file.
// Nothing else uses dlib.

// Debian's configuration would call LAPACK for some small decompositions, which dlib can do itself.
#include <dlib/test_for_odr_violations.h>  // The last to include the configuration.
#undef DLIB_USE_BLAS
#undef DLIB_USE_LAPACK

#include <dlib/image_processing/frontal_face_detector.h>

#include <fstream>

#include "core/camera/face_model.hpp"

namespace {

void write(std::ostream& source, const dlib::matrix<float, 0, 1>& taps) {
  source << ", {";
  for (const float tap : taps) source << tap << "F, ";
  source << "}";
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should stop the build.
int main(int argc, char** argv) {
  using samepulse::camera::FaceModel;
  const dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  const auto& scanner = detector.get_scanner();
  if (argc != 2 || scanner.get_fhog_window_width() != FaceModel::kWindow ||
      scanner.get_fhog_window_height() != FaceModel::kWindow) {
    return 2;
  }
  std::ofstream source(argv[1]);
  source
      << std::hexfloat
      << "// dlib's frontal face model, by Davis E. King, under the Boost Software License 1.0.\n"
         "#include \"core/camera/face_model.hpp\"\n"
         "namespace samepulse::embedded {\nusing camera::FaceModel;\n";
  for (unsigned long pose = 0; pose < detector.num_detectors(); ++pose) {
    const auto& bank = detector.get_processed_w(pose).get_detect_argument();
    source << "constexpr FaceModel::Term kTerms" << pose << "[] = {\n";
    for (std::size_t feature = 0; feature < bank.row_filters.size(); ++feature) {
      for (std::size_t term = 0; term < bank.row_filters[feature].size(); ++term) {
        source << "{" << feature;
        write(source, bank.row_filters[feature][term]);
        write(source, bank.col_filters[feature][term]);
        source << "},\n";
      }
    }
    source << "};\n";
  }
  source << "constexpr FaceModel::Pose kPoses[] = {\n";
  for (unsigned long pose = 0; pose < detector.num_detectors(); ++pose) {
    const double threshold = detector.get_w(pose)(scanner.get_num_dimensions());
    source << "{kTerms" << pose << ", " << static_cast<float>(threshold) << "F},\n";
  }
  source << "};\nconstinit const FaceModel kFaceModel{kPoses, "
         << detector.get_overlap_tester().get_iou_thresh() << ", "
         << detector.get_overlap_tester().get_percent_covered_thresh() << "};\n}\n";
  source.close();
  return source ? 0 : 1;
}
