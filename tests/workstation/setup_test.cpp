#include <fmt/core.h>

#include <csignal>

#include "bluetooth/sensor.hpp"
#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

namespace fs = std::filesystem;
using test::read_file;

class Installing : public TiedGuard {
 protected:
  Installing() {
    desktop_.act("login 1 x11");
    desktop_.act("run xfce 1");
  }

  void TearDown() override { run({"stop"}); }

  /// Installs, and tries nothing.
  test::Outcome install(const std::string& starter, const Words& flags = {}) {
    Words words{"setup",           "--yes",          "--sensor",   port_,  "--no-start",
                "--no-pulse-test", "--no-lock-test", "--start-by", starter};
    words.insert(words.end(), flags.begin(), flags.end());
    return run(words);
  }

  fs::path write(const fs::path& file, const std::string& text) {
    fs::create_directories((home_ / file).parent_path());
    return home_.write(file, text);
  }

  /// Everything in the home folder.
  std::map<std::string, std::string> home() {
    std::map<std::string, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(home_.path())) {
      all[entry.path()] = (entry.is_symlink() ? fs::read_symlink(entry).string() : "") +
                          (entry.is_regular_file() ? read_file(entry) : "");
    }
    return all;
  }

  /// Runs one of systemd's own tools on the user's files, with no manager.
  test::Outcome offline(Words words) {
    words.insert(words.begin(), {"HOME=" + home_.path().string(), "XDG_CONFIG_HOME=" + config_,
                                 "SYSTEMD_OFFLINE=1", "SYSTEMD_LOG_TARGET=console"});
    return test::run(words);
  }

  /// As GNOME, Xfce and MATE start an entry.
  test::Outcome autostart(const std::string& entry) {
    const std::string path = "PATH=" + fs::path(program_).parent_path().string() + ":/usr/bin:/bin";
    const std::string script =
        "import sys; from gi.repository import Gio\n"
        "Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()";
    Words launch = samepulse({path, "XDG_CURRENT_DESKTOP=XFCE", "-c", script, entry});
    std::ranges::replace(launch, program_, std::string("/usr/bin/python3"));
    return test::run(launch);
  }

  std::string config_ = home_ / ".config";
  std::string unit_ = config_ + "/systemd/user/samepulse-guard.service";
};

TEST_F(Installing, ANewUserSeesTheirPulseTriesALockAndIsGuarded) {
  const Sketch sketch(port_, owner());
  Words words = samepulse({"XDG_CURRENT_DESKTOP=XFCE", "setup", "--sensor", port_});
  words.insert(words.begin(), {"sh", "-c", R"(yes '' | env "$@")", "sh"});
  Background setup(words);
  ASSERT_TRUE(desktop_.comes_to("screen", "locked")) << setup.err();
  EXPECT_TRUE(home().empty());
  desktop_.act("password");
  EXPECT_EQ(setup.exit_code(), 0) << setup.err();
  for (const char* part : {"█", " bpm", "XFCE, session 1, locked by xfce4-screensaver"})
    EXPECT_SAYS(setup.err(), part);
  EXPECT_TRUE(eventually([&] { return has(run({"status"}).out, "trusted"); }));

  EXPECT_EQ(run({"setup", "--remove", "--yes"}).exit_code, 0);
  EXPECT_EQ(run({"status"}).exit_code, 3);
  EXPECT_TRUE(home().empty());
}

TEST_F(Installing, NothingIsInstalledWithoutASensorAPulseALockOrAYes) {
  const Sketch unworn(port_, owner(sim::HandOver{}));
  desktop_.act("crash");
  const std::vector<std::tuple<Words, std::string, int, std::string>> cases{
      {{"--yes", "--sensor", port_}, "", 1, "no pulse was found"},
      {{"--yes", "--sensor", folder_ / "none"}, "", 1, "none"},
      {{"--yes", "--sensor", port_, "--no-pulse-test"}, "", 1, "did not lock"},
      {{"--sensor", port_, "--no-pulse-test"}, "n\nwhat?\nNo\n", 1, "nothing was installed"},
      {{"--sensor", port_, "--no-pulse-test"}, "", 2, "give --yes"},
      {{"--yes", "--sensor", "\xFF", "--no-pulse-test"}, "", 2, "not UTF-8"}};
  for (auto [words, answers, code, cause] : cases) {
    words.insert(words.begin(), "setup");
    const test::Outcome outcome = run(words, answers);
    EXPECT_EQ(outcome.exit_code, code) << outcome.err;
    EXPECT_SAYS(outcome.err, cause);
    EXPECT_TRUE(home().empty());
  }
  folder_.write("policy.toml", "[floors]\nsensors = []");
  EXPECT_SAYS(run({"setup", "--yes"}).err, "no sensor that can be used");
}

