#include <gtest/gtest.h>

#include "io/open_recording.hpp"
#include "sim/random.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"

/// Sensors with several pulse channels.
namespace samepulse::test {
namespace {

using session::Reason;
using session::State;
using sim::Person;

/// The second channel is the noisier, at a tenth of the size. The third holds only noise.
io::Recording three_channels(const std::optional<sim::HandOver>& hand_over = {},
                             const Person& wearer = Person(1), double noise = 0.02) {
  sim::SensorSpec noisier = sim::band();
  noisier.noise = noise;
  noisier.seed = 1;
  const io::Recording second = sim::record(wearer, noisier, 300, hand_over);
  io::Recording recording = sim::record(wearer, sim::band(), 300, hand_over);
  recording.info.channels = {"a", "b", "c"};
  std::int64_t i = 0;
  return with(recording, 0, 300, [&](Frame& frame) {
    frame.pulse[1] = second.frames[static_cast<std::size_t>(i)].pulse[0] / 10;
    frame.pulse[2] = sim::Random(1).normal(i++);
  });
}

TEST(Channels, TheSessionSurvivesTheLossOfTheBest) {
  const sim::Random sway(2);
  const std::vector<std::function<void(Frame&)>> losses{
      [](Frame& frame) { frame.pulse[0] = NAN; }, [](Frame& frame) { frame.pulse[0] = 4095; },
      [&](Frame& frame) { frame.pulse[0] = 50 * sway.smooth(1.5 * frame.time_s); },
      [&](Frame& frame) { frame.pulse[0] = 50 * sway.smooth(20 * frame.time_s); }};
  for (std::size_t i = 0; i < losses.size(); ++i) {
    const auto survivors = [&](double from_s, double noise) {
      int count = 0;
      for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const Events events =
            follow(with(three_channels({}, Person(seed), noise), from_s, 300, losses[i]));
        if (events.back().state == State::trusted) ++count;
      }
      return count;
    };
    for (const double from_s : {14, 100}) {
      // Early in an enrolment there is little to recognise the wearer by.
      EXPECT_GE(survivors(from_s, 0.013), from_s < 25 ? 6 : 7) << i << " from " << from_s;
      // On a channel with twice the noise, a wearer may look changed, or show no clear pulse.
      EXPECT_GE(survivors(from_s, 0.02), 6) << i << " from " << from_s;
    }
  }
}

TEST(Channels, AStrangerGainsNothingFromTheChange) {
  const Events events = follow(with(three_channels({{Person(4), 100}}), 100, 300,
                                    [](Frame& frame) { frame.pulse[0] = NAN; }));
  EXPECT_EQ(first_s(events, State::trusted, 100), HUGE_VAL);
  EXPECT_LT(first_s(events, State::locked), 160);
}

TEST(Channels, OneThatStaysLoudOffTheSkinKeepsNothingOpen) {
  const Events events = follow(
      with(three_channels(), 100, 300, [](Frame& frame) { frame.pulse[0] = frame.pulse[1] = 7; }));
  EXPECT_EQ(events.back().reason, Reason::no_signal);
  EXPECT_LE(events.back().time_s, 110);
}

TEST(Channels, NorDoesItMakeADropoutOfATakeOff) {
  const Events events = follow(
      with(three_channels(), 12, 17, [](Frame& frame) { frame.pulse[0] = frame.pulse[1] = NAN; }));
  EXPECT_EQ(events.at(1).reason, Reason::hole_while_enrolling);
}

TEST(Channels, ADeadOneIsNeitherABreakNorARefuge) {
  io::Recording dead = with(three_channels(), 0, 300, [](Frame& frame) { frame.pulse[2] = 7; });
  dead = with(dead, 5, 5.05, [](Frame& frame) { frame.pulse[0] = frame.pulse[1] = NAN; });
  dead = with(dead, 80, 300, [](Frame& frame) { frame.pulse[1] = NAN; });
  const sim::Random sway(2);
  dead = with(dead, 100, 160,
              [&](Frame& frame) { frame.pulse[0] = 50 * sway.smooth(1.5 * frame.time_s); });
  EXPECT_EQ(first_s(follow(dead), State::locked), HUGE_VAL);
}

/// From 100 s on, the first channel is lost and the second has a smooth swell, until `until_s`.
Events lose_one_in_motion(const io::Recording& recording, double until_s) {
  const sim::Random sway(2);
  return follow(with(recording, 100, 300, [&](Frame& frame) {
    frame.pulse[0] = NAN;
    if (frame.time_s < until_s) frame.pulse[1] = 50 * sway.smooth(1.5 * frame.time_s);
  }));
}

TEST(Channels, ALossInMotionIsATakeOffAndNoLock) {
  const Events owner = lose_one_in_motion(three_channels({}, Person(2), 0.013), 115);
  EXPECT_GT(first_s(owner, State::trusted, 100), 115);
  EXPECT_EQ(owner.back().state, State::trusted);

  for (const Events& events : {lose_one_in_motion(three_channels({{Person(4), 110}}), 115),
                               lose_one_in_motion(three_channels(), 300)}) {
    EXPECT_EQ(first_s(events, State::trusted, 100), HUGE_VAL);
    EXPECT_LT(first_s(events, State::locked), 170);
  }
}

/// The same pulse twice, the second time at half the size.
io::Recording doubled(io::Recording wrist) {
  wrist.info.channels = {"a", "b"};
  for (Frame& frame : wrist.frames) frame.pulse[1] = frame.pulse[0] / 2;
  return wrist;
}

TEST(Channels, ASensorThatLiesStillIsNoRestlessWrist) {
  sim::SensorSpec sensor = sim::band();
  sensor.others.motion = true;
  const io::Recording worn = sim::record(Person(1), sensor, 300);
  const auto [least, most] = std::ranges::minmax(std::span(worn.frames).first(200), {},
                                                 [](const Frame& f) { return f.pulse[0]; });
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const io::Recording still = with(worn, 120, 300, [&](Frame& frame) {
      frame.pulse[0] = std::lerp(least.pulse[0], most.pulse[0],
                                 0.5 + sim::Random(seed).smooth(3 * frame.time_s) / 2);
      frame.motion = {0, 0, std::lround(10 * frame.time_s) % 2 == 0 ? 1 : 1.015F};
    });
    EXPECT_NEAR(first_s(follow(doubled(still)), State::locked),
                first_s(follow(still), State::locked), 3);
  }
}

