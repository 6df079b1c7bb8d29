#include <gtest/gtest.h>

#include "io/models/shipped.hpp"
#include "io/open_recording.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"
#include "support/guarded.hpp"
#include "support/signals.hpp"

/// The wait for a worn sensor after a login.
namespace samepulse {
namespace {

using session::Reason;

/// The event that ends the enrolment.
session::Event outcome(const io::Recording& recording, double from_s = 0) {
  test::Guarded guarded(models::shipped("guard-default"), recording.info.sensor());
  guarded.authenticator.unlock_desktop(from_s, 180);
  for (std::size_t i = 0; i < recording.frames.size() && guarded.events.size() < 2; ++i)
    guarded.authenticator.push(recording.frames[i]);
  return guarded.events.back();
}

io::Recording real(const std::string& name) {
  return io::read_all(*io::open_recording(test::shared("data") / name));
}

TEST(Wear, AnUnwornSensorLocksAt30SecondsWhateverItGives) {
  sim::Draws draws(1, 0);
  double walk = 0;
  const std::vector<std::function<double(double)>> kinds{
      [](double) { return 7.0; },
      [&](double) { return 512 + std::floor(2 * draws.uniform()); },
      [&](double) { return 2000 + 2 * draws.normal(); },
      [&](double) { return walk += draws.normal(); },
      [&](double time_s) { return std::round(100 * std::sin(0.6 * time_s) + draws.normal()); },
      [&](double time_s) { return (time_s < 12 ? 100 : 900) + draws.normal(); }};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const double rate_hz : {20, 25, 64, 100, 400}) {
      const session::Event event = outcome(test::sampled(rate_hz, 60, kinds[kind]));
      EXPECT_EQ(event.state, session::State::locked) << kind << " at " << rate_hz;
      EXPECT_LE(event.time_s, 30) << kind << " at " << rate_hz;
    }
  }
}

/// With no clear channel the guard takes the best there is, which must not pass for a pulse.
TEST(Wear, ThreeChannelsOfNoiseOrOfALampNeverEnrol) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const sim::Machine lamp{seed % 2 == 0 ? sim::rectified : sim::filament, 50.5};
    for (const bool lit : {false, true}) {
      const auto channel = [&](std::uint64_t number) {
        return lit ? lamp.seen_at(100, 200, 3 * seed + number)
                   : test::noise(3 * seed + number, 200);
      };
      io::Recording sensor = channel(0);
      sensor.info.channels = {"green", "red", "infrared"};
      for (const std::size_t number : {1U, 2U}) {
        const io::Recording other = channel(number);
        for (std::size_t i = 0; i < sensor.frames.size(); ++i)
          sensor.frames[i].pulse[number] = other.frames[i].pulse[0];
      }
      EXPECT_EQ(outcome(sensor).state, session::State::locked) << seed << ", lit " << lit;
    }
  }
}

TEST(Wear, ASensorThatIsPutOnInTimeEnrols) {
  for (const double noise : {0, 1}) {
    sim::Draws draws(1, 0);
    io::Recording ring = sim::record(sim::Person(1), sim::ring(), 80);
    for (Frame& frame : ring.frames) {
      if (frame.time_s < 18) frame.pulse[0] = 7 + noise * std::floor(2 * draws.uniform());
    }
    EXPECT_EQ(outcome(ring).reason, Reason::enrolled) << noise;
  }
}

TEST(Wear, ALampOrStartUpZerosBeforeItAreNotHeldAgainstTheWearer) {
  for (const Polarity polarity : {Polarity::down, Polarity::automatic}) {
    for (std::uint64_t person = 1; person <= 10; ++person) {
      io::Recording ring = sim::record(sim::Person(person), sim::ring(), 80);
      ring.info.polarity = polarity;
      const auto first = std::span(ring.frames).first(200);
      const auto range = std::ranges::minmax(first, {}, [](const Frame& f) { return f.pulse[0]; });
      sim::Draws draws(person, 0);
      const io::Recording lit = test::with(ring, 0, 10, [&](Frame& frame) {
        const double light = sim::rectified(1.3 * frame.time_s) + 0.02 * draws.normal();
        frame.pulse[0] = std::lerp(range.min.pulse[0], range.max.pulse[0], light);
      });
      EXPECT_EQ(outcome(lit).reason, Reason::enrolled) << person;
      for (const double zeros_s : {0.1, 1.0}) {
        const auto zero = [](Frame& frame) { frame.pulse[0] = 0; };
        EXPECT_EQ(outcome(test::with(ring, 0, zeros_s, zero)).reason, Reason::enrolled) << person;
      }
    }
  }
}

TEST(Wear, AConductanceThatStartsLateAndSticksShowsNone) {
  for (const float before : {NAN, 0.0F}) {
    io::Recording desk = test::noise(1, 60);
    desk.info.others.conductance = true;
    for (Frame& frame : desk.frames) frame.contact.conductance = frame.time_s < 28 ? before : 2;
    EXPECT_EQ(outcome(desk).reason, Reason::not_worn);
    EXPECT_EQ(outcome(desk).time_s, 30);
  }
}

