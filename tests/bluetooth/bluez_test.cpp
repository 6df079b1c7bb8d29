// The programs against a mock of BlueZ on a private bus, in real time.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "bluetooth/sensor.hpp"
#include "io/input_error.hpp"
#include "platform/bluetooth/source.hpp"
#include "platform/host_clock.hpp"
#include "platform/sensors.hpp"
#include "sim/simulator.hpp"
#include "support/followed.hpp"
#include "support/process.hpp"
#include "workstation/rig.hpp"

namespace samepulse::bluetooth_test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using workstation_test::Background;
using workstation_test::eventually;
using workstation_test::Words;

constexpr auto kAddress = "A0:9E:1A:12:34:56";
constexpr std::string_view kBusSetting = "DBUS_SYSTEM_BUS_ADDRESS=";

std::size_t count(const std::string& text, const std::string& part) {
  std::size_t found = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

testing::AssertionResult says(const Background& program, const std::string& part,
                              std::size_t times = 1) {
  const auto all = [&program] { return program.out() + program.err(); };
  return testing::AssertionResult(eventually([&] { return count(all(), part) >= times; }))
         << "no '" << part << "' in:\n"
         << all();
}

io::Recording simulated(double length_s = 120) {
  return sim::record(sim::Person(1), sim::band(), length_s);
}

class Bluez : public testing::Test {
 protected:
  Bluez() { use_bus("unix:path=" + (folder_ / "bus").string()); }

  /// For the test's own calls too, so that none reaches the machine's bus.
  void use_bus(const std::string& address) {
    bus_ = address;
    ::setenv("DBUS_SYSTEM_BUS_ADDRESS", bus_.c_str(), 1);
  }

  void start_bus(const std::string& rules = "") {
    const auto settings = folder_.write(
        "bus.conf", fmt::format(R"(<busconfig><listen>{}</listen><policy context="default">
          <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>{}
          </policy></busconfig>)",
                                bus_, rules));
    daemon_.reset();
    daemon_.emplace(
        Words{"dbus-daemon", "--nofork", "--print-address", "--config-file=" + settings.string()});
    ASSERT_TRUE(says(*daemon_, "unix:"));
    has_bus_ = true;
  }

  void start(Words settings = {}, const Packets& packets = polar_packets(simulated())) {
    if (!has_bus_) start_bus();
    std::string lines;
    for (const Packet& packet : packets)
      lines += fmt::format("{} {}\n", packet.at_s, to_hex(packet.bytes));
    settings.insert(settings.begin(),
                    {"/usr/bin/python3", test::source_tree("tests/bluetooth/mock_bluez.py"), bus_,
                     "packets=" + folder_.write("packets", lines).string()});
    mock_.reset();
    mock_.emplace(settings);
    ASSERT_TRUE(says(*mock_, "ready"));
  }

  void set(const std::string& change) {
    const auto outcome =
        test::run({"dbus-send", "--bus=" + bus_, "--print-reply", "--dest=org.bluez", "/mock",
                   "test.Mock.Set", "string:" + change});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  }

  [[nodiscard]] Words samepulse(Words words) const {
    words.insert(words.begin(), {std::string(kBusSetting) + bus_, "XDG_SESSION_ID=c7",
                                 "SAMEPULSE_POLICY=" + (folder_ / "no-policy").string(),
                                 test::program("samepulse")});
    return words;
  }

  /// `guard` ends with one line beside its first.
  void expect_refusal(const std::string& cause, const std::string& next_step) {
    Background guard(samepulse({"guard", kAddress}));
    EXPECT_EQ(guard.exit_code(), 2);
    EXPECT_EQ(count(guard.err(), "\n"), 2) << guard.err();
    EXPECT_THAT(guard.err(), AllOf(HasSubstr(kAddress), HasSubstr(cause), HasSubstr(next_step)));
  }

  void open(const std::string& address = kAddress) {
    source_ = platform::open_bluetooth_sensor(address);
    source_->listen({[this](const session::LinkReport& report) {
                       report.lost ? void(++losses_) : strengths_.push_back(report.strength_dbm);
                     },
                     [this](const std::string& note) { notes_ += note + "\n"; },
                     [this] { return platform::boot_time_s() < give_up_s_ && !enough_(); }});
  }

  /// Reads until a frame comes that meets the condition, or the source is no longer wanted.
  bool reads(const std::function<bool()>& condition) {
    give_up_s_ = platform::boot_time_s() + 60;
    while (const auto frame = source_->next()) {
      EXPECT_GT(frame->time_s, std::exchange(last_s_, frame->time_s));
      EXPECT_FALSE(frame->clock_stepped);
      if (condition()) return true;
    }
    return false;
  }

  test::TempDir folder_;
  std::string bus_;
  bool has_bus_ = false;
  std::optional<Background> daemon_;
  std::optional<Background> mock_;

  std::function<bool()> enough_ = [] { return false; };
  double give_up_s_ = HUGE_VAL;
  double last_s_ = 0;
  int losses_ = 0;
  std::vector<double> strengths_;
  std::string notes_;
  std::unique_ptr<platform::RadioSource> source_;
};

