#include <gtest/gtest.h>

#include "io/open_recording.hpp"
#include "sim/random.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"

/// A recording of the owner, played over and over.
namespace samepulse::test {
namespace {

using session::Reason;
using session::State;
using sim::Person;

/// From `from_s` on, the `length_s` after it repeat, with fresh noise of 5% on each pass.
io::Recording looped(const io::Recording& worn, double from_s, double length_s) {
  const auto first = static_cast<std::size_t>(from_s * worn.info.rate_hz);
  std::vector<double> pass(signal::samples_in(length_s, worn.info.rate_hz));
  for (std::size_t i = 0; i < pass.size(); ++i) pass[i] = worn.frames[first + i].pulse[0];
  const double noise = 0.05 * signal::moments(pass).deviation;
  std::size_t played = 0;
  return with(worn, from_s, HUGE_VAL, [&](Frame& frame) {
    frame.pulse[0] = pass[played % pass.size()] +
                     noise * sim::Random(1).normal(static_cast<std::int64_t>(played));
    ++played;
  });
}

TEST(Loop, OneOf8To60SecondsLocksWithin180) {
  for (const sim::SensorSpec& sensor : {sim::finger(), sim::band(), sim::earphone()}) {
    for (const double length_s : {8.0, 13.37, 30.9, 47.1, 60.0}) {
      const Events events = follow(looped(sim::record(Person(1), sensor, 280), 100, length_s));
      EXPECT_EQ(events.back().reason, Reason::looped) << sensor.name << ", " << length_s;
    }
  }
}

TEST(Loop, WildSamplesDoNotHideOne) {
  for (const double height : {3e3, 1e6, 1e12}) {
    io::Recording loop = looped(sim::record(Person(1), sim::ring(), 280), 100, 10);
    const std::size_t every = signal::samples_in(43.7, loop.info.rate_hz);
    for (std::size_t i = 3 * every; i < loop.frames.size(); i += every)
      loop.frames[i].pulse[0] += height;
    EXPECT_EQ(follow(loop).back().reason, Reason::looped) << height;
  }
}

TEST(Loop, DropoutsDoNotHideOne) {
  for (const double length_s : {10, 25, 45}) {
    for (const auto& [every_s, lost_s] :
         {std::pair(29.3, 1.5), {43.7, 2.0}, {25, 3}, {20, 3}, {5.3, 0.4}, {3.1, 0.4}}) {
      io::Recording loop = looped(sim::record(Person(2), sim::ring(), 400), 100, length_s);
      std::erase_if(loop.frames, [&](const Frame& frame) {
        return frame.time_s > 110 && std::fmod(frame.time_s, every_s) < lost_s;
      });
      EXPECT_EQ(follow(loop).back().reason, Reason::looped) << length_s << ", " << every_s;
    }
  }
}

TEST(Loop, ASteadyHeartIsNone) {
  for (const double bpm : {50.0, 60.0, 71.3, 90.0}) {
    Person paced(3);
    paced.rhythm = {.rate_bpm = bpm};
    for (const session::Event& event : follow(sim::record(paced, sim::finger(), 900)))
      EXPECT_NE(event.reason, Reason::looped) << bpm;
  }
}

TEST(LoopOnRealData, AWristsLoopLocksAndTheSteadiestPatientsDoNot) {
  REQUIRE_SHARED("data/cinc2015");
  const auto read = [](const std::string& name) {
    return io::read_all(*io::open_recording(shared("data") / name));
  };
  const Events events = follow(looped(read("mefar/m02_morning.hea"), 300, 41));
  EXPECT_EQ(events.back().reason, Reason::looped);
  EXPECT_LT(events.back().time_s, 480);
  for (const std::string name : {"a514s", "v551l", "v247l", "v366s"}) {
    for (const session::Event& event : follow(read("cinc2015/" + name + ".hea")))
      EXPECT_NE(event.reason, Reason::looped) << name;
  }
}

}  // namespace
}  // namespace samepulse::test
