#include <gtest/gtest.h>

#include <filesystem>

#include "api/camera/pictures.hpp"
#include "camera_library/dlib_detector.hpp"
#include "camera_library/film.hpp"
#include "io/video/backend.hpp"
#include "support/files.hpp"
#include "support/targets.hpp"

namespace samepulse::camera {
namespace {

struct Tally {
  int pictures = 0;
  int faces = 0;
  int differing = 0;

  void compare(const Picture& picture, Rectangle area, std::size_t columns, std::size_t rows) {
    std::vector<float> cells(columns * rows);
    sample_brightness(picture, area, columns, cells);
    const Squares expected = test::find_with_dlib(cells, columns);
    const Squares found = FaceDetector(embedded::kFaceModel).find(levels_of(cells), columns);
    const auto same = [](Square first, Square second) {
      return first.centre_x == second.centre_x && first.centre_y == second.centre_y &&
             first.side == second.side;
    };
    ++pictures;
    faces += static_cast<int>(expected.size());
    differing += std::ranges::equal(found, expected, same) ? 0 : 1;
  }
};

TEST(FaceDetector, FindsDlibsBoxesOnADrawnFace) {
  test::Film film(sim::Person(1));
  Picture picture;
  ASSERT_EQ(api::read_picture(film.next(), picture), SAMEPULSE_CAMERA_OK);
  test::on_every_target([&] {
    Tally tally;
    for (const std::size_t rows : {64, 171, 240, 333})
      tally.compare(picture, picture.whole(), rows * 4 / 3, rows);
    EXPECT_EQ(tally.faces, 3);
    EXPECT_EQ(tally.differing, 0);
  });
}

TEST(FaceDetector, FindsDlibsBoxesOnRealFaces) {
  REQUIRE_SHARED("data/face");
  Tally tally;
  for (const auto& file : std::filesystem::directory_iterator(test::shared("data/face"))) {
    if (file.path().extension() != ".mp4") continue;
    const auto decoder = video::backend().open_decoder(file.path(), 0);
    for (std::size_t i = 0; i < 100; ++i) {
      const Picture picture = decoder->next().value();
      if (i % 10 == 0) tally.compare(picture, picture.whole(), 320 + 4 * i / 3, 240 + i);
    }
  }
  EXPECT_GE(tally.faces, tally.pictures * 95 / 100);
  // Rounding can tip the scale between two neighbouring boxes.
  EXPECT_LE(tally.differing, tally.pictures / 50);
  RecordProperty("differing", tally.differing);
}

}  // namespace
}  // namespace samepulse::camera
