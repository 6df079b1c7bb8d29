#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/database.hpp"
#include "service/notices.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using service::notice::texts;
using testing::HasSubstr;

std::string challenge(World& world) {
  return Fields(world.ask("POST", "/api/recover/options", "").body).text("challenge");
}

std::string answer(Authenticator& passkey, const std::string& challenge, const std::string& id) {
  return fmt::format(R"({{"credential_id":"{}","passkey":{}}})", id, passkey.get(challenge));
}

std::string answer(World& world, Party& phone) {
  return answer(*phone.passkey, challenge(world), phone.passkey->id());
}

net::Response recover(World& world, const std::string& body) {
  return world.ask("POST", "/api/recover", "", body);
}

unsigned status_of(World& world, const std::string& credential) {
  return world.ask("GET", "/api/me", credential).status;
}

/// With a PIN, unless it is given a passkey.
net::Response pair_phone(World& world, const std::string& name,
                         const std::optional<Authenticator>& passkey, const std::string& replaces) {
  const std::string code = world.invite("phone", name, passkey ? "passkey" : "pin");
  const Fields options(
      world.ask("POST", "/api/pair/options", "", fmt::format(R"({{"code":"{}"}})", code)).body);
  const std::string proof = passkey ? R"("passkey":)" + passkey->create(options.text("challenge"))
                                    : fmt::format(R"("pin":"{}")", World::kPin);
  return world.ask("POST", "/api/pair", "",
                   fmt::format(R"({{"code":"{}","replaces":"{}",{}}})", code, replaces, proof));
}

TEST(Recovery, APasskeyGetsItsOwnPhoneANewCredentialAndEndsTheOldOneForGood) {
  World world;
  world.wearable("Ring", kOwner);
  Party& phone = world.phone();
  const Party& other = world.phone();
  const Fields recovered(recover(world, answer(world, phone)).body);
  EXPECT_EQ(recovered.integer("id"), phone.id);
  EXPECT_EQ(status_of(world, phone.credential), 401);
  world.pass(0.1);
  EXPECT_EQ(phone.close_code, net::Close::bad_credential);
  EXPECT_FALSE(other.close_code);
  EXPECT_THAT(world.ask("GET", "/api/history", world.owner).body, HasSubstr("recovered"));

  Party& again = world.connect(recovered.text("token"), {}, kPhoneHello);
  again.passkey = phone.passkey;
  world.tap(again);
  EXPECT_EQ(again.count("looking"), 1);
  world.restart();
  EXPECT_EQ(status_of(world, phone.credential), 401);
  EXPECT_EQ(status_of(world, again.credential), 200);
}

TEST(Recovery, AFaultyAnswerGetsNothingAndCostsThePhoneNothing) {
  World world;
  Party& phone = world.phone();
  Party& other = world.phone();
  const std::string id = phone.passkey->id();
  std::vector<Authenticator> faulty{*phone.passkey, *phone.passkey, *phone.passkey, Authenticator(),
                                    *other.passkey};
  faulty[0].flags = 0x01;
  faulty[1].origin = "http://localhost:1";
  faulty[2].rp_id = "other.example";
  for (Authenticator& passkey : faulty)
    EXPECT_EQ(recover(world, answer(passkey, challenge(world), id)).status, 403);
  EXPECT_EQ(recover(world, answer(faulty[3], challenge(world), faulty[3].id())).status, 403);
  EXPECT_EQ(world.device(phone).integer("failures"), 0);
  EXPECT_EQ(status_of(world, phone.credential), 200);
}

TEST(Recovery, AChallengeServesOneAnswerSoonFromItsOwnAddress) {
  World world;
  world.wearable("Ring", kOwner);
  Party& phone = world.phone();
  const auto with = [&](const std::string& text) {
    return recover(world, answer(*phone.passkey, text, phone.passkey->id())).status;
  };
  EXPECT_EQ(with(""), 403);

  phone.say(R"({"type":"challenge"})");
  world.pass(0.2);
  const std::string spent = challenge(world);
  EXPECT_EQ(with(phone.texts("challenge", "challenge").at(0)), 403) << "a look's";
  EXPECT_EQ(with(spent), 403);

  const std::string late = challenge(world);
  world.pass(61);
  EXPECT_EQ(with(late), 403);

  const std::string body = answer(world, phone);
  EXPECT_EQ(
      world.send({.method = "POST", .path = "/api/recover", .body = body, .address = "another"})
          .status,
      403);
  EXPECT_EQ(recover(world, body).status, 200);
  EXPECT_EQ(recover(world, body).status, 403);

  phone.passkey->count = 0;
  EXPECT_THAT(recover(world, answer(world, phone)).body, HasSubstr("may be a copy"));
}

