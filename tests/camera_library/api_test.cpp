#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "camera_library/film.hpp"
#include "library/samples.hpp"
#include "support/files.hpp"

namespace samepulse {
namespace {

using test::Film;

samepulse_bytes bytes_of(const std::string& file) {
  return {file.data(), file.size()};
}

std::string_view code_of(const Camera& camera) {
  return samepulse_advice_code(camera.view().advice);
}

/// Plays a phone that looks at one person while another, or the same, wears the ring.
samepulse_decision unlock(int face, int wearer_of_ring) {
  Film film{sim::Person(face)};
  const test::Samples ring(sim::record(sim::Person(wearer_of_ring), sim::finger(), 45));
  Camera camera;
  Options options;
  options.token = {camera.channels(), SAMEPULSE_POLARITY_UP};
  Wearer wearer(options);
  wearer.begin_match(0);
  for (int now_s = 0; now_s < 45; ++now_s) {
    for (const Camera::Sample& sample : film.show(camera, now_s + 1))
      EXPECT_EQ(wearer.push_token(sample.times_s(), sample.values()), SAMEPULSE_OK);
    ring.wear_between(wearer, now_s, now_s + 1);
    if (const auto event = wearer.poll()) return event->decision;
  }
  return SAMEPULSE_NO_DECISION;
}

TEST(CameraApi, FeedsAMatch) {
  EXPECT_EQ(unlock(1, 1), SAMEPULSE_ACCEPT);
  EXPECT_EQ(unlock(1, 2), SAMEPULSE_REJECT);
}

TEST(CameraApi, GivesTheBoxAtOnceAndThePulseWhenTheFaceIsChosen) {
  Film film(sim::Person(1));
  Camera camera;
  EXPECT_TRUE(film.show(camera, 0.01).empty());
  const View first = camera.view();
  EXPECT_NEAR(first.left + first.width / 2, Film::kWidth / 2.0, 10);
  EXPECT_NEAR(first.top + first.height / 2, Film::kHeight / 2.0, 20);
  EXPECT_GT(first.width, 48);
  EXPECT_TRUE(std::isnan(first.starts_s));

  auto samples = film.show(camera, 8);
  EXPECT_NEAR(camera.view().starts_s, 1.7, 0.2);
  EXPECT_EQ(code_of(camera), "");
  EXPECT_EQ(camera.explain(0), SAMEPULSE_ADVICE_NONE);
  ASSERT_EQ(camera.finish(), SAMEPULSE_CAMERA_OK);
  while (const auto sample = camera.poll()) samples.push_back(*sample);
  ASSERT_NEAR(static_cast<double>(samples.size()), 30 * (8 - first.warm_up_s), 3);
  for (std::size_t i = 1; i < samples.size(); ++i)
    ASSERT_NEAR(samples[i].time_s - samples[i - 1].time_s, 1 / 30.0, 1e-9);
  EXPECT_EQ(camera.push(film.next()), SAMEPULSE_CAMERA_FINISHED);
}

TEST(CameraApi, AdvisesOnWhatItSees) {
  Film film(sim::Person(1));
  Camera camera;
  EXPECT_EQ(camera.explain(0), SAMEPULSE_ADVICE_MISSING_PICTURES);
  film.area.left = 0.9;
  film.show(camera, 1);
  EXPECT_EQ(code_of(camera), "no_face");
  EXPECT_EQ(camera.view().width, 0);
  EXPECT_EQ(camera.explain(0), SAMEPULSE_ADVICE_NO_FACE);
  film.area.left = 0;
  film.show(camera, 2);
  EXPECT_EQ(code_of(camera), "");
  film.skip(20);
  camera.push(film.next());
  EXPECT_EQ(code_of(camera), "missing_pictures");
  EXPECT_STREQ(samepulse_advice_text(SAMEPULSE_ADVICE_TOO_DARK), "too dark: turn toward a light");
}

TEST(CameraApi, GivesNoPulseOfAPhotograph) {
  Film film(sim::Person(1));
  film.still = true;
  Camera camera;
  EXPECT_TRUE(film.show(camera, 8).empty());
  EXPECT_EQ(code_of(camera), "blink");
  camera.finish();
  EXPECT_FALSE(camera.poll());
  EXPECT_EQ(camera.explain(0), SAMEPULSE_ADVICE_STILL_PICTURE);
}

TEST(CameraApi, TakesOnlyRisingTimesButAnySizeOfPicture) {
  Film film(sim::Person(1));
  Camera camera;
  film.show(camera, 2);
  samepulse_picture picture = film.next();
  for (const auto& [width, height] : {std::pair{16, 16}, {16, 1800}, {1800, 16}, {150, 200}}) {
    picture.width = width;
    picture.height = height;
    picture.time_s += 1.1;
    EXPECT_EQ(camera.push(picture), SAMEPULSE_CAMERA_OK);
    EXPECT_EQ(code_of(camera), "missing_pictures");
    EXPECT_EQ(camera.push(picture), SAMEPULSE_CAMERA_BAD_TIME);
  }
  picture.time_s = 1e11;
  EXPECT_EQ(camera.push(picture), SAMEPULSE_CAMERA_OK);
}

TEST(CameraApi, RefusesNulls) {
  const samepulse_picture picture{};
  double room = 0;
  samepulse_view view{};
  EXPECT_EQ(samepulse_camera_create(nullptr, nullptr), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_camera_push(nullptr, &picture), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_camera_finish(nullptr), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_camera_drop(nullptr, 1), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_camera_poll(nullptr, &room, &room, 1), 0U);
  samepulse_camera_get_view(nullptr, &view);
  EXPECT_TRUE(std::isnan(view.starts_s));

  samepulse_camera* camera = nullptr;
  ASSERT_EQ(samepulse_camera_create(nullptr, &camera), SAMEPULSE_CAMERA_OK);
  EXPECT_EQ(samepulse_camera_push(camera, nullptr), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_camera_poll(camera, nullptr, nullptr, 1), 0U);
  samepulse_camera_destroy(camera);
  samepulse_camera_destroy(nullptr);
}

TEST(CameraApi, TakesTheStructsOfOtherVersions) {
  struct {
    samepulse_camera_options options{
        .extractors = SAMEPULSE_EXTRACTOR_POS, .weights = nullptr, .weights_count = 1};
    std::uint64_t later = 1;
  } given;
  samepulse_camera* camera = nullptr;
  const auto create = [&](std::size_t size) {
    samepulse_camera_destroy(camera);
    return samepulse_camera_create_sized(&given.options, size, &camera);
  };
  EXPECT_EQ(create(sizeof given.options), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(create(offsetof(samepulse_camera_options, weights)), SAMEPULSE_CAMERA_OK);
  given.options.weights_count = 0;
  EXPECT_EQ(create(sizeof given), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  given.later = 0;
  ASSERT_EQ(create(sizeof given), SAMEPULSE_CAMERA_OK);

  std::array<samepulse_view, 2> views{};
  views[0].extractors = views[1].extractors = 99;
  samepulse_camera_get_view_sized(camera, views.data(), offsetof(samepulse_view, extractors));
  EXPECT_EQ(views[0].extractors, 99U);
  samepulse_camera_get_view_sized(camera, views.data(), sizeof views);
  EXPECT_EQ(views[0].extractors, SAMEPULSE_EXTRACTOR_POS);
  EXPECT_EQ(views[1].extractors, 0U);
  samepulse_camera_destroy(camera);
}

TEST(CameraApi, RefusesForeignWeightsAndExtractors) {
  for (const std::string file : {"", "time,ppg\n0,1\n", "\x89HDF\r\n\x1A\n", "\x3A\x03\x12\x01g"})
    EXPECT_EQ(Camera(std::array{bytes_of(file)}).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
  EXPECT_EQ(Camera(std::array{samepulse_bytes{nullptr, 9}}).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
  EXPECT_EQ(Camera({}, SAMEPULSE_EXTRACTOR_TN_RPPG).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
  Camera camera({}, 16);
  EXPECT_EQ(camera.status(), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(camera.push({}), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_FALSE(camera.poll());
}

class CameraNetworks : public testing::Test {
 protected:
  static constexpr std::uint32_t kBoth = SAMEPULSE_EXTRACTOR_ME_RPPG | SAMEPULSE_EXTRACTOR_TN_RPPG;

  void SetUp() override {
    REQUIRE_SHARED("models/tn-rppg.h5");
    files = {test::read_file(test::shared("models/tn-rppg.h5")),
             test::read_file(test::shared("models/me-rppg.onnx"))};
    weights = {bytes_of(files[0]), bytes_of(files[1])};
  }

  std::array<std::string, 2> files;
  std::array<samepulse_bytes, 2> weights{};
};

TEST_F(CameraNetworks, RunAsChosen) {
  EXPECT_EQ(Camera(weights).view().extractors & kBoth, kBoth);
  EXPECT_EQ(Camera(std::span(weights).first(1)).view().extractors & kBoth,
            SAMEPULSE_EXTRACTOR_TN_RPPG);
  for (const std::uint32_t alone : {1, 2, 8})
    EXPECT_EQ(Camera(weights, alone).view().extractors, alone);
  EXPECT_EQ(Camera(weights, SAMEPULSE_EXTRACTOR_ME_RPPG).view().extractors,
            SAMEPULSE_EXTRACTOR_ME_RPPG | SAMEPULSE_EXTRACTOR_PBV);
  EXPECT_EQ(Camera(std::span(weights).first(1), kBoth).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
}

TEST_F(CameraNetworks, CanBeDroppedWithNoHole) {
  Film film(sim::Person(1));
  Camera camera(weights);
  auto samples = film.show(camera, 3);
  for (const std::uint32_t network : {SAMEPULSE_EXTRACTOR_TN_RPPG, SAMEPULSE_EXTRACTOR_ME_RPPG}) {
    EXPECT_EQ(camera.drop(network), SAMEPULSE_CAMERA_OK);
    EXPECT_EQ(camera.drop(network), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
    std::ranges::copy(film.show(camera, film.now_s() + 2), std::back_inserter(samples));
  }
  EXPECT_EQ(camera.drop(SAMEPULSE_EXTRACTOR_PBV), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
  EXPECT_EQ(camera.view().extractors, SAMEPULSE_EXTRACTOR_PBV);
  camera.finish();
  while (const auto sample = camera.poll()) samples.push_back(*sample);
  ASSERT_NEAR(static_cast<double>(samples.size()), 30 * 7, 3);
  EXPECT_NEAR(samples.back().time_s - samples.front().time_s,
              static_cast<double>(samples.size() - 1) / 30, 1e-9);

  Camera alone(weights, SAMEPULSE_EXTRACTOR_TN_RPPG);
  EXPECT_EQ(alone.drop(SAMEPULSE_EXTRACTOR_TN_RPPG), SAMEPULSE_CAMERA_INVALID_ARGUMENT);
}

TEST_F(CameraNetworks, AreRefusedWhenDamaged) {
  std::minstd_rand random(1);
  for (const std::string& file : files) {
    for (int trial = 0; trial < 20; ++trial) {
      const std::string cut = file.substr(0, random() % file.size());
      EXPECT_EQ(Camera(std::array{bytes_of(cut)}).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
      std::string spoilt = file;
      for (int i = 0; i < 20 << (trial % 10); ++i) ++spoilt[random() % file.size()];
      EXPECT_EQ(Camera(std::array{bytes_of(spoilt)}).status(), SAMEPULSE_CAMERA_BAD_WEIGHTS);
    }
  }
}

}  // namespace
}  // namespace samepulse