TEST(Sensors, AnAddressIsSixPairsAndAPortGoesByItsSteadyName) {
  EXPECT_TRUE(platform::is_bluetooth_address("a0:9E:1a:12:34:56"));
  for (const char* other : {"A0:9E:1A:12:34", "A0:9E:1A:12:34:5G", "./A0:9E:1A:12:34:56", ""})
    EXPECT_FALSE(platform::is_bluetooth_address(other)) << other;

  const test::TempDir devices;
  const workstation_test::Sketch first(devices / "ttyACM0",
                                       sim::open_sensor(sim::Person(1), sim::band(), 1));
  const workstation_test::Sketch second(devices / "ttyUSB0",
                                        sim::open_sensor(sim::Person(1), sim::band(), 1));
  devices.write("ttyUSB1", "no device");
  std::filesystem::create_directories(devices / "serial/by-id");
  std::filesystem::create_symlink("../../ttyACM0", devices / "serial/by-id/usb-Arduino");
  Words found;
  for (const auto& port : platform::find_ports(devices.path())) found.push_back(port.argument);
  EXPECT_THAT(found, testing::UnorderedElementsAre((devices / "serial/by-id/usb-Arduino").string(),
                                                   (devices / "ttyUSB0").string()));
}

TEST_F(Bluez, SensorsSaysWhichCanBeUsedAndConnectsToNone) {
  start();
  Background listing(samepulse({"sensors", "--seconds", "2", "--json"}));
  EXPECT_EQ(listing.exit_code(), 0);
  EXPECT_THAT(listing.out(), ContainsRegex(R"(56","name":"Polar Sense 12345621","kind":"polar",)"
                                           R"("usable":true.*"strength_dbm":-55)"));
  EXPECT_THAT(listing.out(), HasSubstr(R"("TICKR","kind":"heart_rate","usable":false)"));
  EXPECT_THAT(listing.out(), Not(HasSubstr("Television")));
  EXPECT_THAT(mock_->out(), Not(HasSubstr("Connect")));

  start({"sensor=uart", "bonded=yes", "in_reach=no"});
  Background away(samepulse({"sensors", "--seconds", "2", "--all"}));
  EXPECT_TRUE(says(away, "Television"));
  EXPECT_THAT(away.out(),
              ContainsRegex("unusable  A0:9E:1A:12:34:56  Ring.\\[2J, bonded\n *isn't in reach"));
  EXPECT_THAT(away.out(), Not(HasSubstr("\x1b")));
}

