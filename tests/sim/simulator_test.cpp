#include "sim/simulator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "io/manifest.hpp"
#include "io/open_recording.hpp"
#include "sim/heart.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse::sim {
namespace {

using Series = std::vector<double>;

/// The upright slope of a channel, 25 times a second from `from_s` on for 20 s.
Series slopes(const io::Recording& recording, double from_s, std::size_t channel = 0) {
  const auto at = [&](double time_s) {
    const auto after = std::ranges::upper_bound(recording.frames, time_s, {}, &Frame::time_s);
    const auto before = after - 1;
    return std::lerp(before->pulse[channel], after->pulse[channel],
                     (time_s - before->time_s) / (after->time_s - before->time_s));
  };
  const double sign = recording.info.polarity == Polarity::down ? -1 : 1;
  Series result(500);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const double time_s = from_s + static_cast<double>(i) / 25;
    result[i] = sign * (at(time_s + 0.12) - at(time_s));
  }
  return result;
}

double correlation(const Series& a, const Series& b) {
  double ab = 0;
  double aa = 0;
  double bb = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    ab += a[i] * b[i];
    aa += a[i] * a[i];
    bb += b[i] * b[i];
  }
  return ab / std::sqrt(aa * bb);
}

/// How alike a recording is to a finger sensor on `person`, with the lags taken out.
double likeness(const io::Recording& recording, const SensorSpec& sensor, const Person& person,
                double from_s) {
  return correlation(slopes(recording, from_s + sensor.lag_s),
                     slopes(record(person, finger(), from_s + 22), from_s + finger().lag_s));
}

TEST(Simulator, GivesTheSameFramesOnEveryPlatform) {
  const io::Recording recording = record(Person(7), ring(), 20);
  ASSERT_EQ(recording.frames.size(), 2000);
  EXPECT_NEAR(Person(7).rhythm.rate_bpm, 80.1055, 1e-3);
  EXPECT_NEAR(recording.frames[1234].pulse[0], 49995.51, 0.1);
}

TEST(Simulator, EverySensorFeelsItsWearerAndNoOneElse) {
  for (const SensorSpec& sensor : presets()) {
    const io::Recording recording = record(Person(3), sensor, 30);
    EXPECT_GT(likeness(recording, sensor, Person(3), 5), 0.75) << sensor.name;
    EXPECT_LT(likeness(recording, sensor, Person(4), 5), 0.4) << sensor.name;
    EXPECT_LT(likeness(recording, sensor, Person(3, 2), 5), 0.6) << sensor.name;
  }
}

TEST(Simulator, PulsesRiseFasterThanTheyFall) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const SensorSpec& sensor : {finger(), band(), ring()}) {
      const auto [fall, rise] = std::ranges::minmax(slopes(record(Person(seed), sensor, 22), 1));
      EXPECT_GT(rise, -1.1 * fall) << sensor.name << seed;
    }
  }
}

TEST(Simulator, HeartsKeepTheirRateAndVaryAsRealOnesDo) {
  const auto rmssd_s = [](const Person& person) {
    Heart heart(person);
    Series times(1000);
    for (double& time : times) time = heart.next().time_s;
    EXPECT_NEAR(999 * 60 / (times.back() - times.front()), person.rhythm.rate_bpm, 3);
    double sum = 0;
    for (std::size_t i = 2; i < times.size(); ++i) {
      sum += std::pow(times[i] - 2 * times[i - 1] + times[i - 2], 2);
    }
    return std::sqrt(sum / 998);
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Person person(seed);
    EXPECT_GT(rmssd_s(person), 0.005);
    EXPECT_LT(rmssd_s(person), 0.1);
    person.rhythm.irregular = true;
    EXPECT_GT(rmssd_s(person), 0.15);
  }
}

TEST(Simulator, AHandOverChangesThePulseWithOrWithoutAHole) {
  for (const SensorSpec& sensor : {ring(), camera_pulse()}) {
    for (const double hole_s : {0.0, 3.0}) {
      const io::Recording recording = record(Person(1), sensor, 60, {{Person(2), 30, hole_s}});
      EXPECT_NEAR(static_cast<double>(recording.frames.size()), (60 - hole_s) * sensor.rate_hz, 1);
      EXPECT_GT(likeness(recording, sensor, Person(1), 5), 0.75);
      EXPECT_GT(likeness(recording, sensor, Person(2), 35), 0.75);
    }
  }
  const io::Recording taken_off = record(Person(1), ring(), 60, {{std::nullopt, 30}});
  EXPECT_LT(likeness(taken_off, ring(), Person(1), 35), 0.2);
}

