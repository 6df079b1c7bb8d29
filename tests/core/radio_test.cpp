#include <fmt/core.h>
#include <gtest/gtest.h>

#include "io/open_recording.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"

/// Dropouts, batches and pauses.
namespace samepulse::test {
namespace {

using session::Reason;
using session::State;
using sim::Person;

/// Frames come in batches, at the times that `next_s` gives, and the time is told every second.
Events follow_in_batches(const io::Recording& recording,
                         const std::function<double(double)>& next_s, double until_s) {
  Guarded guarded(models::shipped("guard-default"), recording.info.sensor());
  guarded.authenticator.log_in(0);
  auto frame = recording.frames.begin();
  double due_s = next_s(0);
  for (int now_s = 1; now_s <= until_s; ++now_s) {
    guarded.authenticator.advance(now_s);
    if (now_s < due_s) continue;
    for (; frame != recording.frames.end() && frame->time_s < now_s; ++frame)
      guarded.authenticator.push(*frame);
    due_s = next_s(now_s);
  }
  return guarded.events;
}

io::Recording band(double length_s, const std::optional<sim::HandOver>& hand_over = {},
                   OtherChannels others = {}, sim::Pauses pauses = {}) {
  sim::SensorSpec spec = sim::band();
  spec.others = others;
  spec.pauses = pauses;
  return sim::record(Person(1), spec, length_s, hand_over);
}

TEST(Batches, UpTo10SecondsApartTheyEnrolAndStayTrusted) {
  for (const double apart_s : {1, 2, 3, 7, 10}) {
    const Events events = follow_in_batches(band(300), [=](double s) { return s + apart_s; }, 300);
    ASSERT_EQ(events.size(), 2U) << apart_s;
    EXPECT_EQ(events[1].reason, Reason::enrolled);
  }
}

TEST(Batches, AStreamThatTurnsToThemIsDoubtedOnce) {
  const Events events =
      follow_in_batches(band(300), [](double s) { return s + (s < 100 ? 1 : 10); }, 300);
  ASSERT_EQ(events.size(), 4U);
  EXPECT_EQ(events[2].time_s, first_s(events, State::doubt, 101));
  EXPECT_EQ(first_s(events, State::trusted, 100), 110);
}

TEST(Batches, TheyHideNeitherALossNorTheEndOfTheStream) {
  const auto every_10_s = [](double s) { return s + 10; };
  const Events lost = follow_in_batches(with_hole(band(300), 102, 5), every_10_s, 300);
  EXPECT_EQ(lost.at(2).reason, Reason::hole);
  EXPECT_EQ(lost.at(2).time_s, 110);
  const Events ended = follow_in_batches(band(100), every_10_s, 300);
  EXPECT_EQ(ended.back().reason, Reason::no_signal);
  EXPECT_NEAR(ended.back().time_s, 111, 0.1);
}

TEST(Batches, OneGivesNoMoreTimeToPutTheSensorOn) {
  sim::Draws draws(1, 0);
  const io::Recording late =
      with(band(100), 0, 29, [&](Frame& frame) { frame.pulse[0] = 7 + draws.uniform(); });
  const Events events =
      follow_in_batches(late, [](double s) { return s + (s == 15 ? 9 : 1); }, 100);
  EXPECT_EQ(events.at(1).reason, Reason::not_worn);
  EXPECT_LE(events.at(1).time_s, 31);
}

TEST(Batches, NoTrustIsAnnouncedThatTheSameBatchTakesBack) {
  const Events events = follow_in_batches(
      with_hole(band(200), 105, 4), [](double s) { return s + (s < 100 ? 1 : 10); }, 200);
  EXPECT_GT(first_s(events, State::trusted, 100), 115);
  EXPECT_EQ(events.back().state, State::trusted);
}

TEST(Batches, NorIsAnEnrolment) {
  const auto every_10_s = [](double s) { return s + 10; };
  ASSERT_EQ(first_s(follow_in_batches(band(60), every_10_s, 50), State::trusted), 30);
  const Events events = follow_in_batches(with_hole(band(60), 25.5, 4), every_10_s, 50);
  EXPECT_EQ(first_s(events, State::trusted), HUGE_VAL);
  EXPECT_EQ(events.back().state, State::locked);
}

TEST(Silence, MeansDoubtAfter2SecondsAndLocksAfter11) {
  const Events events = follow(band(100), 200);
  EXPECT_NEAR(first_s(events, State::doubt), 102, 0.1);
  EXPECT_NEAR(first_s(events, State::locked), 111, 0.1);
  EXPECT_NEAR(first_s(follow(with_hole(band(200), 100, 9.5)), State::locked), 109.5, 0.1);
}

TEST(Dropout, AShortOneCostsTheOwnerNoSessionEvenWhileEnrolling) {
  for (const double at_s : {4, 12, 20, 100}) {
    for (const double length_s : {0.8, 3.0}) {
      const Events events = follow(with_hole(band(200), at_s, length_s));
      EXPECT_EQ(first_s(events, State::locked), HUGE_VAL) << at_s << ", " << length_s;
      EXPECT_EQ(events.back().state, State::trusted);
    }
  }
}

TEST(Dropout, NorDoesOneThatLeavesTooFewWindowsToRecogniseTheOwnerBy) {
  const io::Recording ring = sim::record(sim::Person(1), sim::ring(), 200);
  for (const double at_s : {10, 12, 14, 16})
    EXPECT_EQ(follow(with_hole(ring, at_s, 2)).back().state, State::trusted) << at_s;
}

TEST(Dropout, SeveralWithScrapsBetweenThemAreOneLongHole) {
  const Events events = follow(with_hole(with_hole(band(100), 12, 3), 15.5, 3));
  EXPECT_EQ(events.at(1).reason, Reason::hole_while_enrolling);
}

TEST(Dropout, AStepOfTheClockIsNone) {
  const Events events =
      follow(with(band(100), 12, 12.01, [](Frame& f) { f.clock_stepped = true; }));
  EXPECT_EQ(events.at(1).reason, Reason::hole_while_enrolling);
}

constexpr OtherChannels kAll{.motion = true, .conductance = true, .temperature = true};
constexpr sim::Pauses kHalf{.first_s = 60, .length_s = 15, .between_s = 15};

TEST(Pause, ADeclaredOneKeepsTrustWhileMotionOrContactGoesOn) {
  for (const OtherChannels others :
       {kAll, OtherChannels{.motion = true}, OtherChannels{.conductance = true}}) {
    for (const sim::Pauses pauses : {kHalf, sim::Pauses{60, 20, 10}})
      EXPECT_EQ(follow(band(400, {}, others, pauses)).size(), 2U) << pauses.length_s;
  }
}

TEST(Pause, OneThatIsUndeclaredTooLongOrWithoutAnotherChannelIsAHole) {
  io::Recording undeclared = band(200, {}, kAll, kHalf);
  undeclared.info.longest_pause_s = 0;
  io::Recording too_long = band(200, {}, kAll, kHalf);
  too_long.info.longest_pause_s = 5;
  io::Recording alone =
      with(band(200, {}, kAll, kHalf), 0, 200, [](Frame& f) { f = {f.time_s, f.pulse}; });
  for (const io::Recording& recording :
       {undeclared, too_long, alone, with_hole(band(200, {}, kAll, kHalf), 60, 15)}) {
    const Events events = follow(recording);
    EXPECT_EQ(events.at(2).reason, Reason::hole);
    EXPECT_EQ(events.at(3).reason, Reason::no_signal);
    EXPECT_LT(events.at(3).time_s, 75);
  }
}

TEST(Pause, ItIsNoneOnceTheOtherChannelsStopToo) {
  for (const double from_s : {120, 125}) {
    const Events events = follow(with(band(200, {}, kAll, kHalf), from_s, from_s + 6,
                                      [](Frame& f) { f = {f.time_s, f.pulse}; }));
    EXPECT_NEAR(first_s(events, State::doubt), from_s + 2, 2);
  }
}

TEST(Pause, ADropoutInOrJustBeforeOneCostsNoSession) {
  for (const double at_s : {117, 121, 128})
    EXPECT_EQ(follow(with_hole(band(200, {}, kAll, kHalf), at_s, 1.5)).back().state, State::trusted)
        << at_s;
}

TEST(Pause, AHandOverWithinOneIsSeen) {
  const sim::HandOver hidden{.to = Person(2), .at_s = 123, .handled_s = 8};
  for (const OtherChannels others :
       {OtherChannels{.motion = true}, OtherChannels{.conductance = true}}) {
    const Events events = follow(band(300, hidden, others, kHalf));
    EXPECT_NEAR(first_s(events, State::doubt), 124, 4);
    EXPECT_EQ(first_s(events, State::trusted, 120), HUGE_VAL);
    EXPECT_EQ(events.back().state, State::locked);
  }
}

TEST(Pause, AWarmSensorDoesNotExcuseAJoltInOne) {
  const sim::HandOver hidden{.to = Person(2), .at_s = 123, .handled_s = 8};
  const auto locks_s = [&](bool is_warm) {
    const io::Recording worn = band(300, hidden, {.motion = true, .temperature = true}, kHalf);
    const auto thermistor = [=](Frame& frame) {
      frame.contact.temperature = is_warm ? 33 + 0.1F * std::sin(float(frame.time_s)) : NAN;
      // No pulse follows, so only the break's own limit locks.
      if (frame.time_s > 130 && !std::isnan(frame.pulse[0]))
        frame.pulse[0] = worn.frames[0].pulse[0] + 300 * std::sin(2 * frame.time_s);
    };
    return first_s(follow(with(worn, 0, 300, thermistor)), State::locked);
  };
  ASSERT_LT(locks_s(false), 200);
  EXPECT_EQ(locks_s(true), locks_s(false));
}

TEST(Pause, NorDoesSkinThatFirstShowsInIt) {
  const auto doubts_s = [](float damp) {
    const io::Recording worn = band(120, {}, {.motion = true, .conductance = true}, {60, 25, 30});
    const auto late_skin_and_jolt = [=](Frame& frame) {
      const auto drift = static_cast<float>(1 + 0.05 * std::sin(frame.time_s / 3));
      frame.contact.conductance = frame.time_s < 61 ? 0 : damp * drift;
      if (frame.time_s > 72 && frame.time_s < 75)
        frame.motion[0] += std::sin(9 * float(frame.time_s));
    };
    return first_s(follow(with(worn, 0, 120, late_skin_and_jolt)), State::doubt);
  };
  ASSERT_NEAR(doubts_s(0), 73, 1.5);
  EXPECT_EQ(doubts_s(2), doubts_s(0));
}

TEST(RadioOnRealData, AWristKeepsItsSessionThroughBatchesAndPauses) {
  REQUIRE_SHARED("data/mefar");
  io::Recording wrist = real_wrist("mefar/m03_morning.hea");
  wrist.frames.resize(std::size_t{900} * 64);
  const auto every_10_s = [](double s) { return s + 10; };
  EXPECT_EQ(follow_in_batches(wrist, every_10_s, 900).back().state, State::trusted);
  wrist.info.longest_pause_s = 15;
  const Events paused = follow(with(wrist, 120, 900, [](Frame& frame) {
    if (std::fmod(frame.time_s, 30) < 15) frame.pulse[0] = NAN;
  }));
  EXPECT_EQ(first_s(paused, State::locked), HUGE_VAL);
}

TEST(RadioOnRealData, DropoutsWhileEnrollingAndLaterCostFewWristsTheirSessions) {
  REQUIRE_SHARED("data/mefar");
  int kept = 0;
  int kept_with_dropouts = 0;
  for (int person = 1; person <= 20; ++person) {
    io::Recording wrist = real_wrist(fmt::format("mefar/m{:02}_morning.hea", person));
    wrist.frames.resize(std::size_t{900} * 64);
    const auto keeps = [](const Events& events) { return events.back().state != State::locked; };
    kept += keeps(follow(wrist)) ? 1 : 0;
    kept_with_dropouts += keeps(follow(with_hole(with_hole(wrist, 15, 2), 400, 3))) ? 1 : 0;
  }
  ASSERT_GE(kept, 16);
  EXPECT_GE(kept_with_dropouts, 0.8 * kept);
}

}  // namespace
}  // namespace samepulse::test
