#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Service, VouchingIsOffAtFirstIsBoundedAndFallsWithItsRoot) {
  World world;
  Party& root = trusted_root(world);
  Party& second = world.wearable("Second", kOwner);
  Party& third = world.wearable("Third", kOwner);
  Party& fourth = world.wearable("Fourth", kOwner);
  world.ask("POST", "/api/settings", world.owner, R"({"vouching":false})");
  world.pass(3);
  EXPECT_EQ(vouch(world, root, second), 403);
  world.ask("POST", "/api/settings", world.owner, R"({"vouching":true})");
  world.pass(20);
  EXPECT_THAT(decisions(second), IsEmpty()) << "nothing happens without a tap";
  EXPECT_EQ(
      world.ask("POST", "/api/vouch", second.credential, fmt::format(R"({{"token":{}}})", root.id))
          .status,
      403);

  EXPECT_EQ(vouch(world, root, second), 200);
  EXPECT_EQ(vouch(world, second, third), 409) << "it is still enrolling";
  world.pass(30);
  EXPECT_EQ(vouch(world, second, third), 200);
  world.pass(30);
  EXPECT_EQ(world.state(third), "trusted");
  EXPECT_EQ(world.device(third).integer("vouched_by"), second.id);
  EXPECT_EQ(vouch(world, third, fourth), 409);

  root.say(R"({"type":"off"})");
  world.pass(0.1);
  EXPECT_EQ(world.state(second), "locked");
  EXPECT_EQ(world.device(third).text("reason"), "the wearable that vouched for it locked");
}

TEST(Service, TurningVouchingOffLocksWhatWasVouchedFor) {
  World world;
  EXPECT_FALSE(Fields(world.ask("GET", "/api/devices", world.owner).body).flag("vouching"));
  Party& root = trusted_root(world);
  Party& second = world.wearable("Second", kOwner);
  world.pass(3);
  vouch(world, root, second);
  ASSERT_EQ(world.state(second), "enrolling");
  world.ask("POST", "/api/settings", world.owner, R"({"vouching":false})");
  EXPECT_EQ(world.state(second), "locked");
  EXPECT_EQ(world.state(root), "trusted");
}

/// The messages about one wearable in which an app has seen it unlocked.
std::vector<Fields> unlocked_views(const Party& app, const Party& wearable) {
  std::vector<Fields> views;
  for (const std::string& message : app.heard) {
    if (Fields(message).text("type") != "device") continue;
    const Fields view = Fields(message).object("device");
    if (view.integer("id") == wearable.id && view.text("state") != "locked") views.push_back(view);
  }
  return views;
}

TEST(Service, AVouchSaysWhoVouchedInItsFirstMessage) {
  World world;
  Party& root = trusted_root(world);
  Party& second = world.wearable("Second", kOwner);
  const Party& app = world.app();
  world.pass(3);
  vouch(world, root, second);
  const Fields first = unlocked_views(app, second).at(0);
  EXPECT_EQ(first.integer("vouched_by"), root.id);
  EXPECT_EQ(first.text("opened_by"), "vouching");
}

TEST(Service, AVoucherThatComesOffBeforeItsTargetsLastSamplesGrantsNothing) {
  World world;
  Party& root = trusted_root(world);
  Party& second = world.wearable("Second", kOwner);
  const Party& app = world.app();
  world.pass(3);
  world.ask("POST", "/api/vouch", world.owner, fmt::format(R"({{"token":{}}})", root.id));
  // Its samples for the first checkpoint are held back, and come in one go with the voucher's word.
  world.pass(5.5);
  second.holds_samples = true;
  world.pass(0.8);
  root.say(R"({"type":"off"})");
  second.holds_samples = false;
  world.feed(second);
  world.pass(30);
  EXPECT_THAT(unlocked_views(app, second), IsEmpty());
  EXPECT_THAT(decisions(second), ElementsAre("retry"));
}

