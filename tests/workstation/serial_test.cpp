#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/input_error.hpp"
#include "io/serial/decoder.hpp"
#include "sim/draws.hpp"

namespace samepulse::serial_test {
namespace {

using Print = std::function<std::string(int line)>;
using Names = std::vector<std::string>;

constexpr double kStartS = 1000;

int wave(int line) {
  return 50'000 + static_cast<int>(300 * std::sin(line * 0.07));
}

std::string timed(int line) {
  return fmt::format("{},{}\r\n", 3000 + 10 * line, wave(line));
}

std::string untimed(int line) {
  return fmt::format("{}\r\n", wave(line));
}

/// Plays a sketch into a decoder, on a clock of its own.
struct Link {
  explicit Link(const io::ReadOptions& options = {}) : decoder({"port", options}) {}

  void send(const std::string& bytes, double at_s) {
    for (; now_s + 0.1 < at_s; now_s += 0.1) decoder.feed("", now_s + 0.1);
    now_s = std::max(now_s, at_s);
    decoder.feed(bytes, now_s);
    while (const auto frame = decoder.pop()) frames.push_back(*frame);
  }

  void play(const Print& print, int from, int to, double period_s = 0.01, double shift_s = 0) {
    for (int i = from; i < to; ++i) send(print(i), kStartS + shift_s + i * period_s);
  }

  [[nodiscard]] std::ptrdiff_t holes() const {
    std::ptrdiff_t count = 0;
    for (std::size_t i = 1; i < frames.size(); ++i) {
      const double step_s = frames[i].time_s - frames[i - 1].time_s;
      EXPECT_GT(step_s, 0);
      count += frames[i].clock_stepped || step_s > kMaxBridgedGapS ? 1 : 0;
    }
    return count;
  }

  /// Every frame holds the wave's value at its own time.
  void expect_the_wave() const {
    for (const Frame& frame : frames) {
      const auto line = static_cast<int>(std::lround((frame.time_s - kStartS) * 100));
      ASSERT_EQ(frame.pulse[0], wave(line)) << "line " << line;
    }
  }

