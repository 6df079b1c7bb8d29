#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>

#include "platform/actions.hpp"
#include "sim/simulator.hpp"
#include "support/process.hpp"
#include "workstation/rig.hpp"

namespace samepulse::workstation_test {
namespace {

using test::read_file;

class Workstation : public testing::Test {
 protected:
  /// It has no bus at all, unless a test gives it a private one.
  Words samepulse(Words words) {
    words.insert(words.begin(), {bus_, "XDG_SESSION_ID=c7", test::program("samepulse")});
    return words;
  }

  /// Adds a command that notes its details.
  Words noting(Words words) {
    words.insert(words.end(),
                 {"--on-lock", "sh", "--on-lock-arg", "-c", "--on-lock-arg",
                  R"(echo "$SAMEPULSE_STATE|$SAMEPULSE_REASON|$SAMEPULSE_DEVICE|$1" >>"$0")",
                  "--on-lock-arg", notes_, "--on-lock-arg", "[a, b]; $(c)"});
    return samepulse(words);
  }

  std::string recording(const std::string& name) {
    const std::string path = folder_ / name;
    test::samepulse({"simulate", "--sensor", "finger", "--duration", "60", "-o", path});
    return path;
  }

  bool notes_say(const std::string& part) {
    return eventually([&] { return has(read_file(notes_), part); });
  }