TEST(Channels, TheyTakeNoTurnsUnderALamp) {
  const io::Recording worn = sim::record(Person(1), sim::band(), 300);
  const auto [least, most] = std::ranges::minmax(std::span(worn.frames).first(200), {},
                                                 [](const Frame& f) { return f.pulse[0]; });
  const io::Recording lit = with(worn, 120, 300, [&](Frame& frame) {
    frame.pulse[0] = std::lerp(least.pulse[0], most.pulse[0], 0.5 + std::sin(7 * frame.time_s));
  });
  EXPECT_LT(first_s(follow(doubled(lit)), State::locked), first_s(follow(lit), State::locked) + 12);
}

TEST(ChannelsOnRealData, ATakeOffIsNoRestlessWrist) {
  REQUIRE_SHARED("data/take-offs");
  for (const auto& [name, at_rest_s] : {std::pair("off1", 602), {"off3", 603}, {"off5", 607}}) {
    const Events events =
        follow_take_off(doubled(real_wrist(std::string("take-offs/") + name + ".hea", true)));
    EXPECT_NEAR(first_s(events, State::locked, 590), at_rest_s + 10, 7) << name;
  }
}

TEST(ChannelsOnRealData, AFingertipCameraGoesOnWithoutAnyOneColour) {
  REQUIRE_SHARED("data/fingercam");
  const io::Recording finger =
      io::read_all(*io::open_recording(shared("data/fingercam/2-left.csv")));
  ASSERT_EQ(finger.info.channels.size(), 3U);
  for (std::size_t lost = 0; lost < 3; ++lost) {
    const Events events = follow(with(finger, finger.start_s() + 100, HUGE_VAL,
                                      [=](Frame& frame) { frame.pulse[lost] = NAN; }));
    EXPECT_GT(first_s(events, State::locked), finger.start_s() + 200) << lost;
  }
}

}  // namespace
}  // namespace samepulse::test