TEST_F(Installing, ItFindsABluetoothSensorAndRemoveUnpairsIt) {
  std::string packets;
  for (const auto& [at_s, bytes] :
       bluetooth_test::polar_packets(sim::record(sim::Person(1), sim::band(), 60)))
    packets += fmt::format("{} {}\n", at_s, bluetooth_test::to_hex(bytes));
  const std::string bus = desktop_.environment();
  const Background bluez({"/usr/bin/python3", test::source_tree("tests/bluetooth/mock_bluez.py"),
                          bus.substr(bus.find('=') + 1), "pace=4",
                          "packets=" + folder_.write("packets", packets).string()});
  ASSERT_TRUE(eventually([&] { return has(bluez.out(), "ready"); }));
  // So that no port of this machine's is offered.
  folder_.write("policy.toml", "[floors]\nsensors = ['A0:9E:1A:*']");
  EXPECT_SAYS(run({"setup", "--yes"}).err, "name the sensor") << "it may be a neighbour's";

  const test::Outcome outcome =
      run({"setup", "--no-lock-test", "--no-start"}, "7\n1\ny\ny\ny\ny\n");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const char* part : {"1  A0:9E:1A:12:34:56", "Pair this computer", " bpm"})
    EXPECT_SAYS(outcome.err, part);
  EXPECT_SAYS(bluez.out(), "Pair\n");
  EXPECT_EQ(run({"setup", "--remove", "--yes"}).exit_code, 0);
  EXPECT_SAYS(bluez.out(), "RemoveDevice\n");
  EXPECT_TRUE(home().empty());
}

TEST_F(Installing, ASecondRunThatFailsLeavesTheDesktopGuarded) {
  install("autostart");
  ASSERT_EQ(run({"start"}).exit_code, 0);
  EXPECT_EQ(run({"setup", "--yes", "--sensor", folder_ / "none"}).exit_code, 1);
  const test::Outcome status = run({"status"});
  EXPECT_EQ(status.exit_code, 0);
  EXPECT_SAYS(status.out, port_);

  const Words again{"setup", "--sensor", port_, "--no-pulse-test", "--no-lock-test"};
  EXPECT_EQ(run(again, "y\n").exit_code, 1);
  EXPECT_EQ(run({"status"}).exit_code, 0) << "its answers ran out";

  Words words = samepulse(again);
  words.insert(words.begin(), {"bash", "-c", R"(exec env "$@" < <(echo y; cat))", "bash"});
  Background interrupted(words);
  ASSERT_TRUE(eventually([&] { return has(interrupted.err(), "holds its settings"); }));
  interrupted.signal(SIGINT);
  EXPECT_EQ(interrupted.exit_code(), 128 + SIGINT);
  EXPECT_TRUE(eventually([&] { return run({"status"}).exit_code == 0; }));
}

TEST_F(Installing, ADesktopWithNoSeatIsRefusedWithTheNextStep) {
  install("autostart");
  const auto before = home();
  desktop_.act("login 2 vnc");
  desktop_.act("run_manager");
  desktop_.act("unit samepulse-guard.service UnitFileState enabled");
  const auto is_refused_with = [&](const std::string& setting) {
    for (Words words : {Words{"setup", "--yes", "--sensor", folder_ / "other", "--no-pulse-test",
                              "--no-lock-test", "--no-start"},
                        {"start", "--if-enabled"},
                        {"start"}}) {
      words.insert(words.begin(), setting);
      const test::Outcome outcome = run(words);
      ASSERT_EQ(outcome.exit_code, 2) << words[1];
      EXPECT_SAYS(outcome.err, "run `samepulse guard SENSOR --lock-session ID`");
    }
  };
  is_refused_with("XDG_SESSION_ID=2");
  // GNOME's programs aren't told their session.
  desktop_.act("remove 1");
  is_refused_with("XDG_CURRENT_DESKTOP=GNOME");
  EXPECT_EQ(home(), before);
  EXPECT_EQ(desktop_.act("managed"), "");

  desktop_.act("login 3 ssh");
  EXPECT_EQ(run({"XDG_SESSION_ID=3", "start", "--if-enabled"}).exit_code, 0);
  EXPECT_TRUE(reaches(start({"guard", "-", "--lock-session", "2"}), "enrolling"));
}

TEST_F(Installing, RemovePutsBackTheUsersOwnFilesByteForByte) {
  write(".config/systemd/user/samepulse-guard.service", "[Service]\nExecStart=mine\n");
  write(".config/samepulse/guard.toml", "security = 'strict' # mine\n");
  write("dotfiles/sway", "set $mod Mod4\r\n# no line end");
  fs::create_directories(config_ + "/autostart");
  fs::create_directories(config_ + "/sway");
  fs::create_symlink(home_ / "dotfiles/sway", config_ + "/sway/config");
  const auto before = home();
  for (const char* starter : {"sway", "autostart", "sway"})
    EXPECT_EQ(install(starter).exit_code, 0);
  EXPECT_EQ(read_file(unit_ + ".before-setup"), "[Service]\nExecStart=mine\n");
  EXPECT_EQ(std::ranges::count(read_file(home_ / "dotfiles/sway"), '\n'), 5);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(run({"setup", "--remove", "--yes"}).exit_code, 0);
    EXPECT_EQ(home(), before);
  }
}

