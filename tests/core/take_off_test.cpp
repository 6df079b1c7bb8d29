#include <gtest/gtest.h>

#include "io/open_recording.hpp"
#include "sim/draws.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"
#include "taken_off.hpp"

/// The witness of wear, once the wearer is enrolled.
namespace samepulse::test {
namespace {

using session::Reason;
using session::State;
using sim::Person;

TEST(TakeOff, EachContactChannelEndsTrustWithin5SecondsAndLocksWithin30) {
  for (const OtherChannels others :
       {kAll, OtherChannels{.conductance = true}, OtherChannels{.temperature = true}}) {
    // It is carried about, so its light never settles.
    const Events events = follow(swamped(taken_off(band(others)), 100));
    EXPECT_EQ(events.at(2).reason, Reason::off_skin);
    EXPECT_NEAR(events.at(2).time_s, 101, 4);
    EXPECT_EQ(events.at(3).state, State::locked);
    EXPECT_LE(events.at(3).time_s, 130);
  }
}

TEST(TakeOff, OnATableTheLightAloneLocksWithin15Seconds) {
  for (const double room_light : {0.0, 1.0, 5.0}) {
    const sim::HandOver off{.to = {}, .at_s = 100, .handled_s = 10, .room_light = room_light};
    const Events events = follow(sim::record(Person(1), sim::band(), 200, off));
    EXPECT_EQ(events.back().reason, Reason::no_signal);
    EXPECT_NEAR(events.back().time_s, 118, 7) << room_light;
  }
}

TEST(TakeOff, SoDoesALampAsLoudAsThePulseHoweverSmoothOrRough) {
  const io::Recording worn = sim::record(Person(1), sim::ring(), 150);
  const auto first = std::span(worn.frames).first(200);
  const auto range = std::ranges::minmax(first, {}, [](const Frame& f) { return f.pulse[0]; });
  for (const double mains_hz : {49.3, 49.6, 50.5, 50.7, 51.0}) {
    for (const double noise : {0.02, 0.06, 0.1, 0.14, 0.2, 0.3}) {
      sim::Draws draws(1, 0);
      const Events events = follow(with(worn, 60, HUGE_VAL, [&](Frame& frame) {
        const double light = sim::rectified(mains_hz * frame.time_s) + noise * draws.normal();
        frame.pulse[0] = std::lerp(range.min.pulse[0], range.max.pulse[0], light);
      }));
      EXPECT_EQ(events.back().state, State::locked) << mains_hz << ", " << noise;
      EXPECT_LE(events.back().time_s, 80) << mains_hz << ", " << noise;
    }
  }
}

/// When it locks, if from 60 s on there is filtered hiss and a sine, in shares of the pulse's span.
double locks_under_hiss_s(double sway_hz, double sway) {
  const io::Recording worn = sim::record(Person(1), sim::band(), 240);
  const auto first = std::span(worn.frames).first(200);
  const auto range = std::ranges::minmax(first, {}, [](const Frame& f) { return f.pulse[0]; });
  sim::Draws draws(1, 0);
  std::array<double, 3> poles{};
  const Events events = follow(with(worn, 60, HUGE_VAL, [&](Frame& frame) {
    double hiss = 0.25 * draws.normal();
    for (double& pole : poles) hiss = pole = std::lerp(pole, hiss, 0.39);
    const double light = hiss + sway * sim::sine(sway_hz * frame.time_s);
    frame.pulse[0] = std::lerp(range.min.pulse[0], range.max.pulse[0], light);
  }));
  return first_s(events, State::locked);
}

TEST(TakeOff, DriftUnderFilteredHissIsNoWeakPulse) {
  for (const double sway_hz : {0.01, 0.05, 0.2})
    EXPECT_LE(locks_under_hiss_s(sway_hz, 0.16 / sway_hz), 75) << sway_hz;
}

TEST(TakeOff, ALampUnderHissPassesForAWeakPulseOnlyForAWhile) {
  for (const double sway : {0.25, 0.3}) EXPECT_LE(locks_under_hiss_s(1.1, sway), 110) << sway;
}

TEST(TakeOff, LyingStillWithNoPulseLocksHoweverTheLightSways) {
  const io::Recording off = taken_off(band({.motion = true}));
  std::vector<double> locks_s;
  for (std::uint64_t seed = 1; seed <= 9; ++seed) {
    const Events events = follow(swamped(off, 100, HUGE_VAL, seed));
    EXPECT_EQ(events.back().reason, Reason::no_signal);
    // A swell can pass for a slow pulse in one window, which starts the wait over.
    EXPECT_LE(locks_s.emplace_back(events.back().time_s), 150);
  }
  EXPECT_LE(signal::median(locks_s), 135);
}

TEST(TakeOff, TheOwnerIsRecognisedAfreshAndAStrangerSeldom) {
  const Events owner = follow(taken_off(band(kAll), Person(1)));
  EXPECT_GT(first_s(owner, State::trusted, 100), 115);
  EXPECT_LT(first_s(owner, State::trusted, 100), 170);
  int locked_out = 0;
  for (std::uint64_t seed = 2; seed < 12; ++seed) {
    const Events events = follow(taken_off(band(kAll), Person(seed)));
    if (first_s(events, State::trusted, 100) == HUGE_VAL && first_s(events, State::locked) < 175)
      ++locked_out;
  }
  EXPECT_GE(locked_out, 8);
}

TEST(TakeOff, WhileEnrollingItLocksAtOnce) {
  const sim::HandOver early{.to = Person(2), .at_s = 15, .handled_s = 8};
  const Events events = follow(sim::record(Person(1), band(kAll), 80, early));
  EXPECT_EQ(events.at(1).reason, Reason::off_skin);
  EXPECT_LT(events.at(1).time_s, 20);
}

TEST(TakeOff, AStepInRawCountsIsASignAndAGainStepIsNone) {
  const Events handed = follow(taken_off(sim::ring(), Person(2)));
  EXPECT_EQ(handed.at(2).reason, Reason::off_skin);
  EXPECT_LT(handed.at(2).time_s, 107);
  for (const double factor : {0.25, 0.5, 0.8, 2.0, 4.0}) {
    for (const double at_s : {100.0, 100.3, 100.7}) {
      sim::SensorSpec ring = sim::ring();
      ring.gain_step = {at_s, factor};
      EXPECT_EQ(follow(sim::record(Person(1), ring, 160)).size(), 2U) << factor << " at " << at_s;
    }
  }
}

TEST(TakeOff, ADropoutDoesNotHideAStepInRawCounts) {
  const Events handed = follow(with_hole(taken_off(sim::ring(), Person(2)), 99, 3));
  EXPECT_LT(first_s(handed, State::locked), 170);
  EXPECT_EQ(first_s(handed, State::trusted, 100), HUGE_VAL);
  // While enrolling, a dropout is forgiven and a take-off is not.
  const sim::HandOver early{.to = Person(1), .at_s = 18, .handled_s = 10};
  const Events events = follow(with_hole(sim::record(Person(1), sim::ring(), 80, early), 17, 3));
  EXPECT_EQ(events.at(1).reason, Reason::off_skin);

  sim::SensorSpec ring = sim::ring();
  ring.gain_step = {18, 2};
  EXPECT_EQ(follow(with_hole(sim::record(Person(1), ring, 80), 17, 3)).at(1).reason,
            Reason::enrolled);
}

TEST(TakeOff, LaterBreaksDoNotPutOffItsLimit) {
  io::Recording noisy = with_hole(swamped(sim::record(Person(1), sim::band(), 300), 100), 100, 5);
  for (const double at_s : {130, 150, 170, 190}) noisy = with_hole(noisy, at_s, 1);
  EXPECT_NEAR(first_s(follow(noisy), State::locked), 165, 0.1);

  const io::Recording flapping =
      with(swamped(sim::record(Person(1), band({.conductance = true}), 300), 100), 100, 300,
           [](Frame& frame) {
             if (std::fmod(frame.time_s, 20) < 8) frame.contact.conductance = 0;
           });
  EXPECT_NEAR(first_s(follow(flapping), State::locked), 170, 2);
}

TEST(TakeOff, NorDoesItPutOffTheLimitOfAnEarlierBreak) {
  const io::Recording noisy = swamped(sim::record(Person(1), sim::band(), 300), 100);
  EXPECT_NEAR(first_s(follow(with_hole(with_hole(noisy, 100, 1), 210, 5)), State::locked), 221,
              0.1);

  const io::Recording worn = sim::record(Person(1), band({.conductance = true}), 300);
  const io::Recording flapping = with(with_hole(swamped(worn, 100), 100, 5), 140, 145,
                                      [](Frame& frame) { frame.contact.conductance = 0; });
  EXPECT_NEAR(first_s(follow(flapping), State::locked), 165, 0.1);
}

TEST(TakeOff, AStepInRawCountsIsASignBeforeAnyPulseHasBeenFound) {
  const sim::HandOver handed{.to = Person(2), .at_s = 40, .handled_s = 6};
  io::Recording ring = sim::record(Person(1), sim::ring(), 120, handed);
  ring.info.polarity = Polarity::automatic;
  const double level = ring.frames[0].pulse[0];
  signal::BandPass sway({0.1, 1}, 2, ring.info.rate_hz);
  sim::Draws draws(1, 0);
  const Events events = follow(with(ring, 0, 40, [&](Frame& frame) {
    // A restless wrist, which seems worn and shows no pulse.
    const double swell = 1 + 0.8 * std::sin(frame.time_s);
    frame.pulse[0] = level * (1 + 0.02 * swell * sway.step(draws.normal()));
  }));
  EXPECT_EQ(events.at(1).reason, Reason::off_skin);
  EXPECT_NEAR(events.at(1).time_s, 45, 2);
}

struct Clip {
  const char* name;
  double at_rest_s;
};
/// Those that stay off for 40 s or more. Each leaves the skin at 600 s.
constexpr std::array<Clip, 6> kClips{
    {{"off1", 602}, {"off3", 603}, {"off4", 636}, {"off5", 607}, {"off6", 611}, {"off7", 601}}};

Events follow_clip(const std::string& name, bool pulse_only) {
  return follow_take_off(real_wrist("take-offs/" + name + ".hea", pulse_only));
}

TEST(TakeOffOnRealData, ContactEndsTrustWithin5SecondsAndLocksWithin30) {
  REQUIRE_SHARED("data/take-offs");
  for (const Clip& clip : kClips) {
    const Events events = follow_clip(clip.name, false);
    for (const session::Event& event : events)
      EXPECT_FALSE(event.state == State::trusted && event.time_s > 602) << clip.name;
    const auto last_early = std::ranges::find_if(
        events.rbegin(), events.rend(), [](const auto& event) { return event.time_s <= 605; });
    EXPECT_NE(last_early->state, State::trusted) << clip.name;
    EXPECT_LE(first_s(events, State::locked, 590), 630) << clip.name;
  }
}

TEST(TakeOffOnRealData, ThePulseAloneLocksWithin15SecondsOfLyingStill) {
  REQUIRE_SHARED("data/take-offs");
  for (const Clip& clip : kClips)
    EXPECT_LE(first_s(follow_clip(clip.name, true), State::locked, 590), clip.at_rest_s + 15.1)
        << clip.name;
}

TEST(TakeOffOnRealData, SoDoesOneThatNeverFeltAPulse) {
  REQUIRE_SHARED("data/take-offs");
  io::Recording clip = real_wrist("take-offs/off7.hea", true);
  std::erase_if(clip.frames, [](const Frame& frame) { return frame.time_s < 540; });
  EXPECT_NEAR(first_s(follow(clip), State::locked), 608, 8);
}

TEST(TakeOffOnRealData, AShakenWristIsNoBandOnATable) {
  REQUIRE_SHARED("data/mefar");
  for (const auto& [name, shaken_s] : {std::pair("m08_morning", 655.0), {"m10_evening", 2019.0}}) {
    io::Recording worn = real_wrist(std::string("mefar/") + name + ".hea", true);
    std::erase_if(worn.frames, [at_s = shaken_s](const Frame& frame) {
      return frame.time_s < at_s - 170 || frame.time_s > at_s + 5;
    });
    const Events events = follow(worn);
    EXPECT_LT(first_s(events, State::trusted), shaken_s - 20) << name;
    EXPECT_EQ(first_s(events, State::locked), HUGE_VAL) << name;
  }
}

TEST(TakeOffOnRealData, NorIsAWeakPulseUnderHiss) {
  REQUIRE_SHARED("data/wesad");
  io::Recording worn = real_wrist("wesad/S3_1.hea", true);
  std::erase_if(worn.frames,
                [](const Frame& frame) { return frame.time_s < 5500 || frame.time_s > 5980; });
  const Events events = follow(worn);
  EXPECT_LT(first_s(events, State::trusted), 5800);
  EXPECT_EQ(first_s(events, State::locked), HUGE_VAL);
}

TEST(TakeOffOnRealData, TenSecondsOffTheWristAreSeen) {
  REQUIRE_SHARED("data/take-offs");
  for (const char* name : {"off8", "off9"}) {
    const auto source = io::open_recording(shared(std::string("data/take-offs/") + name + ".hea"));
    session::ContactWatch watch;
    std::optional<double> left_s;
    while (const auto frame = source->next()) {
      watch.push(frame->time_s, frame->contact);
      if (frame->time_s > 604 && !left_s) left_s = watch.is_off() ? watch.left_s() : 0;
      if (frame->time_s > 620) break;
    }
    EXPECT_GT(left_s, 595) << name;
    EXPECT_FALSE(watch.is_off()) << name;
  }
}

}  // namespace
}  // namespace samepulse::test
