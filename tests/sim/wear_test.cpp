#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/open_recording.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"

namespace samepulse::sim {
namespace {

using Value = std::function<double(const Frame&)>;

double pulse(const Frame& frame) {
  return frame.pulse[0];
}

double conductance(const Frame& frame) {
  return frame.contact.conductance;
}

double temperature(const Frame& frame) {
  return frame.contact.temperature;
}

double mean(const io::Recording& recording, double from_s, double to_s, const Value& value) {
  const auto first = std::ranges::lower_bound(recording.frames, from_s, {}, &Frame::time_s);
  const auto end = std::ranges::lower_bound(recording.frames, to_s, {}, &Frame::time_s);
  double sum = 0;
  for (const Frame& frame : std::span(first, end)) sum += value(frame);
  return sum / static_cast<double>(end - first);
}

double spread(const io::Recording& recording, double from_s, double to_s, const Value& value) {
  const double middle = mean(recording, from_s, to_s, value);
  return std::sqrt(mean(recording, from_s, to_s,
                        [&](const Frame& frame) { return std::pow(value(frame) - middle, 2); }));
}

double shaking_g(const io::Recording& recording, double from_s, double to_s) {
  const auto along = [&](std::size_t axis) {
    return spread(recording, from_s, to_s, [axis](const Frame& f) { return f.motion[axis]; });
  };
  return std::hypot(along(0), along(1), along(2));
}

SensorSpec with_others(SensorSpec sensor) {
  sensor.others = {true, true, true, true};
  return sensor;
}

/// Of a band that comes off at 600 s, and lies still from 640 s on.
void expect_a_take_off(const io::Recording& clip) {
  EXPECT_GT(mean(clip, 560, 590, conductance), 0.05);
  EXPECT_LT(mean(clip, 601, 606, conductance), 0.02);
  EXPECT_NEAR(mean(clip, 590, 595, temperature) - mean(clip, 603, 606, temperature), 4, 1.5);
  EXPECT_GT(shaking_g(clip, 599, 602), 0.3);
  EXPECT_GT(spread(clip, 600, 605, pulse), 0.25 * spread(clip, 500, 590, pulse));
  EXPECT_LT(shaking_g(clip, 642, 644), 0.012);
  EXPECT_NEAR(
      mean(clip, 640, 645,
           [](const Frame& f) { return std::hypot(f.motion[0], f.motion[1], f.motion[2]); }),
      1, 0.05);
}

TEST(SimulatedWear, ATakeOffHasTheSignsOfARealOne) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    expect_a_take_off(
        record(Person(seed), with_others(band()), 650, {{.to = {}, .at_s = 600, .handled_s = 10}}));
  }
}

TEST(SimulatedWear, RealTakeOffsHaveThoseSigns) {
  REQUIRE_SHARED("data");
  for (const std::string name : {"off3", "off4", "off5", "off6", "off7"}) {
    SCOPED_TRACE(name);
    expect_a_take_off(
        io::read_all(*io::open_recording(test::shared("data/take-offs") / (name + ".hea"), {})));
  }
}

TEST(SimulatedWear, AWornBandIsNeverStillAndASwapShowsNoStep) {
  const io::Recording worn = record(Person(1), with_others(band()), 600, {{Person(2), 300}});
  for (int time_s = 0; time_s < 595; time_s += 5) {
    ASSERT_GT(shaking_g(worn, time_s, time_s + 5), 0.008) << time_s;
    ASSERT_NEAR(mean(worn, time_s, time_s + 5, conductance) /
                    mean(worn, time_s + 5, time_s + 10, conductance),
                1, 0.1);
    ASSERT_NEAR(mean(worn, time_s, time_s + 5, temperature), 32, 3);
  }
  const io::Recording plain = record(Person(1), band(), 600, {{Person(2), 300}});
  EXPECT_TRUE(std::ranges::equal(worn.frames, plain.frames, {}, pulse, pulse));
  EXPECT_TRUE(std::isnan(plain.frames[0].motion[0]));
}

TEST(SimulatedWear, ItGoesOntoTheNextWearerAndItsLevelComesBack) {
  const io::Recording ring_on =
      record(Person(1), with_others(ring()), 100, {{.to = Person(2), .at_s = 50, .handled_s = 12}});
  const auto on_skin = [](const Frame& frame) { return frame.contact.on_skin; };
  EXPECT_EQ(mean(ring_on, 51, 61, on_skin), 0);
  EXPECT_EQ(mean(ring_on, 64, 100, on_skin), 1);
  EXPECT_LT(mean(ring_on, 51, 61, pulse), 0.5 * mean(ring_on, 0, 45, pulse));
  EXPECT_NEAR(mean(ring_on, 70, 100, pulse) / mean(ring_on, 0, 45, pulse), 1, 0.02);
  EXPECT_GT(mean(ring_on, 70, 100, conductance), 0.1);
}

TEST(SimulatedWear, AGainStepScalesLevelAndPulseAlike) {
  SensorSpec sensor = ring();
  const io::Recording plain = record(Person(1), sensor, 20);
  sensor.gain_step = {.at_s = 10, .factor = 0.5};
  const io::Recording stepped = record(Person(1), sensor, 20);
  for (std::size_t i = 0; i < plain.frames.size(); ++i)
    ASSERT_EQ(stepped.frames[i].pulse[0], plain.frames[i].pulse[0] * (i < 1000 ? 1 : 0.5));
}

TEST(SimulatedWear, APauseStopsThePulseAlone) {
  SensorSpec sensor = with_others(band());
  sensor.pauses = {.first_s = 40, .length_s = 20, .between_s = 10};
  const io::Recording paused = record(Person(1), sensor, 100);
  EXPECT_EQ(paused.info.longest_pause_s, 20);
  ASSERT_EQ(paused.frames.size(), 6400);
  for (const Frame& frame : paused.frames) {
    const bool dark =
        (frame.time_s >= 40 && frame.time_s < 60) || (frame.time_s >= 70 && frame.time_s < 90);
    ASSERT_EQ(std::isnan(frame.pulse[0]), dark) << frame.time_s;
    ASSERT_GT(frame.contact.conductance, 0);
  }
}

}  // namespace
}  // namespace samepulse::sim