TEST(Simulator, MotionSwampsAPhotodiodeButPosCancelsIt) {
  for (SensorSpec sensor : {ring(), camera_pulse()}) {
    sensor.motion = 1;
    const double alike = likeness(record(Person(1), sensor, 30), sensor, Person(1), 5);
    EXPECT_EQ(alike > 0.6, sensor.optics == Optics::camera_pulse) << alike;
  }
}

TEST(SimulateCommand, WritesLabelledFilesThatReadBackWithNoFlags) {
  const test::TempDir folder;
  for (const SensorSpec& sensor : presets()) {
    const auto path = folder / "out.csv";
    const auto outcome = test::samepulse(
        {"simulate", "--seed", "5", "--sensor", sensor.name, "--duration", "10", "-o", path});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_TRUE(test::read_file(path).starts_with("# Simulated"));
    const io::Recording read = io::read_all(*io::open_recording(path));
    const io::Recording made = record(Person(5), sensor, 10);
    EXPECT_EQ(read.info.channels, made.info.channels);
    EXPECT_DOUBLE_EQ(read.info.rate_hz, sensor.rate_hz);
    ASSERT_EQ(read.frames.size(), made.frames.size());
    EXPECT_NEAR(read.frames.back().pulse[0] / made.frames.back().pulse[0], 1, 1e-5);
  }
}

TEST(SimulateCommand, StreamsTheSameRowsLive) {
  const auto live = test::samepulse({"simulate", "--duration", "1", "--live"});
  EXPECT_EQ(std::ranges::count(live.out, '\n'), 102);
  EXPECT_EQ(live.out, test::samepulse({"simulate", "--duration", "1"}).out);
}

TEST(SimulateCommand, WritesADataSetAndNeverOverwritesOne) {
  const test::TempDir folder;
  const std::vector<std::string> command{"simulate",    "--data-set",   folder / "set",
                                         "--people=3",  "--sessions=2", "--duration=5",
                                         "--token=ring"};
  ASSERT_EQ(test::samepulse(command).exit_code, 0);
  EXPECT_EQ(io::read_guard_manifest(folder / "set/guard.csv").size(), 6);
  const auto pairs = io::read_match_manifest(folder / "set/match.csv");
  ASSERT_EQ(pairs.size(), 6);
  EXPECT_EQ(pairs[3].person + "/" + pairs[3].session, "sim2/2");
  EXPECT_NE(test::read_file(pairs[0].token.path), test::read_file(pairs[0].wearable.path));
  EXPECT_EQ(test::samepulse(command).exit_code, 2);
  EXPECT_EQ(io::read_guard_manifest(folder / "set/guard.csv").size(), 6);
}

TEST(SimulateCommand, DrawsAFaceThatMatchesOnlyItsOwnersRing) {
  const test::TempDir folder;
  for (const auto& [name, seed] : {std::pair{"face.y4m", "1"}, {"1.csv", "1"}, {"2.csv", "2"}}) {
    const auto made =
        test::samepulse({"simulate", "--seed", seed, "--duration=20", "-o", folder / name});
    ASSERT_EQ(made.exit_code, 0) << made.err;
  }
  EXPECT_EQ(test::samepulse({"match", folder / "face.y4m", folder / "1.csv"}).exit_code, 0);
  EXPECT_EQ(test::samepulse({"match", folder / "face.y4m", folder / "2.csv"}).exit_code, 1);
  EXPECT_EQ(test::samepulse({"simulate", "--noise=1", "-o", folder / "x.y4m"}).exit_code, 2);
}

TEST(SimulateCommand, RefusesFlagsThatWouldDoNothing) {
  for (const char* flag : {"--hole=2", "--people=3", "--hand-over=400", "--rate=0"}) {
    const auto outcome = test::samepulse({"simulate", flag});
    EXPECT_EQ(outcome.exit_code, 2) << flag;
    EXPECT_EQ(outcome.out, "");
  }
}

}  // namespace
}  // namespace samepulse::sim