TEST(WearOnRealData, ABandOnATableLocksAt30Seconds) {
  REQUIRE_SHARED("data/take-offs");
  for (const char* name : {"off3", "off4", "off5", "off6", "off7"}) {
    const io::Recording band = real(std::string("take-offs/") + name + ".hea");
    for (const double from_s : {640, 680, 700}) {
      const session::Event event = outcome(band, from_s);
      EXPECT_EQ(event.reason, Reason::not_worn) << name << " from " << from_s;
      EXPECT_EQ(event.time_s, from_s + 30) << name;
    }
  }
}

TEST(WearOnRealData, ATakeOffLocksOnceAPulseIsFeltThoughItsPolarityIsStillUnknown) {
  REQUIRE_SHARED("data/take-offs");
  // Its first pulse comes at 13 s, and is never unmistakable.
  const auto dry = [](Frame& frame) { frame.contact.conductance = 0; };
  const session::Event event = outcome(test::with(real("take-offs/off3.hea"), 15, 20, dry));
  EXPECT_EQ(event.state, session::State::locked);
  EXPECT_EQ(event.reason, Reason::off_skin);
}

TEST(WearOnRealData, AFingerOnALowLevelMayStartWithZeros) {
  REQUIRE_SHARED("data/bidmc");
  for (const char* name : {"01", "02", "03", "05", "06", "08", "09", "10"}) {
    const io::Recording finger = real(std::string("bidmc/bidmc") + name + ".hea");
    ASSERT_EQ(outcome(finger).reason, Reason::enrolled) << name;
    const auto first = std::span(finger.frames).first(1000);
    const auto range = std::ranges::minmax(first, {}, [](const Frame& f) { return f.pulse[0]; });
    const double level = 8 * (range.max.pulse[0] - range.min.pulse[0]);
    const auto raise = [=](Frame& f) { f.pulse[0] = f.time_s < 1 ? 0 : f.pulse[0] + level; };
    EXPECT_EQ(outcome(test::with(finger, 0, HUGE_VAL, raise)).reason, Reason::enrolled) << name;
  }
}

TEST(WearOnRealData, RestlessWristsAreSeldomTakenForUnworn) {
  REQUIRE_SHARED("data/take-offs");
  int unworn = 0;
  for (const char* name : {"off1", "off2", "off3", "off4", "off5", "off9"}) {
    const io::Recording band = real(std::string("take-offs/") + name + ".hea");
    for (int from_s = 0; from_s < 400; from_s += 50)
      unworn += outcome(band, from_s).reason == Reason::not_worn ? 1 : 0;
  }
  EXPECT_LE(unworn, 2) << "of 48 logins of nurses at work";
}

TEST(WearOnRealData, ADropoutDoesNotMakeAWristSeemUnworn) {
  REQUIRE_SHARED("data/mefar");
  int unworn = 0;
  for (const char* name : {"m01_morning", "m02_morning", "m04_evening", "m05_morning"}) {
    const io::Recording band = test::real_wrist(std::string("mefar/") + name + ".hea", true);
    for (int from_s = 100; from_s < 1100; from_s += 100) {
      const io::Recording lossy = test::with_hole(band, from_s + 1 + from_s / 40.0, 3);
      unworn += outcome(lossy, from_s).reason == Reason::not_worn ? 1 : 0;
    }
  }
  EXPECT_LE(unworn, 2) << "of 40 logins";
}

TEST(Wear, NorDoesItMakeHissOrDriftSeemWorn) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    sim::Draws draws(seed, 0);
    const double memory = seed % 2 == 0 ? 1 : 0;
    double walk = 0;
    const io::Recording unworn =
        test::sampled(64, 60, [&](double) { return walk = memory * walk + draws.normal(); });
    EXPECT_EQ(outcome(test::with_hole(unworn, 3 + static_cast<double>(seed), 3)).time_s, 30)
        << seed;
  }
}

TEST(WearOnRealData, ARestlessWristEnrolsOnThreeChannelsAsOnOne) {
  REQUIRE_SHARED("data/take-offs");
  int on_one = 0;
  int on_three = 0;
  for (const char* name : {"off1", "off2", "off3", "off4", "off5", "off9"}) {
    io::Recording band = real(std::string("take-offs/") + name + ".hea");
    const auto enrolled_in_90_s = [&band] {
      int count = 0;
      for (int from_s = 0; from_s < 400; from_s += 50) {
        const session::Event event = outcome(band, from_s);
        count += event.reason == Reason::enrolled && event.time_s < from_s + 90 ? 1 : 0;
      }
      return count;
    };
    on_one += enrolled_in_90_s();
    band.info.channels = {"dead", "green", "red"};
    for (Frame& frame : band.frames) frame.pulse = {0, frame.pulse[0], frame.pulse[0] / 2};
    on_three += enrolled_in_90_s();
  }
  ASSERT_GT(on_one, 5);
  EXPECT_GE(on_three, 0.8 * on_one);
}

}  // namespace
}  // namespace samepulse
