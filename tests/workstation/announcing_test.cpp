// What a tied guard tells its user and the journal, and the ways to stop it.
#include <gmock/gmock.h>

#include <csignal>

#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

using testing::Key;

class Announcing : public TiedGuard {
 protected:
  Announcing() {
    desktop_.act("login 1 wayland");
    desktop_.act("run kde 1");
  }

  bool status_says(const std::string& part) {
    return eventually([&] { return has(run({"status"}).out, part); });
  }
};

TEST_F(Announcing, StatusSaysTheStateAndWhy) {
  EXPECT_EQ(run({"status"}).exit_code, 3);
  EXPECT_SAYS(run({"status"}).out, "off: `samepulse setup`");
  std::optional<Sketch> sketch(std::in_place, port_, owner());
  start({"guard", port_, "--lock-session"});
  EXPECT_TRUE(status_says("state    trusted: wearer"));
  sketch.reset();
  EXPECT_TRUE(status_says("state    locked: the sensor was unplugged"));
  EXPECT_TRUE(status_says("trouble  " + port_));
  EXPECT_TRUE(status_says("screen   locked"));
  const test::Outcome json = run({"status", "--json"});
  EXPECT_EQ(json.exit_code, 0);
  EXPECT_SAYS(json.out, R"("code":"unplugged")");
  EXPECT_SAYS(json.out, R"("session":"1")");
  guard_->signal(SIGKILL);
  EXPECT_TRUE(status_says("state    off"));
}

TEST_F(Announcing, InDoubtItSaysToHoldStillWhileTheScreenIsOpen) {
  // The samples stop, which is a doubt after 2 s and a lock after 11.
  sim::SensorSpec sensor = sim::finger();
  sensor.rate_hz = 50;
  const Sketch sketch(port_, sim::open_sensor(sim::Person(1), sensor, 60, {}));
  start({"guard", port_, "--lock-session"});
  ASSERT_TRUE(desktop_.comes_to("notices", "Hold still"));
  EXPECT_EQ(desktop_.act("screen"), "open");
  ASSERT_TRUE(desktop_.comes_to("screen", "locked"));
  EXPECT_TRUE(eventually([&] { return desktop_.act("notices").empty(); }));
}

TEST_F(Announcing, WithNoSensorEachPasswordGivesTimeAndAnOfferToStop) {
  desktop_.act("run_manager");
  Background guard(in_a_unit({"guard", "/dev/no<such>&sensor\xFF", "--lock-session", "--json"}));
  ASSERT_TRUE(reaches(guard, "enrolling"));
  desktop_.act("loginctl_lock 1");
  ASSERT_TRUE(desktop_.comes_to("asked 1", "1"));
  ASSERT_TRUE(eventually([&] { return desktop_.act("notices").empty(); }));
  desktop_.type_password();
  ASSERT_TRUE(desktop_.comes_to("notices", "/dev/no&lt;such&gt;&amp;sensor?"));
  EXPECT_SAYS(desktop_.act("notices"), "locks within 30 s");
  EXPECT_SAYS(desktop_.act("notices"), "[Stop the guard]");

  desktop_.act("click default");
  desktop_.act("click stop");
  EXPECT_EQ(guard.exit_code(), 3);
  EXPECT_EQ(desktop_.act("screen"), "locked") << "a stranger who clicks gains nothing";
  EXPECT_EQ(desktop_.act("managed"), "stop its_own");
  EXPECT_SAYS(desktop_.act("notices"), "The guard is off");
}

