// What the service tells its owner: reasons, the history, and where to find it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/database.hpp"
#include "service/notices.hpp"
#include "service/plain_words.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(PlainWords, NoReasonUsesATermOfTheTrade) {
  const auto is_plain = Not(ContainsRegex("token|hole|enrol|proof|score|flat|template"));
  for (int i = 0; i <= static_cast<int>(session::Reason::failed); ++i)
    EXPECT_THAT(std::string(service::in_plain_words(static_cast<session::Reason>(i))), is_plain);
  for (int i = 0; i <= static_cast<int>(match::Reason::not_stored); ++i) {
    for (const bool vouched : {false, true}) {
      EXPECT_THAT(std::string(service::in_plain_words(static_cast<match::Reason>(i), vouched)),
                  is_plain);
    }
  }
}

TEST(History, ItsPagesMissAndRepeatNothingWhileEntriesAreAddedAndSaved) {
  World world;
  service::Database(world.database())
      .run_script(
          "INSERT INTO history (time, device, event, reason) WITH RECURSIVE n(i) AS "
          "(SELECT 1 UNION SELECT i + 1 FROM n LIMIT 150) SELECT i, i, 'paired', '' FROM n");
  const auto pair = [&](int number) {
    world.now_s += 0.02;
    const std::string code = world.invite("app", std::to_string(number));
    world.ask("POST", "/api/pair", "", service::notice::texts({{"code", code}}));
  };
  // With no tick, these stay unsaved, and so the first page ends among them.
  int expected = 360;
  for (int number = 151; number <= expected; ++number) pair(number);

  for (std::string path = "/api/history"; !path.empty();) {
    const std::string body = world.ask("GET", path, world.owner).body;
    constexpr std::string_view kKey = R"("device":")";
    for (auto at = body.find(kKey); at != std::string::npos; at = body.find(kKey, at + 1))
      ASSERT_EQ(std::stoi(body.substr(at + kKey.size(), 4)), expected--);
    const Fields page(body);
    path = page.has("older") ? fmt::format("/api/history/{}", page.integer("older")) : "";
    pair(1000 + expected);
    world.pass(2);
  }
  EXPECT_EQ(expected, 0);
  for (const char* path : {"/api/history/", "/api/history/x", "/api/history/99999999999999999999"})
    EXPECT_EQ(world.ask("GET", path, world.owner).status, 404) << path;
}

TEST(History, ItsCsvHoldsNamesAsTextAndScoresAsNumbers) {
  World world;
  service::Database(world.database()).run_script(R"(
      INSERT INTO history (time, device, event, reason, score) VALUES
        (0, '=1+1', 'reject', 'not the same, pulse', -15.6),
        (60.5, '@Zoë''s "ring" 💍', 'paired', '', NULL),
        (86400, 'a;-1;"b', 'paired', '', NULL))");
  const net::Response answer = world.ask("GET", "/api/history.csv", world.owner);
  EXPECT_THAT(answer.content_type, HasSubstr("text/csv"));
  EXPECT_EQ(answer.body,
            "\xEF\xBB\xBFtime,device,event,reason,score\r\n"
            "1970-01-01T00:00:00Z,'=1+1,reject,\"not the same, pulse\",-15.60\r\n"
            "1970-01-01T00:01:00Z,\"'@Zoë's \"\"ring\"\" 💍\",paired,,\r\n"
            "1970-01-02T00:00:00Z,\"a;'-1;'\"\"b\",paired,,\r\n");
}

TEST(Lan, AnAddressServesAsTheNameDoesButForPasskeys) {
  World world;
  const auto status = [&](const char* host, const char* origin) {
    return world.send({"GET", "/api/devices", host, origin, world.owner}).status;
  };
  EXPECT_EQ(status("192.168.1.9:7412", ""), 403) << "without --lan";
  world.lan_addresses = [] { return std::vector<std::string>{"192.168.1.9"}; };
  world.restart();
  EXPECT_EQ(status("192.168.1.9:7412", "http://192.168.1.9:7412"), 200);
  EXPECT_EQ(status("[fd00::9]:7412", ""), 200);
  EXPECT_EQ(status("192.168.1.9:7412", "http://192.168.1.10:7412"), 403);
  for (const char* host : {"192.168.1.9.example:7412", "192.168.1.9:1", "[fd00::9", ":7412"})
    EXPECT_EQ(status(host, ""), 403) << host;

  const auto offer = [&](const char* proof) {
    return world
        .ask("POST", "/api/codes", world.owner,
             service::notice::texts({{"kind", "phone"}, {"name", "Phone"}, {"proof", proof}}))
        .body;
  };
  EXPECT_THAT(offer("pin"), HasSubstr("http://192.168.1.9:7412/phone#code="));
  EXPECT_THAT(offer("passkey"), HasSubstr(R"("by_address":[])"));
}

TEST(Lan, OnlyThisMachineLearnsTheServicesPaths) {
  World world;
  world.lan_addresses = [] { return std::vector<std::string>{"192.168.1.9"}; };
  world.restart();
  const auto about = [&](const char* address) {
    return world.send({.method = "GET", .path = "/api/about", .address = address}).body;
  };
  for (const char* address : {"127.0.0.1", "::1", "192.168.1.9"})
    EXPECT_EQ(Fields(about(address)).text("state"), world.folder.path()) << address;
  EXPECT_EQ(about("192.168.1.10"), R"({"demo":false})");
}

}  // namespace
}  // namespace samepulse::service_test
