#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/database.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

void set_failures(World& world, const Party& party, std::int64_t count) {
  service::Database(world.database())
      .run("UPDATE devices SET failures = ? WHERE id = ?", {count, party.id});
  world.restart();
}

/// A stranger's band, whose match against `root` has just begun.
Party& stranger_on_trial(World& world, const Party& root) {
  Party& band = world.wearable("Band", kStranger);
  world.pass(3);
  world.ask("POST", "/api/vouch", world.owner, fmt::format(R"({{"token":{}}})", root.id));
  return band;
}

TEST(Service, AFailureIsOnDiskBeforeTheFirstLookAndSurvivesACrashThoughTrustDoesNot) {
  World world;
  Party& root = trusted_root(world);
  Party& band = stranger_on_trial(world, root);
  world.pass(5.8);
  world.restart();
  world.reconnect(root);
  world.pass(30);
  EXPECT_EQ(world.device(band).integer("failures"), 1);
  EXPECT_EQ(world.state(root), "locked");
}

TEST(Service, SpoilingTheSignalHalfwayEarnsNoFreeTry) {
  for (const bool disconnects : {false, true}) {
    World world;
    Party& root = trusted_root(world);
    Party& band = stranger_on_trial(world, root);
    world.pass(8);
    disconnects ? world.reconnect(band) : band.say(R"({"type":"off"})");
    world.pass(1);
    EXPECT_THAT(decisions(band), ElementsAre("retry"));
    EXPECT_EQ(world.device(band).integer("failures"), 1);
  }
}

TEST(Service, FiveFailuresBringAWaitThatARestartDoesNotEnd) {
  World world;
  Party& root = trusted_root(world);
  Party& band = world.wearable("Band", kStranger);
  world.pass(3);
  for (int i = 0; i < 5; ++i) ASSERT_EQ(vouch(world, root, band), 200);
  EXPECT_EQ(vouch(world, root, band), 429);
  world.restart();
  EXPECT_NEAR(world.device(band).number("wait_s"), 30, 1);
  world.pass(30);
  EXPECT_EQ(world.device(band).number("wait_s"), 0);
}

TEST(Service, RetriesThatWereNeverCountedAreLimitedToo) {
  World world;
  Party& root = trusted_root(world);
  Party& mute = world.wearable("Mute", kStranger);
  mute.signal = {};
  for (int i = 0; i < 6; ++i) ASSERT_EQ(vouch(world, root, mute), 200);
  EXPECT_EQ(vouch(world, root, mute), 429);
  EXPECT_EQ(world.device(mute).integer("failures"), 0);
}

TEST(Service, FiftyFailuresDisableUntilItIsPairedAgain) {
  World world;
  Party& band = world.wearable("Band", kStranger);
  set_failures(world, band, 49);
  Party& root = trusted_root(world);
  world.reconnect(band);
  world.pass(3);
  ASSERT_EQ(vouch(world, root, band), 200);
  EXPECT_TRUE(world.device(band).flag("disabled"));

  EXPECT_EQ(vouch(world, root, band), 409);
  EXPECT_THAT(band.texts("error", "message"), ElementsAre(HasSubstr("pair this wearable again")));
  EXPECT_THAT(states(band), Each("locked"));

  Party& again = world.wearable("Band", kOwner);
  world.pass(3);
  EXPECT_EQ(band.close_code, net::Close::bad_credential);
  vouch(world, root, again);
  EXPECT_THAT(decisions(again), ElementsAre("accept"));
}

TEST(Service, NoMatchIsMadeWhileItsFailureCannotBeRecorded) {
  World world;
  Party& root = trusted_root(world);
  Party& ring = world.wearable("Ring", kOwner);
  world.pass(3);
  service::Database(world.database())
      .run_script(
          "CREATE TRIGGER broken BEFORE UPDATE ON devices BEGIN SELECT RAISE(FAIL, 'disk full'); "
          "END");
  vouch(world, root, ring);
  world.pass(30);
  EXPECT_THAT(decisions(ring), ElementsAre("retry"));
  EXPECT_THAT(states(ring), ElementsAre("locked"));
}

TEST(Service, AWearableThatNobodyWearsIsNotCountedAgainst) {
  World world;
  Party& root = trusted_root(world);
  Party& idle = world.wearable("Idle", kOwner, {}, sim::HandOver{});
  world.pass(12);
  vouch(world, root, idle);
  EXPECT_THAT(decisions(idle), ElementsAre("retry"));
  EXPECT_EQ(world.device(idle).integer("failures"), 0);
}

TEST(Service, APhoneThatHasFailedTooOftenCannotAllowOrCancelVouching) {
  World world;
  Party& phone = world.phone();
  const auto status = [&] {
    return world.ask("POST", "/api/vouch", phone.credential, R"({"token":1})");
  };
  EXPECT_THAT(status().body, HasSubstr("turned off"));
  set_failures(world, phone, 50);
  EXPECT_THAT(status().body, HasSubstr("pair this phone again"));
  EXPECT_THAT(world.ask("DELETE", "/api/vouch/1", phone.credential).body,
              HasSubstr("pair this phone again"));
}

}  // namespace
}  // namespace samepulse::service_test