TEST_F(Announcing, StopEndsItWithALock) {
  start();
  const test::Outcome outcome = run({"stop"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(desktop_.act("screen"), "locked");
  EXPECT_EQ(run({"status"}).exit_code, 3);
  EXPECT_SAYS(run({"stop"}).err, "No guard was running");

  ASSERT_TRUE(desktop_.comes_to("notices", "The guard is off"));
  desktop_.act("password");
  start();
  ASSERT_TRUE(desktop_.comes_to("notices", "Learning your pulse"));
  EXPECT_FALSE(has(desktop_.act("notices"), "The guard is off"));
}

TEST_F(Announcing, AServiceThatKeepsFailingNamesItsOwnUnitWhichStopAndStartReach) {
  desktop_.act("run_manager");
  desktop_.act("runs_as samepulse.service");
  for (const auto& [setting, cause] :
       {std::pair{"wearble = 'Ring'", "wearble"}, {"wearable = 'Rign'", "no wearable named"}}) {
    const std::string file =
        folder_.write("service.toml", std::string("port = 0\nlock-session = true\n") + setting);
    EXPECT_EQ(test::run(in_a_unit({"serve", "--config", file})).exit_code, 2);
    EXPECT_SAYS(desktop_.act("notices"), cause);
    EXPECT_SAYS(desktop_.act("notices"), "systemctl --user stop samepulse.service`");
    EXPECT_SAYS(run({"status"}).out, cause);
  }
  EXPECT_SAYS(run({"stop"}).err, "No guard was running");
  EXPECT_FALSE(has(desktop_.act("managed"), "stop samepulse.service")) << "it now runs untied";
  desktop_.act("unit samepulse.service ActiveState activating");
  EXPECT_SAYS(run({"stop"}).err, "The guard is off");
  EXPECT_SAYS(desktop_.act("managed"), "stop samepulse.service");

  desktop_.act("unit samepulse.service UnitFileState enabled");
  run({"start", "--if-enabled"});
  EXPECT_TRUE(desktop_.act("managed").ends_with("\nstart samepulse.service"));
  const Background starter(samepulse({"start"}));
  EXPECT_TRUE(desktop_.comes_to("managed", "start samepulse.service\nstart samepulse.service"));
}

TEST_F(Announcing, TheJournalHasEachChangeWithItsFieldsAndNothingElse) {
  const std::string port = folder_ / "port\nSAMEPULSE_STATE=trusted";
  std::optional<Sketch> sketch(std::in_place, port, owner());
  start({"guard", port, "--lock-session"});
  ASSERT_TRUE(reaches(*guard_, "enrolling trusted"));
  sketch.reset();
  ASSERT_TRUE(reaches(*guard_, "enrolling trusted locked"));
  guard_->signal(SIGTERM);
  guard_->exit_code();
  EXPECT_EQ(journal_.states(), "enrolling trusted locked off");
  const std::string user = test::run({"id", "-un"}).out;
  std::string codes;
  for (const Journal::Entry& entry : journal_.entries()) {
    ASSERT_THAT(entry, testing::ElementsAre(Key("MESSAGE"), Key("PRIORITY"), Key("SAMEPULSE_CODE"),
                                            Key("SAMEPULSE_DEVICE"), Key("SAMEPULSE_SESSION"),
                                            Key("SAMEPULSE_STATE"), Key("SAMEPULSE_USER"),
                                            Key("SYSLOG_IDENTIFIER")));
    EXPECT_EQ(entry.at("SAMEPULSE_USER") + "\n", user);
    EXPECT_EQ(entry.at("SAMEPULSE_SESSION"), "1");
    EXPECT_EQ(entry.at("SAMEPULSE_DEVICE"), port_ + " SAMEPULSE_STATE=trusted");
    codes += entry.at("SAMEPULSE_CODE") + " ";
  }
  EXPECT_THAT(codes, testing::MatchesRegex("opened enrolled .*unplugged stopped "));
}

TEST_F(Announcing, AKilledGuardsWatcherTellsTheJournal) {
  ASSERT_TRUE(reaches(start(), "enrolling"));
  guard_->signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return journal_.states() == "enrolling off"; }));
}

class Administered : public Announcing {
 protected:
  void policy(const std::string& text) { folder_.write("policy.toml", text); }
  void own_settings(const std::string& text) {
    std::filesystem::create_directories(home_ / ".config/samepulse");
    home_.write(".config/samepulse/guard.toml", text);
  }
};

TEST_F(Administered, FlagsOverruleTheUsersFileWhichOverrulesTheDefaults) {
  policy("[defaults]\nsensor = 'port'\nlock-session = true\nenrol-within = 25\n");
  const auto allows = [&](Words flags, const std::string& seconds) {
    desktop_.act("password");
    flags.insert(flags.begin(), "guard");
    start(flags);
    EXPECT_TRUE(desktop_.comes_to("notices", "within " + seconds + " s")) << guard_->err();
    EXPECT_TRUE(status_says("sensor   " + port_));
    run({"stop"});
  };
  allows({}, "25");
  own_settings("enrol_within = 28\n");
  allows({}, "28");
  allows({"--enrol-within", "27"}, "27");
}

