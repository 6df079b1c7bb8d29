#include <gtest/gtest.h>
#include <malloc.h>

#include <cmath>

#include "core/guard/cusum_detector.hpp"
#include "core/guard/methods.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "core/signal/butterworth.hpp"
#include "io/manifest.hpp"
#include "io/models/shipped.hpp"
#include "io/open_recording.hpp"
#include "sim/random.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"

namespace samepulse {
namespace {

using session::Event;
using session::Reason;
using session::State;
using sim::Person;
using test::Events;
using test::first_s;
using test::follow;
using test::with_hole;

std::unique_ptr<guard::Recogniser> recogniser() {
  return guard::make_recogniser(models::shipped(guard::kStandardKind));
}

/// `change` takes a frame's index and value.
template <typename Change>
io::Recording changed(io::Recording recording, double from_s, Change change) {
  std::int64_t index = 0;
  for (Frame& frame : recording.frames) {
    if (frame.time_s >= from_s) frame.pulse[0] = change(index++, frame.pulse[0]);
  }
  return recording;
}

/// The wearer's pulse gives way to noise in a band, of about the pulse's size.
io::Recording turning_to_noise(const io::Recording& worn, double from_s, signal::Band band) {
  signal::BandPass filter(band, 2, worn.info.rate_hz);
  const double gain = 0.3 * std::sqrt(worn.info.rate_hz / 2 / (band.high_hz - band.low_hz));
  const sim::Random random(7);
  return changed(worn, from_s,
                 [&](std::int64_t i, double) { return gain * filter.step(random.normal(i)); });
}

constexpr std::array kNoiseBands{signal::Band{0.05, 50}, signal::Band{0.1, 1}, signal::Band{0.5, 4},
                                 signal::Band{0.9, 2}};

TEST(DefaultGuard, EnrolsWithin30SecondsAndKeepsItsOwnerOnEverySensor) {
  auto sensors =
      std::vector{sim::finger(), sim::ring(), sim::band(), sim::glasses(), sim::earphone()};
  sensors.push_back(sim::ring());
  sensors.back().rate_hz = 1000;
  for (const sim::SensorSpec& sensor : sensors) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      SCOPED_TRACE(sensor.name + " on person " + std::to_string(seed));
      const Events events = follow(sim::record(Person(seed), sensor, 400));
      EXPECT_LE(first_s(events, State::trusted), 30);
      EXPECT_EQ(first_s(events, State::locked), HUGE_VAL);
    }
  }
}

TEST(DefaultGuard, ServesSlowFastAndIrregularHearts) {
  for (const double bpm : {36, 42, 75, 150, 165}) {
    for (const bool irregular : {false, true}) {
      SCOPED_TRACE(std::to_string(bpm) + (irregular ? " bpm, irregular" : " bpm"));
      Person wearer(5);
      wearer.rhythm.rate_bpm = bpm;
      wearer.rhythm.irregular = irregular;
      const Events events = follow(sim::record(wearer, sim::ring(), 600));
      EXPECT_LE(first_s(events, State::trusted), 45);
      EXPECT_EQ(first_s(events, State::locked), HUGE_VAL);
    }
  }
}

TEST(DefaultGuard, KeepsAnOwnerWhoMovesAThirdOfTheTime) {
  sim::SensorSpec sensor = sim::band();
  sensor.motion = 0.33;
  const Events events = follow(sim::record(Person(2), sensor, 1200));
  EXPECT_LE(first_s(events, State::trusted), 120);
  EXPECT_EQ(first_s(events, State::locked), HUGE_VAL);
}

TEST(DefaultGuard, LocksOnMostSwapsWithinAMinute) {
  int caught = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Events events =
        follow(sim::record(Person(seed), sim::ring(), 180, {{Person(seed + 100), 120}}));
    EXPECT_GT(first_s(events, State::locked), 120);
    if (events.back().reason == Reason::stranger) ++caught;
  }
  EXPECT_GE(caught, 16);
}

