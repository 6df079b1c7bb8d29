// What the skin's conductance adds to the pulse's shape.
#include <gtest/gtest.h>

#include "core/guard/skin_record.hpp"
#include "eval/guard_script.hpp"
#include "sim/draws.hpp"
#include "support/followed.hpp"

namespace samepulse::test {
namespace {

using guard::ChangePoint;
using session::State;

/// 100 windows that swing by `before` µS, and 20 by `after`.
guard::SkinRecord record_of(float before, float after) {
  guard::SkinRecord record;
  for (std::int64_t i = 0; i < 120; ++i) record.add({1, 1 + (i < 100 ? before : after)}, i);
  return record;
}

TEST(SkinRecord, ComparesTheActivityOnBothSidesOfAPoint) {
  guard::SkinFeatures features{};
  ASSERT_TRUE(record_of(0.015F, 0.195F).compare(ChangePoint::at(100), 2, features));
  for (const auto feature : {guard::kActivityOverUsual, guard::kActivityOverRecent,
                             guard::kActivityOverNearest, guard::kActivityAtOnset})
    EXPECT_NEAR(features[feature], std::log(10.0), 1e-3) << int{feature};
  EXPECT_NEAR(features[guard::kUsualActivity], std::log(0.02), 1e-3);
  EXPECT_EQ(features[guard::kShapeRatio], 2);
}

TEST(SkinRecord, TheLastBitOfAConverterIsNoActivity) {
  guard::SkinFeatures features{};
  ASSERT_TRUE(record_of(0.005F, 0.0005F).compare(ChangePoint::at(100), 0, features));
  EXPECT_NEAR(features[guard::kActivityOverUsual], 0, 1e-3);
}

TEST(SkinRecord, SaysNothingWithoutSkinOnBothSidesAndNow) {
  guard::SkinFeatures features{};
  EXPECT_FALSE(record_of(NAN, 0.1F).compare(ChangePoint::at(100), 0, features));
  EXPECT_FALSE(record_of(0.1F, NAN).compare(ChangePoint::at(100), 0, features));
  guard::SkinRecord record = record_of(0.1F, 0.1F);
  record.add({}, 120);
  EXPECT_FALSE(record.compare(ChangePoint::at(100), 0, features));
  record.add({1, 1.1F}, 2000);
  EXPECT_FALSE(record.compare(ChangePoint::at(100), 0, features));
}

constexpr double kJoinS = 400;
using Channel = std::function<double(const Frame&)>;

/// Real wrists, joined as `eval` joins them.
io::Recording swapped(const std::string& owner, const std::string& stranger) {
  const auto track_of = [](const std::string& name) {
    io::ReadOptions options;
    options.polarity = Polarity::up;
    return eval::Track(*io::open_recording(shared("data/wrist-train") / (name + ".hea"), options));
  };
  const eval::Track own = track_of(owner);
  const eval::Track other = track_of(stranger);
  eval::Script script = eval::script_of(eval::excerpt_of(own, 0, kJoinS));
  const eval::Excerpt rest = eval::excerpt_of(other, 600, 180);
  script.parts.push_back({rest, rest});
  io::Recording recording{own.info(), {}};
  eval::for_each_frame(script, [&](const Frame& frame) {
    recording.frames.push_back(frame);
    return true;
  });
  return recording;
}

double locked_s(const io::Recording& recording) {
  return first_s(follow(recording), State::locked);
}

io::Recording with_conductance(const io::Recording& recording, const Channel& at) {
  return with(recording, 0, HUGE_VAL,
              [&](Frame& frame) { frame.contact.conductance = static_cast<float>(at(frame)); });
}

double none(const Frame& /*frame*/) {
  return NAN;
}

TEST(SkinOnRealData, ItCatchesASwapSoonerThanTheShapeAlone) {
  REQUIRE_SHARED("data/wrist-train");
  const io::Recording recording = swapped("S05", "S09");
  EXPECT_GT(locked_s(recording), kJoinS);
  EXPECT_LT(locked_s(recording) + 20, locked_s(with_conductance(recording, none)));
}

TEST(SkinOnRealData, NoConductanceExcusesAStranger) {
  REQUIRE_SHARED("data/wrist-train");
  sim::Draws draws(1, 0);
  const std::vector<Channel> channels{
      [](const Frame& frame) { return frame.contact.conductance; },
      [](const Frame&) { return 2; },
      [&](const Frame&) { return draws.chance(0.5) ? 0.2 : 0.201; },
      [&](const Frame&) { return draws.uniform(90, 110); },
      [](const Frame& frame) { return 5 + std::fmod(frame.time_s, 10); },
      [](const Frame& frame) {
        return std::abs(frame.time_s - kJoinS) < 2.5 ? NAN : frame.contact.conductance;
      }};
  for (const char* stranger : {"S07", "f02"}) {
    const io::Recording recording = swapped("S06", stranger);
    const double without_s = locked_s(with_conductance(recording, none));
    ASSERT_LT(without_s, HUGE_VAL) << stranger;
    for (std::size_t i = 0; i < channels.size(); ++i)
      EXPECT_LE(locked_s(with_conductance(recording, channels[i])), without_s)
          << stranger << ", channel " << i;
  }
}

}  // namespace
}  // namespace samepulse::test
