#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/database.hpp"
#include "service/notices.hpp"
#include "service/world.hpp"

namespace samepulse::service_test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string with_code(const std::string& code) {
  return service::notice::texts({{"code", code}});
}

std::string last_error(const Party& phone) {
  return phone.count("error") > 0 ? phone.texts("error", "message").back() : "";
}

TEST(Access, EveryRequestNeedsACredentialOfTheRightRole) {
  World world;
  const std::string wearable = world.wearable("Ring", kOwner).credential;
  const std::string app = world.app().credential;
  const std::string phone = world.phone().credential;
  for (const auto& [method, path] : {std::pair{"GET", "/api/devices"},
                                     {"GET", "/api/history"},
                                     {"GET", "/api/history/9"},
                                     {"GET", "/api/history.csv"},
                                     {"DELETE", "/api/vouch/1"},
                                     {"POST", "/api/codes"},
                                     {"POST", "/api/settings"},
                                     {"POST", "/api/vouch"},
                                     {"POST", "/api/demo"},
                                     {"DELETE", "/api/devices/1"},
                                     {"GET", "/api/other"}}) {
    EXPECT_EQ(world.ask(method, path, "").status, 401) << path;
    EXPECT_EQ(world.ask(method, path, "guess").status, 401) << path;
    EXPECT_EQ(world.ask(method, path, wearable).status, 403) << path;
    const bool is_list = std::string(path) == "/api/devices";
    EXPECT_EQ(world.ask(method, path, app).status, is_list ? 200 : 403) << path;
  }
  EXPECT_EQ(world.ask("POST", "/api/codes", phone).status, 403);
  EXPECT_THAT(world.ask("GET", "/api/devices", app).body, Not(HasSubstr("Phone")));
  for (const char* path : {"/healthz", "/", "/phone", "/bluetooth"})
    EXPECT_EQ(world.ask("GET", path, "").status, 200) << path;
  EXPECT_EQ(world.ask("GET", "/../service.db", "").status, 404);
}

TEST(Access, AnotherHostOrOriginGetsNothing) {
  World world;
  const auto status = [&](const char* host, const char* origin) {
    const net::Request request{"GET", "/api/devices", host, origin, world.owner};
    const auto upgrade =
        world.service->handler().upgrade({"GET", "/api/socket", host, origin, world.owner});
    const unsigned answer = world.send(request).status;
    EXPECT_EQ(std::holds_alternative<net::Upgrade>(upgrade), answer == 200);
    return answer;
  };
  EXPECT_EQ(status("LocalHost:7412", "http://localhost:7412"), 200);
  EXPECT_EQ(status("127.0.0.1:7412", ""), 200);
  EXPECT_EQ(status("rebound.example:7412", ""), 403);
  for (const char* origin :
       {"http://other.example", "http://localhost:7413", "https://localhost:7412", "null"})
    EXPECT_EQ(status("localhost:7412", origin), 403) << origin;
}

TEST(Access, ALoginLinkWorksOnceAndALoginEnds) {
  World world;
  const auto fresh_code = [&] {
    const std::string link = world.service->new_login_link();
    return with_code(link.substr(link.find('=') + 1));
  };
  const std::string code = fresh_code();
  EXPECT_EQ(world.ask("POST", "/api/pair", "", code).status, 403);
  const std::string credential =
      Fields(world.ask("POST", "/api/login", "", code).body).text("token");
  EXPECT_EQ(world.ask("POST", "/api/login", "", code).status, 403);
  EXPECT_EQ(world.ask("POST", "/api/login", "", with_code(world.invite("app", "App"))).status, 403);

  Party& second = world.connect(credential);
  Party& first = world.dashboard();
  world.ask("POST", "/api/logout", credential);
  world.pass(0.1);
  for (const Party* login : {&first, &second}) {
    EXPECT_EQ(login->close_code, net::Close::bad_credential);
    EXPECT_EQ(world.ask("GET", "/api/devices", login->credential).status, 401);
  }
  world.owner = Fields(world.ask("POST", "/api/login", "", fresh_code()).body).text("token");

  const std::string stale = fresh_code();
  world.now_s += 12 * 3600 + 1;
  EXPECT_EQ(world.ask("POST", "/api/login", "", stale).status, 403);
  EXPECT_EQ(world.ask("GET", "/api/devices", world.owner).status, 401);
}

TEST(Access, ALongListOfDevicesIsGivenLessOften) {
  World world;
  const std::string app = world.app().credential;
  service::Database(world.database())
      .run_script(
          "INSERT INTO devices (role, name, token_digest, simulated, pin_hash) WITH RECURSIVE n(i) "
          "AS "
          "(SELECT 1 UNION SELECT i + 1 FROM n LIMIT 2000) SELECT 'wearable', i, i, 0, '' FROM n");
  world.restart();
  for (const unsigned status : {200, 200, 429})
    EXPECT_EQ(world.ask("GET", "/api/devices", app).status, status);
}

