#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ElementsAre;

std::vector<session::State> told(const World& world) {
  std::vector<session::State> states;
  states.reserve(world.changes.size());
  for (const auto& change : world.changes) states.push_back(change.second.state);
  return states;
}

TEST(Desktop, APasswordKeepsTheDesktopOpenAndUnlocksNoWearable) {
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

TEST(Desktop, ItWaitsBrieflyForASignalAndLocksOnEveryLossOfIt) {
  using enum session::State;
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  for (Frame& frame : ring.signal.frames) {
    if (frame.time_s < 31) frame.pulse[0] = 7;
  }
  for (const auto& lose : std::vector<std::function<void()>>{
           [] {}, [&] { ring.say(R"({"type":"off"})"); }, [&] { world.reconnect(ring); },
           [&] { world.service->desktop_locked(); }}) {
    world.service->desktop_unlocked("Ring");
    world.pass(world.now_s < 30 ? 31 : 3);
    lose();
    world.pass(28);
    EXPECT_EQ(told(world).back(), locked);
  }
  world.pass(60);
  EXPECT_THAT(told(world), ElementsAre(enrolling, locked, enrolling, locked, enrolling, locked,
                                       enrolling, locked));
}

TEST(Desktop, AfterAMatchTheWearablesOwnGuardKeepsIt) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.service->desktop_unlocked("Ring");
  world.unlock(ring);
  world.changes.clear();
  ring.say(R"({"type":"off"})");
  world.pass(1);
  EXPECT_THAT(told(world), ElementsAre(session::State::locked));
}

TEST(Desktop, ARejectLocksWhatAPasswordOpened) {
  for (const double enrolled_s : {0, 40}) {
    World world;
    Party& ring = world.wearable("Ring", kStranger);
    Party& phone = world.phone();
    world.service->desktop_unlocked("Ring");
    world.pass(3 + enrolled_s);
    world.look(phone);
    ASSERT_THAT(decisions(ring), ElementsAre("reject"));
    EXPECT_EQ(world.changes.back().second.reason, session::Reason::not_matched);
    EXPECT_THAT(states(ring), ElementsAre("locked"));
  }
}

TEST(Desktop, ItsOwnLockAndUnlockLeaveAMatchedSessionAlone) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.unlock(ring);
  world.changes.clear();
  world.service->desktop_unlocked("Ring");
  world.pass(5);
  world.service->desktop_locked();
  world.pass(200);
  EXPECT_THAT(told(world), testing::IsEmpty());
  EXPECT_EQ(world.device(ring).text("opened_by"), "match");
}

TEST(Desktop, LocksWhenItsWearableIsRevokedOrIsNotPaired) {
  using enum session::State;
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.service->desktop_unlocked("Ring");
  world.pass(3);
  world.ask("DELETE", fmt::format("/api/devices/{}", ring.id), world.owner);
  world.service->desktop_unlocked("Ring");
  world.pass(31);
  EXPECT_THAT(told(world), ElementsAre(enrolling, locked, enrolling, locked));
  EXPECT_EQ(world.changes.back().first, "Ring");
}

}  // namespace
}  // namespace samepulse::service_test
