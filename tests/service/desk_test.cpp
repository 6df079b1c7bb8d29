#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ElementsAre;

std::vector<session::State> told(const World& world) {
  std::vector<session::State> states;
  states.reserve(world.changes.size());
  for (const auto& change : world.changes) states.push_back(change.second);
  return states;
}

TEST(Desk, APasswordKeepsTheDesktopOpenAndUnlocksNoWearable) {
  using enum session::State;
  World world;
  Party& ring = world.wearable("Ring", kStranger, {}, sim::HandOver{sim::Person(3), 50, 1});
  Party& other = world.wearable("Other", kStranger);
  world.ask("POST", "/api/settings", world.owner, R"({"vouching":true})");
  world.service->desktop_unlocked("Ring");
  world.pass(45);
  EXPECT_THAT(told(world), ElementsAre(enrolling, trusted));
  EXPECT_EQ(world.state(ring), "locked");
  EXPECT_EQ(vouch(world, ring, other), 409);
  world.pass(120);
  EXPECT_THAT(told(world), ElementsAre(enrolling, trusted, doubt, locked));
  EXPECT_THAT(states(ring), ElementsAre("locked"));
}

TEST(Desk, ItWaitsBrieflyForASignalAndLocksOnEveryLossOfIt) {
  using enum session::State;
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  for (Frame& frame : ring.signal.frames) {
    if (frame.time_s < 55) frame.pulse[0] = 7;
  }
  for (const auto& lose : std::vector<std::function<void()>>{
           [] {}, [&] { ring.say(R"({"type":"off"})"); }, [&] { world.reconnect(ring); },
           [&] { world.service->desktop_locked(); }}) {
    world.service->desktop_unlocked("Ring");
    world.pass(world.now_s < 60 ? 31 : 3);
    lose();
    world.pass(0.2);
  }
  world.pass(60);
  EXPECT_THAT(told(world), ElementsAre(locked, enrolling, locked, enrolling, locked, enrolling));
}

TEST(Desk, AfterAMatchTheWearablesOwnGuardKeepsIt) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.service->desktop_unlocked("Ring");
  world.unlock(ring);
  world.changes.clear();
  ring.say(R"({"type":"off"})");
  world.pass(1);
  EXPECT_THAT(told(world), ElementsAre(session::State::locked));
}

}  // namespace
}  // namespace samepulse::service_test