TEST(DefaultGuard, AHoleMeansDoubtUntilTheOwnerIsRecognised) {
  for (const double hole_s : {0.7, 3.0, 8.0}) {
    SCOPED_TRACE(hole_s);
    const Events events = follow(with_hole(sim::record(Person(3), sim::ring(), 200), 100, hole_s));
    EXPECT_LE(first_s(events, State::doubt, 100 - 0.1), 102);
    EXPECT_GT(first_s(events, State::trusted, 100), 100 + hole_s + 5);
    EXPECT_LT(first_s(events, State::trusted, 100), 130);
    EXPECT_EQ(events.back().state, State::trusted);
  }
}

TEST(DefaultGuard, AStrangerAfterAHoleIsLockedOutWithin45Seconds) {
  int locked_out = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Events events =
        follow(sim::record(Person(seed), sim::ring(), 150, {{Person(seed + 100), 100, 3}}));
    if (first_s(events, State::trusted, 100) == HUGE_VAL && first_s(events, State::locked) <= 145)
      ++locked_out;
  }
  EXPECT_GE(locked_out, 18);
}

TEST(DefaultGuard, HolesDoNotClearTheEvidenceAgainstAStranger) {
  guard::Evidence evidence({.lock = 30, .regain = 5, .allowance = 0});
  guard::Finding last = guard::Finding::nothing;
  for (int window = 0; window < 7; ++window) {
    evidence.hole();
    last = evidence.add(-5, 1, 1);
  }
  EXPECT_EQ(last, guard::Finding::stranger);
}

TEST(DefaultGuard, NoiseIsNeitherAStrangerNorAWayToStayUnlocked) {
  for (const signal::Band& band : kNoiseBands) {
    SCOPED_TRACE(band.high_hz);
    // Amplified, or the widest band would count as hiss.
    const Events events =
        follow(changed(turning_to_noise(sim::record(Person(1), sim::finger(), 400), 100, band), 100,
                       [](std::int64_t, double value) { return 4 * value; }));
    EXPECT_EQ(first_s(events, State::trusted, 100), HUGE_VAL);
    if (band.high_hz >= 4) {
      // Rough and of one size, as no body is.
      EXPECT_EQ(events.back().reason, Reason::no_signal);
      EXPECT_LE(events.back().time_s, 115);
      continue;
    }
    // The latest 12 s are recognised together, and count from the middle of the last window.
    EXPECT_NEAR(first_s(events, State::doubt), 131, 5);
    EXPECT_EQ(events.back().reason, Reason::unrecognised_too_long);
    EXPECT_NEAR(events.back().time_s, 281, 5);
  }
}

TEST(DefaultGuard, NoiseNeverEnrolsEvenAfterABriefPulse) {
  for (const signal::Band& band : kNoiseBands) {
    for (const double pulse_s : {0, 11}) {
      const Events events =
          follow(turning_to_noise(sim::record(Person(1), sim::finger(), 200), pulse_s, band));
      EXPECT_EQ(first_s(events, State::trusted), HUGE_VAL) << band.high_hz << " Hz, " << pulse_s;
      EXPECT_EQ(events.back().state, State::locked);
    }
  }
}

TEST(DefaultGuard, ASwayTooSlowForAHeartNeverEnrols) {
  for (const double hz : {0.05, 0.15, 0.25, 0.4}) {
    const auto sway = [hz](std::int64_t i, double) {
      return std::sin(2 * M_PI * hz * static_cast<double>(i) / 125) +
             0.01 * sim::Random(1).normal(i);
    };
    const Events events = follow(changed(sim::record(Person(1), sim::finger(), 200), 0, sway));
    EXPECT_EQ(first_s(events, State::trusted), HUGE_VAL) << hz;
  }
}

TEST(DefaultGuard, AFlatLineAndASensorOnATableLockWithin10Seconds) {
  const io::Recording worn = sim::record(Person(1), sim::finger(), 200);
  for (const Events& events :
       {follow(changed(worn, 100, [](std::int64_t, double) { return 0.5; })),
        follow(sim::record(Person(1), sim::finger(), 200, {{std::nullopt, 100}}))}) {
    EXPECT_EQ(events.back().reason, Reason::no_signal);
    EXPECT_GT(events.back().time_s, 100);
    EXPECT_LE(events.back().time_s, 110);
  }
}