TEST_F(Installing, WhatTheUserChangesAfterwardsIsKept) {
  install("sway");
  const fs::path sway = config_ + "/sway/config";
  write(sway, read_file(sway) + "gaps inner 5\n");
  const std::string edited = read_file(unit_) + "# mine\n";
  write(unit_, edited);
  EXPECT_EQ(run({"setup", "--remove", "--yes"}).exit_code, 0);
  EXPECT_EQ(read_file(sway), "include /etc/sway/config\ngaps inner 5\n");
  EXPECT_EQ(read_file(unit_ + ".edited"), edited);
  EXPECT_FALSE(fs::exists(unit_));
}

TEST_F(Installing, ItsSettingsStayTextAndOutlastASecondRun) {
  port_ = folder_ / "a \"b\"\\ $c %d\n# é";
  install("autostart", {"--baud", "9600", "--locker", "sh", "--locker-arg", "a'\"b"});
  install("autostart", {"--security", "strict"});
  const std::string saved = read_file(config_ + "/samepulse/setup.toml");
  for (const char* line : {"baud = 9600", R"(locker = ["sh", "a'\u0022b"])", R"("strict")"})
    EXPECT_SAYS(saved, line);
  install("autostart", {"--baud", "115200", "--polarity", "auto"});
  for (const char* line : {"baud = 115200", R"(polarity = "auto")"})
    EXPECT_SAYS(read_file(config_ + "/samepulse/setup.toml"), line);
  EXPECT_EQ(run({"start"}).exit_code, 0);
  EXPECT_SAYS(run({"status"}).out, "a \"b\"\\ $c %d # é\n");

  write(".config/samepulse/guard.toml", "sensor = '/dev/other'");
  EXPECT_SAYS(install("autostart").err, "names another sensor");
}

TEST_F(Installing, SystemdAndGlibReadAnOddPathAsItIs) {
  const fs::path folder = folder_ / "my $HOME 100%u ;#(é)";
  fs::create_directory(folder);
  fs::copy_file(program_, folder / "samepulse");
  program_ = folder / "samepulse";
  ASSERT_EQ(install("autostart").exit_code, 0);
  const test::Outcome verdict = offline({"systemd-analyze", "--user", "--man=no", "verify", unit_});
  EXPECT_EQ(verdict.exit_code, 0) << verdict.err;
  EXPECT_SAYS(read_file(unit_), "100%%u ;#(é)/samepulse\" lock\n");

  EXPECT_EQ(autostart(config_ + "/autostart/samepulse-guard.desktop").exit_code, 0);
  EXPECT_TRUE(eventually([&] { return run({"status"}).exit_code == 0; }));

  fs::copy_file(program_, folder / "it's");
  program_ = folder / "it's";
  EXPECT_SAYS(install("autostart").err, "no desktop can start");
}

TEST_F(Installing, TheUnitStartsWhereNothingReachesTheGraphicalTarget) {
  install("autostart");
  ASSERT_EQ(offline({"systemctl", "--user", "enable", "samepulse-guard"}).exit_code, 0);
  const test::Outcome login = offline({"SYSTEMD_LOG_LEVEL=debug", "systemd-analyze", "--user",
                                       "--man=no", "verify", "default.target"});
  EXPECT_TRUE(has(login.err, "new job samepulse-guard.service/start"));
  EXPECT_FALSE(has(login.err, "new job graphical-session.target"));
}

TEST_F(Installing, ThePackagesEntryStartsTheUnitAtALoginOnlyIfItIsEnabled) {
  EXPECT_EQ(run({"start", "--if-enabled"}).exit_code, 0) << "with no systemd";
  desktop_.act("run_manager");
  EXPECT_EQ(run({"XDG_CURRENT_DESKTOP=XFCE", "start", "--if-enabled"}).exit_code, 0);
  EXPECT_EQ(desktop_.act("managed") + desktop_.act("noticed"), "");
  desktop_.act("unit samepulse-guard.service UnitFileState enabled");
  EXPECT_EQ(autostart(test::source_tree("packaging/samepulse-guard.desktop")).exit_code, 0);
  EXPECT_TRUE(
      desktop_.comes_to("managed", "start samepulse-guard.service\nXDG_CURRENT_DESKTOP=XFCE"));
}

TEST_F(Installing, StartHandsTheDisplayToTheUsersManagerAndStopStopsTheUnit) {
  EXPECT_SAYS(run({"start"}).err, "run `samepulse setup`");
  desktop_.act("run_manager SWAYSOCK=stale LANG=C");
  install("autostart");
  Background starter(samepulse({"XDG_CURRENT_DESKTOP=XFCE", "DISPLAY=:3", "start"}));
  ASSERT_TRUE(desktop_.comes_to("managed", "start samepulse-guard.service"));
  EXPECT_SAYS(desktop_.act("managed"),
              "reload\nstart samepulse-guard.service\nLANG=C\nDISPLAY=:3\n");
  start({"guard", "--lock-session"});
  EXPECT_EQ(starter.exit_code(), 0);
  run({"stop"});
  EXPECT_SAYS(desktop_.act("managed"),
              "start samepulse-guard.service\nstop samepulse-guard.service");
}

}  // namespace
}  // namespace samepulse::workstation_test
