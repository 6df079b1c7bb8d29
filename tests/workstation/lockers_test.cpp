// Which session the guard follows, and what it takes for a lock and for a password on each desktop.
#include <csignal>

#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

using Sessions = TiedGuard;

TEST_F(Sessions, AfterALoginBySshOrAtAConsoleTheDesktopIsStillLocked) {
  for (const std::string first : {"ssh", "tty"}) {
    desktop_.act("login 1 " + first);
    start({"--enrol-within", "2"});
    desktop_.act("login 2 wayland");
    desktop_.act("run kde 2");
    EXPECT_TRUE(desktop_.comes_to("screen", "locked")) << first << guard_->err();
    guard_->signal(SIGTERM);
    guard_->exit_code();
    desktop_.act("remove 1");
    desktop_.act("remove 2");
  }
}

TEST_F(Sessions, OneThatLingersGivesWayToTheNextWhichIsALogin) {
  desktop_.act("login 1 x11");
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("linger 1");
  ASSERT_TRUE(reaches(guard, "enrolling locked"));
  desktop_.act("login 2 x11");
  desktop_.act("run kde 2");
  ASSERT_TRUE(reaches(guard, "enrolling locked enrolling"));
  EXPECT_EQ(desktop_.act("screen"), "open");
  guard.signal(SIGKILL);
  EXPECT_TRUE(desktop_.comes_to("screen", "locked")) << "the watcher follows too";
}

TEST_F(Sessions, TheOneThatIsLeftLocksAndSwitchingBackIsNoPassword) {
  desktop_.act("login 1 x11");
  const Background& guard = start();
  desktop_.act("login 2 x11");
  ASSERT_TRUE(reaches(guard, "enrolling locked enrolling"));
  EXPECT_EQ(desktop_.act("asked 1"), "1");
  desktop_.act("activate 1");
  ASSERT_TRUE(desktop_.comes_to("asked 1", "2"));
  EXPECT_TRUE(reaches(guard, "enrolling locked enrolling locked"));
}

TEST_F(Sessions, AGuardThatIsStartedAgainTakesNoOpenScreenForALogin) {
  desktop_.act("login 1 x11");
  desktop_.act("run kde 1");
  // Its lock took effect, but a unit comes back whatever has happened to that since.
  guard_.emplace(in_a_unit({"guard", "-", "--lock-session", "--json"}));
  for (const int ending : {SIGTERM, SIGKILL}) {
    ASSERT_TRUE(reaches(*guard_, ending == SIGTERM ? "enrolling" : "locked enrolling"));
    guard_->signal(ending);
    guard_->exit_code();
    ASSERT_TRUE(desktop_.comes_to("screen", "locked"));
    desktop_.act("password");
    ASSERT_TRUE(reaches(start(), "locked"));
    ASSERT_TRUE(desktop_.comes_to("screen", "locked"));
    desktop_.type_password();
  }
  EXPECT_TRUE(reaches(*guard_, "locked enrolling"));
}

TEST_F(Sessions, ARemoteDesktopIsNoLoginAndTakesTheGuardFromNoDesk) {
  desktop_.act("login 1 x11");
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("login 2 vnc");
  desktop_.act("login 3 x11 4321");
  for (int session = 0; session < 2; ++session) desktop_.wait_for_guard();
  EXPECT_SAYS(run({"status"}).out, "session  1");
  desktop_.act("remove 1");
  ASSERT_TRUE(eventually([&] { return has(run({"status", "--json"}).out, R"("session":null)"); }));
  EXPECT_TRUE(reaches(guard, "enrolling locked"));
}

TEST_F(Sessions, AGuardThatIsStartedInARemoteDesktopKeepsItUntilALoginAtTheDesk) {
  desktop_.act("login 2 vnc");
  const Background& guard = start({"XDG_SESSION_ID=2"});
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("login 1 x11");
  EXPECT_TRUE(desktop_.comes_to("asked 2", "1"));
  EXPECT_TRUE(reaches(guard, "enrolling locked enrolling"));
}

TEST_F(Sessions, OneThatHasWaitedBehindAnotherIsNoLoginWhenItsTurnComes) {
  desktop_.act("login 1 x11");
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("login_behind 2 x11");
  for (int session = 0; session < 2; ++session) desktop_.wait_for_guard();
  desktop_.act("activate 2");
  ASSERT_TRUE(desktop_.comes_to("asked 2", "1"));
  EXPECT_TRUE(reaches(guard, "enrolling locked"));
}

