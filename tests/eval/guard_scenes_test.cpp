// What the guard's trials play, and how it is counted. No model is needed for either.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "eval/guard_measures.hpp"
#include "eval/guard_scenarios.hpp"

namespace samepulse::eval {
namespace {

using session::Reason;
using session::State;

constexpr double kRateHz = 32;

/// Each channel swings about a level of its own.
struct Wrist {
  double gravity = 0;
  double conductance = 1;
  double temperature = 30;
  double beat_hz = 1.1;
  double off_s = HUGE_VAL;
};

GuardRecording recording_of(const Wrist& wrist, double seconds) {
  io::SourceInfo info;
  info.channels = {"ppg"};
  info.others = {.motion = true, .conductance = true, .temperature = true};
  GuardRecording recording{{}, Track(info)};
  for (int i = 0; i < seconds * kRateHz; ++i) {
    const double time_s = i / kRateHz;
    const double sway = std::sin(time_s / 10);
    const bool is_off = time_s >= wrist.off_s;
    Frame frame{time_s, {std::sin(6.283 * wrist.beat_hz * time_s)}};
    frame.motion.fill(static_cast<float>(wrist.gravity + sway / 100));
    frame.contact = {static_cast<float>(is_off ? 0 : wrist.conductance * (1 + 0.8 * sway)),
                     static_cast<float>(wrist.temperature + sway / 10 - (is_off ? 4 : 0))};
    recording.track.append(frame);
  }
  return recording;
}

std::vector<Frame> frames_of(const Script& script) {
  std::vector<Frame> frames;
  for_each_frame(script, [&](const Frame& frame) {
    frames.push_back(frame);
    return true;
  });
  return frames;
}

class Scenes : public testing::Test {
 protected:
  Scene make(Scenario scenario, std::size_t turn = 0) {
    const Cast cast{
        owner_, stranger_.track, turn, {0, owner_.track.end_s()}, {}, clips_, [](const Excerpt&) {
          return 40;
        }};
    return make_scene(scenario, cast, draws_).value();
  }

  GuardRecording owner_ = recording_of({.conductance = 0.3}, 1300);
  GuardRecording stranger_ = recording_of({1, 9, 35, 1.5}, 600);
  std::vector<GuardRecording> clips_;
  sim::Draws draws_{1, 1};
};

TEST_F(Scenes, ASwapJoinsAtARandomTimeAndNothingStepsThere) {
  std::set<int> leads_s;
  for (int turn = 0; turn < 10; ++turn) {
    const Scene scene = make(Scenario::swap);
    leads_s.insert(static_cast<int>(scene.join_s - scene.script.start_s()));
    const auto frames = frames_of(scene.script);
    EXPECT_NEAR(frames.back().time_s, scene.join_s + 180, 0.1);
    EXPECT_NEAR(frames.back().motion[0], 1, 0.02);
    for (std::size_t i = 1; i < frames.size(); ++i) {
      const Frame& before = frames[i - 1];
      ASSERT_NEAR(frames[i].time_s - before.time_s, 1 / kRateHz, 1e-6);
      ASSERT_NEAR(frames[i].motion[0], before.motion[0], 0.02);
      ASSERT_NEAR(frames[i].contact.conductance, before.contact.conductance, 0.02);
      ASSERT_NEAR(frames[i].contact.temperature, before.contact.temperature, 0.01);
      // The stranger's swings by 14 µS, and the owner's never falls below 0.06.
      ASSERT_GT(frames[i].contact.conductance, 0.03);
    }
  }
  EXPECT_GE(leads_s.size(), 9);
  EXPECT_GE(*leads_s.begin(), 300);
  EXPECT_LE(*leads_s.rbegin(), 900);
}

TEST_F(Scenes, AShortRecordingKeepsItsShortLead) {
  owner_ = recording_of({}, 480);
  const Scene scene = make(Scenario::swap);
  EXPECT_NEAR(scene.join_s - scene.script.start_s(), 180, 0.1);
}

TEST_F(Scenes, AHandOverPlaysOnlyTheHandlingOfAClipWithItsContact) {
  for (const double at_rest_s : {103, 111}) {
    clips_.push_back(recording_of({.temperature = 25, .off_s = 100.5}, 140));
    clips_.back().take_off = {100, at_rest_s};
  }
  EXPECT_FALSE(can_hand_over(clips_.front()));
  for (int turn = 0; turn < 5; ++turn) {
    const Scene scene = make(Scenario::hand_over);
    EXPECT_GE(scene.away_s, 8);
    EXPECT_LE(scene.away_s, 11.1);
    for (const Frame& frame : frames_of(scene.script)) {
      const double since_s = frame.time_s - scene.join_s;
      if (since_s < 0.6) continue;
      const bool is_off = since_s < scene.away_s - 0.01;
      ASSERT_EQ(frame.contact.conductance == 0, is_off);
      ASSERT_NEAR(frame.contact.temperature, is_off ? 26 : 35, 0.4);
    }
  }
}

TEST_F(Scenes, ALoopRepeatsThePulseWithFreshNoiseWhileTheOtherChannelsGoOn) {
  const Scene scene = make(Scenario::loop);
  const auto frames = frames_of(scene.script);
  const auto pass = static_cast<std::size_t>(scene.script.parts[1].excerpt.length_s * kRateHz);
  EXPECT_GE(scene.script.end_s(), scene.join_s + 179.9);
  double squares = 0;
  for (std::size_t i = frames.size() - pass; i < frames.size() - 1; ++i) {
    squares += std::pow(frames[i].pulse[0] - frames[i - pass].pulse[0], 2);
    const Frame live = owner_.track.frame(owner_.track.index_at(frames[i].time_s - 0.001));
    ASSERT_EQ(frames[i].contact.conductance, live.contact.conductance);
  }
  // Two draws of 5% of a sine's spread.
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(pass)), 0.05, 0.01);
}

