#include <gtest/gtest.h>

#include "library/samples.hpp"
#include "support/allocations.hpp"

namespace samepulse {
namespace {

using sim::Person;
using test::events_of;
using test::Samples;

Samples ring_of(double duration_s, const std::optional<sim::HandOver>& hand_over = {}) {
  return Samples(sim::record(Person(1), sim::ring(), duration_s, hand_over));
}

/// Two wearables of one owner, logged in at 0.
struct Pair {
  explicit Pair(const std::optional<sim::HandOver>& hand_over = {})
      : ring_samples(ring_of(300, hand_over)),
        finger_samples(sim::record(Person(1), sim::finger(), 300)) {
    ring->log_in(0);
    finger->log_in(0);
  }

  void wear(int from_s, int to_s, int batch_s = 1) {
    for (int now_s = from_s + 1; now_s <= to_s; ++now_s) {
      if (ring && now_s % batch_s == 0) ring_samples.wear_between(*ring, now_s - batch_s, now_s);
      if (finger) finger_samples.wear_between(*finger, now_s - 1, now_s);
      if (ring) ring->advance(now_s);
      if (finger) finger->advance(now_s);
    }
  }

  Samples ring_samples;
  Samples finger_samples;
  std::optional<Guard> ring{std::in_place};
  std::optional<Guard> finger{Wearer()};
};

TEST(Witnesses, ShowTheShapeAndSayNothingOnceLocked) {
  const Samples ring = ring_of(300, {{Person(2), 100}});
  Guard guard;
  guard.log_in(0);
  ring.wear_between(guard, 0, 100);
  const Witnesses owner = guard.witnesses();
  EXPECT_GT(owner.quality, 0.5);
  EXPECT_GT(owner.score, 0);
  EXPECT_LT(owner.suspicion, 0.1);
  EXPECT_EQ(owner.motion, SAMEPULSE_WEAR_UNKNOWN);
  EXPECT_TRUE(std::isnan(owner.second_score));

  for (int now_s = 100; guard.state() == SAMEPULSE_TRUSTED && now_s < 300; ++now_s)
    ring.wear_between(guard, now_s, now_s + 1);
  EXPECT_LT(guard.witnesses().score, 0);
  EXPECT_GT(guard.witnesses().suspicion, owner.suspicion);
  guard.log_out(300);
  EXPECT_TRUE(std::isnan(guard.witnesses().suspicion));
}

TEST(Witnesses, FitAShorterOrALongerStruct) {
  struct {
    Witnesses known{};
    double behind = 7;
  } padded;
  padded.known.second_time_s = 7;
  samepulse_get_witnesses_sized(nullptr, &padded.known, offsetof(Witnesses, second_time_s));
  EXPECT_TRUE(std::isnan(padded.known.second_score));
  EXPECT_EQ(padded.known.second_time_s, 7);
  samepulse_get_witnesses_sized(nullptr, &padded.known, sizeof padded);
  EXPECT_TRUE(std::isnan(padded.known.second_time_s));
  EXPECT_EQ(padded.behind, 0);
}

TEST(GuardSecurity, AStricterLevelLocksSoonerAndTheMatchsLevelChangesNothing) {
  const Samples ring = ring_of(400, {{Person(2), 100}});
  const auto lock_s = [&](samepulse_security Options::* which, samepulse_security level) {
    Options options;
    options.*which = level;
    Guard guard(options);
    guard.log_in(0);
    ring.wear_between(guard, 0, 400);
    return events_of(guard).back().time_s;
  };
  const double usual_s = lock_s(&Options::guard_security, SAMEPULSE_SECURITY_STANDARD);
  EXPECT_LT(lock_s(&Options::guard_security, SAMEPULSE_SECURITY_STRICT), usual_s);
  EXPECT_GT(lock_s(&Options::guard_security, SAMEPULSE_SECURITY_CONVENIENT), usual_s);
  EXPECT_EQ(lock_s(&Options::security, SAMEPULSE_SECURITY_STRICT), usual_s);
}

TEST(Link, TwoWearablesAgreeAndNothingAllocates) {
  Pair pair;
  const Link link(*pair.ring, *pair.finger);
  ASSERT_TRUE(link);
  const auto allocations = test::allocation_count();
  pair.wear(0, 200);
  const Witnesses said = pair.ring->witnesses();
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_GT(said.second_score, 3);
  EXPECT_NEAR(said.second_time_s, 190, 11);
  EXPECT_EQ(pair.finger->witnesses().second_score, said.second_score);
  EXPECT_EQ(pair.ring->state(), SAMEPULSE_TRUSTED);
}

TEST(Link, AStrangerWhoWasEnrolledIsFoundOut) {
  Pair pair({{Person(2), 0}});
  const Link link(*pair.ring, *pair.finger);
  const auto allocations = test::allocation_count();
  pair.wear(0, 300);
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_EQ(pair.ring->state(), SAMEPULSE_LOCKED);
  EXPECT_TRUE(std::ranges::any_of(events_of(*pair.ring), [](const Event& event) {
    return event.reason == SAMEPULSE_REASON_DIFFERENT_PULSE;
  }));
}

TEST(Link, ItOrEitherEngineMayGoFirst) {
  for (int first = 0; first < 3; ++first) {
    Pair pair;
    std::optional<Link> link(std::in_place, *pair.ring, *pair.finger);
    pair.wear(0, 60);
    const auto allocations = test::allocation_count();
    if (first == 0) link.reset();
    if (first == 1) pair.ring.reset();
    if (first == 2) pair.finger.reset();
    pair.wear(60, 120);
    EXPECT_EQ(test::allocation_count(), allocations);
    const Guard& left = pair.ring ? *pair.ring : *pair.finger;
    EXPECT_EQ(left.state(), SAMEPULSE_TRUSTED);
    EXPECT_FALSE(left.witnesses().second_time_s > 60);
    pair.ring.reset();
    pair.finger.reset();
  }
}

TEST(Link, TakesTwoEnginesAndOpensNeither) {
  Pair pair;
  EXPECT_EQ(Link(*pair.ring, *pair.ring).status(), SAMEPULSE_INVALID_ARGUMENT);
  Options damaged;
  damaged.wearable.channels = 0;
  Guard none(damaged);
  EXPECT_FALSE(Link(*pair.ring, none));
  samepulse_destroy_link(nullptr);

  const Link link(*pair.ring, *pair.finger);
  pair.wear(0, 60);
  pair.ring->log_out(60);
  pair.wear(60, 200);
  EXPECT_EQ(pair.ring->state(), SAMEPULSE_LOCKED);
  EXPECT_EQ(pair.finger->state(), SAMEPULSE_TRUSTED);
}

TEST(Radios, BatchesTenSecondsApartCostNeitherTheSessionNorTheSecondPulse) {
  Pair pair;
  const Link link(*pair.ring, *pair.finger);
  const auto allocations = test::allocation_count();
  for (int now_s = 0; now_s < 290; now_s += 10) {
    pair.wear(now_s, now_s + 10, 10);
    ASSERT_NE(pair.ring->state(), SAMEPULSE_LOCKED) << now_s;
    EXPECT_TRUE(now_s < 40 || pair.ring->state() == SAMEPULSE_TRUSTED) << now_s;
  }
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_GT(pair.ring->witnesses().second_time_s, 260);
  pair.ring->advance(302);
  EXPECT_EQ(pair.ring->state(), SAMEPULSE_LOCKED);
}

TEST(Batteries, OnlyPausesThatWereDeclaredKeepTheSession) {
  sim::SensorSpec band = sim::band();
  band.others = {.motion = true, .conductance = true, .temperature = true};
  band.pauses = {.first_s = 15, .length_s = 15};
  const io::Recording recording = sim::record(Person(1), band, 610);
  for (const double declared_s : {15.0, 2.0, 0.0}) {
    Options options = test::band_options();
    options.longest_pause_s = declared_s;
    Guard guard(options);
    guard.log_in(0);
    const auto allocations = test::allocation_count();
    for (const Frame& frame : recording.frames) {
      test::push_band(guard, frame);
      guard.advance(frame.time_s);
    }
    EXPECT_EQ(test::allocation_count(), allocations);
    EXPECT_EQ(guard.state(), declared_s == 15 ? SAMEPULSE_TRUSTED : SAMEPULSE_LOCKED) << declared_s;
  }
}

}  // namespace
}  // namespace samepulse
