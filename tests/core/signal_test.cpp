#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>

#include "core/signal/pulse_stream.hpp"
#include "core/signal/segment_cleaner.hpp"
#include "eval/survey.hpp"
#include "sim/simulator.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using signal::Corruption;
constexpr double kTurn = 2 * std::numbers::pi;

std::map<std::int64_t, double> resample(double rate_hz,
                                        const std::vector<std::pair<double, double>>& samples) {
  signal::Resampler resampler(rate_hz);
  std::map<std::int64_t, double> cells;
  for (const auto& [time_s, value] : samples) {
    resampler.push(time_s, value, [&](std::int64_t cell, double mean) { cells[cell] = mean; });
  }
  return cells;
}

std::vector<double> values_of(const io::Recording& recording) {
  std::vector<double> values;
  values.reserve(recording.frames.size());
  for (const Frame& frame : recording.frames) values.push_back(frame.pulse[0]);
  return values;
}

eval::Track track_of(const io::Recording& recording) {
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  return track;
}

eval::Survey survey_of(const io::Recording& recording) {
  return eval::survey(track_of(recording));
}

TEST(Resampler, FollowsUnevenTimesAndBridgesMissingSamples) {
  const auto cells = resample(
      10, {{0, 0}, {0.07, 7}, {0.07, 99}, {0.02, 99}, {0.2, NAN}, {0.3, HUGE_VAL}, {0.55, 55}});
  ASSERT_EQ(cells.size(), 5U);
  for (const auto& [cell, mean] : cells)
    EXPECT_NEAR(mean, 10.0 * static_cast<double>(cell) + 5, 1e-9);
}

TEST(Resampler, NeverJoinsAcrossAHole) {
  const auto cells = resample(10, {{0, 1}, {0.25, 1}, {0.76, 5}, {1.05, 5}, {1e300, 7}});
  ASSERT_EQ(cells.size(), 4U);
  for (const auto& [cell, mean] : cells) EXPECT_NEAR(mean, cell < 2 ? 1 : 5, 1e-9);
  EXPECT_TRUE(cells.contains(8) && cells.contains(9));
}

TEST(Resampler, KeepsMainsHumFromAliasing) {
  std::vector<std::pair<double, double>> hum;
  for (const Frame& frame :
       test::sampled(1000, 1, [](double t) { return std::sin(kTurn * 60 * t); }).frames)
    hum.emplace_back(frame.time_s, frame.pulse[0]);
  for (const auto& cell : resample(64, hum)) EXPECT_LT(std::abs(cell.second), 0.07);
}

TEST(PulseCheck, NoiseAndFlatLinesAreNeverUnmistakable) {
  signal::PulseCheck check(64, 30);
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    EXPECT_FALSE(check.judge(values_of(test::noise(seed, seed % 2 == 0 ? 6 : 12))).unmistakable())
        << seed;
  }
  for (const double level : {0.0, 0.1, 2e6})
    EXPECT_EQ(check.judge(std::vector(512, level)).strength, 0);
  EXPECT_FALSE(
      check.judge(values_of(test::sampled(64, 8, [](double t) { return t < 4 ? 3.0 : 900.0; })))
          .unmistakable());
}

TEST(Survey, FindsEveryBeatAtAnyRateAndPolarity) {
  for (const double rate_hz : {25.0, 54.75, 1000.0}) {
    for (const double bpm : {42.0, 75.0, 175.0}) {
      sim::Person person(3);
      person.rhythm = {.rate_bpm = bpm};
      sim::SensorSpec sensor = sim::finger();
      sensor.rate_hz = rate_hz;
      sensor.polarity = bpm == 75 ? Polarity::down : Polarity::up;
      io::Recording recording = sim::record(person, sensor, 60);
      recording.info.polarity = Polarity::automatic;
      const eval::Survey survey = survey_of(recording);
      EXPECT_EQ(survey.choice.inverted, bpm == 75) << rate_hz << " " << bpm;
      EXPECT_NEAR(static_cast<double>(survey.beats.size()), bpm - 1, 3) << rate_hz;
      EXPECT_NEAR(survey.heart_rate_bpm({0, 60}).value_or(0), bpm, 1) << rate_hz;
    }
  }
}

TEST(Survey, NarrowPeaksBehindAHighPassPointUp) {
  const auto spike = [](double t) {
    const double phase = t - std::floor(t);
    return std::exp(-std::pow((phase - 0.3) / 0.07, 2)) -
           0.4 * std::exp(-std::pow((phase - 0.43) / 0.07, 2));
  };
  EXPECT_FALSE(survey_of(test::sampled(100, 30, spike)).choice.inverted);
  EXPECT_TRUE(
      survey_of(test::sampled(100, 30, [&](double t) { return -spike(t); })).choice.inverted);
}