/// What that party last heard of vouching.
std::string vouches(World& world, const Party& party) {
  world.pass(0.5);
  return *std::find_if(party.heard.rbegin(), party.heard.rend(), [](const std::string& message) {
    return Fields(message).text("type") == "vouches";
  });
}

TEST(Service, AVouchIsOfferedOnlyWhenItCanWorkAndShowsItsProgressUntilItIsCancelled) {
  World world;
  Party& root = trusted_root(world);
  const Party& phone = world.phone();
  const auto offered = [&] { return Fields(vouches(world, phone)).integers("offered"); };
  EXPECT_THAT(offered(), IsEmpty()) << "none asks";
  const Party& band = world.wearable("Band", kStranger);
  world.pass(3);
  EXPECT_THAT(offered(), ElementsAre(root.id));

  world.ask("POST", "/api/vouch", phone.credential, fmt::format(R"({{"token":{}}})", root.id));
  world.pass(6.2);
  EXPECT_EQ(vouches(world, world.dashboard()),
            fmt::format(R"({{"offered":[],"running":[{{"fraction":0.2,"token":{},)"
                        R"("wearables":[{}]}}],"type":"vouches"}})",
                        root.id, band.id));
  EXPECT_EQ(world.ask("DELETE", fmt::format("/api/vouch/{}", root.id), phone.credential).status,
            200);
  EXPECT_THAT(offered(), ElementsAre(root.id));
  EXPECT_THAT(decisions(band), ElementsAre("retry"));
  EXPECT_EQ(world.device(band).integer("failures"), 1) << "a cancel earns no free try";

  while (world.device(band).number("wait_s") == 0) ASSERT_EQ(vouch(world, root, band), 200);
  EXPECT_THAT(offered(), IsEmpty()) << "it has to wait";
}

TEST(Service, NorIsOneOfferedForAWearableWhoseClockIsTooUncertain) {
  World world;
  trusted_root(world);
  world.wearable("Band", kOwner, {0.3, 0.4});
  world.pass(5);
  EXPECT_THAT(Fields(vouches(world, world.dashboard())).integers("offered"), IsEmpty());
}

TEST(Service, RevokingAPhoneLocksWhatItUnlocked) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  Party& phone = world.phone();
  world.pass(3);
  world.look(phone);
  ASSERT_NE(world.state(ring), "locked");
  EXPECT_EQ(world.device(ring).integer("unlocked_by"), phone.id);
  world.ask("DELETE", fmt::format("/api/devices/{}", phone.id), world.owner);
  EXPECT_EQ(world.state(ring), "locked");
  EXPECT_FALSE(world.device(ring).has("unlocked_by"));
}

TEST(Service, RevokingAPhoneEndsTheVouchThatItAllowed) {
  for (const double after_s : {1, 20}) {
    World world;
    Party& root = trusted_root(world);
    const Party& second = world.wearable("Second", kOwner);
    const Party& phone = world.phone();
    world.pass(3);
    ASSERT_EQ(
        world.ask("POST", "/api/vouch", phone.credential, fmt::format(R"({{"token":{}}})", root.id))
            .status,
        200);
    world.pass(after_s);
    EXPECT_EQ(world.device(second).has("unlocked_by"), after_s > 10);
    world.ask("DELETE", fmt::format("/api/devices/{}", phone.id), world.owner);
    world.pass(30);
    EXPECT_EQ(world.state(second), "locked");
    EXPECT_THAT(decisions(second), ElementsAre(after_s > 10 ? "accept" : "retry"));
    EXPECT_FALSE(world.device(second).flag("matching"));
    EXPECT_EQ(world.state(root), "trusted");
  }
}

TEST(Service, ASecondConnectionInheritsNoTrust) {
  World world;
  Party& root = trusted_root(world);
  Party& twin = world.connect(root.credential);
  world.pass(1);
  EXPECT_EQ(root.close_code, net::Close::replaced);
  EXPECT_THAT(states(twin), ElementsAre("locked"));
  EXPECT_EQ(world.changes.back().second.state, session::State::locked);
}

}  // namespace
}  // namespace samepulse::service_test