  io::serial::Decoder decoder;
  std::vector<Frame> frames;
  double now_s = kStartS;
};

std::string refusal(const Print& print, double period_s) {
  try {
    Link link;
    link.play(print, 0, static_cast<int>(16 / period_s), period_s);
  } catch (const io::InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(SerialLines, SketchesPrintInManyWays) {
  const std::vector<std::pair<std::string, Names>> sketches{
      {"{1}\n", {"column 1"}},
      {"{1}.00\r", {"column 1"}},
      {"{0},{1}\r\n", {"column 2"}},
      {"{0}000 {1} \n", {"column 2"}},
      {"{1}\t{0}\n", {"column 1"}},
      {"{0};{1},0\n", {"column 2"}},
      {"{2}, {1}, {1}\n", {"column 2", "column 3"}},
      {"[{0} ms] {1}\n", {"column 2"}},
      {"ppg:{1}\n", {"ppg"}},
      {">Signal:{1}\n", {"Signal"}},
      {"t:{0},IR:{1},Red:{1},temp:31.5\n", {"IR", "Red"}},
      {"IR={1}, BPM=71.25, Avg BPM=70\n", {"IR"}},
      {" R[{1}] IR[{1}] G[0]\n", {"R", "IR", "G"}},
  };
  for (const auto& sketch : sketches) {
    SCOPED_TRACE(sketch.first);
    Link link;
    link.send("12\r\nInitializing...\r\nPulse sensor ready, found 1 device\r\nRate: 100\r\n", 999);
    link.play([&](int i) { return fmt::format(fmt::runtime(sketch.first), 10 * i, wave(i), i); }, 0,
              500);
    ASSERT_TRUE(link.decoder.info());
    EXPECT_EQ(link.decoder.info()->channels, sketch.second);
    EXPECT_NEAR(link.decoder.info()->rate_hz, 100, 0.1);
    EXPECT_GT(link.frames.size(), 280U);
    EXPECT_FALSE(link.decoder.trouble());
    link.expect_the_wave();
  }
}

TEST(SerialLines, AHeaderNamesTheColumnsAndTheUserPicksOne) {
  io::ReadOptions options;
  options.channel = "green";
  Link link(options);
  link.send("\nmillis,red,green\n", kStartS);
  link.play([](int i) { return fmt::format("{},7,{}\n", 10 * i, wave(i)); }, 0, 300);
  EXPECT_EQ(link.decoder.info()->channels, Names{"green"});
  link.expect_the_wave();
}

TEST(SerialLines, BadLinesAreNeverSignalAndDontEndTheStream) {
  for (const Print& print : {Print(timed), Print(untimed)}) {
    Link link;
    link.play(
        [&](int i) -> std::string {
          const std::string line = print(i);
          if (i == 400) return "\xFF\x01" + line;
          if (i == 450) return line.substr(0, line.size() - 3) + "\n";
          if (i == 500) return line.substr(1);
          if (i == 550) return "BPM: 72\nNo finger?\n" + line;
          if (i == 600) return line.substr(0, line.size() - 2) + "9\n";
          return i == 700 ? "1e999\n" : line;
        },
        0, 1000);
    EXPECT_EQ(link.holes(), 0);
    EXPECT_NEAR(link.frames.back().time_s, kStartS + 9.98, 1e-3);
    EXPECT_EQ(link.decoder.trouble(), "lines that were no samples: 7");
    link.expect_the_wave();
  }
}

TEST(SerialLines, ALinePastTheLimitIsRefusedWhole) {
  Link link;
  link.play(timed, 0, 300);
  link.send(std::string(100'000, ' ') + "6000,1\n", kStartS + 3);
  link.play(timed, 301, 400);
  link.expect_the_wave();
  EXPECT_EQ(link.decoder.trouble(),
            "lines that were no samples: 1, 1 of them past the limit of 1024 bytes");
}

TEST(SerialLines, LinesWithNoWaveAreRefusedWithTheirCause) {
  const auto expect = [](const Print& print, double period_s, const std::string& cause) {
    const std::string message = refusal(print, period_s);
    EXPECT_NE(message.find(cause), std::string::npos) << print(1) << ": " << message;
  };
  expect([](int i) { return fmt::format("{}\n", 70 + i % 3); }, 1, "no waveform");
  expect([](int i) { return fmt::format("{},72\n", 500 * i); }, 0.5, "no waveform");
  expect([](int) { return "BPM: 72\n"; }, 0.02, "no waveform");
  expect([](int) { return "HR=72, SpO2=98\n"; }, 0.02, "no waveform");
  expect([](int) { return "Heart rate:72.0bpm / SpO2:97%\n"; }, 1, "no waveform");
  expect([](int) { return "\xE6\x80\x1B[2J\n"; }, 0.01, "only such as '???[2J'");
  expect([](int) { return "512,"; }, 0.01, "limit of 1024 bytes");
  expect([](int) { return ""; }, 0.1, "sent nothing");
}

TEST(SerialLines, NoBytesMakeASettledDecoderThrowOrGoBack) {
  sim::Draws draws(1, 0);
  const std::string alphabet = "0123456789012345,,\n\n\n.-e: \xFF";
  for (const Print& print : {Print(timed), Print(untimed)}) {
    Link link;
    link.play(print, 0, 300);
    for (int i = 0; i < 5000; ++i) {
      std::string bytes(8, ' ');
      for (char& byte : bytes)
        byte = alphabet[static_cast<std::size_t>(std::abs(draws.normal()) * 1e6) % alphabet.size()];
      link.send(bytes, link.now_s + 0.01);
    }
    EXPECT_GT(link.holes(), 0);
    for (const Frame& frame : link.frames) ASSERT_TRUE(std::isfinite(frame.time_s + frame.delay_s));
  }
}

/// The worst error of the frames' times after the first 20 s, on a link with 20-200 ms of delay.
double worst_error_s(bool with_times, double true_period_s) {
  Link link;
  sim::Draws draws(2, 0);
  for (int i = 0; i < 30'000; i += 5) {
    std::string packet;
    // The first value is the line's number, hidden from the search for a clock by its label.
    for (int k = i; k < i + 5; ++k)
      packet += fmt::format("ppg:{}{}\n", k, with_times ? fmt::format(",t:{}", 3000 + 10 * k) : "");
    const double delay_s = 0.02 + std::min(0.18, 0.07 * std::abs(draws.normal()));
    link.send(packet, kStartS + (i + 4) * true_period_s + delay_s);
  }
  EXPECT_EQ(link.holes(), 0);
  double worst_s = 0;
  for (const Frame& frame : link.frames) {
    const double true_s = kStartS + frame.pulse[0] * true_period_s + 0.02;
    if (true_s > kStartS + 20) worst_s = std::max(worst_s, std::abs(frame.time_s - true_s));
  }
  return worst_s;
}

TEST(SerialClock, OffsetAndDriftComeFromTheEarliestArrivals) {
  for (const double drift : {-0.002, 0.0, 0.002})
    EXPECT_LT(worst_error_s(true, 0.01 * (1 + drift)), 0.03) << drift;
}

TEST(SerialClock, LinesWithNoTimesAreFittedToTheirArrivals) {
  for (const double period_s : {0.01, 0.01137}) EXPECT_LT(worst_error_s(false, period_s), 0.06);
}

TEST(SerialClock, AClockThatWrapsRoundMakesNoHole) {
  for (const auto& print :
       {Print([](int i) { return fmt::format("{},{}\n", 4'290'000'000U + 10'000U * i, wave(i)); }),
        Print([](int i) {
          return fmt::format("{},{}\n", static_cast<std::int16_t>(28'000 + 10 * i), wave(i));
        })}) {
    Link link;
    link.play(print, 0, 1000);
    EXPECT_EQ(link.holes(), 0);
    link.expect_the_wave();
  }
}

TEST(SerialClock, AResetOrAPauseIsAHoleAndABacklogIsNot) {
  Link reset;
  reset.play(timed, 0, 500);
  reset.play(timed, 0, 300, 0.01, 5);
  EXPECT_EQ(reset.holes(), 1);

  for (const Print& print : {Print(timed), Print(untimed)}) {
    Link paused;
    paused.play(print, 0, 500);
    paused.play(print, 500, 800, 0.01, 1);
    EXPECT_EQ(paused.holes(), 1);
    EXPECT_NEAR(paused.frames.back().time_s, kStartS + 8.98, 0.02);

    Link stalled;
    stalled.play(print, 0, 500);
    for (int i = 500; i < 700; ++i) stalled.send(print(i), kStartS + 6.98 + (i - 500) * 1e-4);
    stalled.play(print, 700, 900);
    EXPECT_EQ(stalled.holes(), 0);
    EXPECT_NEAR(stalled.frames.back().time_s, kStartS + 8.98, 0.02);
  }
}

TEST(SerialClock, AnOpeningBacklogPutsNoFrameAheadOfItsArrival) {
  for (const Print& print : {Print(timed), Print(untimed)}) {
    for (const int count : {60, 700, 3500}) {
      Link link;
      for (int i = -count; i < 0; ++i) link.send(print(i + 4000), kStartS + (i + count) * 1e-5);
      link.play([&](int i) { return print(i + 4000); }, 0, 500, 0.01, 0.04);
      EXPECT_NEAR(link.decoder.info().value().rate_hz, 100, 0.1);
      EXPECT_EQ(link.holes(), 0);
      EXPECT_NEAR(link.frames.back().time_s, kStartS + 5.02, 0.02) << count;
    }
  }
}

TEST(SerialClock, AStreamThatIsHeldBackIsFullOfHoles) {
  Link link;
  link.play(timed, 0, 1000, 0.02);
  EXPECT_GT(link.holes(), 8);
}

}  // namespace
}  // namespace samepulse::serial_test