TEST(Recovery, IsNotForAPinOrARevokedOrDisabledPhoneAndClearsNoFailure) {
  World world;
  world.phone(std::nullopt);
  EXPECT_EQ(world.ask("POST", "/api/recover/options", "").status, 404);

  Party& phone = world.phone();
  const auto status_after = [&](std::int64_t failures) {
    service::Database(world.database()).run("UPDATE devices SET failures = ?", {failures});
    world.restart();
    return recover(world, answer(world, phone)).status;
  };
  EXPECT_EQ(status_after(50), 403);
  EXPECT_EQ(status_after(4), 200);
  EXPECT_EQ(world.device(phone).integer("failures"), 4);

  const std::string body = answer(world, phone);
  world.ask("DELETE", fmt::format("/api/devices/{}", phone.id), world.owner);
  EXPECT_EQ(recover(world, body).status, 403);
}

TEST(Recovery, APhoneCannotGetBackInThroughThePairingThatItReplaced) {
  for (const auto& passkey : {std::optional(Authenticator()), std::optional<Authenticator>()}) {
    World world;
    const Party& other = world.phone();
    Party& old = world.phone();
    const Fields paired(pair_phone(world, "New", passkey, old.credential).body);
    EXPECT_EQ(status_of(world, old.credential), 401);
    world.restart();
    EXPECT_EQ(status_of(world, paired.text("token")), 200);
    world.ask("DELETE", fmt::format("/api/devices/{}", paired.integer("id")), world.owner);
    EXPECT_THAT(recover(world, answer(world, old)).body, HasSubstr("no longer paired"));
    EXPECT_EQ(status_of(world, other.credential), 200);
  }
}

TEST(Recovery, OnlyAPhoneIsReplacedAndOnlyByAPhoneThatIsStored) {
  World world;
  const std::string app = world.app().credential;
  EXPECT_EQ(pair_phone(world, "A", Authenticator(), app).status, 200);
  EXPECT_EQ(pair_phone(world, "B", Authenticator(), world.owner).status, 200);
  EXPECT_EQ(pair_phone(world, "C", Authenticator(), "unknown").status, 200);
  EXPECT_EQ(status_of(world, app), 200);

  const Party& old = world.phone();
  const std::string as_app =
      texts({{"code", world.invite("app", "D")}, {"replaces", old.credential}});
  EXPECT_EQ(world.ask("POST", "/api/pair", "", as_app).status, 200);
  service::Database(world.database())
      .run_script(
          "CREATE TRIGGER broken BEFORE INSERT ON devices BEGIN SELECT RAISE(FAIL, 'full'); END");
  EXPECT_EQ(pair_phone(world, "E", Authenticator(), old.credential).status, 500);
  EXPECT_EQ(status_of(world, old.credential), 200);
}

TEST(Recovery, AReplacedPairingWhoseEndIsNotStoredIsReportedUntilItIs) {
  World world;
  const Party& dashboard = world.dashboard();
  const Party& old = world.phone();
  service::Database database(world.database());
  database.run_script(
      "CREATE TRIGGER broken BEFORE DELETE ON devices BEGIN SELECT RAISE(FAIL, 'full'); END");
  const Fields paired(pair_phone(world, "New", Authenticator(), old.credential).body);
  EXPECT_FALSE(paired.flag("stored"));
  EXPECT_THAT(paired.text("warning"), HasSubstr("the old pairing's end"));
  EXPECT_EQ(status_of(world, old.credential), 401);
  const Party& phone = world.connect(paired.text("token"), {}, kPhoneHello);
  const Party& later_dashboard = world.connect(world.owner);
  world.pass(3);
  database.run_script("DROP TRIGGER broken");
  world.pass(3);
  for (const Party* party : {&dashboard, &phone, &later_dashboard}) {
    std::vector<bool> stored;
    for (const std::string& message : party->heard) {
      if (const Fields fields(message); fields.text("type") == "storage")
        stored.push_back(fields.flag("stored"));
    }
    EXPECT_THAT(stored, testing::ElementsAre(false, true));
  }
}

TEST(Recovery, NoOtherPhoneCanPairWithTheIdOfAPasskey) {
  World world;
  Party& phone = world.phone();
  EXPECT_EQ(pair_phone(world, "Twin", phone.passkey, "").status, 409);
  EXPECT_EQ(Fields(recover(world, answer(world, phone)).body).integer("id"), phone.id);
}

TEST(Recovery, GrantsNothingThatItCannotStoreAndIsNotAskedEndlessly) {
  World world;
  Party& phone = world.phone();
  service::Database(world.database())
      .run_script(
          "CREATE TRIGGER broken BEFORE UPDATE ON devices BEGIN SELECT RAISE(FAIL, 'full'); END");
  EXPECT_EQ(recover(world, answer(world, phone)).status, 500);
  EXPECT_EQ(status_of(world, phone.credential), 200);
  for (int i = 0; i < 9; ++i) challenge(world);
  EXPECT_EQ(world.ask("POST", "/api/recover/options", "").status, 429);
}

}  // namespace
}  // namespace samepulse::service_test