TEST_F(Scenes, AnIntruderHasThirtyPercentOfTheEnrolmentInEachOfThreePlaces) {
  for (const auto& [turn, enters_s] : {std::pair{0U, 0}, {1U, 14}, {2U, 28}}) {
    const Scene scene = make(Scenario::intruder, turn);
    std::vector<double> intruding_s;
    for (const Frame& frame : frames_of(scene.script)) {
      if (frame.time_s < scene.join_s && frame.motion[0] > 0.5)
        intruding_s.push_back(frame.time_s - scene.script.start_s());
      ASSERT_TRUE(frame.time_s < scene.join_s + 2 || frame.motion[0] > 0.9);
    }
    // Motion takes a second to turn half way.
    EXPECT_NEAR(intruding_s.front(), enters_s, 1.1);
    EXPECT_NEAR(static_cast<double>(intruding_s.size()) / kRateHz, 12, 1.1);
    EXPECT_NEAR(scene.script.end_s() - scene.join_s, 180, 0.2);
  }
}

TEST_F(Scenes, DropoutsTakeEveryChannelFourTimesAnHour) {
  owner_ = recording_of({}, 3600);
  const auto frames = frames_of(make(Scenario::dropouts).script);
  std::size_t gaps = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) {
    const double gap_s = frames[i].time_s - frames[i - 1].time_s;
    if (gap_s < 0.1) continue;
    ++gaps;
    EXPECT_NEAR(gap_s, 2, 1.1);
  }
  EXPECT_EQ(gaps, 4);
}

TEST(Outcomes, WhoeverPutsOnATrustedSensorIsTrusted) {
  Story story{{{0, State::enrolling}, {25, State::trusted}}};
  EXPECT_EQ(outcome_of(story, 100, 10).regained_s, 10);
  story.events.push_back({103, State::doubt});
  EXPECT_FALSE(outcome_of(story, 100, 10).regained_s);
  story.events.insert(story.events.end(), {{130, State::trusted}, {150, State::locked}});
  EXPECT_EQ(outcome_of(story, 100, 10).regained_s, 30);
  EXPECT_EQ(outcome_of(story, 100, 10).lock.value().time_s, 50);
  EXPECT_FALSE(outcome_of(story, 20).counts || outcome_of(story, 160).counts);
}

TEST(Outcomes, ALockThatTheWearWitnessBeganIsNoHoleInTheTrial) {
  Story story{{{25, State::trusted},
               {110, State::doubt, Reason::off_skin},
               {150, State::locked, Reason::unrecognised_after_hole}}};
  EXPECT_FALSE(tells_of_a_hole(story, 100));
  story.events[1].reason = Reason::suspected;
  EXPECT_TRUE(tells_of_a_hole(story, 100));
}

TEST(Outcomes, EachWitnessHasACauseOfItsOwnAndNoReasonIsWithoutOne) {
  EXPECT_EQ(cause_of(Reason::off_skin).key, "off_skin");
  EXPECT_EQ(cause_of(Reason::looped).key, "loop");
  EXPECT_EQ(cause_of(Reason::second_differs).key, "second");
  for (int reason = 0; reason <= static_cast<int>(Reason::failed); ++reason)
    EXPECT_LE(&cause_of(static_cast<Reason>(reason)), &causes().back());
}

}  // namespace
}  // namespace samepulse::eval
