// A locker that the guard runs itself: which screen gets it, and which of its ends is a password.
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <thread>

#include "io/descriptor.hpp"
#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

/// A locker that notes each run, and ends as the test then says. sway_test has the real one.
class OwnLocker : public TiedGuard {
 protected:
  OwnLocker() {
    desktop_.act("login 1 wayland");
    script("swaylock", R"(cd "${0%/*}"; echo "$WAYLAND_DISPLAY $*" >>runs
      while [ -e runs ] && [ ! -s ending ]; do sleep 0.05; done
      ending=$(cat ending); : >ending; eval "$ending")");
  }

  void script(const std::string& name, const std::string& text) {
    std::filesystem::permissions(folder_.write(name, "#!/bin/sh\n" + text),
                                 std::filesystem::perms::owner_all);
  }

  Words on_sway(Words words) {
    words.insert(words.begin(), {"XDG_CURRENT_DESKTOP=sway", "WAYLAND_DISPLAY=wayland-1", path_});
    return words;
  }

  bool has_run(int times) {
    return eventually([&] { return std::ranges::count(test::read_file(runs_), '\n') == times; });
  }

  bool covers_the_screen() {
    return eventually([&] { return has(run({"status"}).out, "screen   locked"); });
  }

  /// Some program of session 1.
  Background program_with(Words settings) {
    settings.insert(settings.end(), {"XDG_SESSION_ID=1",
                                     "XDG_RUNTIME_DIR=" + folder_.path().string(), "sleep", "120"});
    return Background(settings);
  }

  io::Descriptor compositor_at(const std::string& name) {
    io::Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    (folder_ / name).string().copy(address.sun_path, sizeof address.sun_path - 1);
    EXPECT_EQ(::bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(::listen(socket, 8), 0);
    return socket;
  }

  void end_by(const std::string& command) { folder_.write("ending", command); }

  std::string path_ = fmt::format("PATH={}:/usr/bin:/bin", folder_.path().string());
  std::string runs_ = folder_.write("runs", "");
};

TEST_F(OwnLocker, OnlyItsOrderlyEndIsAPassword) {
  const Background& guard = start(on_sway({}));
  desktop_.act("loginctl_lock 1");
  int runs = 0;
  for (const char* ending : {"kill -KILL $$", "kill -TERM $$", "exit 1", "exit 2", "exit 0"}) {
    ASSERT_TRUE(has_run(++runs) && covers_the_screen());
    EXPECT_EQ(states(guard), "enrolling locked");
    end_by(ending);
  }
  EXPECT_TRUE(reaches(guard, "enrolling locked enrolling"));
  EXPECT_EQ(desktop_.act("asked 1"), "0") << "swayidle would start a second locker";
}

TEST_F(OwnLocker, OneThatFailsToStartIsReportedAndTriedAgain) {
  script("slock", R"(echo >>"${0%/*}/runs"; exit 1)");
  const Background& guard = start({"--locker", folder_ / "slock", "--enrol-within", "1"});
  EXPECT_TRUE(has_run(3));
  EXPECT_TRUE(says("did not lock"));
  EXPECT_SAYS(guard.err(), "failed with exit 1");
  EXPECT_TRUE(desktop_.comes_to("notices", "did not lock"));
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_F(OwnLocker, OneThatGoesIntoTheBackgroundIsNoPassword) {
  script("slock", "true");
  const Background& guard = start({"--locker", folder_ / "slock", "--enrol-within", "1"});
  EXPECT_TRUE(says("must stay in the foreground"));
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_F(OwnLocker, NorIsOneThatDoesSoLater) {
  const Background& guard = start(on_sway({"--enrol-within", "1"}));
  ASSERT_TRUE(covers_the_screen());
  end_by("setsid sleep 8 <&- >&- 2>&- & exit 0");
  EXPECT_TRUE(says("must stay in the foreground"));
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_F(OwnLocker, NorIsOneThatEndsAtOnceHoweverLateItsKeeperSaysSo) {
  script("slock", "sleep 1.5 <&- >&- 2>&- & sleep 0.6");
  const Background& guard = start({"--locker", folder_ / "slock", "--enrol-within", "1"});
  EXPECT_TRUE(says("must stay in the foreground"));
  EXPECT_EQ(states(guard), "enrolling locked");
  script("slock", "true");
  EXPECT_EQ(run({"--keep-locker", "1", folder_ / "slock"}).exit_code, 250);
}

TEST_F(OwnLocker, OneThatSystemdIsSlowToStartHasNotLocked) {
  script("systemd-run", "sleep 2");
  Words words = samepulse(on_sway({"lock"}));
  words.insert(words.begin(), {"setpriv", "--no-new-privs", "env", "INVOCATION_ID=1"});
  EXPECT_EQ(test::run(words).exit_code, 2);
}

TEST_F(OwnLocker, AScriptHidesNeitherTheCrashOfItsSwaylockNorAGraceTime) {
  script("wrapper", "swaylock -f --grace=5 -i shot.png; true");
  const Background& guard = start(on_sway({"--locker", "wrapper", "--enrol-within", "1"}));
  ASSERT_TRUE(has_run(1) && covers_the_screen());
  EXPECT_SAYS(test::read_file(runs_), "wayland-1 -i shot.png --config ");
  end_by("kill -SEGV $$");
  ASSERT_TRUE(has_run(2) && covers_the_screen());
  EXPECT_EQ(states(guard), "enrolling locked");
  end_by("sleep 1");
  EXPECT_TRUE(eventually([&] { return has(states(guard), "enrolling locked enrolling"); }));
}

TEST_F(OwnLocker, WhatAScriptDoesAfterItsLockerNeitherHidesAPasswordNorHoldsTheLock) {
  std::filesystem::copy_file(folder_ / "swaylock", folder_ / "i3lock");
  script("wrapper", "");
  const Background& guard = start(on_sway({"--locker", "wrapper"}));
  int runs = 0;
  std::string so_far = "enrolling";
  for (const char* text :
       {"swaylock; false", "i3lock; while [ -e ${0%/*}/runs ]; do sleep 0.2; done"}) {
    script("wrapper", text);
    desktop_.act("loginctl_lock 1");
    ASSERT_TRUE(has_run(++runs) && covers_the_screen());
    end_by("exit 0");
    ASSERT_TRUE(reaches(guard, so_far += " locked enrolling")) << text;
  }
  desktop_.act("loginctl_lock 1");
  ASSERT_TRUE(has_run(++runs) && covers_the_screen());
  end_by("exit 1");
  EXPECT_TRUE(has_run(++runs));
}

TEST_F(OwnLocker, AScriptThatNeverComesToItsLockerIsNeitherALockNorAPassword) {
  script("wrapper", "sleep 1.5 && false && swaylock; true");
  const Background& guard = start(on_sway({"--locker", "wrapper", "--enrol-within", "1"}));
  EXPECT_TRUE(says("'wrapper' ran none of these")) << guard.err();
  EXPECT_EQ(states(guard), "enrolling locked");
  EXPECT_TRUE(eventually([&] { return desktop_.act("asked 1") != "0"; }))
      << "the desktop may have a locker of its own";
}

TEST_F(OwnLocker, AScriptThatLocksUnseenLeavesTheTimeToStopTheGuard) {
  script("wrapper", R"(echo >>"${0%/*}/runs")");
  const Background& guard = start(on_sway({"--locker", "wrapper", "--enrol-within", "1"}));
  ASSERT_TRUE(has_run(3));
  // A fourth would come after 4 s.
  std::this_thread::sleep_for(std::chrono::seconds(6));
  EXPECT_TRUE(has_run(3));
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_F(OwnLocker, ItsExit0IsNoPasswordOnceTheCompositorHasGone) {
  io::Descriptor compositor = compositor_at("wayland-1");
  const Background& guard = start(on_sway({"--enrol-within", "1"}));
  ASSERT_TRUE(has_run(1) && covers_the_screen());
  compositor = io::Descriptor();
  end_by("exit 0");
  EXPECT_TRUE(has_run(2));
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_F(OwnLocker, ASessionThatIsLeftIsLockedOnItsOwnScreenAndOnePasswordOpensIt) {
  const Background panel = program_with({"WAYLAND_DISPLAY=wayland-1", "SWAYSOCK=first"});
  desktop_.act("run_manager XDG_CURRENT_DESKTOP=sway WAYLAND_DISPLAY=wayland-1");
  const Background& guard = start({path_});
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("manage WAYLAND_DISPLAY=wayland-2");
  desktop_.act("login 2 wayland");
  ASSERT_TRUE(has_run(1));
  ASSERT_TRUE(reaches(guard, "enrolling locked enrolling"));
  end_by("exit 1");
  ASSERT_TRUE(has_run(2));

  // One that has logged out has no screen to lock.
  desktop_.act("linger 2");
  desktop_.act("activate 1");
  ASSERT_TRUE(covers_the_screen());
  end_by("exit 0");
  EXPECT_TRUE(reaches(guard, "enrolling locked enrolling locked enrolling"));
  EXPECT_FALSE(has(test::read_file(runs_), "wayland-2"));
  EXPECT_TRUE(has_run(2));
}

TEST_F(OwnLocker, TheUsersOwnIsSeenFromWithinAUserNamespace) {
  const Words sandbox{"unshare", "--user", "--map-current-user", "env"};
  if (test::run(sandbox).exit_code != 0) GTEST_SKIP() << "no user namespaces";
  const Background theirs({"WAYLAND_DISPLAY=wayland-1",
                           "XDG_RUNTIME_DIR=" + folder_.path().string(), folder_ / "swaylock"});
  ASSERT_TRUE(has_run(1));
  Words words = samepulse(on_sway({"guard", "-", "--lock-session", "--json"}));
  words.insert(words.begin(), sandbox.begin(), sandbox.end());
  EXPECT_TRUE(reaches(guard_.emplace(words), "locked"));
}

TEST_F(OwnLocker, LockRunsItWhateverTheSettingsAndARunningGuardSeesThePassword) {
  const Background& guard = start(on_sway({}));
  EXPECT_EQ(run({"lock"}).exit_code, 0);
  ASSERT_TRUE(covers_the_screen());
  end_by("exit 0");
  ASSERT_TRUE(reaches(guard, "enrolling locked enrolling"));
  run({"stop"});
  ASSERT_TRUE(has_run(2));
  EXPECT_EQ(run(on_sway({"lock"})).exit_code, 0);
  EXPECT_TRUE(has_run(2)) << "it is locked already";

  end_by("echo >>runs");
  ASSERT_TRUE(has_run(3));
  folder_.write("policy.toml", "[floors");
  EXPECT_EQ(run(on_sway({"lock"})).exit_code, 0);
  EXPECT_TRUE(has_run(4));
}

TEST_F(OwnLocker, LockRunsItWhenTheGuardHangs) {
  start(on_sway({})).signal(SIGSTOP);
  EXPECT_EQ(run(on_sway({"lock"})).exit_code, 0);
  EXPECT_EQ(std::ranges::count(test::read_file(runs_), '\n'), 1);
}

TEST_F(OwnLocker, LockTakesNoOtherProgramOfItsNameForALock) {
  const Background theirs({"WAYLAND_DISPLAY=wayland-1",
                           "XDG_RUNTIME_DIR=" + folder_.path().string(), folder_ / "swaylock"});
  ASSERT_TRUE(has_run(1));
  std::filesystem::remove(folder_ / "swaylock");
  script("swaylock", "exit 2");
  const test::Outcome outcome = run(on_sway({"lock"}));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_SAYS(outcome.err, "another swaylock is running");
}

TEST_F(OwnLocker, OneThatIsMissingIsRefused) {
  const auto outcome = run({"guard", "-", "--lock-session", "--locker", "no-such-locker"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_SAYS(outcome.err, "no-such-locker");
}

TEST_F(OwnLocker, SwaylockKeepsItsSettingsButForThoseThatHideTheEndOfALock) {
  std::filesystem::create_directories(home_ / ".config/swaylock");
  home_.write(".config/swaylock/config", "daemonize\ncolor=102030\ngrace=5\ndaemon\ndebug\n");
  start(on_sway({"--enrol-within", "1", "--locker", "swaylock", "--locker-arg", "-f"}));
  ASSERT_TRUE(has_run(1));
  const std::string settings = folder_ / "samepulse/swaylock.conf";
  EXPECT_EQ(test::read_file(runs_), "wayland-1 --config " + settings + "\n");
  EXPECT_EQ(test::read_file(settings), "color=102030\ndebug\n");
}

TEST_F(OwnLocker, SoDoesOneWhoseSettingsFileIsNamed) {
  script("swaylock", R"(echo "$*" >"${0%/*}/runs")");
  const std::string named = folder_.write("named", "grace=5\ncolor=405060\ngr=5\n");
  const std::string copy = folder_ / "samepulse/swaylock.conf";
  for (Words words : std::vector<Words>{{"-C", named},
                                        {"-C" + named, "--"},
                                        {"-efC", named, "--gra=5"},
                                        {"--config", named},
                                        {"-C", "other", "--conf=" + named}}) {
    std::filesystem::remove(copy);
    words.insert(words.begin(), {path_, "--keep-locker", "1", "swaylock"});
    run(words);
    const std::string given = test::read_file(runs_);
    EXPECT_TRUE(given.ends_with(" --config " + copy + "\n")) << given;
    for (const char* part : {"-ef", "--gr", "-- "}) EXPECT_FALSE(has(given, part)) << given;
    EXPECT_EQ(test::read_file(copy), "color=405060\n") << given;
  }
}

TEST_F(OwnLocker, AUnitThatStartedBeforeSwayLearnsOfItFromTheUsersManager) {
  start({path_});
  desktop_.act("run_manager XDG_CURRENT_DESKTOP=sway WAYLAND_DISPLAY=wayland-4");
  desktop_.prepare_for_sleep(true);
  ASSERT_TRUE(has_run(1));
  EXPECT_SAYS(test::read_file(runs_), "wayland-4");
  EXPECT_TRUE(eventually([&] { return desktop_.inhibitors() == 0; }));
}

TEST_F(OwnLocker, ASwayInAWindowIsNotTheDesktop) {
  desktop_.act("run kde 1");
  desktop_.act("run_manager XDG_CURRENT_DESKTOP=KDE WAYLAND_DISPLAY=wayland-1 SWAYSOCK=" +
               (folder_ / "journal").string());
  start({path_, "--enrol-within", "1"});
  EXPECT_TRUE(desktop_.comes_to("screen", "locked"));
  EXPECT_EQ(test::read_file(runs_), "");
}

TEST_F(OwnLocker, NorIsOneInAWindowOfSway) {
  const io::Descriptor desk = compositor_at("wayland-1");
  const io::Descriptor window = compositor_at("wayland-2");
  const Background left_over = program_with({"WAYLAND_DISPLAY=wayland-0", "SWAYSOCK=gone"});
  const Background panel = program_with({"WAYLAND_DISPLAY=wayland-1", "SWAYSOCK=desk"});
  const Background nested = program_with({"WAYLAND_DISPLAY=wayland-2", "SWAYSOCK=window"});
  desktop_.act("run_manager XDG_CURRENT_DESKTOP=sway WAYLAND_DISPLAY=wayland-2");
  script("swaylock", R"(echo "$WAYLAND_DISPLAY" >"${0%/*}/runs"; sleep 2)");
  for (Words words : {Words{}, {"XDG_SESSION_ID=1", "WAYLAND_DISPLAY=wayland-2", "SWAYSOCK=x"}}) {
    folder_.write("runs", "");
    // Or the last lock would still count.
    std::filesystem::remove(folder_ / "samepulse/locked-1");
    words.insert(words.end(), {path_, "lock"});
    EXPECT_EQ(run(words).exit_code, 0);
    EXPECT_EQ(test::read_file(runs_), "wayland-1\n");
  }
}

TEST_F(OwnLocker, NorOneInAWindowOfXOrOfGnome) {
  const io::Descriptor window = compositor_at("wayland-2");
  desktop_.act("run kde 1");
  desktop_.act("run_manager XDG_CURRENT_DESKTOP=sway WAYLAND_DISPLAY=wayland-2");
  const auto locks_the_desk = [&] {
    EXPECT_EQ(run({path_, "lock"}).exit_code, 0);
    EXPECT_EQ(desktop_.act("screen"), "locked");
    EXPECT_EQ(test::read_file(runs_), "");
    desktop_.act("password");
  };
  {
    const Background panel = program_with({"DISPLAY=:0"});
    const Background nested = program_with({"WAYLAND_DISPLAY=wayland-2", "SWAYSOCK=window"});
    locks_the_desk();
  }
  const Background leader = program_with({"XDG_CURRENT_DESKTOP=GNOME"});
  locks_the_desk();
}

TEST_F(OwnLocker, InASandboxItIsStartedOutside) {
  script("systemd-run", R"(echo "$*" >>"${0%/*}/runs"; sleep 2)");
  Words words = samepulse(on_sway({"guard", "-", "--lock-session"}));
  words.insert(words.begin(), {"setpriv", "--no-new-privs", "env", "INVOCATION_ID=1"});
  test::run(words);
  EXPECT_SAYS(test::read_file(runs_),
              "--service-type=oneshot -- " + program_ + " --keep-locker 1 swaylock");
}

TEST_F(OwnLocker, ItLocksWithoutLogind) {
  start(on_sway({}));
  desktop_.stop_logind();
  EXPECT_TRUE(has_run(1));
}

TEST_F(OwnLocker, TheWatcherRunsItAndItOutlivesTheGuard) {
  start(on_sway({})).signal(SIGKILL);
  ASSERT_TRUE(has_run(1));
  end_by("echo >>runs");
  EXPECT_TRUE(has_run(2));
}

}  // namespace
}  // namespace samepulse::workstation_test
