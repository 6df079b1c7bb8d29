#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "service/steps.hpp"

/// What the service does when its disk is full, and after a crash.
namespace samepulse::service_test {
namespace {

using testing::HasSubstr;

/// No file of this process can be written to while it lasts.
class FullDisk {
 public:
  FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit none{0, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &none);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

void expect_not_stored_yet(const net::Response& answer) {
  EXPECT_EQ(answer.status, 202);
  EXPECT_FALSE(Fields(answer.body).flag("stored"));
  EXPECT_THAT(Fields(answer.body).text("warning"), HasSubstr("isn't stored yet"));
}

bool allows_vouching(World& world) {
  return Fields(world.ask("GET", "/api/devices", world.owner).body).flag("vouching");
}

/// The newest entry of the history.
Fields last_word(World& world) {
  const std::string all = world.ask("GET", "/api/history", world.owner).body;
  const std::size_t start = all.find('[') + 1;
  return Fields(all.substr(start, all.find('}', start) + 1 - start));
}

TEST(FullDisk, RevokingAndEndingVouchingTakeEffectAtOnceAndAreStoredLater) {
  World world;
  Party& root = trusted_root(world);
  const Party& app = world.app();
  {
    const FullDisk full;
    for (const Party* party : {&std::as_const(root), &app}) {
      expect_not_stored_yet(
          world.ask("DELETE", fmt::format("/api/devices/{}", party->id), world.owner));
      EXPECT_EQ(world.ask("GET", "/api/devices", party->credential).status, 401);
    }
    expect_not_stored_yet(world.ask("POST", "/api/settings", world.owner, R"({"vouching":false})"));
    EXPECT_EQ(world.ask("POST", "/api/settings", world.owner, R"({"vouching":true})").status, 500);
    EXPECT_FALSE(allows_vouching(world));
    world.pass(5);
    EXPECT_EQ(last_word(world).text("event"), "revoked");
  }
  world.pass(1.1);
  world.restart();
  EXPECT_EQ(world.ask("GET", "/api/devices", app.credential).status, 401);
  EXPECT_FALSE(allows_vouching(world));
  EXPECT_EQ(last_word(world).text("event"), "revoked") << "the history waited for the disk too";
}

TEST(FullDisk, LoggingOutTakesEffectAtOnceAndSparesALaterLogin) {
  World world;
  const Party& dashboard = world.dashboard();
  {
    const FullDisk full;
    expect_not_stored_yet(world.ask("POST", "/api/logout", world.owner));
    EXPECT_EQ(world.ask("GET", "/api/devices", world.owner).status, 401);
    world.pass(0.1);
    EXPECT_EQ(dashboard.close_code, net::Close::bad_credential);
  }
  const std::string link = world.service->new_login_link();
  const std::string body = fmt::format(R"({{"code":"{}"}})", link.substr(link.find('=') + 1));
  const std::string fresh = Fields(world.ask("POST", "/api/login", "", body).body).text("token");
  world.pass(2);
  world.restart();
  EXPECT_EQ(world.ask("GET", "/api/devices", world.owner).status, 401);
  EXPECT_EQ(world.ask("GET", "/api/devices", fresh).status, 200);
}

TEST(History, RecordsTheLockThatACrashOrAStopBrings) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  world.service->desktop_unlocked("Ring");
  world.unlock(ring);
  world.pass(2);
  ASSERT_EQ(last_word(world).text("event"), "trusted");
  world.restart();
  const std::string history = world.ask("GET", "/api/history", world.owner).body;
  for (const char* device : {"Ring", "Desktop, by Ring"}) {
    EXPECT_THAT(history,
                HasSubstr(fmt::format(
                    R"("device":"{}","event":"locked","reason":"the service was killed)", device)));
  }
  world.pass(2);
  const std::string once = world.ask("GET", "/api/history", world.owner).body;
  world.restart();
  EXPECT_EQ(world.ask("GET", "/api/history", world.owner).body, once);

  world.reconnect(ring);
  ring.say(kUnlock);
  world.unlock(ring);
  world.service->stop();
  EXPECT_EQ(last_word(world).text("reason"), "samepulse stopped");
}

}  // namespace
}  // namespace samepulse::service_test
