#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/guard/methods.hpp"
#include "eval/survey.hpp"
#include "io/models/shipped.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"
#include "support/guarded.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using session::Reason;
using session::State;
using Events = std::vector<session::Event>;

const nn::Model& model() {
  return models::shipped(guard::kPaperKind);
}

Events follow(const io::Recording& recording, guard::PaperSettings settings = {}) {
  test::Guarded guarded(model(), recording.info.sensor(), settings);
  const std::size_t allocations = test::allocation_count();
  guarded.authenticator.log_in(recording.start_s());
  for (const Frame& frame : recording.frames) guarded.authenticator.push(frame);
  EXPECT_EQ(test::allocation_count(), allocations);
  return guarded.events;
}

io::Recording wearer(const std::optional<sim::HandOver>& hand_over = {}) {
  return sim::record(sim::Person(1), sim::ring(), 180, hand_over);
}

TEST(PaperGuard, EnrolsItsWearerAndLocksOnAStranger) {
  const Events events = follow(wearer({{sim::Person(2), 120}}));
  ASSERT_EQ(events.size(), 3U);
  EXPECT_EQ(events[1].state, State::trusted);
  EXPECT_EQ(events[2].reason, Reason::stranger);
  EXPECT_GT(events[2].time_s, 120);
  EXPECT_LT(events[2].time_s, 145);
}

TEST(PaperGuard, ASmallerBufferEnrolsSooner) {
  EXPECT_LT(follow(wearer(), {.buffer_beats = 15}).at(1).time_s + 20,
            follow(wearer()).at(1).time_s);
}

TEST(PaperGuard, GainLevelAndTimeOriginChangeNothing) {
  auto recording = wearer({{sim::Person(2), 120}});
  const Events plain = follow(recording);
  for (Frame& frame : recording.frames)
    frame = {frame.time_s + 1.7e9, {frame.pulse[0] * 1e-4 + 50}};
  const Events moved = follow(recording);
  ASSERT_EQ(moved.size(), plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i)
    EXPECT_NEAR(moved[i].time_s - 1.7e9, plain[i].time_s, 0.05);
}

TEST(PaperGuard, NoiseAndFlatLinesNeverEnrol) {
  for (std::uint64_t seed = 0; seed < 9; ++seed)
    EXPECT_EQ(follow(test::noise(seed, 200)).at(1).state, State::locked);
  EXPECT_EQ(follow(test::sampled(64, 30, [](double) { return 7.0; })).at(1).reason,
            Reason::no_signal);
}

TEST(PaperGuard, AFlatLineOrMissingSamplesLockWithinTenSeconds) {
  for (const double filler : {1234.0, std::nan("")}) {
    auto recording = wearer();
    for (Frame& frame : recording.frames)
      frame.pulse[0] = frame.time_s > 100 ? filler : frame.pulse[0];
    const Events events = follow(recording);
    EXPECT_EQ(events.back().state, State::locked);
    EXPECT_GT(events.back().time_s, 100);
    EXPECT_LT(events.back().time_s, 110);
  }
}

TEST(PaperGuard, GapsAndClockStepsAreNeverJoined) {
  auto stepped = wearer();
  std::ranges::find_if(stepped.frames, [](const Frame& frame) {
    return frame.time_s > 100;
  })->clock_stepped = true;
  for (const auto& recording : {wearer({{sim::Person(1), 100, 0.8}}), stepped}) {
    const Events events = follow(recording);
    ASSERT_GE(events.size(), 4U);
    EXPECT_EQ(events[2].reason, Reason::hole);
    EXPECT_EQ(events[3].reason, Reason::recognised);
  }
}

TEST(PaperGuard, AHandOverWhileEnrollingEnrolsNobody) {
  const Events events = follow(wearer({{sim::Person(2), 20, 3}}));
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[1].state, State::locked);
}

TEST(BeatTemplate, LearnsEveryMWindowsUpToItsBound) {
  const eval::Track track(*sim::open_sensor(sim::Person(1), sim::ring(), 60));
  std::vector<signal::Beat> beats;
  for (const auto& beat : eval::paper_beats(track, eval::survey(track))) beats.push_back(beat.beat);
  guard::BeatTemplate wearer(
      model(), {.buffer_beats = 20, .window_beats = 5, .update_every = 2, .template_beats = 35});
  wearer.enrol(std::span(beats).first(20));
  for (const std::size_t size : {20, 30, 30, 35, 35, 35}) {
    wearer.learn(std::span(beats).last(5));
    EXPECT_EQ(wearer.size(), size);
  }
  EXPECT_THROW(guard::BeatTemplate(model(), {.buffer_beats = 60, .template_beats = 59}),
               std::invalid_argument);
}

TEST(BeatTemplate, FollowsAsItVotesAndLearns) {
  const auto recording = sim::record(sim::Person(1), sim::ring(), 600, {{sim::Person(2), 400, 0}});
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  std::vector<signal::Beat> beats;
  for (const auto& beat : eval::paper_beats(track, eval::survey(track))) beats.push_back(beat.beat);
  for (const std::size_t every : {0, 1, 3}) {
    const guard::PaperSettings settings{.vote_threshold = 0.9, .update_every = every};
    guard::BeatTemplate slow(model(), settings);
    guard::BeatTemplate quick(model(), settings);
    slow.enrol(std::span(beats).first(60));
    quick.enrol(std::span(beats).first(60));
    std::set<bool> outcomes;
    for (std::size_t first = 60; first + 10 <= beats.size(); first += 10) {
      const auto window = std::span(beats).subspan(first, 10);
      const bool passed = slow.vote(window).passed;
      if (passed) slow.learn(window);
      EXPECT_EQ(quick.follow(window), passed) << first;
      EXPECT_EQ(quick.size(), slow.size());
      outcomes.insert(passed);
    }
    EXPECT_EQ(outcomes.size(), 2U);
  }
}

TEST(LocalOutlierFactor, ItsCeilingIsNeverBelowIt) {
  sim::Draws draws(1, 1);
  const std::vector<std::function<double()>> kinds{
      [&] { return draws.normal(); }, [&] { return std::round(draws.normal()); },
      [&] { return std::exp(4 * draws.normal()); },
      [&] { return draws.normal() > 2 ? 1e30 : draws.normal(); }};
  for (const auto& kind : kinds) {
    guard::LocalOutlierFactor exact(3, 100, 10);
    guard::LocalOutlierFactor bounded(3, 100, 10);
    for (int i = 0; i < 1000; ++i) {
      std::array<float, 3> point{};
      for (float& value : point) value = static_cast<float>(kind());
      if (i > 1) {
        EXPECT_FALSE(bounded.ceiling_on_factor(point) < exact.factor(point)) << i;
      }
      exact.add(point);
      bounded.add(point);
    }
  }
}

}  // namespace
}  // namespace samepulse