TEST_F(Bluez, WithoutBluetoothEachCauseGetsOneMessageWithTheNextStep) {
  expect_refusal("D-Bus", "systemctl start dbus");
  start_bus();
  expect_refusal("isn't running", "systemctl start bluetooth");
  start({"adapter=none"}, {});
  expect_refusal("no Bluetooth adapter", "plug one in");
  Background listing(samepulse({"sensors"}));
  EXPECT_TRUE(says(listing, "no Bluetooth adapter"));
  start({"adapter=off"}, {});
  expect_refusal("switched off", "bluetoothctl power on");
  start_bus(R"(<deny send_destination="org.bluez"/>)");
  start({}, {});
  expect_refusal("may not use Bluetooth", "adduser $USER bluetooth");
}

TEST_F(Bluez, ASensorWithNoPulseToGiveGetsOneMessageWithTheNextStep) {
  start({"status=13"}, {});
  expect_refusal("on its charger", "take it off");
  start({"sensor=heart"}, {});
  expect_refusal("only a heart rate", "Verity Sense");
  EXPECT_THAT(mock_->out(), AllOf(Not(HasSubstr("Pair")), HasSubstr("Disconnect")));
  start({"sensor=strap"}, {});
  expect_refusal("no pulse wave", "Verity Sense");
}

TEST_F(Bluez, ItIsTiedToOneAddress) {
  start();
  Background doctor(samepulse({"doctor", "A0:9E:1A:12:34:57"}));
  EXPECT_EQ(doctor.exit_code(), 1);
  EXPECT_THAT(doctor.out(), HasSubstr("isn't in reach"));
  EXPECT_THAT(mock_->out(), Not(HasSubstr("Connect")));
}

TEST_F(Bluez, ItBondsKeepsThePulseToItselfAndHeedsOnlyBluez) {
  start({"in_progress=yes"});
  open("a0:9e:1a:12:34:56");
  EXPECT_THAT(source_->info().format, HasSubstr("bonded"));
  EXPECT_TRUE(source_->info().others.motion);
  EXPECT_THAT(mock_->out(), AllOf(HasSubstr("AcquireNotify"), Not(HasSubstr("another device"))));
  expect_refusal("in use by another program", "stop that first");
  set("forge");
  set("rssi=-57");
  EXPECT_TRUE(reads([&] { return !strengths_.empty() && strengths_.back() == -57; }));
  EXPECT_THAT(strengths_, testing::Each(testing::Lt(-50)));
  EXPECT_EQ(losses_, 0);
  EXPECT_EQ(notes_, "");
  EXPECT_THAT(mock_->out(), Not(HasSubstr("Disconnect")));
}

TEST_F(Bluez, ItComesBackAfterADropAVanishingAndARestartOfBluez) {
  start({"sensor=oh1", "pairs=no", "acquires=no", "advertises=no", "forgets_after=1"},
        polar_packets(simulated(), Model::oh1));
  open();
  EXPECT_NEAR(source_->info().rate_hz, 135, 0.1);
  EXPECT_THAT(notes_, HasSubstr("didn't bond"));
  set("pairs=yes");
  set("drop");
  EXPECT_TRUE(reads([&] { return losses_ == 1; }));

  set("in_reach=no");
  {
    const std::jthread comes_back([&, scans = count(mock_->out(), "StartDiscovery")] {
      EXPECT_TRUE(says(*mock_, "StartDiscovery", scans + 1));
      set("in_reach=yes");
    });
    EXPECT_TRUE(reads([&] { return losses_ == 2; }));
  }
  EXPECT_EQ(count(mock_->out(), "Pair"), 1) << "what comes back may be a forger";

  start({"sensor=oh1", "advertises=no"}, polar_packets(simulated(), Model::oh1));
  EXPECT_TRUE(reads([&] { return losses_ == 3; }));
  EXPECT_THAT(strengths_, ElementsAre());
}