TEST(Pairing, ACodeWorksOnceBrieflyAndHoweverItIsTyped) {
  World world;
  std::string code = world.invite("wearable", "Ring");
  std::string typed = " ";
  for (const char letter : code)
    typed += letter == '-' ? ' ' : letter == '0' ? 'o' : static_cast<char>(std::tolower(letter));
  EXPECT_EQ(
      world.ask("POST", "/api/pair", "", service::notice::texts({{"code", code}, {"kind", "app"}}))
          .status,
      409);
  EXPECT_EQ(world.ask("POST", "/api/pair", "", with_code(typed)).status, 200);
  EXPECT_EQ(world.ask("POST", "/api/pair", "", with_code(code)).status, 403);

  code = world.invite("wearable", "Band");
  world.now_s += 301;
  EXPECT_EQ(world.ask("POST", "/api/pair", "", with_code(code)).status, 403);
}

TEST(Pairing, GuessingCodesBringsAWaitForThatAddressAlone) {
  World world;
  const std::string code = with_code(world.invite("wearable", "Ring"));
  const auto status = [&](const std::string& body, const char* address) {
    return world
        .send({.method = "POST", .path = "/api/pair/options", .body = body, .address = address})
        .status;
  };
  for (int i = 0; i < 10; ++i) EXPECT_EQ(status(with_code("AAAAA-AAAAA"), "guesser"), 403);
  EXPECT_EQ(status(code, "guesser"), 429);
  EXPECT_EQ(status(code, "owner"), 200);
}

TEST(Pairing, ANameIsOneShortLineAndStaysAsItWasGiven) {
  World world;
  const auto status = [&](const std::string& name) {
    return world
        .ask("POST", "/api/codes", world.owner, R"({"kind":"app","name":")" + name + R"("})")
        .status;
  };
  for (const char* name :
       {"", "  ", R"(a\nb)", R"(\u001b[2J)", R"(a\u0000)", R"(\u009b)", R"(a\u202eb)"})
    EXPECT_EQ(status(name), 400) << name;
  EXPECT_EQ(status(std::string(65, 'x')), 400);
  const std::string odd = "<b>Zoë's</b> \"ring\"; DROP TABLE devices; --";
  Party& ring = world.wearable(odd, kOwner);
  world.restart();
  EXPECT_EQ(world.device(ring).text("name"), odd);
  EXPECT_EQ(world
                .ask("POST", "/api/codes", world.owner,
                     service::notice::texts({{"kind", "app"}, {"name", odd}}))
                .status,
            409);
}

TEST(Pairing, ARevokedCredentialIsDeadAtOnceAndForGood) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.unlock(ring);
  EXPECT_EQ(world.ask("DELETE", fmt::format("/api/devices/{}", ring.id), world.owner).status, 200);
  EXPECT_EQ(world.changes.back().second.state, session::State::locked);
  world.pass(0.1);
  EXPECT_EQ(ring.close_code, net::Close::bad_credential);
  world.restart();
  EXPECT_EQ(world.ask("GET", "/api/devices", ring.credential).status, 401);
}

TEST(Storage, HoldsNoSecretOrSignalAndOnlyItsOwnerReadsIt) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  Party& phone = world.phone(std::nullopt);
  const std::string code = world.invite("app", "App");
  world.unlock(ring);
  world.pass(2);
  const auto bytes_on_disk = [&] {
    std::string all;
    for (const auto& file : std::filesystem::directory_iterator(world.folder.path())) {
      EXPECT_EQ(file.status().permissions(), std::filesystem::perms(0600)) << file;
      if (!file.path().string().ends_with("shm")) all += test::read_file(file);
    }
    return all;
  };
  const std::string stored = bytes_on_disk() + world.log;
  for (const std::string& secret :
       {world.owner, ring.credential, phone.credential, code, std::string(World::kPin)})
    EXPECT_EQ(stored.find(secret), std::string::npos) << secret;
  world.pass(120);
  EXPECT_TRUE(bytes_on_disk() + world.log == stored) << "two minutes of signal wrote something";
}

TEST(Storage, ADatabaseOfALaterReleaseOrAnotherProgramIsRefusedUntouched) {
  World world;
  service::Database(world.database()).run_script("PRAGMA user_version = 2");
  EXPECT_THAT([&] { world.restart(); },
              testing::ThrowsMessage<service::StorageError>(HasSubstr("upgrade samepulse")));
  EXPECT_EQ(service::Database(world.database()).run("SELECT count(*) FROM logins")[0].integer(0),
            1);
  service::Database(world.folder / "other.db").run_script("CREATE TABLE notes (text)");
  EXPECT_THROW(service::Service::new_login_link(world.folder / "other.db", 0),
               service::StorageError);
}

