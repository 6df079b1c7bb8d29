#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/notices.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Service, OneLookUnlocksTheOwnersWearablesAndAHandOverLocks) {
  World world;
  Party& ring = world.wearable("Ring", kOwner, {}, sim::HandOver{sim::Person(kStranger), 90, 1});
  Party& earphone = world.wearable("Earphone", kOwner);
  Party& band = world.wearable("Band", kStranger);
  Party& phone = world.phone();
  Party& app = world.app();
  Party& dashboard = world.dashboard();
  dashboard.say(fmt::format(R"({{"type":"watch","ids":[{}]}})", ring.id));
  world.pass(3);
  world.look(phone);
  EXPECT_THAT(decisions(ring), ElementsAre("accept"));
  EXPECT_THAT(decisions(earphone), ElementsAre("accept"));
  EXPECT_THAT(decisions(band), ElementsAre("reject"));
  EXPECT_THAT(phone.texts("result", "name"),
              testing::UnorderedElementsAre("Ring", "Earphone", "Band"));
  EXPECT_EQ(world.device(ring).integer("failures"), 0);
  EXPECT_EQ(world.device(band).integer("failures"), 1);

  world.pass(130 - world.now_s);
  EXPECT_THAT(states(ring), ElementsAre("locked", "enrolling", "trusted", "doubt", "locked"));
  EXPECT_THAT(states(earphone), ElementsAre("locked", "enrolling", "trusted"));
  EXPECT_THAT(states(band), ElementsAre("locked"));
  EXPECT_THAT(app.heard, Contains(testing::AllOf(HasSubstr(R"("name":"Ring")"),
                                                 HasSubstr(R"("state":"doubt")"))));
  EXPECT_THAT(dashboard.texts("wave", "quality"), Contains("clear"));
  EXPECT_THAT(world.ask("GET", "/api/history", world.owner).body, HasSubstr(R"("event":"reject")"));

  for (const Party* party : {&ring, &band, &phone, &app}) {
    EXPECT_THAT(party->heard, Each(Not(HasSubstr("score"))));
    EXPECT_THAT(party->heard, Each(Not(HasSubstr("values"))));
  }
  EXPECT_THAT(band.heard, Each(Not(HasSubstr("reason"))));
}

TEST(Service, ALookInDoubtRestoresTrustWithNoRequestFromTheWearable) {
  World world;
  // Its template is another's, so only a match can end the doubt.
  Party& ring = world.wearable("Ring", 3, {}, sim::HandOver{sim::Person(kOwner), 60, 1});
  world.unlock(ring, 3);
  Party& phone = world.phone(std::nullopt);
  ASSERT_TRUE(world.pass_until([&] { return world.state(ring) == "doubt"; }));
  world.pass(0.1);
  EXPECT_TRUE(world.device(ring).flag("asks"));
  world.look(phone);
  world.pass(60);
  EXPECT_THAT(states(ring), ElementsAre("locked", "enrolling", "trusted", "doubt", "trusted"));
}

TEST(Service, TheCameraStartsOnlyForARequestAndGivesUpWithoutAFace) {
  World world;
  Party& phone = world.phone();
  phone.faces.reset();
  world.tap(phone);
  EXPECT_THAT(phone.texts("error", "message"), ElementsAre("no wearable asks to be unlocked"));
  Party& ring = world.wearable("Ring", kOwner);
  world.pass(121);
  world.tap(phone);
  EXPECT_EQ(phone.count("looking"), 0) << "the request has lapsed";

  ring.say(kUnlock);
  world.pass(0.1);
  world.tap(phone);
  phone.say(R"({"type":"advice","now":"too_dark"})");
  world.pass(21);
  EXPECT_THAT(phone.texts("progress", "advice").back(), HasSubstr("too dark"));
  EXPECT_THAT(phone.texts("done", "message"), ElementsAre(HasSubstr("too dark")));
  EXPECT_EQ(world.device(ring).integer("failures"), 0);
}

TEST(Service, TheDemoTellsTheWholeStoryAndItsCameraUnlocksNothingReal) {
  World world(true);
  Party& real = world.wearable("Real", kOwner);
  Party& phone = world.phone(std::nullopt);
  phone.faces.reset();
  world.pass(3);
  world.tap(phone, R"(,"simulated":true)");
  world.pass(50);
  EXPECT_THAT(world.log, HasSubstr(R"("Simulated ring": trusted)"));
  EXPECT_THAT(world.log, HasSubstr(R"("Simulated earphone": trusted)"));
  EXPECT_THAT(world.log, HasSubstr(R"("Simulated band": reject)"));
  EXPECT_THAT(decisions(real), IsEmpty());

  world.ask("POST", "/api/demo", world.owner, R"({"wearable":1,"wearer":"stranger"})");
  world.ask("POST", "/api/demo", world.owner, R"({"wearable":2,"wearer":"nobody"})");
  world.pass(45);
  EXPECT_THAT(world.log, HasSubstr(R"("Simulated ring": locked)"));
  EXPECT_THAT(world.log, HasSubstr(R"("Simulated earphone": locked)"));
}

TEST(Service, AMalformedOrStalledClientIsDropped) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  ring.signal = {};
  const std::vector<Frame> many(1001);
  for (const std::string& message : std::vector<std::string>{
           "", "[]", "{}", std::string(10'000, '['), R"({"type":"watch","ids":[1]})",
           R"({"type":"look","pin":"271828"})", R"({"type":"hello","protocol":1})",
           R"({"type":"samples","times":[1],"values":[[1,2]]})",
           R"({"type":"samples","times":[1,2],"values":[[1]]})",
           R"({"type":"samples","times":[1.8e12],"values":[[1]]})",
           R"({"type":"samples","times":["1"],"values":[[1]]})",
           service::notice::samples(many, {})}) {
    world.reconnect(ring);
    ring.say(message);
    world.pass(0.1);
    EXPECT_EQ(ring.close_code, net::Close::broken_rule) << message.substr(0, 80);
  }
  for (const char* hello : {R"({"type":"hello","protocol":2})",
                            R"({"type":"hello","protocol":1,"channels":9})", kUnlock, ""}) {
    world.reconnect(ring, hello);
    world.pass(10.1);
    EXPECT_EQ(ring.close_code, net::Close::broken_rule) << hello;
  }
  world.reconnect(ring);
  ring.answers_pings = false;
  world.pass(15.2);
  EXPECT_EQ(ring.close_reason, "no pong");
}

}  // namespace
}  // namespace samepulse::service_test