TEST_F(Sessions, LockFailsIfNoLockerAnswersTheGuard) {
  desktop_.act("login 1 x11");
  start();
  const test::Outcome outcome = run({"lock"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_SAYS(outcome.err, "session 1 did not lock");
  desktop_.act("run kde 1");
  EXPECT_EQ(run({"lock"}).exit_code, 0);
  EXPECT_EQ(desktop_.act("screen"), "locked");
}

TEST_F(Sessions, LockAlsoLocksTheDesktopThatItIsRunIn) {
  desktop_.act("login 1 x11");
  desktop_.act("hint 1 1");
  desktop_.act("login 2 vnc");
  desktop_.act("run kde 2");
  EXPECT_EQ(run({"XDG_SESSION_ID=2", "lock"}).exit_code, 0);
  EXPECT_EQ(desktop_.act("screen"), "locked");
  EXPECT_EQ(desktop_.act("asked 1"), "1");
}

TEST_F(Sessions, AnotherUsersDesktopIsLeftAlone) {
  desktop_.act("login 1 x11");
  start({"--enrol-within", "2"});
  desktop_.act("login 2 x11 4321");
  ASSERT_TRUE(says("session 1 did not lock"));
  EXPECT_EQ(desktop_.act("asked 2"), "0");
}

TEST_F(Sessions, OneThatWasNamedIsKeptAndItsEndIsTheGuards) {
  desktop_.act("login 1 x11");
  desktop_.act("login 2 x11");
  start({"guard", "-", "--lock-session", "1"});
  desktop_.act("remove 1");
  EXPECT_EQ(guard_->exit_code(), 3);
  EXPECT_SAYS(guard_->err(), "session 1 has ended");
  EXPECT_EQ(desktop_.act("asked 2"), "0");
}

class Lockers : public TiedGuard, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    desktop_.act("login 1 x11");
    desktop_.act("run " + GetParam() + " 1");
  }

  /// light-locker takes a password only once LightDM's greeter is up.
  bool asks_for_a_password() {
    return desktop_.comes_to("screen", "locked") &&
           (GetParam() != "light-locker" || desktop_.comes_to("active 1", "False"));
  }
};

TEST_P(Lockers, ALockIsSeenAndThePasswordEnrolsAgain) {
  std::optional<Sketch> sketch(std::in_place, port_, owner());
  const Background& guard = start({"guard", port_, "--lock-session"});
  ASSERT_TRUE(reaches(guard, "enrolling trusted"));
  sketch.reset();
  ASSERT_TRUE(asks_for_a_password());
  sketch.emplace(port_, owner());
  desktop_.type_password();
  EXPECT_TRUE(reaches(guard, "enrolling trusted locked enrolling trusted"));
  EXPECT_EQ(desktop_.act("screen"), "open");
}

INSTANTIATE_TEST_SUITE_P(Each, Lockers, testing::Values("kde", "xfce", "mate", "light-locker"));

using Grace = Lockers;

TEST_P(Grace, OurLockEndsIt) {
  const Background& guard = start();
  desktop_.act("idle");
  ASSERT_TRUE(reaches(guard, "enrolling locked"));
  ASSERT_TRUE(desktop_.comes_to("screen", "locked"));
  desktop_.act("nudge");
  EXPECT_EQ(desktop_.act("screen"), "locked");
}

TEST_P(Grace, ANudgeThatComesBeforeOurLockEnrolsNobody) {
  const Background& guard = start();
  ASSERT_TRUE(reaches(guard, "enrolling"));
  guard.signal(SIGSTOP);
  desktop_.act("idle");
  desktop_.act("nudge");
  guard.signal(SIGCONT);
  ASSERT_TRUE(desktop_.comes_to("screen", "locked"));
  guard.signal(SIGTERM);
  guard_->exit_code();
  EXPECT_EQ(states(guard), "enrolling locked");
}

TEST_P(Grace, OneThatBeganBeforeTheGuardEndsToo) {
  desktop_.act("idle");
  const Background& guard = start();
  EXPECT_TRUE(desktop_.comes_to("screen", "locked"));
  EXPECT_TRUE(reaches(guard, "locked"));
}

INSTANTIATE_TEST_SUITE_P(Each, Grace, testing::Values("kde", "xfce"));

using Crash = Lockers;

TEST_P(Crash, IsNoPasswordAndTheNextLockerLocks) {
  const Background& guard = start({"--enrol-within", "1"});
  ASSERT_TRUE(asks_for_a_password());
  ASSERT_TRUE(eventually([&] { return has(run({"status"}).out, "screen   locked"); }));
  desktop_.act("crash");
  desktop_.act("activate 1");
  ASSERT_TRUE(says("without a password"));
  desktop_.act("run " + GetParam() + " 1");
  EXPECT_TRUE(asks_for_a_password());
  EXPECT_EQ(states(guard), "enrolling locked");
}

INSTANTIATE_TEST_SUITE_P(Each, Crash, testing::Values("mate", "light-locker"));

TEST_F(Sessions, UnderLightLockerNeitherUnblankingNorSwitchingBackIsAPassword) {
  desktop_.act("login 1 x11");
  desktop_.act("run light-locker 1");
  const Background& guard = start({"--enrol-within", "1"});
  ASSERT_TRUE(desktop_.comes_to("active 1", "False"));
  for (const char* step : {"idle", "nudge", "activate 1"}) desktop_.act(step);
  guard.signal(SIGTERM);
  guard_->exit_code();
  EXPECT_EQ(states(guard), "enrolling locked");
}

}  // namespace
}  // namespace samepulse::workstation_test
