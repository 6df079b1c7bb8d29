// The service's side of the Bluetooth page, and of `stream` on a radio.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bluetooth/sensor.hpp"
#include "service/notices.hpp"
#include "service/secrets.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using bluetooth_test::Packet;
using bluetooth_test::Packets;
using testing::ElementsAre;
using testing::HasSubstr;

/// The page, with the owner's pulse as the world has it.
class Relay : public testing::Test {
 protected:
  void connect(const std::string& protocol) {
    recording_ = band_.signal;
    recording_.info.polarity = sim::ring().polarity;
    recording_.frames.resize(static_cast<std::size_t>(120 * recording_.info.rate_hz));
    band_.holds_samples = true;
    world_.reconnect(band_, R"({"type":"hello","protocol":1,"packets":")" + protocol + "\"}");
  }

  void forward(std::string_view from, std::string_view bytes) {
    band_.say(service::notice::texts(
        {{"type", "packet"}, {"from", from}, {"bytes", service::to_base64(bytes)}}));
  }

  void play(const Packets& packets, double until_s) {
    for (; next_ < packets.size() && packets[next_].at_s < until_s; ++next_) {
      while (world_.now_s < packets[next_].at_s) world_.pass(0.01);
      if (const auto writes = band_.texts("write", "bytes"); answered_ < writes.size())
        forward("control", bluetooth_test::polar_reply(*service::from_base64(writes[answered_++])));
      forward("data", packets[next_].bytes);
    }
  }

  World world_;
  Party& band_ = world_.wearable("Band", kOwner);
  io::Recording recording_;
  std::size_t next_ = 0;
  std::size_t answered_ = 0;
};

TEST_F(Relay, APolarsPacketsAreTimedWellEnoughForAMatchAndThenGuarded) {
  connect("polar");
  const Packets packets = bluetooth_test::polar_packets(recording_);
  Party& phone = world_.phone();
  play(packets, 15);
  band_.say(kUnlock);
  play(packets, 16);
  world_.tap(phone);
  play(packets, 100);
  EXPECT_THAT(decisions(band_), ElementsAre("accept")) << world_.log;
  EXPECT_EQ(world_.state(band_), "trusted");
  EXPECT_EQ(band_.count("refused"), 0);
}

TEST_F(Relay, LinesThatAreNoPulseGetAnAnswerOnce) {
  connect("uart");
  play(bluetooth_test::uart_packets(recording_, "BPM: 72\n"), 20);
  EXPECT_THAT(band_.texts("unusable", "message"), ElementsAre(HasSubstr("no waveform")));
  EXPECT_EQ(world_.state(band_), "locked");
}

TEST_F(Relay, ASilentSensorGetsOneToo) {
  connect("uart");
  world_.pass(20);
  EXPECT_THAT(band_.texts("unusable", "message"), ElementsAre(HasSubstr("sent nothing")));
}

TEST_F(Relay, AFloodOfLinesIsDropped) {
  connect("uart");
  play(bluetooth_test::uart_packets(recording_, "{0},{1}\n"), 5);
  for (int message = 0; message < 80 && !band_.close_code; ++message) {
    std::string lines;
    for (int i = 0; i < 1000; ++i) lines += fmt::format("{}000,5\n", 10 + 1000 * message + i);
    forward("data", lines);
    world_.pass(0.1);
  }
  EXPECT_THAT(band_.close_reason, HasSubstr("2,000 samples"));
}

TEST_F(Relay, AWearableSendsSamplesOrPacketsAndNotBoth) {
  forward("data", "512\n");
  world_.pass(0.5);
  EXPECT_EQ(band_.close_code, net::Close::broken_rule);
}

TEST_F(Relay, ALostLinkLocksAndSoDoesAWeakOne) {
  for (const bool lost : {false, true}) {
    world_.unlock(band_);
    for (int second = 0; second < 45; ++second) {
      band_.say(service::notice::link({lost, second < 15 ? -50.0 : -90.0}));
      band_.holds_samples = lost;
      world_.pass(1);
    }
    EXPECT_EQ(world_.device(band_).text("code"), lost ? "link_lost" : "link_weak");
    EXPECT_EQ(world_.state(band_), "locked");
    band_.say(kUnlock);
  }
}

}  // namespace
}  // namespace samepulse::service_test
