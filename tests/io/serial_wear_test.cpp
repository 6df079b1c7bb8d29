#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/reading.hpp"
#include "io/serial/decoder.hpp"

namespace samepulse::io {
namespace {

using Print = std::function<std::string(int line)>;

constexpr double kPeriodS = 0.01;

/// A port that is read ten times a second, and whenever a line comes.
struct Port {
  explicit Port(const ReadOptions& options = {}) : decoder({"port", options}) {
    decoder.feed("\n", 0);
  }

  void send(const std::string& bytes, double at_s) {
    while (now_s + 0.1 < at_s) take("", now_s + 0.1);
    take(bytes, at_s);
  }
  void take(const std::string& bytes, double at_s) {
    decoder.feed(bytes, now_s = at_s);
    while (const auto frame = decoder.pop()) frames.push_back(*frame);
  }
  void play(const Print& print, int from, int to) {
    for (int i = from; i < to; ++i) send(print(i), i * kPeriodS);
  }
  /// Once the last line is sampled, they all go over a wire that carries 1,000 a second.
  void batch(const Print& print, int from, int to, double late_s = 0) {
    for (int i = from; i < to; ++i) send(print(i), to * kPeriodS + late_s + (i - from) * 1e-3);
  }

  /// Their lengths in whole seconds; -1 for a step of the clock.
  [[nodiscard]] std::vector<double> holes_s() const {
    std::vector<double> holes;
    for (std::size_t i = 1; i < frames.size(); ++i) {
      const double step_s = frames[i].time_s - frames[i - 1].time_s;
      if (frames[i].clock_stepped || step_s > kMaxBridgedGapS)
        holes.push_back(frames[i].clock_stepped ? -1 : std::round(step_s));
    }
    return holes;
  }