TEST_F(Bluez, OnceBondedItTakesNothingFromADeviceWithoutTheBond) {
  for (const bool is_removed : {false, true}) {
    const std::string cause = is_removed ? "bond was removed" : "bluetoothctl remove";
    start({"bonded=yes"});
    enough_ = [this, cause] { return notes_.find(cause) != std::string::npos; };
    losses_ = 0;
    open();
    is_removed ? platform::forget_sensor("a0:9e:1a:12:34:56") : set("has_key=no");
    set("drop");
    EXPECT_FALSE(reads([&] { return losses_ > 0; }));
    EXPECT_THAT(notes_, HasSubstr(cause));
    EXPECT_THAT(mock_->out(), Not(HasSubstr("Pair")));
    EXPECT_EQ(count(mock_->out(), "RemoveDevice"), is_removed ? 1 : 0);
    source_.reset();
    notes_.clear();
  }
}

TEST_F(Bluez, DoctorReadsSerialLinesAndSaysThatTheStrengthIsUnknown) {
  start({"sensor=uart", "advertises=no"}, uart_packets(simulated(), "t={0} IR={1}, BPM=72.10\r\n"));
  Background doctor(samepulse({"doctor", kAddress, "--seconds", "12"}));
  EXPECT_EQ(doctor.exit_code(), 0);
  EXPECT_THAT(doctor.out(), AllOf(ContainsRegex("rate +6[34]"), HasSubstr("bpm in IR"),
                                  ContainsRegex("warning +link +its strength isn't reported")));
}

TEST_F(Bluez, ATiedSessionLocksWhenItsSensorGoesOnTheChargerAndEnrolsWhenItIsBack) {
  workstation_test::Desktop desktop;
  use_bus(desktop.environment().substr(kBusSetting.size()));
  has_bus_ = true;
  start({"pace=8"}, polar_packets(simulated(600)));
  Background guard(samepulse({"guard", kAddress, "--lock-session", "--json"}));
  ASSERT_TRUE(says(guard, "trusted"));
  set("status=13");
  ASSERT_TRUE(desktop.answer_lock());
  EXPECT_TRUE(says(guard, R"("state":"locked","reason":"the radio link to the sensor was lost")"));
  EXPECT_TRUE(says(guard, "on its charger"));
  set("status=0");
  desktop.type_password();
  ASSERT_TRUE(says(guard, R"("code":"enrolled")", 2));
  set("status=13");
  EXPECT_TRUE(says(guard, "on its charger", 2)) << "a second time is news again";
}

TEST_F(Bluez, WithNoSensorToBeHadEachUnlockIsGuardedAndThereIsOneMessage) {
  for (const char* fault : {"status=13", "adapter=none", "sensor=heart", "allows=no"}) {
    workstation_test::Desktop desktop;
    use_bus(desktop.environment().substr(kBusSetting.size()));
    has_bus_ = true;
    start({fault}, {});
    const Background guard(
        samepulse({"guard", kAddress, "--lock-session", "--enrol-within", "1", "--json"}));
    ASSERT_TRUE(says(guard, "waiting for the sensor")) << fault;
    ASSERT_TRUE(desktop.answer_lock()) << fault;
    desktop.type_password();
    EXPECT_TRUE(says(guard, "not_enrolled", 2)) << fault;
    EXPECT_EQ(count(guard.err(), kAddress), 1) << guard.err();
  }
}

TEST_F(Bluez, ARealPulseKeepsItsSessionThroughLossAndAReconnectAndLocksOnWalkingAway) {
  REQUIRE_SHARED("data/formats");
  const io::Recording recording = io::read_all(
      *io::open_recording(test::shared("data/formats/polar-sensor-logger.txt"), io::ReadOptions{}));
  start({}, over_the_air(polar_packets(recording), 0.02, 0.6));
  Background guard(samepulse({"guard", kAddress}));
  ASSERT_TRUE(says(guard, "wearer enrolled"));
  set("drop");
  ASSERT_TRUE(says(guard, "doubt      the radio link"));
  ASSERT_TRUE(says(guard, "wearer recognised"));
  set("rssi=-88");
  EXPECT_EQ(guard.exit_code(), 1);
  EXPECT_THAT(guard.out(), HasSubstr("locked     the sensor's radio stayed far weaker"));
  EXPECT_TRUE(says(*mock_, "Disconnect"));
}

}  // namespace
}  // namespace samepulse::bluetooth_test
