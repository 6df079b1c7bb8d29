// `stream` between the mock of BlueZ and a real service, in real time, on a simulated pulse.
#include <gmock/gmock.h>

#include "bluetooth/sensor.hpp"
#include "service/serve_fixture.hpp"

namespace samepulse::serve_test {
namespace {

using testing::HasSubstr;

class BluetoothStream : public Serve {
 protected:
  void start_bluez(const std::string& setting) {
    std::string packets;
    for (const auto& [at_s, bytes] :
         bluetooth_test::polar_packets(sim::record(sim::Person(1), sim::band(), 120)))
      packets += fmt::format("{} {}\n", at_s, bluetooth_test::to_hex(bytes));
    bluez_.emplace(Words{"/usr/bin/python3", test::source_tree("tests/bluetooth/mock_bluez.py"),
                         bus_, setting, "packets=" + home.write("packets", packets).string()});
    ASSERT_TRUE(says([&] { return bluez_->out(); }, "ready"));
  }

  void set(const std::string& change) {
    const auto outcome =
        test::run({"dbus-send", "--bus=" + bus_, "--print-reply", "--dest=org.bluez", "/mock",
                   "test.Mock.Set", "string:" + change});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  }

  Words stream(const Words& flags) {
    return samepulse(Words{"stream", "A0:9E:1A:12:34:56", "--to", url.origin()} + flags,
                     {desktop_.environment()});
  }

  workstation_test::Desktop desktop_;
  std::string bus_ = desktop_.environment().substr(desktop_.environment().find('=') + 1);
  std::optional<Background> bluez_;
};

TEST_F(BluetoothStream, ASensorOnItsChargerGetsOneMessageAndUsesUpNoCode) {
  start();
  start_bluez("status=13");
  const Words command = stream({"--code", invite("Band")});
  const test::Outcome outcome = test::run(command);
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("on its charger"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  set("status=0");
  const Background band(command);
  EXPECT_TRUE(says([&] { return band.err(); }, "Paired as Band."));
}

TEST_F(BluetoothStream, ItsPulseKeepsADesktopOpenUntilTheLinkIsLost) {
  start();
  const std::string credential = home.write("token", pair("Band"));
  start_bluez("pace=1");
  start({"--lock-session", "--wearable", "Band"}, {desktop_.environment()});
  const Background band(stream({"--credential", credential}));
  const auto log = [&] { return server->err(); };
  ASSERT_TRUE(says(log, "trusted")) << band.err() << log();
  EXPECT_EQ(desktop_.locks_asked(), 0);
  set("in_reach=no");
  ASSERT_TRUE(desktop_.answer_lock());
  EXPECT_TRUE(says(log, "locked: it went out of reach")) << log();
}

}  // namespace
}  // namespace samepulse::serve_test
