#include "io/ble/decoder.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bluetooth/sensor.hpp"
#include "io/ble/polar_data.hpp"
#include "io/input_error.hpp"
#include "sim/simulator.hpp"
#include "support/followed.hpp"

namespace samepulse::bluetooth_test {
namespace {

using io::ble::Pipe;
using io::ble::Protocol;
using io::ble::polar::parse_data;
using session::Reason;
using session::State;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Rows rows_of(const std::string& packet, std::size_t channels) {
  const auto data = parse_data(packet).value();
  Rows rows;
  for (const auto& row : data.rows) rows.emplace_back(row.begin(), row.begin() + channels);
  return rows;
}

const Rows kLight{{100'000, -100'000, 8'388'000, -8'388'000},
                  {100'003, -100'004, 8'388'000, -8'387'999},
                  {99'000, -99'000, 8'388'607, -8'388'608},
                  {99'001, -99'001, -8'388'608, 8'388'607}};

TEST(PolarData, EveryTypeOfFrameGivesItsRows) {
  for (const unsigned type : {0x00, 0x80}) {
    const std::string packet = polar_packet(1, kFirstStampNs, type, kLight, 24);
    EXPECT_EQ(rows_of(packet, 4), kLight);
    EXPECT_EQ(parse_data(packet)->stamp_ns, kFirstStampNs);
  }
  const Rows axes{{-128, 0, 127}, {3, -4, 100}};
  for (const auto& [type, bits] : {std::pair{0, 8}, {1, 16}, {2, 24}, {0x80, 16}, {0x81, 16}}) {
    const std::string packet = polar_packet(2, 5, type, axes, bits);
    EXPECT_EQ(rows_of(packet, 3), axes) << type;
    EXPECT_EQ(parse_data(packet)->unit_g, type == 0x80 ? 1 : 0.001);
  }
}

TEST(PolarData, DeltasAreSignedWithTheLowestBitFirst) {
  EXPECT_EQ(rows_of(from_hex("41 0201000000000000 80 0a0000 ffffff 000100 000000 04 01 f187"), 4),
            (Rows{{10, -1, 256, 0}, {11, -2, 263, -8}}));
}

TEST(PolarData, APacketThatIsCutShortUnknownOrPastALimitGivesNothing) {
  for (const unsigned type : {0x00, 0x80}) {
    const std::string packet = polar_packet(1, kFirstStampNs, type, kLight, 24);
    EXPECT_FALSE(parse_data(packet.substr(0, packet.size() - 1)));
    EXPECT_FALSE(parse_data(packet.substr(0, 10)));
    EXPECT_FALSE(parse_data(polar_packet(1, 0, type + 7, kLight, 24)));
    EXPECT_FALSE(parse_data(polar_packet(5, 0, type, kLight, 24)));
  }
  const std::string first = polar_packet(1, 0, 0x80, {kLight[0]}, 24);
  EXPECT_TRUE(parse_data(first + from_hex("00ff 00ff 00ff 00ff")));
  EXPECT_FALSE(parse_data(first + from_hex("00ff 00ff 00ff 00ff 00ff")));
  EXPECT_FALSE(parse_data(first + from_hex("40 01") + std::string(32, 0)));
}

/// A decoder on a clock that passes as fast as it can, and perhaps a guard behind it.
struct Listener {
  explicit Listener(Protocol protocol = Protocol::polar, const io::ReadOptions& options = {},
                    bool with_guard = false)
      : decoder(io::ble::make_decoder(protocol, {"sensor", options})), guards(with_guard) {
    decoder->connect(0);
  }

  void pass_until(double until_s) {
    for (; now_s + 0.1 < until_s; take()) decoder->advance(now_s += 0.1);
  }

  void play(const Packets& packets, double from_s = 0, double to_s = HUGE_VAL) {
    for (const Packet& packet : packets) {
      if (packet.at_s < from_s || packet.at_s >= to_s) continue;
      pass_until(packet.at_s);
      decoder->feed(Pipe::data, packet.bytes, now_s = packet.at_s);
      take();
    }
  }