/// Its first seconds' RMS about their mean.
double size_of(const io::Recording& recording) {
  double sum = 0;
  double squares = 0;
  constexpr std::size_t kFrames = 500;
  for (std::size_t i = 0; i < kFrames; ++i) {
    const double value = recording.frames[i].pulse[0];
    sum += value / kFrames;
    squares += value * value / kFrames;
  }
  return std::sqrt(squares - sum * sum);
}

/// `share` is of the pulse's size. 0 gives a flat line, and NaN missing samples.
io::Recording with_hiss(io::Recording recording, double from_s, double length_s, double share) {
  const double size = share * size_of(recording);
  const double level = recording.frames.front().pulse[0];
  std::int64_t index = 0;
  for (Frame& frame : recording.frames) {
    if (frame.time_s >= from_s && frame.time_s < from_s + length_s)
      frame.pulse[0] = level + size * sim::Random(3).normal(index++);
  }
  return recording;
}

TEST(DefaultGuard, AHoleOfHissIsAHoleLikeAnyOther) {
  for (const double share : {0.0, 0.05, 0.1, 0.2}) {
    SCOPED_TRACE(share);
    const Events owner =
        follow(with_hiss(sim::record(Person(3), sim::finger(), 140), 100, 3, share));
    EXPECT_LE(first_s(owner, State::doubt), 102);
    EXPECT_GT(first_s(owner, State::trusted, 100), 108);
    EXPECT_EQ(owner.back().state, State::trusted);

    const Events stranger = follow(
        with_hiss(sim::record(Person(1), sim::finger(), 140, {{Person(4), 101}}), 100, 3, share));
    EXPECT_EQ(first_s(stranger, State::trusted, 100), HUGE_VAL);
    EXPECT_LE(first_s(stranger, State::locked), 130.5);
  }
}

TEST(DefaultGuard, HissAndBlipsLockWithin10SecondsAndAreNeverRecognised) {
  const io::Recording worn = sim::record(Person(1), sim::finger(), 200);
  const auto blips = [](std::int64_t i, double) { return i % 150 == 0 ? 20.0 : 0.0; };
  for (const Events& events :
       {follow(with_hiss(worn, 100, 100, 0.03)), follow(with_hiss(worn, 100, 100, 0.1)),
        follow(with_hiss(worn, 100, 100, 0.3)), follow(changed(worn, 100, blips))}) {
    EXPECT_EQ(first_s(events, State::trusted, 100), HUGE_VAL);
    EXPECT_EQ(events.back().reason, Reason::no_signal);
    EXPECT_LE(events.back().time_s, 110);
  }
}

TEST(DefaultGuard, AFaintSignalLocksOnlyIfItHoldsNoPulse) {
  const io::Recording worn = sim::record(Person(1), sim::finger(), 200);
  const auto tenth = [](std::int64_t, double value) { return value / 10; };
  EXPECT_EQ(follow(changed(worn, 100, tenth)).back().state, State::trusted);

  const double gain = 0.2 * size_of(worn);
  const Events events = follow(changed(turning_to_noise(worn, 100, {0.5, 4}), 100,
                                       [=](std::int64_t, double value) { return gain * value; }));
  EXPECT_EQ(events.back().reason, Reason::no_signal);
  EXPECT_LE(events.back().time_s, 110);
}

TEST(DefaultGuard, AnyHoleButADropoutLocksWhileEnrolling) {
  for (const double from_s : {3, 5, 18}) {
    const io::Recording swapped = sim::record(Person(1), sim::finger(), 60, {{Person(4), from_s}});
    EXPECT_EQ(follow(with_hole(swapped, from_s, 4)).at(1).reason, Reason::hole_while_enrolling);
    for (const double share : {0.0, 0.003, 0.1}) {
      EXPECT_EQ(follow(with_hiss(swapped, from_s, 3, share)).at(1).reason,
                Reason::hole_while_enrolling)
          << from_s << " s, " << share;
    }
  }
}