  serial::Decoder decoder;
  std::vector<Frame> frames;
  double now_s = 0;
};

int wave(int line) {
  return 500 + static_cast<int>(100 * std::sin(line * 0.07));
}

std::string timed(int line) {
  return fmt::format("{},{}\n", 10 * line, wave(line));
}

std::string untimed(int line) {
  return fmt::format("{}\n", wave(line));
}

bool is_dark(int line) {
  return line / 500 % 2 == 1;
}

void expect_wear_through_a_pause(const Port& port) {
  ASSERT_EQ(port.decoder.info().value().others, (OtherChannels{true, false, true, true}));
  EXPECT_EQ(port.decoder.info()->channels, Names{"ir"});
  EXPECT_FALSE(port.decoder.trouble());
  EXPECT_TRUE(port.holes_s().empty());
  ASSERT_GT(port.frames.size(), 700);
  for (const Frame& frame : port.frames) {
    const auto line = static_cast<int>(std::lround(frame.time_s / kPeriodS));
    ASSERT_EQ(std::isnan(frame.pulse[0]), is_dark(line)) << line;
    ASSERT_FLOAT_EQ(frame.motion[2], 0.98F);
    ASSERT_EQ(frame.contact.temperature == 33.5, line % 25 == 0) << line;
    ASSERT_EQ(frame.contact.on_skin, 1);
  }
}

TEST(SerialWear, LabelledLinesMayLeaveOutThePulseOrASlowChannel) {
  const Print print = [](int i) {
    return fmt::format("t:{},{}ax:0,ay:0.1,az:0.98,{}worn:1\n", 10 * i,
                       is_dark(i) ? "" : fmt::format("ir:{},", wave(i)),
                       i % 25 == 0 ? "temp:33.5," : "");
  };
  Port port;
  port.play(print, 0, 1200);
  expect_wear_through_a_pause(port);

  ReadOptions options;
  options.longest_pause_s = 5;
  Port opened_in_a_pause(options);
  opened_in_a_pause.play(print, 500, 2000);
  expect_wear_through_a_pause(opened_in_a_pause);
  EXPECT_EQ(opened_in_a_pause.decoder.info()->longest_pause_s, 5);
}

TEST(SerialWear, LinesUnderAHeaderMayHaveEmptyCells) {
  Port port;
  port.send("ir,acc_x [mg],acc_y [mg],acc_z [mg],on_skin,skin_temp [C]\n", 0);
  port.play(
      [](int i) {
        return fmt::format("{},0,100,980,1,{}\n", is_dark(i) ? "" : std::to_string(wave(i)),
                           i % 25 == 0 ? "33.5" : "");
      },
      0, 1200);
  expect_wear_through_a_pause(port);
}

std::ptrdiff_t frames_off_skin(const Port& port) {
  return std::ranges::count(port.frames, 0, [](const Frame& f) { return f.contact.on_skin; });
}

TEST(SerialWear, ContactMayHaveLinesOfItsOwn) {
  using Layout = std::pair<const char*, const char*>;
  for (const int every : {25, 1}) {
    for (const auto& [pulse, contact] :
         std::vector<Layout>{{"{0},{2},,", "{0},,{3},33.5"},
                             {"ms:{0} ppg:{2}", "ms:{0} worn:{3} temp:33.5"},
                             {"ms:{0} ppg:{2}", "ms:{1} worn:{3} temp:33.5"},
                             {"ms:{0} ppg:{2}", "worn:{3} temp:33.5 ms:{0}"},
                             {"ms:{0} ppg:{2}", "worn:{3}\ntemp:33.5"},
                             {"ppg:{2}", "worn:{3} temp:33.5"}}) {
      SCOPED_TRACE(fmt::format("{} / {}, every {}", pulse, contact, every));
      Port port;
      if (*pulse == '{') port.send("millis,ppg,worn,skin_temp\n", 0);
      for (int i = 0; i < 1500; ++i) {
        const std::string lines = fmt::format("{}\n{}\n", pulse, i % every == 0 ? contact : "");
        port.send(fmt::format(fmt::runtime(lines), 10 * i, 10 * i + 3, wave(i), i == 900 ? 0 : 1),
                  i * kPeriodS);
      }
      EXPECT_EQ(port.decoder.info().value().others, (OtherChannels{false, false, true, true}));
      EXPECT_FALSE(port.decoder.trouble());
      EXPECT_EQ(port.holes_s(), std::vector<double>{});
      EXPECT_EQ(frames_off_skin(port), 1);
      const auto count = [&](auto has) { return std::ranges::count_if(port.frames, has); };
      EXPECT_NEAR(count([](const Frame& f) { return f.pulse[0] > 0; }), 1300, 40);
      EXPECT_NEAR(count([](const Frame& f) { return f.contact.temperature > 0; }), 1300.0 / every,
                  40.0 / every + 1);
      EXPECT_NEAR(port.frames.back().time_s, port.now_s, 0.1);
    }
  }
}

TEST(SerialWear, TheFlagOfOffWaitsForNoFurtherLine) {
  for (const char* last : {"worn:0\n", "ms:9000 worn:0\n", "ms:9000 ppg:500 worn:0\n"}) {
    Port port;
    port.play([](int i) { return fmt::format("ms:{} ppg:{}\nworn:1\n", 10 * i, wave(i)); }, 0, 900);
    port.send(last, 9);
    port.send("", 9.6);
    EXPECT_EQ(frames_off_skin(port), 1) << last;
  }
}

TEST(SerialWear, AHeaderHoldsBesideLinesWithLabels) {
  Port port;
  port.send("millis,ppg,worn\n", 0);
  port.play(
      [](int i) {
        return fmt::format("{},{},{}\n{}", 10 * i, wave(i), i == 900 ? 0 : 1,
                           i % 100 == 50 ? "temp:33.5\n" : "");
      },
      0, 1200);
  EXPECT_EQ(port.decoder.info().value().channels, std::vector<std::string>{"ppg"});
  EXPECT_EQ(port.decoder.info().value().others, (OtherChannels{false, false, true, true}));
  EXPECT_EQ(frames_off_skin(port), 1);
}

TEST(SerialWear, AnEmptyCellKeepsItsPlaceBeforeALabelledValue) {
  Port port;
  port.send("millis,ppg,worn\n", 0);
  port.play(
      [](int i) {
        if (i == 900) return std::string("9000,,0,temp:33.5\n");
        return fmt::format("{},{},1{}\n", 10 * i, wave(i), i % 50 == 0 ? ",temp:33.5" : "");
      },
      0, 1200);
  EXPECT_EQ(frames_off_skin(port), 1);
  EXPECT_TRUE(std::ranges::none_of(port.frames, [](const Frame& f) { return f.pulse[0] == 0; }));
}

TEST(SerialWear, EitherOfTwoFlagsSaysOff) {
  for (const auto& [column, own_line] : {std::pair("", "0"), {"1", "0"}, {"0", "1"}}) {
    Port port;
    port.send("millis,ppg,contact\n", 0);
    port.play(
        [&](int i) {
          return fmt::format("{},{},{}\nworn:{}\n", 10 * i, wave(i), i == 900 ? column : "1",
                             i == 900 ? own_line : "1");
        },
        0, 1200);
    EXPECT_EQ(frames_off_skin(port), 1) << column << own_line;
  }
}

TEST(SerialWear, AHeaderOfMoreValuesThanTheLinesHaveNamesNone) {
  Port port;
  port.send("millis,red,ir\n", 0);
  const auto print = [](int i) { return fmt::format("{0},{0}\nworn:1 temp:33.5\n", wave(i)); };
  EXPECT_TRUE(refuses([&] { port.play(print, 0, 600); }, "column 1"));
}

TEST(SerialWear, TheFlagOfOffOutlastsItsLinesSpike) {
  Port port;
  port.play(
      [](int i) {
        return i == 900 ? "ppg:0 worn:0\n" : fmt::format("ppg:{} worn:1\n", 50'000 + wave(i));
      },
      0, 1200);
  EXPECT_EQ(std::ranges::count(port.frames, 0, [](const Frame& f) { return f.pulse[0]; }), 0);
  EXPECT_EQ(frames_off_skin(port), 1);
}

TEST(SerialBatches, LosslessOnesMakeNoHoleAndNoFrameAheadOfItsArrival) {
  for (const int size : {70, 100, 150, 200, 300, 500, 1000}) {
    for (const bool with_times : {true, false}) {
      SCOPED_TRACE(fmt::format("{} lines, times: {}", size, with_times));
      Port port(with_times ? ReadOptions{} : at_rate(100));
      for (int i = 0; i < 12'000; i += size) port.batch(with_times ? timed : untimed, i, i + size);
      EXPECT_EQ(port.holes_s(), std::vector<double>{});
      ASSERT_GE(port.frames.size(), 10'990);
      const auto last = static_cast<double>(port.frames.size() - 1);
      EXPECT_NEAR((port.frames.back().time_s - port.frames.front().time_s) / last, kPeriodS, 1e-4);
      EXPECT_NEAR(port.frames.back().time_s, port.now_s, 0.1);
    }
  }
}

TEST(SerialBatches, OnesWithTimesMayComeUnevenly) {
  Port port;
  port.batch(timed, 0, 300);
  for (int i = 300; i < 6300; i += 1000) port.batch(timed, i, i + 1000, i == 3300 ? 0.8 : 0);
  EXPECT_EQ(port.holes_s(), std::vector<double>{});
}

TEST(SerialBatches, ALossIsAGapOfItsOwnLength) {
  for (const bool with_times : {true, false}) {
    Port port(with_times ? ReadOptions{} : at_rate(100));
    for (const int first : {0, 1000, 2000, 4000, 5000})
      port.batch(with_times ? timed : untimed, first, first + 1000);
    // With no times, the loss may lie anywhere in the batch that shows it.
    EXPECT_EQ(port.holes_s(), std::vector<double>{with_times ? 10.0 : 20.0});
    EXPECT_NEAR(port.frames.back().time_s, port.now_s, 0.1);
  }
  Port port;
  const Print lossy = [](int i) { return i >= 2300 && i < 2500 ? "" : timed(i); };
  for (int i = 0; i < 4000; i += 1000) port.batch(lossy, i, i + 1000);
  EXPECT_EQ(port.holes_s(), std::vector<double>{2});
}

TEST(SerialBatches, CountedLinesFromBeforeALongLossNeverComeAfterItsHole) {
  Port port(at_rate(100));
  port.play(untimed, 0, 1000);
  for (int i = 0; i < 500; ++i) port.send("-7\n", 18.7);
  port.play(untimed, 1871, 2500);
  EXPECT_EQ(port.holes_s(), std::vector<double>{9});
  EXPECT_LE(std::ranges::count(port.frames, -7, [](const Frame& f) { return f.pulse[0]; }), 1);
  EXPECT_NEAR(port.frames.back().time_s, port.now_s, 0.1);
}

TEST(SerialBatches, TheFlagOfOffOutlastsTheLinesThatAreDropped) {
  const Print print = [](int i) {
    return fmt::format("ir:{},worn:{}\n", wave(i), i / 100 == 12 ? 0 : 1);
  };
  Port port(at_rate(100));
  port.play(print, 0, 1000);
  for (int i = 1000; i < 1500; ++i) port.send(print(i), 18.7);
  port.play(print, 1871, 2500);
  EXPECT_EQ(frames_off_skin(port), 1);
}

TEST(SerialBatches, AClockThatLeapsAheadIsNoLoss) {
  Port port;
  port.play([](int i) { return timed(i < 500 ? i : i + 300); }, 0, 1000);
  EXPECT_EQ(port.holes_s(), std::vector<double>{-1});
  EXPECT_NEAR(port.frames.back().time_s, port.now_s, 0.1);
}

TEST(SerialBatches, OnesThatAreHeldBackAreFullOfHoles) {
  Port port;
  for (int i = 0; i < 6; ++i) port.batch(timed, 500 * i, 500 * (i + 1), 5 * i);
  EXPECT_GE(port.holes_s().size(), 4);
}

TEST(SerialBatches, WithNeitherTimesNorARateTheyAreRefused) {
  Port port;
  EXPECT_TRUE(refuses(
      [&] {
        for (int i = 0; i < 3000; i += 500) port.batch(untimed, i, i + 500);
      },
      "batches of lines with no times"));
}

}  // namespace
}  // namespace samepulse::io
