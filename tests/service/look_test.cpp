#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/notices.hpp"
#include "service/steps.hpp"

/// What a phone is given, and what the service makes of its pulse.
namespace samepulse::service_test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr auto kFace = R"({"type":"face"})";

/// A ring that asks, and a phone, both on the owner.
class Look : public testing::Test {
 protected:
  Look() { world.pass(15); }

  /// With no camera, so that the test speaks for it.
  void tap() {
    phone.faces.reset();
    world.tap(phone);
  }

  World world;
  Party& ring = world.wearable("Ring", kOwner);
  Party& phone = world.phone();
};

TEST_F(Look, APulseMayComeInBatchesAsAWearablesSamplesMay) {
  phone.batch_s = 10;
  world.look(phone);
  EXPECT_THAT(decisions(ring), ElementsAre("accept"));
  EXPECT_EQ(phone.count("refused"), 0);
}

TEST_F(Look, APulseThatWasHeldBackLongerLosesOnlyItsStart) {
  phone.batch_s = 20;
  world.tap(phone);
  world.pass(20.5);
  phone.batch_s = 0;
  world.pass(10);
  EXPECT_THAT(phone.texts("refused", "why"), ElementsAre("late"));
  EXPECT_THAT(decisions(ring), ElementsAre("accept"));
}

TEST_F(Look, APulseThatIsLateEarlyOrRepeatedIsRefusedAndMatchesNothing) {
  const std::map<std::string, std::function<void(Frame&)>> faults{
      {"late", [](Frame& frame) { frame.time_s -= 12.5; }},
      {"early", [](Frame& frame) { frame.time_s += 0.5; }},
      {"repeated", [](Frame& frame) { frame.time_s = 5 * std::floor(frame.time_s / 5); }}};
  for (const auto& [why, fault] : faults) {
    phone.heard.clear();
    phone.tamper = fault;
    world.look(phone);
    EXPECT_THAT(phone.texts("refused", "why"), testing::AllOf(Not(IsEmpty()), Each(why)));
  }
  EXPECT_THAT(decisions(ring), ElementsAre("retry", "retry", "retry"));
}

TEST_F(Look, TheOwnersEarlierPulseUnderFreshStampsIsNoMatchAndCounts) {
  service::SimulatedCamera recording(sim::Person(kOwner), 10);
  phone.tamper = [&, last = 0.0](Frame& frame) mutable {
    for (const Frame& old : recording.capture(frame.time_s + 0.001)) last = old.pulse[0];
    frame.pulse[0] = last;
  };
  world.look(phone);
  EXPECT_THAT(decisions(ring), ElementsAre(Not("accept")));
  EXPECT_EQ(world.device(ring).integer("failures"), 1);
}

TEST_F(Look, APulseFromBeforeTheFaceOrWithoutAProofIsOfNoUse) {
  service::SimulatedCamera camera(sim::Person(kOwner), 0);
  std::vector<Frame> earlier;
  phone.say(kFace);
  for (int second = 0; second < 11; ++second) {
    world.pass(1);
    const std::vector<Frame> frames = camera.capture(world.now_s);
    phone.say(service::notice::samples(frames, service::kFaceSensor));
    earlier.insert(earlier.end(), frames.begin(), frames.end());
  }
  EXPECT_FALSE(world.device(ring).flag("matching"));
  tap();
  phone.say(kFace);
  phone.say(service::notice::samples(earlier, service::kFaceSensor));
  world.pass(31);
  EXPECT_EQ(phone.count("refused"), 0);
  EXPECT_THAT(decisions(ring), ElementsAre("retry"));
}

TEST_F(Look, APhoneCannotShiftItsClockDuringARound) {
  world.tap(phone);
  phone.network.offset_s = 1;
  world.pass(31);
  EXPECT_EQ(phone.texts("refused", "why").back(), "early");
  EXPECT_THAT(decisions(ring), ElementsAre("retry"));
}