TEST(DefaultGuard, ASlowStartOrEarlyMotionStillEnrols) {
  const io::Recording worn = sim::record(Person(1), sim::finger(), 80);
  for (const double filler : {0.0, std::nan("")}) {
    const auto late = [=](std::int64_t i, double value) { return i < 500 ? filler : value + 900; };
    EXPECT_EQ(follow(changed(worn, 0, late)).back().state, State::trusted);
  }
  const double jolt = 40 * size_of(worn);
  const auto jolted = [=](std::int64_t i, double value) {
    return value + (i < 750 ? jolt * std::sin(static_cast<double>(i * i) / 9000) : 0);
  };
  EXPECT_EQ(follow(changed(worn, 0, jolted)).back().state, State::trusted);
}

TEST(DefaultGuard, ALockHoldsWhenTheOwnerComesBack) {
  const Events events = follow(with_hole(sim::record(Person(1), sim::ring(), 300), 100, 12));
  EXPECT_EQ(events.back().state, State::locked);
  EXPECT_LE(events.back().time_s, 111);
}

TEST(DefaultGuard, GainOffsetPolarityAndTheTimeOriginChangeNoDecision) {
  const io::Recording plain = sim::record(Person(1), sim::finger(), 200, {{Person(5), 120}});
  const Events expected = follow(plain);
  ASSERT_EQ(expected.back().reason, Reason::stranger);
  for (const double gain : {1e-6, -3e4}) {
    io::Recording other =
        changed(plain, 0, [=](std::int64_t, double value) { return gain * (value + 500); });
    other.info.polarity = Polarity::automatic;
    for (Frame& frame : other.frames) frame.time_s += 1.7e9;
    const Events events = follow(other);
    ASSERT_EQ(events.size(), expected.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
      EXPECT_EQ(events[i].reason, expected[i].reason);
      EXPECT_NEAR(events[i].time_s - 1.7e9, expected[i].time_s, 0.02);
    }
  }
}

TEST(DefaultGuard, ChunksBetweenTicksOfTheClockChangeNoEvent) {
  const io::Recording recording = sim::record(Person(1), sim::ring(), 200, {{Person(2), 120, 3}});
  const Events expected = follow(recording);
  for (const std::size_t chunk : {1, 7, 1000}) {
    test::Guarded guarded(models::shipped(guard::kStandardKind), recording.info.sensor());
    auto& [events, guard] = guarded;
    guard.log_in(0);
    for (std::size_t i = 0; i < recording.frames.size(); ++i) {
      if (i % chunk == 0) guard.advance(recording.frames[i].time_s);
      guard.push(recording.frames[i]);
    }
    ASSERT_EQ(events.size(), expected.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
      EXPECT_EQ(events[i].reason, expected[i].reason);
      EXPECT_EQ(events[i].time_s, expected[i].time_s);
    }
  }
}

TEST(DefaultGuard, ANewSessionKnowsNothingOfTheLast) {
  const io::Recording second = sim::record(Person(2), sim::ring(), 100);
  const auto findings = [&](guard::Recogniser& method) {
    std::vector<guard::Finding> found;
    for (std::size_t i = 0; i < second.frames.size(); i += 3)
      found.push_back(method.push(-second.frames[i].pulse[0]));
    return found;
  };
  const auto used = recogniser();
  for (const Frame& frame : sim::record(Person(1), sim::earphone(), 100).frames)
    used->push(-frame.pulse[0]);
  ASSERT_GT(used->pulse_size(), 0);
  used->interrupt(guard::Break::take_off);
  used->forget();
  EXPECT_EQ(used->pulse_size(), 0);
  EXPECT_EQ(findings(*used), findings(*recogniser()));
}