TEST_F(Administered, AFlagOverrulesAFileWithItsDefaultValueToo) {
  policy("[floors]");
  own_settings("pauses = 20\nsensor = '" + port_ + "'\nbaud = 9600\n");
  // It prints only at 115200 baud.
  const Sketch sketch(port_, owner());
  start({"guard", "--lock-session", "--pauses", "0", "--baud", "115200"});
  EXPECT_FALSE(has(guard_->err(), "overrules"));
  EXPECT_TRUE(reaches(*guard_, "enrolling trusted"));
}

TEST_F(Administered, WrongSettingsLockADesktopThatOnlyTheyTie) {
  const std::string file = home_ / ".config/samepulse/guard.toml";
  const std::vector<std::pair<std::string, bool>> cases{
      {"lock-session = true\nsecurty = 'strict'", true},
      {"security = strict\nlock-session = true", true},
      {"lock-sesion = true", true},
      {"lock-session = yes", true},
      {"lock-session = true", true},
      {"lock-session = '9'\nsensor = 'port'", true},
      {"lock-session = true\nsensor = 'port'\nlocker = ['missing']", true},
      {"lock-session = true\nsensor = 'port'\non-lock = ['missing']", true},
      {"lock-session = false\nsecurty = 'strict'", false},
      {"# lock-session = true\nsecurity = strict", false}};
  for (const auto& [text, locks] : cases) {
    own_settings(text);
    for (const Words& words : {Words{"guard"}, Words{"serve", "--config", file}}) {
      desktop_.act("password");
      EXPECT_EQ(run(words).exit_code, 2) << text;
      EXPECT_EQ(desktop_.act("screen"), locks ? "locked" : "open") << words[0] << ": " << text;
    }
  }
  policy("[floors]\nsecurty = 'strict'");
  EXPECT_EQ(run({"guard", "A0:9E:1A:12:34:56"}).exit_code, 2);
  EXPECT_EQ(desktop_.act("screen"), "locked") << "floors tie every guard";
}

TEST_F(Administered, NoSettingOrFlagGoesBelowAFloor) {
  policy("[floors]\nsecurity = 'strict'\nenrol-within = 20\nallow-stop = false\n");
  own_settings("lock-session = false\nlocker = ['true']\nmodel = 'lax'\npauses = 20\nsensor = '" +
               port_ + "'\n");
  start({"guard",
         "--lock-session",
         "9",
         "--locker",
         "true",
         "--method",
         "paper",
         "--window",
         "900",
         "--pulse-only",
         "--enrol-within",
         "180",
         "--security",
         "convenient",
         "--channel",
         "2",
         "--rate",
         "500",
         "--time-unit",
         "s"});
  EXPECT_SAYS(guard_->err(),
              "overrules: lock-session, locker, method, model, pulse-only, channel, rate, "
              "time-unit, security, enrol-within, pauses.");
  EXPECT_SAYS(guard_->err(), "lock session 1");
  ASSERT_TRUE(desktop_.comes_to("notices", "within 20 s"));
  EXPECT_SAYS(desktop_.act("notices"), "Only your administrator can turn the guard off. []");
  desktop_.act("click stop");
  for (const Words& words : {Words{"stop"}, Words{"setup", "--remove", "--yes"}})
    EXPECT_SAYS(run(words).err, "lets only an administrator stop");
  EXPECT_EQ(run({"status"}).exit_code, 0);
}

TEST_F(Administered, FloorsTieAGuardThatWouldOnlyWatchButLeaveRecordingsAlone) {
  policy("[floors]\nusers-may-set = ['pulse-only']\n");
  const std::string recording = folder_ / "owner.csv";
  test::samepulse({"simulate", "--sensor", "finger", "--duration", "40", "-o", recording});
  EXPECT_EQ(run({"guard", recording, "--security", "convenient"}).exit_code, 0);
  EXPECT_TRUE(journal_.entries().empty());
  const Sketch sketch(port_, owner());
  start({"guard", port_, "--pulse-only"});
  EXPECT_SAYS(guard_->err(), "overrules: lock-session.\nOn a lock: lock session 1");
}