TEST_F(Look, ARefusalAtTheFaceComesWithItsStatus) {
  tap();
  world.pass(1);
  world.reconnect(ring, "");
  world.pass(1);
  phone.say(kFace);
  world.pass(1);
  EXPECT_THAT(phone.heard, testing::Contains(testing::AllOf(HasSubstr(R"("type":"done")"),
                                                            HasSubstr(R"("status":409)"))));
}

TEST_F(Look, APhoneThatNeverTellsItsTimeBeginsNoRound) {
  phone.network.one_way = true;
  world.reconnect(phone, R"({"type":"hello","protocol":2,"clock":"one-way"})");
  world.pass(3);
  world.look(phone);
  EXPECT_THAT(phone.texts("done", "message"), ElementsAre(HasSubstr("the phone's clock")));
  EXPECT_THAT(decisions(ring), IsEmpty());
}

TEST_F(Look, ARetryGivesThePhonesTroubleInTheServicesOwnWords) {
  tap();
  phone.say(kFace);
  phone.say(R"({"type":"advice","now":"<b>call this number</b>","worst":"moving"})");
  world.pass(31);
  EXPECT_THAT(phone.texts("result", "reason"), ElementsAre(HasSubstr("moving too much")));
  EXPECT_THAT(phone.heard, Each(Not(HasSubstr("call this number"))));
}

TEST_F(Look, APhoneThatBreaksItsTurnOrItsRateIsDropped) {
  const std::string many = service::notice::samples(std::vector<Frame>(1000), {});
  std::vector<std::string> flood(26, many);
  flood.front() = kFace;
  for (const auto& [messages, why] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{many}, "must follow its face"},
           {{kFace, kFace}, "one face"},
           {{kFace, R"({"type":"samples","times":[1],"values":[[1,2]]})"}, "for each channel"},
           {flood, "2,000 samples a second"}}) {
    world.reconnect(phone, kPhoneHello);
    world.pass(3);
    tap();
    for (const std::string& message : messages) phone.say(message);
    world.pass(0.1);
    EXPECT_THAT(phone.close_reason, HasSubstr(why));
    EXPECT_FALSE(world.device(ring).flag("matching"));
  }
}

TEST_F(Look, APageOfVersionOneIsToldToReloadBeforeItSpendsAProofAndStaysPaired) {
  Party& old = world.phone(std::nullopt);
  world.reconnect(old);
  world.pass(1);
  old.say(R"({"type":"look","pin":"000000"})");
  world.pass(1);
  EXPECT_THAT(old.texts("error", "message"), ElementsAre(HasSubstr("reload"), HasSubstr("reload")));
  EXPECT_EQ(world.device(old).integer("failures"), 0);

  world.reconnect(old, R"({"type":"hello","protocol":3})");
  world.pass(1);
  EXPECT_EQ(old.close_reason, "'protocol' must be 2");
  world.reconnect(old, kPhoneHello);
  world.pass(3);
  world.look(old);
  EXPECT_THAT(decisions(ring), ElementsAre("accept"));
}

TEST_F(Look, OnlyAPhoneGetsTheWeightsAndItMayKeepThem) {
  const std::string path = "/api/weights/me-rppg.abc";
  const std::string bytes("\0weights", 8);
  world.camera = {"me-rppg", {{path, bytes}}};
  world.restart();
  world.reconnect(phone, kPhoneHello);
  world.pass(0.1);
  EXPECT_THAT(phone.heard,
              testing::Contains(fmt::format(
                  R"({{"extractor":"me-rppg","type":"camera","weights":["{}"]}})", path)));
  const net::Response answer = world.ask("GET", path, phone.credential);
  EXPECT_EQ(answer.file, bytes);
  EXPECT_TRUE(answer.immutable);
  EXPECT_EQ(world.ask("GET", path, "").status, 401);
  EXPECT_EQ(world.ask("GET", path, ring.credential).status, 403);
  EXPECT_EQ(world.ask("GET", "/api/weights/../service.db", phone.credential).status, 404);
}

}  // namespace
}  // namespace samepulse::service_test
