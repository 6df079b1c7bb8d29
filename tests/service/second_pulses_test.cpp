#include "service/second_pulses.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Another heart with the owner's shape of pulse, so that only a second pulse can tell.
sim::HandOver to_a_double(double at_s) {
  sim::Person twin(kStranger);
  twin.shape = sim::Person(kOwner).shape;
  twin.rhythm = sim::Person(kOwner).rhythm;
  return {twin, at_s};
}

TEST(Service, TwoWearablesWitnessEachOtherWithNoTapAndLearnNothingOfIt) {
  World world;
  Party& kept = world.wearable("Kept", kOwner, {0.02, 0.2, 3, 0.001});
  Party& taken = world.wearable("Taken", kOwner, {0.02, 0.2, -3}, to_a_double(150));
  Party& app = world.app();
  kept.batch_s = kLongestBatchS;
  taken.batch_s = 7;
  world.unlock(kept);
  world.pass(150 - world.now_s);
  for (const Party* ring : {&kept, &taken})
    EXPECT_THAT(states(*ring), ElementsAre("locked", "enrolling", "trusted")) << world.log;
  world.pass(90);
  EXPECT_EQ(world.state(taken), "locked") << world.log;
  EXPECT_THAT(app.heard, Contains(HasSubstr("second_differs")));
  for (const Party* ring : {&kept, &taken}) {
    for (const char* secret : {"score", "values", "second", "reason"})
      EXPECT_THAT(ring->heard, Each(Not(HasSubstr(secret))));
  }
}

TEST(Service, AWearableWhoseClockIsOneWayOrUncertainIsComparedWithNone) {
  for (const bool one_way : {true, false}) {
    World world;
    Party& kept = world.wearable("Kept", kOwner);
    Party& other = world.wearable("Other", kOwner, {.one_way = one_way}, to_a_double(250));
    world.unlock(kept);
    if (!one_way) other.network = {0.2, 0.3};
    world.pass(350 - world.now_s);
    EXPECT_THAT(states(kept), ElementsAre("locked", "enrolling", "trusted")) << world.log;
    EXPECT_EQ(world.state(other), "trusted") << world.log;
  }
}

TEST(Service, EachOfManyWearablesHasASecondPulse) {
  for (const std::size_t count : {std::size_t{3}, service::SecondPulses::kMostFullyLinked + 1}) {
    World world;
    Party& first = world.wearable("First", kOwner);
    for (std::size_t i = 2; i < count; ++i) world.wearable(fmt::format("Ring {}", i), kOwner);
    Party& last = world.wearable("Last", kOwner, {}, to_a_double(80));
    world.unlock(first);
    world.pass(80 - world.now_s);
    ASSERT_EQ(world.state(last), "trusted");
    world.pass(90);
    EXPECT_EQ(world.device(last).text("code"), "second_differs") << world.log;
  }
}

}  // namespace
}  // namespace samepulse::service_test