TEST_F(Administered, ASensorThatIsntAllowedIsRefusedAndLocks) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "-"},
      {"", policy_},
      {"sensors = ['/dev/serial/by-id/*']", "/dev/pts/77"},
      {"sensors = ['/dev/serial/*/*/*']", "/dev/serial/../pts/77"},
      {"sensors = ['A0:9E:1A:*']", "A0:9E:1B:00:00:01"}};
  for (const auto& [floor, sensor] : cases) {
    desktop_.act("password");
    policy("[floors]\n" + floor);
    const test::Outcome outcome = run({"guard", sensor, "--lock-session"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_SAYS(outcome.err, "allows only");
    EXPECT_EQ(desktop_.act("screen"), "locked");
  }
  start({"guard", "a0:9e:1a:00:00:01"});
}

TEST_F(Administered, AWrongPolicySaysWhereAndLocks) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[floors]\nsecurty = 'strict'", "line 2: 'securty' is not a floor"},
      {"[floor]\nsecurity = 'strict'", "'floor' must stand under"},
      {"security = 'strict'", "'security' must stand under"},
      {"floors = true", "must be a table"},
      {"[floors]\nallow-stop = 'no'", "must be true or false"},
      {"[floors]\nenrol-within = nan", "must be a number"},
      {"[floors]\nusers-may-set = ['security']", "may list only"},
      {"[defaults]\nsecurity = 'standard'\n[floors]\nsecurity = 'strict'", "rules out"},
      {"[floors]\n[FLOORS]", "is set twice"},
      {"[floors", "not TOML"},
      {"[$floors]", "line 1: not TOML"},
      {"[floors]\ngröße = 1", "line 2: not TOML"},
      {"# to do", "is empty"},
      {std::string(70'000, '#'), "over 64 kB"}};
  for (const auto& [text, cause] : cases) {
    policy(text);
    const test::Outcome outcome = run({"status", "--policy"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_SAYS(outcome.err, cause);
  }
  policy("[floors]");
  std::filesystem::permissions(policy_, std::filesystem::perms::all);
  EXPECT_SAYS(run({"status"}).out, "anyone can write");

  std::filesystem::remove(policy_);
  std::filesystem::create_symlink("nowhere", policy_);
  EXPECT_EQ(run({"guard", "-", "--lock-session"}).exit_code, 2);
  EXPECT_EQ(desktop_.act("screen"), "locked");
  EXPECT_SAYS(desktop_.act("notices"), "can't be read");
  EXPECT_SAYS(journal_.entries().back().at("MESSAGE"), "administrator");
}

TEST_F(Administered, AServiceThatGuardsADesktopIsHeldToItToo) {
  const Words serve{
      "serve", "--port",        "0",   "--lock-session",   "--wearable", "Ring", "--match-model",
      "lax",   "--guard-model", "lax", "--guard-security", "convenient"};
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[floors]", "overrules: model, security."},
      {"[floors]", "no wearable named"},
      {"[floors]\nsensors = ['/dev/ttyACM0']", "use `samepulse guard`"},
      {"[floors", "administrator"}};
  for (const auto& [text, cause] : cases) {
    desktop_.act("password");
    policy(text);
    EXPECT_SAYS(run(serve).err, cause);
    EXPECT_EQ(desktop_.act("screen"), "locked");
  }
}

TEST_F(Administered, ThePolicyThatIsPrintedReadsBackTheSame) {
  const std::string example = test::source_tree("packaging/policy.toml");
  const test::Outcome printed = run({"status", "--policy", example});
  EXPECT_SAYS(printed.out, "[floors]\nsecurity = \"standard\"\nenrol-within = 90\npauses = 0\n");
  policy(printed.out);
  EXPECT_EQ(run({"status", "--policy"}).out, printed.out);

  const std::string every_key = R"([defaults]
sensor = "/dev/ttyACM0"
lock-session = true
locker = ["a", "b", "c"]
on-lock = ["d", "e", "f"]
enrol-within = 40
security = "strict"
method = "default"
model = "/m"
baud = 9600
rate = 50
channel = "ir"
polarity = "up"
time-unit = "ms"
pulse-only = true
pauses = 3
)";
  policy(every_key);
  EXPECT_EQ(run({"status", "--policy"}).out, every_key);
}

}  // namespace
}  // namespace samepulse::workstation_test