TEST(Survey, ReportsHolesAndNoBeatsInNoise) {
  const eval::Survey holed =
      survey_of(sim::record(sim::Person(1), sim::ring(), 60, {{sim::Person(1), 30, 3}}));
  ASSERT_EQ(holed.holes.size(), 1U);
  EXPECT_NEAR(holed.holes[0].from_s, 30, 0.1);
  EXPECT_NEAR(holed.holes[0].to_s, 33, 0.1);
  EXPECT_NE(holed.beats.front().stretch, holed.beats.back().stretch);
  EXPECT_TRUE(survey_of(test::noise(0, 60)).beats.empty());
}

TEST(Survey, FindsTheBeatsThatTheGuardsStreamsFind) {
  const auto recording = sim::record(sim::Person(1), sim::ring(), 60, {{sim::Person(2), 30, 3}});
  const eval::Survey survey = survey_of(recording);
  std::vector<signal::Beat> streamed;
  signal::BeatStream beats;
  signal::PulseCheck check(signal::kBeatRateHz, 8);
  signal::PulseStream stream(recording.info.sensor(), check, [&](const auto& sample) {
    if (sample.starts_stretch) beats.reset();
    if (const auto beat = beats.push(sample.value)) streamed.push_back(*beat);
  });
  stream.choose(survey.choice);
  for (const Frame& frame : recording.frames) stream.push(frame);
  ASSERT_GT(streamed.size(), 40U);
  const auto found = eval::paper_beats(track_of(recording), survey);
  ASSERT_EQ(found.size(), streamed.size());
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    EXPECT_NEAR(found[i].beat.position, streamed[i].position, 1e-6);
    EXPECT_FLOAT_EQ(found[i].beat.shape[20], streamed[i].shape[20]);
  }
}

TEST(PulseStream, PicksTheChannelWithAPulseAndTurnsItUpright) {
  const auto pulse = sim::record(sim::Person(2), sim::finger(), 20);
  sim::Draws draws(1, 1);
  std::vector<signal::PulseSample> samples;
  signal::PulseCheck check(50, 8);
  signal::PulseStream stream({3, Polarity::automatic}, check,
                             [&](const signal::PulseSample& sample) { samples.push_back(sample); });
  for (const Frame& frame : pulse.frames)
    stream.push({frame.time_s, {draws.normal(), 1e6 - frame.pulse[0], NAN}});
  ASSERT_TRUE(stream.choice());
  EXPECT_EQ(stream.choice()->channel, 1U);
  EXPECT_TRUE(stream.choice()->inverted);
  EXPECT_EQ(std::ranges::count_if(samples, &signal::PulseSample::starts_stretch), 1);
  EXPECT_GT(samples.size(), 17U * 50);
}

TEST(SegmentCleaner, TellsCleanFromWeaklyAndHeavilyCorrupted) {
  signal::SegmentCleaner cleaner;
  const auto beat = [](double t) { return std::sin(kTurn * 1.1 * t); };
  const auto clean = cleaner.clean(values_of(test::sampled(60, 12, beat)), false);
  EXPECT_EQ(clean.corruption, Corruption::clean);
  EXPECT_NEAR(clean.score(), 0.2 + 0.4 * clean.relative_power + 0.4 * clean.template_match, 1e-12);

  const auto heavy =
      cleaner.clean(values_of(test::sampled(60, 12,
                                            [&](double t) {
                                              return t > 4 && t < 8 ? 5 * std::sin(kTurn * 0.55 * t)
                                                                    : 0.3 * beat(t);
                                            })),
                    false);
  EXPECT_EQ(heavy.corruption, Corruption::heavy);
  EXPECT_LT(heavy.score(), clean.score());
}

TEST(SegmentCleaner, RepairBringsDamagedBeatsCloserToTheTruth) {
  signal::SegmentCleaner cleaner;
  signal::BandPass filter(signal::kSegmentBand, 2, 60);
  signal::Cycles cycles(60, 12);
  signal::SplineBaseline baseline(cycles.capacity());
  const auto beat = [](double t) { return std::sin(kTurn * 0.9 * t); };
  cleaner.clean(values_of(test::sampled(60, 12, beat)), false);
  const std::vector truth(cleaner.wave().begin(), cleaner.wave().end());

  int weak = 0;
  double gain = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    sim::Draws draws(seed, 2);
    auto values = values_of(test::sampled(
        60, 12, [&](double t) { return beat(t) + (t > 3 && t < 9 ? 3 * draws.normal() : 0); }));
    if (cleaner.clean(values, false).corruption != Corruption::weak) continue;
    std::vector<double> scratch(120);
    filter.filter_both_ways(values, 120, scratch);
    cycles.find(values);
    baseline.remove(values, cycles.feet());
    ++weak;
    gain += signal::pearson(cleaner.wave(), truth) - signal::pearson(values, truth);
  }
  ASSERT_GE(weak, 5);
  EXPECT_GT(gain / weak, 0.01);
}

}  // namespace
}  // namespace samepulse