TEST(Passkey, EachAlgorithmPairsAndProves) {
  World world;
  world.wearable("Ring", kOwner);
  for (const int algorithm : {-7, -8, -257}) {
    Party& phone = world.phone(Authenticator(algorithm));
    phone.faces.reset();
    world.tap(phone);
    EXPECT_EQ(phone.count("looking"), 1) << algorithm << last_error(phone);
  }
}

TEST(Passkey, OneThatDoesNotVerifyItsUserOrIsForAnotherSiteDoesNotPair) {
  World world;
  std::array<Authenticator, 3> bad;
  bad[0].flags = 0x01;
  bad[1].rp_id = "other.example";
  bad[2].origin = "http://other.example";
  for (const Authenticator& passkey : bad) EXPECT_THROW(world.phone(passkey), std::runtime_error);
  const std::string code = world.invite("phone", "Phone");
  EXPECT_EQ(
      world.ask("POST", "/api/pair", "", fmt::format(R"({{"code":"{}","pin":"123456"}})", code))
          .status,
      400);
  EXPECT_EQ(
      world
          .ask("POST", "/api/pair", "",
               fmt::format(R"({{"code":"{}","passkey":{}}})", code, Authenticator().create("x")))
          .status,
      403);
}

TEST(Passkey, AFaultyAssertionStartsNoLookAndCounts) {
  using Change = std::function<void(Authenticator&)>;
  for (const auto& [change, complaint] : std::vector<std::pair<Change, const char*>>{
           {[](Authenticator& key) { key.flags = 0x01; }, "didn't verify"},
           {[](Authenticator& key) { key.origin = "http://localhost:1"; }, "another address"},
           {[](Authenticator& key) { key.rp_id = "other.example"; }, "not the one"},
           {[](Authenticator& key) { key = Authenticator(); }, "not the one"},
           {[](Authenticator& key) { key.count = 1; }, "counted backwards"}}) {
    World world;
    world.wearable("Ring", kOwner);
    Authenticator used;
    used.count = 5;
    Party& phone = world.phone(used);
    change(*phone.passkey);
    world.tap(phone);
    EXPECT_THAT(last_error(phone), HasSubstr(complaint));
    EXPECT_EQ(phone.count("looking"), 0);
    EXPECT_EQ(world.device(phone).integer("failures"), 1);
  }
}

TEST(Passkey, AnAssertionServesOneLookSoonAndAPinCannotStandIn) {
  World world;
  world.wearable("Ring", kOwner);
  Party& phone = world.phone();
  phone.faces.reset();
  const auto answer = [&](const std::string& message) {
    phone.say(message);
    world.pass(0.2);
    return last_error(phone);
  };
  const auto assertion = [&] {
    return R"({"type":"look","passkey":)" +
           phone.passkey->get(phone.texts("challenge", "challenge").back()) + "}";
  };
  world.tap(phone);
  answer(R"({"type":"cancel"})");
  EXPECT_THAT(answer(assertion()), HasSubstr("too late"));
  EXPECT_THAT(answer(R"({"type":"look","pin":"271828"})"), HasSubstr("by its passkey"));
  answer(R"({"type":"challenge"})");
  world.pass(61);
  EXPECT_THAT(answer(assertion()), HasSubstr("too late"));
  EXPECT_EQ(world.device(phone).integer("failures"), 0) << "being slow is no failure";
  EXPECT_THAT(answer(R"({"type":"look","simulated":true})"), HasSubstr("without --demo"));
  EXPECT_EQ(phone.count("looking"), 1);
}

TEST(Pin, FiveWrongOnesBringAWaitEvenForTheRightOneAndHangingUpCountsToo) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  Party& phone = world.phone(std::nullopt);
  phone.faces.reset();
  for (int i = 0; i < 4; ++i) {
    phone.say(R"({"type":"look","pin":"000000"})");
    world.pass(0.1);
    EXPECT_EQ(last_error(phone), "wrong PIN");
  }
  phone.say(R"({"type":"look","pin":"000001"})");
  phone.pipe->deliver(world.now_s);
  world.restart();
  world.reconnect(phone, kPhoneHello);
  world.reconnect(ring);
  ring.say(R"({"type":"unlock"})");
  world.tap(phone);
  EXPECT_THAT(phone.heard, testing::Contains(testing::AllOf(HasSubstr(R"("type":"self")"),
                                                            HasSubstr(R"("wait_s":30)"))));
  EXPECT_THAT(last_error(phone), HasSubstr("wait 30 s"));
  world.pass(30);
  world.tap(phone);
  EXPECT_EQ(phone.count("looking"), 1);
  EXPECT_EQ(world.device(phone).integer("failures"), 0);
}

}  // namespace
}  // namespace samepulse::service_test
