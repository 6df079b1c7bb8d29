#include <gtest/gtest.h>

#include "sim/random.hpp"
#include "taken_off.hpp"

/// What a contact channel may keep open, and what it may not.
namespace samepulse::test {
namespace {

using session::Reason;
using session::State;
using sim::Person;

TEST(Contact, UnbrokenWearLetsBadSignalLastTenMinutesInDoubt) {
  const Events events = follow(swamped(sim::record(Person(1), band(kAll), 800), 100));
  EXPECT_NEAR(first_s(events, State::doubt), 130, 5);
  EXPECT_EQ(events.back().reason, Reason::unrecognised_too_long);
  EXPECT_NEAR(events.back().time_s, 700, 5);
}

TEST(Contact, ALoginIsNoSignOfSkinAndStretchesNoShortLimit) {
  const io::Recording worn = sim::record(Person(1), sim::band(), 40);
  session::Authenticator authenticator(
      {.make_recogniser =
           [] { return guard::make_recogniser(models::shipped("guard-default"), {}); },
       .deadlines = {.enrol_within = 10}},
      worn.info.sensor());
  authenticator.log_in(0);
  for (const Frame& frame : worn.frames) authenticator.push(frame);
  EXPECT_EQ(authenticator.standing().reason, Reason::no_pulse_to_enrol);
  EXPECT_EQ(authenticator.standing().time_s, 10);
}

TEST(Contact, ARestingArmAndAQuietSkinDoNotEndIt) {
  io::Recording worn = swamped(sim::record(Person(1), band(kAll), 800), 100);
  worn = with(worn, 60, 100, [](Frame& frame) {
    frame.motion = {0, std::fmod(frame.time_s, 1) < 0.5 ? 0 : 0.015F, 1};
  });
  std::optional<float> held;
  worn = with(worn, 300, 320, [&](Frame& frame) {
    frame.contact.conductance = *(held = held.value_or(frame.contact.conductance));
  });
  EXPECT_NEAR(first_s(follow(worn), State::locked), 700, 5);
}

TEST(Contact, AGapInItEndsThatPatience) {
  const io::Recording worn = swamped(sim::record(Person(1), band(kAll), 800), 100);
  const Events events = follow(with(worn, 150, 155, [](Frame& frame) { frame.contact = {}; }));
  EXPECT_NEAR(first_s(events, State::locked), 280, 5);
}

TEST(Contact, NorIsThereAnyForSkinThatFirstShowsAfterTheWearersPulse) {
  const io::Recording worn = swamped(sim::record(Person(1), band(kAll), 800), 100);
  for (const float before : {0.0F, 2.0F, NAN}) {
    const Events events =
        follow(with(worn, 0, 112, [=](Frame& frame) { frame.contact.conductance = before; }));
    EXPECT_NEAR(first_s(events, State::locked), 280, 5) << before;
  }
}

TEST(Contact, NorDoesSuchSkinOutweighASignFromTheLightOrFromMotion) {
  const OtherChannels others{.motion = true, .conductance = true};
  const io::Recording worn = sim::record(Person(1), band(others), 300);
  const io::Recording off = taken_off(band(others));
  const auto unmoved = [](Frame& frame) { frame.motion = Frame{}.motion; };
  sim::SensorSpec raw_counts = sim::ring();
  raw_counts.others = others;
  const std::vector<io::Recording> signs{
      with(off, 0, 300, unmoved), swamped(off, 100),
      with(worn, 100, 300, [](Frame& frame) { frame.pulse[0] = 7; }),
      with(taken_off(raw_counts), 0, 300, unmoved)};
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const Events without = follow(with(signs[i], 0, 300, [](Frame& frame) { frame.contact = {}; }));
    ASSERT_LT(first_s(without, State::locked), 150) << i;
    for (const float before : {0.0F, 2.0F, NAN}) {
      for (const double damp_s : {101, 122}) {
        const Events events = follow(with(signs[i], 0, 300, [=](Frame& frame) {
          const auto damp = static_cast<float>(2 + 0.1 * std::sin(frame.time_s / 3));
          frame.contact = {frame.time_s < damp_s ? before : damp};
        }));
        for (const State state : {State::doubt, State::locked}) {
          EXPECT_EQ(first_s(events, state), first_s(without, state))
              << i << ", " << before << " until " << damp_s;
        }
      }
    }
  }
}

TEST(Contact, EvenUnbrokenItKeepsAStillSensorWithNoPulseOpenForOnlyAMinute) {
  const io::Recording off = swamped(taken_off(band(kAll)), 100);
  const Events events = follow(with(off, 0, 300, [](Frame& frame) {
    frame.contact = {static_cast<float>(2 + 0.1 * std::sin(frame.time_s / 3))};
  }));
  EXPECT_EQ(events.back().reason, Reason::no_signal);
  EXPECT_NEAR(events.back().time_s, 160, 15);
}

TEST(Contact, AMissingStuckOrAbsurdChannelKeepsNothingOpenLongerThanNone) {
  const sim::Random random(5);
  std::int64_t draw = 0;
  const std::vector<std::function<void(Frame&)>> faults{
      [](Frame& frame) { frame = {frame.time_s, frame.pulse}; },
      [](Frame& frame) { frame.contact = {2, 33, 1}, frame.motion = {0, 0, 1}; },
      [&](Frame& frame) { frame.contact = {draw++ % 40 < 20 ? 5 : 5.005F}, frame.motion = {}; },
      [](Frame& frame) { frame.contact = {0, 0, 1}, frame.motion = {0, 0, 0}; },
      [&](Frame& frame) {
        const auto noise = static_cast<float>(random.normal(draw++));
        frame.contact = {4000 + noise, 382 + noise, 7};
        frame.motion = {500 + noise, 0, 9.8F};
      },
      [&](Frame& frame) {
        frame.contact = {static_cast<float>(std::exp(random.normal(draw++)))};
        frame.motion = {NAN, 0, 1};
      }};
  sim::SensorSpec sensor = band({true, true, true, true});
  sensor.pauses = {.first_s = 500, .length_s = 20};
  const io::Recording worn = sim::record(Person(1), sensor, 400);
  for (const io::Recording& recording :
       {swamped(worn, 100), with(worn, 100, 400, [](Frame& frame) { frame.pulse[0] = 7; }),
        with(worn, 100, 400, [](Frame& frame) { frame.pulse[0] = NAN; }),
        with(worn, 0, 400, [](Frame& frame) { frame.pulse[0] = std::sin(frame.time_s); })}) {
    io::Recording pulse_only = recording;
    pulse_only.info.others = {};
    const double locked_s = first_s(follow(with(pulse_only, 0, 400, faults[0])), State::locked);
    ASSERT_LT(locked_s, 400);
    for (std::size_t i = 0; i < faults.size(); ++i) {
      for (const double from_s : {0, 95}) {
        if (locked_s < from_s) continue;
        EXPECT_LE(first_s(follow(with(recording, from_s, 400, faults[i])), State::locked), locked_s)
            << "fault " << i << " from " << from_s;
      }
    }
  }
}

TEST(Contact, AFlagNeverShowsWearThoughItHasBeenOff) {
  const io::Recording worn = swamped(sim::record(Person(1), band({.on_skin = true}), 800), 100);
  Guarded guarded(models::shipped("guard-default"), worn.info.sensor());
  guarded.authenticator.push({.time_s = -1, .contact = {.on_skin = 0}});
  guarded.authenticator.log_in(0);
  for (const Frame& frame : worn.frames) guarded.authenticator.push(frame);
  EXPECT_NEAR(first_s(guarded.events, State::locked), 280, 5);
}

TEST(Contact, AFlagOfOffLocksThoughItsTimeIsNotNew) {
  const io::Recording worn = sim::record(Person(1), band({.on_skin = true}), 40);
  for (const double earlier_s : {0.0, 0.5}) {
    Guarded guarded(models::shipped("guard-default"), worn.info.sensor());
    guarded.authenticator.log_in(0);
    for (const Frame& frame : worn.frames) guarded.authenticator.push(frame);
    ASSERT_EQ(guarded.events.back().state, State::trusted);
    const double last_s = worn.frames.back().time_s;
    guarded.authenticator.push({.time_s = last_s - earlier_s, .contact = {.on_skin = 0}});
    EXPECT_EQ(first_s(guarded.events, State::locked), last_s);
  }
}

}  // namespace
}  // namespace samepulse::test
