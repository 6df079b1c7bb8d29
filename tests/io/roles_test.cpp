#include <algorithm>
#include <cmath>

#include "eval/track.hpp"
#include "io/reading.hpp"

namespace samepulse::io {
namespace {

constexpr OtherChannels kWristband{.motion = true, .conductance = true, .temperature = true};

double length_g(const Frame& frame) {
  return std::hypot(frame.motion[0], frame.motion[1], frame.motion[2]);
}

TEST(RealRoles, AWristbandsSlowChannelsHoldTheirLatestSample) {
  REQUIRE_SHARED("data");
  const Recording clip = read(test::shared("data") / "take-offs/off1.hea");
  ASSERT_EQ(clip.info.others, kWristband);
  // The header's first values, over its gains.
  EXPECT_EQ(clip.frames[0].motion, (std::array{-34 / 64.F, -8 / 64.F, 57 / 64.F}));
  EXPECT_FLOAT_EQ(clip.frames[0].contact.conductance, 568 / 200.F);
  EXPECT_FLOAT_EQ(clip.frames[0].contact.temperature, 1667 / 50.F);
  EXPECT_TRUE(std::isnan(clip.frames[0].contact.on_skin));
  for (std::size_t i = 0; i < clip.frames.size(); ++i) {
    ASSERT_EQ(clip.frames[i].motion, clip.frames[i / 2 * 2].motion);
    ASSERT_EQ(clip.frames[i].contact.conductance, clip.frames[i / 16 * 16].contact.conductance);
  }
  // It came off at 600 s.
  EXPECT_GT(clip.frames[64UL * 590].contact.conductance, 0.5);
  EXPECT_LT(clip.frames[64UL * 610].contact.conductance, 0.05);
  EXPECT_NEAR(length_g(clip.frames.back()), 1, 0.1);
}

TEST(RealRoles, ATrackGivesThemBackUnlessTheyWereLeftOut) {
  REQUIRE_SHARED("data");
  const auto path = test::shared("data") / "take-offs/off1.hea";
  const Recording clip = read(path);
  const eval::Track track(*open_recording(path, {}));
  ReadOptions options;
  options.pulse_only = true;
  const eval::Track pulse(*open_recording(path, options));
  EXPECT_FALSE(pulse.sensor().others.any());
  for (std::size_t i = 0; i < clip.frames.size(); ++i) {
    ASSERT_EQ(track.frame(i).motion, clip.frames[i].motion);
    ASSERT_EQ(track.frame(i).contact.conductance, clip.frames[i].contact.conductance);
    ASSERT_EQ(track.frame(i).contact.temperature, clip.frames[i].contact.temperature);
    ASSERT_EQ(pulse.frame(i).pulse[0], clip.frames[i].pulse[0]);
    ASSERT_TRUE(std::isnan(length_g(pulse.frame(i))));
  }
}

TEST(RealRoles, ThePulseReadsWithoutTheFileOfMotion) {
  REQUIRE_SHARED("data");
  const test::TempDir folder;
  for (const char* name : {"off1.hea", "off1.dat", "off1_skin.dat"}) {
    std::filesystem::copy(test::shared("data") / "take-offs" / name, folder.path() / name);
  }
  const Recording clip = read(folder.path() / "off1.hea");
  EXPECT_EQ(clip.info.others, (OtherChannels{.conductance = true, .temperature = true}));
  EXPECT_FLOAT_EQ(clip.frames[0].contact.conductance, 568 / 200.F);
}

TEST(RealRoles, EdfMotionIsInG) {
  REQUIRE_SHARED("data");
  const Recording walk = read(test::shared("data") / "formats/wrist-walk.edf");
  ASSERT_EQ(walk.info.others, OtherChannels{.motion = true});
  double sum = 0;
  for (const Frame& frame : walk.frames) sum += length_g(frame);
  EXPECT_NEAR(sum / static_cast<double>(walk.frames.size()), 1, 0.2);
}

}  // namespace
}  // namespace samepulse::io