  test::TempDir folder_;
  std::string bus_ = "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + (folder_ / "none").string();
  std::string port_ = folder_ / "port";
  std::string notes_ = folder_.write("notes", "");
};

TEST_F(Workstation, GuardFollowsAPortAndRunsTheCommandOnAHandOver) {
  const Sketch sketch(port_, owner(sim::HandOver{sim::Person(2), 90, 3}));
  Background guard(noting({"guard", port_, "--json"}));
  EXPECT_EQ(guard.exit_code(), 1);
  EXPECT_EQ(states(guard), "enrolling trusted locked");
  EXPECT_SAYS(guard.out(), "a hole in the signal");
  EXPECT_SAYS(read_file(notes_), "wearer");
  EXPECT_EQ(std::ranges::count(read_file(notes_), '\n'), 1);
}

TEST_F(Workstation, WithNoActionGuardSaysThatItOnlyWatchesAndKeepsThePortToItself) {
  std::optional<Sketch> sketch(std::in_place, port_, owner());
  Background guard(samepulse({"guard", port_, "--json"}));
  ASSERT_TRUE(reaches(guard, "enrolling trusted"));
  EXPECT_SAYS(guard.err(), "Only watching");
  EXPECT_SAYS(test::run(samepulse({"guard", port_})).err, "in use");
  sketch.reset();
  EXPECT_EQ(guard.exit_code(), 1);
  EXPECT_SAYS(guard.out(), "unplugged");
}

TEST_F(Workstation, TheDetailsStayTextAndTheEndOfARecordingLocks) {
  const std::string path = recording("$(touch x) `y`; 'z'.csv");
  EXPECT_EQ(test::run(noting({"guard", path})).exit_code, 1);
  EXPECT_EQ(read_file(notes_), "locked|the stream ended|" + path + "|[a, b]; $(c)\n");
}

TEST_F(Workstation, BadUsageIsRefusedBeforeAnythingLocks) {
  const std::vector<std::pair<Words, std::string>> cases{
      {noting({"guard", "-", "--keep-going"}), "--keep-going can't go with"},
      {samepulse({"guard", "-", "--keep-going", "--lock-session"}), "--keep-going can't go with"},
      {samepulse({"guard", "-", "--on-lock", "echo locked"}), "no shell splits it"},
      {samepulse({"guard", "-", "--on-lock-arg", "x"}), "needs --on-lock"},
      {noting({"guard", "-", "--lock-session"}), "can't reach logind"}};
  for (const auto& [words, cause] : cases) {
    const test::Outcome outcome = test::run(words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_SAYS(outcome.err, cause);
  }
  EXPECT_EQ(read_file(notes_), "");
}

TEST_F(Workstation, ANamedPipeThatNobodyFillsLocks) {
  ASSERT_EQ(::mkfifo(port_.c_str(), 0600), 0);
  EXPECT_EQ(Background(noting({"guard", port_})).exit_code(), 3);
  EXPECT_SAYS(read_file(notes_), "locked|");
}

TEST_F(Workstation, ASlowCommandHoldsNothingUpAndAFailedOneIsReportedAndReaped) {
  ASSERT_EQ(::mkfifo(port_.c_str(), 0600), 0);
  const Journal journal(folder_ / "journal");
  ::setenv("SAMEPULSE_JOURNAL", (folder_ / "journal").c_str(), 1);
  std::atomic<int> failures = 0;
  {
    const std::string script = R"([ "$SAMEPULSE_DEVICE" = quick ] || read -r line <"$0"; exit 5)";
    platform::Actions actions(
        {.session = {}, .command = {"sh", "-c", script, port_}},
        {.trouble = [&](const std::string& text) { failures += has(text, "exit 5") ? 1 : 0; }});
    actions.lock({"slow", "a test"});
    actions.lock({"quick", "a test"});
    EXPECT_TRUE(eventually([&] { return failures == 1; }));
    folder_.write("port", "go\n");
    EXPECT_TRUE(eventually([&] { return failures == 2; }));
  }
  EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

TEST_F(Workstation, TheCommandRunsToItsEndWhoeverReadsWhatItPrints) {
  ASSERT_EQ(::mkfifo(port_.c_str(), 0600), 0);
  const std::string path = recording("owner.csv");
  const std::string go = folder_ / "go";
  // It prints more than any pipe holds, both before and after the guard has ended.
  const std::string command = R"(seq 100000 && seq 100000 >&2 && echo printed >"$0" &&
      for i in $(seq 600); do [ -e "$1" ] && break; sleep 0.1; done &&
      seq 100000 && echo "the last line" && echo ended >"$0")";
  for (const std::string reader : {"2<>\"$0\"", "2>&1 | true", ""}) {
    Words words = samepulse({"guard", path, "--on-lock", "sh", "--on-lock-arg=-c", "--on-lock-arg",
                             command, "--on-lock-arg", notes_, "--on-lock-arg", go});
    words.insert(words.begin(), {"sh", "-c", "env \"$@\" " + reader, port_});
    Background guard(words);
    EXPECT_TRUE(notes_say("printed")) << reader;
    EXPECT_TRUE(guard.exit_code().has_value());
    folder_.write("go", "");
    EXPECT_TRUE(notes_say("ended")) << reader;
    EXPECT_EQ(has(guard.err(), "\n1000\n"), reader.empty());
    std::filesystem::remove(go);
  }
}

TEST_F(Workstation, ATraceAndAPlotThatAreStuckHoldNoLockUp) {
  const std::string plot = folder_ / "plot";
  for (const std::string& pipe : {port_, plot}) ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  const std::string path = folder_ / "long.csv";
  test::samepulse(
      {"simulate", "--duration", "3200", "--hand-over", "3000", "--rate", "25", "-o", path});
  const std::fstream never_read(port_);
  const Background guard(noting({"guard", path, "--trace", port_, "--plot", plot}));
  EXPECT_TRUE(notes_say("another wearer"));
}

TEST_F(Workstation, DoctorChecksTheSensorTheModelsAndTheCommand) {
  const Sketch sketch(port_, owner());
  const test::Outcome outcome = test::run(noting({"doctor", port_}));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
  for (const char* line : {"ok       models", "ok       timing", "ok       pulse",
                           "ok       command", "skipped  lock"})
    EXPECT_SAYS(outcome.out, line);
  EXPECT_SAYS(read_file(notes_), "a test by samepulse doctor");
}

TEST_F(Workstation, DoctorSaysWhatIsWrong) {
  std::string rates = "time,value\n";
  std::string flat = rates;
  for (int i = 0; i < 1500; ++i) {
    rates += fmt::format("{},{}\n", i * 0.02, 70 + i / 50 % 4);
    flat += fmt::format("{},512\n", i * 0.02);
  }
  const std::vector<std::pair<Words, std::string>> cases{
      {{"doctor", "ble:180d"}, "carries no waveform"},
      {{"doctor", folder_.write("rates.csv", rates)}, "carries no waveform"},
      {{"doctor", folder_.write("flat.csv", flat)}, "failed   pulse    none found"},
      {{"doctor", "--model", folder_.write("model.safetensors", "damaged")}, "failed   models"},
      {{"doctor", "--on-lock", "false"}, "failed with exit 1"},
      {{"doctor", "--lock-session", "--json"}, R"({"check":"lock","result":"failed")"}};
  for (const auto& [words, cause] : cases) {
    const test::Outcome outcome = test::run(samepulse(words));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_SAYS(outcome.out, cause);
  }
}

class Tied : public Workstation {
 protected:
  Tied() { bus_ = desktop_.environment(); }

  /// A guard whose sensor has sent nothing yet, once it follows the session.
  Background& waiting_guard(const Words& flags = {}) {
    Words words{"guard", "-", "--json", "--lock-session", "c7"};
    words.insert(words.end(), flags.begin(), flags.end());
    words = noting(words);
    // Tests stop it. In our process group, the kernel would wake it with SIGHUP and SIGCONT if the
    // shell that started us ended just then.
    words.insert(words.begin(), {"setsid", "env"});
    guard_.emplace(words);
    EXPECT_TRUE(eventually([this] { return has(guard_->err(), "lock session c7"); }));
    return *guard_;
  }

  Desktop desktop_;
  std::optional<Background> guard_;
};

TEST_F(Tied, EachUnlockEnrolsAgainThroughUnpluggingAndTheUsersOwnLock) {
  desktop_.set_locked(true);
  std::optional<Sketch> sketch(std::in_place, port_, owner());
  Background guard(samepulse({"guard", port_, "--json", "--lock-session"}));
  ASSERT_TRUE(desktop_.answer_lock()) << "the lock may be in its grace time";
  ASSERT_TRUE(reaches(guard, "locked"));
  desktop_.type_password();
  ASSERT_TRUE(reaches(guard, "locked enrolling trusted"));
  EXPECT_EQ(desktop_.locks_asked(), 1);

  sketch.reset();
  ASSERT_TRUE(desktop_.answer_lock());
  ASSERT_TRUE(eventually([&] { return has(guard.err(), "waiting for the sensor"); }));
  desktop_.set_locked(false);
  sketch.emplace(port_, owner());
  ASSERT_TRUE(reaches(guard, "locked enrolling trusted locked enrolling trusted"));

  desktop_.set_locked(true);
  ASSERT_TRUE(desktop_.answer_lock());
  desktop_.type_password();
  ASSERT_TRUE(
      reaches(guard, "locked enrolling trusted locked enrolling trusted locked enrolling trusted"));
  guard.signal(SIGTERM);
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_EQ(guard.exit_code(), 1);
  EXPECT_SAYS(guard.out(), R"("state":"locked","reason":"samepulse stopped")");
}

TEST_F(Tied, ALockThatDoesntTakeIsReportedAskedForAgainAndEnrolsNobody) {
  const Sketch sketch(port_, owner(sim::HandOver{sim::Person(2), 90, 3}));
  const Background guard(samepulse({"guard", port_, "--json", "--lock-session"}));
  ASSERT_TRUE(eventually([&] { return desktop_.locks_asked() >= 2; }));
  EXPECT_SAYS(guard.err(), "session c7 did not lock");
  EXPECT_EQ(states(guard), "enrolling trusted locked");
}

TEST_F(Tied, AnUnwornSensorsNoiseKeepsItOpenFor30SecondsOnly) {
  const Sketch sketch(port_, owner(sim::HandOver{}));
  const Background guard(samepulse({"guard", port_, "--json", "--lock-session"}));
  ASSERT_TRUE(desktop_.answer_lock());
  ASSERT_TRUE(reaches(guard, "enrolling locked"));
  EXPECT_SAYS(guard.out(), R"("code":"not_worn")");
}

TEST_F(Tied, AnUnlockWithNoSensorLocksAtTheDeadlineEveryTime) {
  const Background& guard = waiting_guard({"--enrol-within", "1"});
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(desktop_.answer_lock());
    desktop_.set_locked(false);
  }
  EXPECT_SAYS(guard.out(), "nobody was enrolled in time");
  EXPECT_TRUE(notes_say("locked|nobody was enrolled in time|standard input"));
}

TEST_F(Tied, ASuspendWaitsForTheLock) {
  waiting_guard();
  EXPECT_EQ(desktop_.inhibitors(), 1);
  desktop_.prepare_for_sleep(true);
  ASSERT_TRUE(eventually([&] { return desktop_.locks_asked() > 0; }));
  // It lets go only once the locker has answered, or has had its time.
  const int inhibitors = desktop_.inhibitors();
  EXPECT_TRUE(inhibitors == 1 || has(guard_->err(), "did not lock"));
  desktop_.set_locked(true);
  EXPECT_TRUE(eventually([&] { return desktop_.inhibitors() == 0; }));
  desktop_.prepare_for_sleep(false);
  EXPECT_TRUE(eventually([&] { return desktop_.inhibitors() == 1; }));
  EXPECT_TRUE(notes_say("going to sleep"));
}

TEST_F(Tied, TheEndOfTheStreamLocks) {
  waiting_guard().close_input();
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_TRUE(guard_->exit_code().has_value());
  EXPECT_TRUE(notes_say("locked|"));
}

TEST_F(Tied, TheEndOfAFileAndAnErrorLock) {
  for (const auto& [file, code] : {std::pair{recording("owner.csv"), 1}, {port_, 2}}) {
    desktop_.set_locked(false);
    Background guard(samepulse({"guard", file, "--lock-session"}));
    EXPECT_TRUE(desktop_.answer_lock());
    EXPECT_EQ(guard.exit_code(), code);
    while (desktop_.locks_asked() > desktop_.locks_answered()) desktop_.answer_lock();
  }
}

TEST_F(Tied, ASignalLocksAndLeavesTheTraceAndThePlot) {
  waiting_guard({"--trace", folder_ / "trace.csv", "--plot", folder_ / "plot.svg"});
  ASSERT_TRUE(reaches(*guard_, "enrolling"));
  guard_->signal(SIGHUP);
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_EQ(guard_->exit_code(), 3);
  EXPECT_SAYS(read_file(folder_ / "trace.csv"), "locked,stopped");
  EXPECT_SAYS(read_file(folder_ / "plot.svg"), "samepulse stopped");
}

TEST_F(Tied, TheWatcherLocksAfterAKill) {
  waiting_guard().signal(SIGKILL);
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_TRUE(notes_say("samepulse stopped"));
}

TEST_F(Tied, TheWatcherLocksWhileTheGuardIsStopped) {
  waiting_guard().signal(SIGSTOP);
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_TRUE(notes_say("samepulse hangs")) << read_file(notes_) << guard_->out() << guard_->err();
}

TEST_F(Tied, LosingLogindRunsTheCommandAndLocksWhenItIsBack) {
  waiting_guard();
  desktop_.stop_logind();
  EXPECT_TRUE(notes_say("logind can't be reached"));
  desktop_.start_logind();
  EXPECT_TRUE(desktop_.answer_lock());
}

TEST_F(Tied, ASessionThatIsntThereIsRefused) {
  const test::Outcome outcome = test::run(samepulse({"guard", "-", "--lock-session", "c8"}));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_SAYS(outcome.err, "no session 'c8'");
}

TEST_F(Tied, DoctorSeesWhetherALockTakesEffect) {
  Background with_locker(samepulse({"doctor", "--lock-session"}));
  EXPECT_TRUE(desktop_.answer_lock());
  EXPECT_EQ(with_locker.exit_code(), 0);
  EXPECT_SAYS(with_locker.out(), "session c7 locked");
  EXPECT_SAYS(test::run(samepulse({"doctor", "--lock-session"})).out, "locked already");

  desktop_.set_locked(false);
  const test::Outcome without = test::run(samepulse({"doctor", "--lock-session"}));
  EXPECT_EQ(without.exit_code, 1);
  EXPECT_SAYS(without.out, "LockedHint stayed false");
}

}  // namespace
}  // namespace samepulse::workstation_test
