// Desktops whose screen would open with no password.
#include <fmt/core.h>
#include <unistd.h>

#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

class LockSettings : public TiedGuard {
 protected:
  void SetUp() override {
    desktop_.act("login 1 x11");
    std::filesystem::create_directories(home_ / ".config/glib-2.0/settings");
  }

  /// `path` is the schema's.
  void forbid_locking(const std::string& path) {
    home_.write(".config/glib-2.0/settings/keyfile",
                fmt::format("[{}]\ndisable-lock-screen=true\n", path));
  }

  /// What a guard says that ends at once, refused or for its empty input.
  std::string guard_says(Words environment = {}, const Words& flags = {}) {
    environment.insert(environment.end(), {"guard", "-", "--lock-session"});
    environment.insert(environment.end(), flags.begin(), flags.end());
    const auto outcome = run(environment);
    EXPECT_EQ(outcome.exit_code, 2);
    return outcome.err;
  }

  void expect_guarded(const Words& environment = {}) {
    EXPECT_SAYS(guard_says(environment), "On a lock");
    desktop_.act("password");
  }

  void expect_refused(const std::string& why, const Words& environment = {},
                      const Words& flags = {}) {
    const std::string said = guard_says(environment, flags);
    EXPECT_SAYS(said, why);
    EXPECT_FALSE(has(said, "On a lock")) << said;
  }
};

TEST_F(LockSettings, AKdeThatAsksForNoPasswordIsRefused) {
  desktop_.act("run kde 1");
  const std::string yes = "[Daemon]\nRequirePassword=true\n";
  const std::string no = "[Daemon]\nRequirePassword=false\n";
  const std::vector<std::tuple<std::string, std::string, bool>> machines_and_users{
      {"", no, true},
      {no, "", true},
      {yes, " [Daemon]\r\n RequirePassword = Off\r\n", true},
      {no, "[Greeter]\nRequirePassword=true\n", true},
      {"[$i]\n" + no, yes, true},
      {"[Daemon][$i]\nRequirePassword=0\n", yes, true},
      {"[Daemon]\nRequirePassword[$i]=no\n", yes, true},
      {"[Daemon]\nRequirePassword[$i]=true\n", no, false},
      {"[Daemon]\nTimeout[$i]=1\nRequirePassword=false\n", yes, false},
      {"", "[Daemon]\n#RequirePassword=false\n", false}};
  for (const auto& [machines, users, is_refused] : machines_and_users) {
    folder_.write("kscreenlockerrc", machines);
    home_.write(".config/kscreenlockerrc", users);
    const auto outcome =
        run({"XDG_CURRENT_DESKTOP=KDE", "XDG_CONFIG_DIRS=/none:" + folder_.path().string(), "guard",
             "-", "--lock-session"});
    EXPECT_EQ(has(outcome.err, "asks for no password"), is_refused) << machines << users;
    EXPECT_EQ(has(outcome.err, "On a lock"), !is_refused) << outcome.err;
    EXPECT_EQ(outcome.exit_code, 2) << "or its input is empty";
  }
}

TEST_F(LockSettings, SoIsAGnomeThatForbidsLocking) {
  desktop_.act("run kde 1");
  expect_guarded({"XDG_CURRENT_DESKTOP=GNOME"});
  forbid_locking("org/gnome/desktop/lockdown");
  expect_refused("org.gnome.desktop.lockdown", {"XDG_CURRENT_DESKTOP=ubuntu:GNOME"});
  expect_guarded({"XDG_CURRENT_DESKTOP=KDE"});
}

TEST_F(LockSettings, SoIsAnAccountWithNoPasswordWhateverTheLocker) {
  desktop_.act("run kde 1");
  desktop_.act("run_accounts");
  expect_guarded();
  desktop_.act("drop_password");
  expect_refused("passwd");
  expect_refused("passwd", {}, {"--locker", "true"});
}

TEST_F(LockSettings, SoIsOneThatTheDisplayManagerLetsInWithNone) {
  const auto with_members = [&](const std::string& members) -> Words {
    const std::string user = fmt::format("owner:x:{}:100::/:/bin/sh\n", ::getuid());
    return {"LD_PRELOAD=libnss_wrapper.so", "ASAN_OPTIONS=verify_asan_link_order=0",
            "NSS_WRAPPER_DISABLE_DEEPBIND=1",
            "NSS_WRAPPER_PASSWD=" + folder_.write("passwd", user).string(),
            "NSS_WRAPPER_GROUP=" +
                folder_.write("group", "nopasswdlogin:x:101:" + members + "\n").string()};
  };
  desktop_.act("run light-locker 1");
  expect_refused("nopasswdlogin", with_members("guest,owner"));
  expect_guarded(with_members("guest"));
}

TEST_F(LockSettings, SoIsASettingThatCannotBeReadThoughLockStillAsks) {
  desktop_.act("run mate 1");
  expect_refused("install gsettings", {"PATH=/none"});
  expect_refused("gave no value", {"GSETTINGS_SCHEMA_DIR=", "XDG_DATA_DIRS=/none"});
  desktop_.act("crash");
  desktop_.act("run xfce 1");
  desktop_.act("stop_xfconf");
  expect_refused("can't tell whether");
  EXPECT_EQ(run({"lock"}).exit_code, 2);
  EXPECT_TRUE(desktop_.comes_to("screen", "locked"));
}

TEST_F(LockSettings, ASaverThatStartsAfterTheGuardIsCheckedThen) {
  forbid_locking("org/mate/desktop/lockdown");
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("run mate 1");
  ASSERT_TRUE(says("asks for no password"));
  EXPECT_NE(guard_->exit_code().value_or(0), 0);
}

class Savers : public LockSettings, public testing::WithParamInterface<std::string> {};

TEST_P(Savers, WithLockingTurnedOffAWakeEnrolsNobodyAndEndsTheGuard) {
  desktop_.act("run " + GetParam() + " 1");
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("turn_off");
  if (GetParam() == "mate") forbid_locking("org/mate/desktop/lockdown");
  desktop_.act("idle");
  ASSERT_TRUE(reaches(guard, "enrolling locked"));
  desktop_.wait_for_guard();
  desktop_.act("nudge");
  ASSERT_TRUE(says("asks for no password"));
  EXPECT_NE(guard_->exit_code().value_or(0), 0);
  EXPECT_EQ(states(guard), "enrolling locked");

  expect_refused("asks for no password");
  desktop_.act("idle");
  EXPECT_EQ(run({"lock"}).exit_code, 2) << "a blank screen is no lock";
}

INSTANTIATE_TEST_SUITE_P(Each, Savers, testing::Values("xfce", "mate"));

}  // namespace
}  // namespace samepulse::workstation_test
