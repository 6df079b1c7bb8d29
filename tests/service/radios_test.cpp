// Wearables that save their batteries, and that have more channels than a pulse.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/notices.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Service, BatchesKeepASessionFromItsEnrolmentOnAndAreAskedToStopOnlyForAMatch) {
  World world;
  Party& ring = world.wearable("Ring", kOwner, {0.02, 0.2, 3, 0.001});
  ring.batch_s = kLongestBatchS;
  Party& phone = world.phone();
  world.pass(3);
  EXPECT_TRUE(ring.prompt) << "it has asked for a match";
  world.look(phone);
  EXPECT_FALSE(ring.prompt);
  EXPECT_EQ(world.state(ring), "enrolling");
  world.pass(200);
  EXPECT_THAT(states(ring), ElementsAre("locked", "enrolling", "trusted")) << world.log;
  EXPECT_EQ(ring.count("refused"), 0);
}

TEST(Service, AsksForLightAfterAnAcceptUntilTheGuardHasAWindow) {
  int early_accepts = 0;
  for (int wait_s = 15; wait_s < 35; wait_s += 2) {
    World world;
    Party& root = trusted_root(world);
    Party& ring = world.wearable("Ring", kOwner);
    world.pass(wait_s);
    const double asked_s = world.now_s;
    vouch(world, root, ring);
    if (world.now_s - asked_s > 7) continue;
    ++early_accepts;
    ASSERT_THAT(decisions(ring), ElementsAre("accept"));
    world.pass(0.3);
    EXPECT_TRUE(ring.prompt);
    world.pass(4);
    EXPECT_FALSE(ring.prompt);
  }
  EXPECT_GT(early_accepts, 0);
}

TEST(Service, AChangeFromAStreamToBatchesCostsOneDoubt) {
  World world;
  Party& ring = trusted_root(world);
  ring.batch_s = kLongestBatchS;
  world.pass(90);
  EXPECT_THAT(states(ring), ElementsAre("locked", "enrolling", "trusted", "doubt", "trusted"));
}

TEST(Service, AMatchTakesNoLateSamplesFromEitherSide) {
  for (const bool token_is_late : {false, true}) {
    World world;
    Party& root = trusted_root(world);
    Party& ring = world.wearable("Ring", kOwner);
    Party& late = token_is_late ? root : ring;
    late.batch_s = 5;
    late.heeds_pace = false;
    world.pass(15);
    vouch(world, root, ring);
    EXPECT_THAT(decisions(ring), ElementsAre("retry"));
    EXPECT_EQ(world.state(root), "trusted") << "the guard takes them";
    late.heeds_pace = true;
    world.pass(5);
    vouch(world, root, ring);
    EXPECT_THAT(decisions(ring), ElementsAre("retry", "accept")) << world.log;
  }
}

TEST(Service, EveryChannelOfARowComesThroughTheProtocol) {
  const Sensor sensor{2, Polarity::down, {true, true, true, true}, 15};
  const Sensor heard =
      service::read_hello(Fields(service::notice::hello({sensor})), service::kProtocol).sensor;
  EXPECT_EQ(heard.others, sensor.others);
  EXPECT_EQ(heard.longest_pause_s, 15);
  const Frame paused{
      .time_s = 1, .pulse = {NAN, 7}, .motion = {0.5, -0.25, 1}, .contact = {2.5, 33, 1}};
  const Frame frame =
      service::read_samples(Fields(service::notice::samples({&paused, 1}, sensor)), heard).at(0);
  EXPECT_TRUE(std::isnan(frame.pulse[0]));
  EXPECT_EQ(frame.pulse[1], 7);
  EXPECT_EQ(frame.motion, paused.motion);
  EXPECT_EQ(frame.contact.conductance, 2.5);
  EXPECT_EQ(frame.contact.temperature, 33);
  EXPECT_EQ(frame.contact.on_skin, 1);
}

io::Recording band_with_a_battery(const std::optional<sim::HandOver>& hand_over = {}) {
  sim::SensorSpec band = sim::band();
  band.others = {.motion = true, .conductance = true, .temperature = true};
  band.pauses = {.first_s = 90, .length_s = 15, .between_s = 15};
  return sim::record(sim::Person(kOwner), band, 240, hand_over);
}

TEST(Service, DeclaredPausesKeepASessionAndContactEndsIt) {
  World world;
  Party& band =
      world.wearable("Band", band_with_a_battery({{.to = {}, .at_s = 200, .handled_s = 10}}));
  world.unlock(band);
  world.pass(195 - world.now_s);
  EXPECT_THAT(states(band), ElementsAre("locked", "enrolling", "trusted")) << world.log;
  world.pass(10);
  EXPECT_EQ(world.device(band).text("code"), "off_skin") << world.log;
  world.pass(25);
  EXPECT_EQ(world.state(band), "locked") << world.log;
}

TEST(Service, APauseThatIsDeclaredLongerThanThePolicyAllowsIsAHole) {
  for (const double allowed_s : {15, 5}) {
    World world;
    world.longest_pause_s = allowed_s;
    world.restart();
    Party& band = world.wearable("Band", band_with_a_battery());
    world.unlock(band);
    world.pass(103 - world.now_s);
    EXPECT_EQ(world.state(band) == "trusted", allowed_s == 15) << world.log;
  }
}

TEST(Service, AFlagOfOffLocksThoughItsSampleIsRefused) {
  sim::SensorSpec spec = sim::ring();
  spec.others = {.on_skin = true};
  World world;
  Party& ring = world.wearable("Ring", sim::record(sim::Person(kOwner), spec, 120));
  world.unlock(ring);
  ASSERT_EQ(world.state(ring), "trusted");
  Frame repeated = ring.signal.frames[ring.sent - 1];
  repeated.contact.on_skin = 0;
  ring.say(service::notice::samples({&repeated, 1}, ring.signal.info.sensor()));
  world.pass(1);
  EXPECT_EQ(world.device(ring).text("code"), "contact_lost") << world.log;
}

TEST(Service, APauseMustBeBoundedAndCoveredByAnotherChannel) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  for (const auto& [fields, why] : {std::pair{R"("longest_pause":15)", "motion or contact"},
                                    {R"("longest_pause":31,"motion":true)", "from 0 to 30"},
                                    {R"("longest_pause":-1,"motion":true)", "from 0 to 30"},
                                    {R"("longest_pause":"15","motion":true)", "a number"}}) {
    world.reconnect(ring, fmt::format(R"({{"type":"hello","protocol":1,{}}})", fields));
    world.pass(0.1);
    EXPECT_THAT(ring.close_reason, HasSubstr(why));
  }
}

}  // namespace
}  // namespace samepulse::service_test