  void take() {
    while (const auto command = decoder->take_command()) {
      commands.push_back(to_hex(*command));
      for (const std::string& reply : answer(*command)) decoder->feed(Pipe::control, reply, now_s);
    }
    while (const auto frame = decoder->pop()) {
      if (guards && !guard) {
        guard.emplace(models::shipped("guard-default"), decoder->info()->sensor());
        guard->authenticator.log_in(frame->time_s);
      }
      guard ? guard->authenticator.push(*frame) : frames.push_back(*frame);
    }
    if (guard) guard->authenticator.advance(now_s);
  }

  /// The link drops, and the sensor comes back so much later with its clock started again.
  void play_with_reconnect(Packets packets, double at_s, double for_s) {
    play(packets, 0, at_s);
    pass_until(at_s);
    if (guard) guard->authenticator.report_link(now_s, {.lost = true});
    pass_until(at_s + for_s);
    decoder->connect(now_s);
    for (Packet& packet : packets) packet.bytes[8] = 0;
    play(packets, at_s + for_s);
  }

  [[nodiscard]] std::vector<double> holes_s() const {
    std::vector<double> holes;
    for (std::size_t i = 1; i < frames.size(); ++i) {
      const double step_s = frames[i].time_s - frames[i - 1].time_s;
      if (frames[i].clock_stepped || step_s > 0.05)
        holes.push_back(frames[i].clock_stepped ? HUGE_VAL : step_s);
    }
    return holes;
  }

  [[nodiscard]] double locked_s() const { return test::first_s(guard->events, State::locked); }

