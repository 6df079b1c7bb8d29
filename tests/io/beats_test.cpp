#include <algorithm>
#include <cmath>

#include "eval/beat_finder.hpp"
#include "eval/survey.hpp"
#include "io/reading.hpp"
#include "sim/heart.hpp"
#include "sim/simulator.hpp"
#include "support/signals.hpp"

namespace samepulse::eval {
namespace {

Survey survey_of(const io::Recording& recording) {
  return survey(Playback{recording.info, [&](const Playback::Listener& listener) {
                           for (const Frame& frame : recording.frames) listener(frame);
                         }});
}

Survey survey_of(const std::string& name) {
  return survey_of(io::read(test::shared("data/" + name)));
}

std::ptrdiff_t beats_within(const Survey& seen, double from_s, double to_s) {
  return std::ranges::count_if(seen.beats, [&](const TimedBeat& beat) {
    return beat.time_s >= from_s && beat.time_s < to_s;
  });
}

TEST(Beats, AreOneForEachOfASimulatedHeartsFrom35To200) {
  std::uint64_t seed = 0;
  for (const double bpm : {35, 42, 55, 80, 130, 170, 200}) {
    for (sim::SensorSpec sensor : {sim::finger(), sim::ring()}) {
      sim::Person person(++seed);
      person.rhythm.rate_bpm = bpm;
      sensor.rate_hz = BeatFinder::kRateHz;
      sensor.polarity = Polarity::up;
      BeatFinder finder;
      for (const Frame& frame : sim::record(person, sensor, 40).frames) finder.push(frame.pulse[0]);
      // The pulse takes about 0.3 s from the heart to its peak at the sensor.
      const auto found =
          std::ranges::count_if(finder.finish(), [](double at) { return at >= 230 && at < 3830; });
      sim::Heart heart(person);
      double beats = 0;
      // NOLINTNEXTLINE(bugprone-float-loop-counter)
      for (double time_s = 0; time_s < 38; time_s = heart.next().time_s)
        beats += time_s >= 2 ? 1 : 0;
      EXPECT_NEAR(static_cast<double>(found), beats, 1) << bpm;
    }
  }
}

TEST(Beats, IncludeAFaintOneAndNoneInAPause) {
  sim::Draws draws(1, 0);
  const auto bump = [](double t, double width) { return std::exp(-t * t / (width * width)); };
  io::Recording recording = test::sampled(50, 40, [&](double t) {
    double value = 0.005 * draws.normal();
    for (int k = 0; k < 40; ++k) {
      const double size = k == 10 ? 0.25 : k >= 25 && k < 29 ? 0 : 1;
      const double since = t - k - 0.5 - 0.04 * std::sin(1.3 * k);
      value += size * (bump(since, since < 0 ? 0.08 : 0.14) + 0.45 * bump(since - 0.33, 0.1));
    }
    return value;
  });
  recording.info.polarity = Polarity::up;
  const Survey seen = survey_of(recording);
  EXPECT_EQ(seen.beats.size(), 36);
  EXPECT_EQ(beats_within(seen, 10.4, 10.6), 1);
  EXPECT_EQ(beats_within(seen, 25, 29), 0);
}

TEST(Beats, OfRealSlowHeartsAreCountedOnce) {
  REQUIRE_SHARED("data/cases");
  EXPECT_NEAR(static_cast<double>(survey_of("cases/slow-pulse-42bpm.csv").beats.size()), 64, 1);
  for (const auto& [name, bpm] : {std::pair{"cases/slow-pulse-42bpm.csv", 42},
                                  {"finger-young/y01.cap", 55},
                                  {"finger-young/y09.cap", 52},
                                  {"cinc2015/a315l.hea", 41}}) {
    const Survey seen = survey_of(name);
    EXPECT_NEAR(seen.heart_rate_bpm(seen.whole).value_or(0), bpm, 1.5) << name;
  }
}

TEST(Beats, OfARealFastHeartLeaveNoneOut) {
  REQUIRE_SHARED("data/cinc2015");
  const Survey seen = survey_of("cinc2015/f408s.hea");
  const double bpm = seen.heart_rate_bpm({100, 116}).value_or(0);
  EXPECT_GT(bpm, 140);
  EXPECT_NEAR(static_cast<double>(beats_within(seen, 100, 116)), bpm * 16 / 60, 2);
}

TEST(Beats, OfAShortRecordingSayHowMuchIsNeeded) {
  const auto of_length = [](double seconds) {
    return survey_of(sim::record(sim::Person(1), sim::finger(), seconds)).too_short();
  };
  EXPECT_TRUE(of_length(2).value_or("").ends_with("and 8 s are needed"));
  EXPECT_FALSE(of_length(8.1));
}

}  // namespace
}  // namespace samepulse::eval