TEST(DefaultGuard, HoldsUnder128KilobytesAllocatesNothingAndEndsAfter12Hours) {
  const auto source = sim::open_sensor(Person(1), sim::earphone(), 12 * 3600 + 10);
  Event last{};
  const std::size_t bytes_before = mallinfo2().uordblks;
  session::Authenticator guard(
      {.make_recogniser = recogniser, .on_event = [&](const Event& event) { last = event; }},
      source->info().sensor());
  EXPECT_LT(mallinfo2().uordblks - bytes_before + sizeof(guard), 128'000U);

  guard.log_in(0);
  std::size_t allocations = 0;
  while (const auto frame = source->next()) {
    if (frame->time_s > 1000 && frame->time_s < 1003) continue;
    const std::size_t before = test::allocation_count();
    guard.push(*frame);
    allocations += test::allocation_count() - before;
  }
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(last.reason, Reason::too_old);
  EXPECT_EQ(last.time_s, 12 * 3600);
}

TEST(Template, IsBoundedAndKeepsItsAnchors) {
  guard::Window anchor{.quality = 1, .size = 1};
  guard::Window later = anchor;
  anchor.embedding[0] = later.embedding[1] = 1;
  guard::Template learned;
  for (std::int64_t i = 0; i < 5000; ++i) learned.learn(i < 10 ? anchor : later, i);
  EXPECT_EQ(learned.size(), guard::Template::kCapacity);
  EXPECT_EQ(learned.compare({anchor, anchor.embedding, 5000})[guard::kNearFew],
            learned.compare({later, later.embedding, 5000})[guard::kNearFew]);
}

#ifndef SAMEPULSE_CORE_ONLY
TEST(DefaultGuardOnRealData, ACoveredSensorNeitherEnrolsNorIsRecognised) {
  REQUIRE_SHARED("data/bad/sensor_covered.hea");
  const auto covered =
      io::read_all(*io::open_recording(test::shared("data/bad/sensor_covered.hea")));
  EXPECT_EQ(first_s(follow(covered), State::trusted), HUGE_VAL);

  auto worn = io::read_all(*io::open_recording(test::shared("data/wrist-train/S02.hea")));
  worn.frames.resize(std::size_t{300} * 64);
  // Amplified, or it would lock as a flat line.
  for (const Frame& frame : covered.frames)
    worn.frames.push_back({300 + frame.time_s - covered.start_s(), {frame.pulse[0] * 30}});
  const Events events = follow(worn);
  EXPECT_LT(first_s(events, State::trusted), 300);
  EXPECT_EQ(first_s(events, State::trusted, 306), HUGE_VAL);
  EXPECT_GT(first_s(events, State::locked), 300);
  EXPECT_LT(first_s(events, State::locked), 486);
}

TEST(DefaultGuardOnRealData, AWristTooRestlessForThePulseCheckStillEnrols) {
  REQUIRE_SHARED("data/wrist-train");
  // Its first unmistakable pulse comes after four minutes.
  auto restless = io::read_all(*io::open_recording(test::shared("data/wrist-train/f13.hea")));
  restless.frames.resize(std::size_t{200} * 64);
  restless.info.polarity = Polarity::up;
  EXPECT_LT(first_s(follow(restless), State::trusted), 180);
}

TEST(DefaultGuardOnRealData, FollowsAFingerAndAFingertipCamera) {
  REQUIRE_SHARED("data/capnobase");
  for (const char* name : {"capnobase/0009_8min.mat", "fingercam/1-left.csv"}) {
    const Events events = follow(io::read_all(*io::open_recording(test::shared("data") / name)));
    EXPECT_LT(first_s(events, State::trusted), 180) << name;
    EXPECT_EQ(first_s(events, State::locked), HUGE_VAL) << name;
  }
}

/// A wrist is locked out about once in two hours, so one recording would pass or fail by luck.
TEST(DefaultGuardOnRealData, FollowsMostWristsForHalfAnHour) {
  REQUIRE_SHARED("data/wrist-train");
  const auto rows = io::read_guard_manifest(test::shared("data/wrist-train/guard.csv"));
  std::size_t followed = 0;
  for (const io::GuardRow& row : rows) {
    const Events events = follow(io::read_all(*io::open_recording(row.file.path)));
    if (first_s(events, State::trusted) < 180 && first_s(events, State::locked) > 1800) ++followed;
  }
  EXPECT_GE(10 * followed, 6 * rows.size());
}

TEST(DefaultGuardOnRealData, EveryCleanFingerEnrolsHoweverSlowOrSpiky) {
  REQUIRE_SHARED("data/finger-young");
  for (const auto& file : std::filesystem::directory_iterator(test::shared("data/finger-young"))) {
    if (file.path().extension() != ".cap") continue;
    const Events events = follow(io::read_all(*io::open_recording(file.path())));
    EXPECT_LT(first_s(events, State::trusted), 60) << file.path();
  }
}
#endif

}  // namespace
}  // namespace samepulse