  std::unique_ptr<io::ble::Decoder> decoder;
  std::function<std::vector<std::string>(const std::string&)> answer = [](const auto& command) {
    return std::vector{polar_reply(command)};
  };
  bool guards;
  double now_s = 0;
  std::vector<std::string> commands;
  std::vector<Frame> frames;
  std::optional<test::Guarded> guard;
};

std::string refusal(Listener& listener, const Packets& packets = {}) try {
  listener.play(packets);
  listener.pass_until(30);
  return "none";
} catch (const io::InputError& error) {
  return error.what();
}

/// Its pulse is its own time, so a frame shows when it was sampled.
io::Recording ramp(double length_s) {
  io::Recording recording;
  recording.info.polarity = Polarity::down;
  recording.info.others.motion = true;
  for (int i = 0; i < 50 * length_s; ++i)
    recording.frames.push_back({.time_s = i / 50.0, .pulse = {i / 50.0}, .motion = {0.5, -1, 0}});
  return recording;
}

double sampled_s(const Frame& frame) {
  return (frame.pulse[0] - 260'000) / 1000;
}

TEST(Polar, StartsBothMeasurementsWithSettingsThatTheSensorOffers) {
  Listener listener;
  listener.answer = [&](const std::string& command) -> std::vector<std::string> {
    // In two parts, after a reply that is to someone else.
    if (command == from_hex("01 01"))
      return {from_hex("f0 01 00 03"), from_hex("f0 01 01 00 01 00 03 1c00 8700 37"),
              from_hex("f0 01 01 00 00 00 01 01 1600 04 01 04")};
    return {listener.commands.size() == 2 ? from_hex("f0 02 01 06") : polar_reply(command)};
  };
  listener.take();
  const std::string start = "02010001370001011600040104";
  EXPECT_THAT(listener.commands, ElementsAre("0101", start, "0301", start, "0102",
                                             "0202000134000101100002010800040103"));
}

TEST(Polar, GoesByTheStampsTakesOutTheAmbientLightAndGivesMotionInG) {
  for (const Model model : {Model::verity, Model::oh1}) {
    Listener listener;
    listener.answer = [=](const auto& command) { return std::vector{polar_reply(command, model)}; };
    listener.play(over_the_air(polar_packets(ramp(120), model), 0, 1.5));
    const io::SourceInfo& info = listener.decoder->info().value();
    EXPECT_NEAR(info.rate_hz, model == Model::verity ? kVerityRateHz : 135, 0.01);
    EXPECT_EQ(info.channels.size(), 3);
    EXPECT_EQ(info.polarity, Polarity::down);
    EXPECT_TRUE(info.others.motion);
    EXPECT_THAT(listener.holes_s(), ElementsAre());
    EXPECT_FALSE(listener.decoder->trouble());
    double with_motion = 0;
    for (const Frame& frame : listener.frames) {
      // A first packet that is late is made up for slowly.
      if (frame.time_s > 90) {
        ASSERT_NEAR(frame.time_s, sampled_s(frame), 0.05);
      }
      if (std::isnan(frame.motion[0])) continue;
      ASSERT_THAT(frame.motion, ElementsAre(0.5, -1, 0));
      ++with_motion;
    }
    EXPECT_NEAR(with_motion / 117, 50, 10) << "samples a second";
  }
}

TEST(Polar, DoesWithoutAnAccelerometerThatRefusesOrIsSilentOrIsNotWanted) {
  for (const int way : {0, 1, 2}) {
    io::ReadOptions options;
    options.pulse_only = way == 2;
    options.channel = "channel 1";
    Listener listener(Protocol::polar, options);
    listener.answer = [=](const std::string& command) -> std::vector<std::string> {
      if (command[1] == 1 || way == 2) return {polar_reply(command)};
      return {from_hex(way == 0 ? "f0 01 02 03" : "")};
    };
    listener.play(polar_packets(ramp(20)));
    EXPECT_FALSE(listener.decoder->info().value().others.motion) << way;
    EXPECT_THAT(listener.decoder->info()->channels, ElementsAre("channel 1"));
    EXPECT_TRUE(std::isnan(listener.frames.at(100).motion[0]));
  }
}

TEST(Polar, EachStatusGetsItsOwnCause) {
  for (const auto& [status, cause] : {std::pair{3, "no pulse wave"},
                                      {6, "for someone else"},
                                      {8, "a setting"},
                                      {10, "MTU"},
                                      {12, "wrong state"},
                                      {13, "charger"},
                                      {200, "status 200"}}) {
    Listener listener;
    listener.answer = [code = static_cast<char>(status)](const std::string& command) {
      return std::vector{command[0] == 2 ? from_hex("f0 02 01") + code : polar_reply(command)};
    };
    const std::string message = refusal(listener);
    EXPECT_THAT(message, HasSubstr(cause));
    EXPECT_EQ(message.find("no pulse wave") != std::string::npos, status == 3) << message;
  }
}

TEST(Polar, NeverWaitsForEver) {
  Listener mute;
  mute.answer = [](const auto& /*command*/) { return std::vector<std::string>{}; };
  EXPECT_THAT(refusal(mute), HasSubstr("doesn't answer"));
  Listener idle;
  EXPECT_THAT(refusal(idle), HasSubstr("sent no pulse"));
  Listener watch;
  EXPECT_THAT(refusal(watch, {{1, polar_packet(1, 0, 0x87, kLight, 24)}}), HasSubstr("unknown"));
}

TEST(Polar, ALostPacketIsAHoleOfItsLengthEvenAmongTheFirstAndARepeatedOneIsNothing) {
  Packets packets = polar_packets(ramp(40));
  std::erase_if(packets, [](const Packet& packet) { return packet.bytes[0] != 1; });
  packets.insert(packets.begin() + 30, packets[30]);
  packets[20].bytes.pop_back();
  packets.erase(packets.begin() + 10);
  packets.erase(packets.begin() + 1);
  Listener listener;
  listener.play(packets);
  const auto one_packet = testing::DoubleNear((kVerityRows + 1) / kVerityRateHz, 0.01);
  EXPECT_THAT(listener.holes_s(), ElementsAre(one_packet, one_packet));
  for (const Frame& frame : listener.frames) ASSERT_NEAR(frame.time_s, sampled_s(frame), 0.01);
  EXPECT_EQ(listener.decoder->trouble(), "packets lost: 2, and unreadable: 1");
}

TEST(Polar, MotionGoesOnThroughOneLostPacketAsAPauseButNotThroughThree) {
  for (const int lost : {1, 3}) {
    Packets packets = polar_packets(ramp(40));
    std::erase_if(packets, [lost](const Packet& packet) {
      return packet.bytes[0] == 1 && packet.at_s > 20 && packet.at_s < 20 + 0.76 * lost;
    });
    Listener listener;
    listener.play(packets);
    EXPECT_EQ(listener.decoder->info()->longest_pause_s, 1);
    const auto paused = std::ranges::count_if(
        listener.frames, [](const Frame& frame) { return std::isnan(frame.pulse[0]); });
    EXPECT_EQ(paused, lost == 1 ? kVerityRows : 0);
    EXPECT_EQ(listener.holes_s().size(), lost == 1 ? 0 : 1);
  }
}

TEST(Polar, AClockThatIsSetWithinAConnectionIsAStep) {
  for (const char top_byte : {'\x00', '\x20'}) {
    Packets packets = polar_packets(ramp(40));
    for (Packet& packet : packets) packet.bytes[8] = packet.at_s > 20 ? top_byte : packet.bytes[8];
    Listener listener;
    listener.play(packets);
    EXPECT_THAT(listener.holes_s(), ElementsAre(HUGE_VAL));
  }
}

TEST(Polar, AReconnectIsAHoleOfItsTrueLengthWhichNoBacklogFills) {
  Packets packets = polar_packets(ramp(40));
  Listener listener;
  listener.play_with_reconnect(packets, 20, 2);
  EXPECT_THAT(listener.holes_s(), ElementsAre(testing::DoubleNear(2.4, 0.5)));
  EXPECT_NEAR(listener.frames.back().time_s, sampled_s(listener.frames.back()), 0.02);

  for (Packet& packet : packets)
    packet.at_s = packet.at_s < 20 ? packet.at_s : std::max(packet.at_s, 25.0);
  Listener backlogged;
  backlogged.play_with_reconnect(packets, 20, 5);
  EXPECT_THAT(backlogged.holes_s(), ElementsAre(testing::Gt(4.8)));
}

io::Recording simulated(double length_s, const std::optional<sim::HandOver>& hand_over = {}) {
  sim::SensorSpec spec = sim::band();
  spec.rate_hz = 50;
  io::Recording recording = sim::record(sim::Person(1), spec, length_s, hand_over);
  recording.info.polarity = spec.polarity;
  return recording;
}

TEST(Uart, ReadsEveryLineThatAPortDoes) {
  const io::Recording recording = simulated(10);
  for (const char* form : {"{1}\r\n", "{0},{1}\n", "[{0} ms] {1}\n", "R[{1}] IR[{1}]\r\n",
                           "IR={1}, BPM=72.10\r\n", "t={0} ir={1}\n", "{0};{1},0\n"}) {
    Listener listener(Protocol::uart);
    listener.play(over_the_air(uart_packets(recording, form), 0, 0.05));
    ASSERT_TRUE(listener.decoder->info()) << form;
    EXPECT_NEAR(listener.decoder->info()->rate_hz, 50, 1.5) << form;
    EXPECT_NEAR(listener.frames.size(), 400, 30) << form;
    EXPECT_NEAR(listener.frames.back().pulse[0], 1000 * recording.frames.back().pulse[0], 1000);
  }
}

TEST(Uart, SaysWhyOtherLinesAreNoPulseAndNothingOfBauds) {
  for (const auto& [form, cause] : {std::pair{"BPM: 72\n", "no waveform"},
                                    {"Place your finger\n", "'Place your finger'"},
                                    {"{0}", "limit of 1024 bytes"},
                                    {"", "sent nothing"}}) {
    Listener listener(Protocol::uart);
    EXPECT_THAT(refusal(listener, uart_packets(simulated(10), form)),
                testing::AllOf(HasSubstr(cause), Not(HasSubstr("baud"))));
  }
}

TEST(Uart, AfterAReconnectItKeepsItsLayoutAndJoinsNoLineToAnother) {
  const Packets packets = uart_packets(ramp(20), "{0},ppg:{1}\n");
  Listener listener(Protocol::uart);
  listener.play(packets, 0, 10);
  listener.pass_until(12);
  listener.decoder->connect(12);
  // It has restarted, and is heard from the middle of a line.
  Packets again{{12, "77,ppg:999999\n"}};
  for (const Packet& packet : packets) again.push_back({packet.at_s + 12, packet.bytes});
  listener.play(again);
  EXPECT_THAT(listener.holes_s(), ElementsAre(testing::DoubleNear(2, 0.2)));
  for (const Frame& frame : listener.frames) ASSERT_LT(frame.pulse[0], 20'000);
}

Listener guarding() {
  return Listener(Protocol::polar, {}, true);
}

TEST(PolarGuard, AQuickReconnectCostsTheOwnerADoubtAndASlowOneTheSession) {
  const Packets packets = over_the_air(polar_packets(simulated(150)), 0, 0.3);
  for (const double for_s : {1, 3, 7, 10}) {
    Listener listener = guarding();
    listener.play_with_reconnect(packets, 80, for_s);
    EXPECT_EQ(listener.guard->events.at(2).reason, Reason::link_lost);
    EXPECT_EQ(listener.guard->events.back().reason,
              for_s < 9 ? Reason::recognised : Reason::link_lost)
        << for_s;
  }
}

TEST(PolarGuard, AStrangerWhoComesBackInTheOwnersPlaceIsNeverTrusted) {
  const Packets packets =
      polar_packets(simulated(200, sim::HandOver{.to = sim::Person(2), .at_s = 80.2}));
  for (const double for_s : {0.5, 3.0, 7.0}) {
    Listener listener = guarding();
    listener.play_with_reconnect(packets, 80, for_s);
    EXPECT_EQ(test::first_s(listener.guard->events, State::trusted, 80), HUGE_VAL) << for_s;
    EXPECT_LT(listener.locked_s(), 150);
  }
}

TEST(PolarGuard, LostPacketsNeverGetAStrangerTrustedAndFrequentOnesAreDropouts) {
  for (const auto& [handled_s, every_s] :
       {std::pair{0.0, 12.0}, {8.0, 12.0}, {8.0, 8.0}, {8.0, 2.3}}) {
    const sim::HandOver hand_over{.to = sim::Person(2), .at_s = 80, .handled_s = handled_s};
    Packets packets = polar_packets(simulated(300, hand_over));
    Listener whole = guarding();
    whole.play(packets);
    std::erase_if(packets, [apart_s = every_s](const Packet& packet) {
      return packet.bytes[0] == 1 && packet.at_s > 80 &&
             std::fmod(packet.at_s - 80, apart_s) < 0.76;
    });
    Listener lossy = guarding();
    lossy.play(packets);
    EXPECT_LT(test::first_s(lossy.guard->events, State::doubt), 80 + 40) << every_s;
    EXPECT_EQ(test::first_s(lossy.guard->events, State::trusted, 80), HUGE_VAL) << every_s;
    const double third_loss_s = 81 + 2 * every_s + 2;
    EXPECT_LT(lossy.locked_s(), every_s > 10
                                    ? whole.locked_s() + 15
                                    : third_loss_s + session::Deadlines{}.lock_after_dropout)
        << every_s;
  }
}

TEST(PolarOnRealData, AVeritySensesOwnRecordingKeepsItsSessionThroughLossDelayAndAReconnect) {
  REQUIRE_SHARED("data/formats");
  const io::Recording recording = io::read_all(
      *io::open_recording(test::shared("data/formats/polar-sensor-logger.txt"), io::ReadOptions{}));
  for (const unsigned seed : {1, 2, 3}) {
    Listener listener = guarding();
    listener.play_with_reconnect(over_the_air(polar_packets(recording), 0.02, 1, seed), 100, 3);
    EXPECT_LT(test::first_s(listener.guard->events, State::trusted), 60) << seed;
    EXPECT_LT(test::first_s(listener.guard->events, State::trusted, 103), 140) << seed;
    EXPECT_EQ(listener.locked_s(), HUGE_VAL) << seed;
  }
}

/// A wrist may be locked out with no loss at all, so the two are compared.
TEST(PolarOnRealData, RestlessWristsKeepTheirSessionsThroughLossAndDelay) {
  REQUIRE_SHARED("data/wrist-train");
  int kept_whole = 0;
  int kept_lossy = 0;
  for (const std::string name : {"02", "03", "04", "05", "06", "07", "08", "09", "10", "11"}) {
    io::Recording wrist = test::real_wrist("wrist-train/S" + name + ".hea");
    wrist.frames.resize(std::size_t{600} * 64);
    Listener whole = guarding();
    whole.play(polar_packets(wrist));
    if (whole.locked_s() == HUGE_VAL) ++kept_whole;
    Listener lossy = guarding();
    lossy.play(over_the_air(polar_packets(wrist), 0.01, 1));
    EXPECT_THAT(lossy.decoder->trouble().value_or(""), HasSubstr("packets lost"));
    if (lossy.locked_s() == HUGE_VAL) ++kept_lossy;
  }
  EXPECT_GE(kept_lossy, std::max(kept_whole - 1, 6));
}

}  // namespace
}  // namespace samepulse::bluetooth_test
