#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "io/clock/row_sorter.hpp"
#include "io/reading.hpp"

namespace samepulse::io {
namespace {

using Numbers = std::vector<int>;
using Clock = std::function<double(int)>;

Numbers numbers(int first, int end) {
  Numbers result(static_cast<std::size_t>(end - first));
  std::iota(result.begin(), result.end(), first);
  return result;
}

Numbers without(Numbers all, int first, int end) {
  std::erase_if(all, [=](int i) { return i >= first && i < end; });
  return all;
}

double at_25_hz(int i) {
  return i / 25.0;
}

/// From 0 up to 1, and the same for the same `key`.
double chance(int key) {
  std::mt19937 generator(static_cast<unsigned>(key));
  return static_cast<double>(generator()) / 0x1p32;
}

/// Each row's value is its sample number, which tells where it belongs.
std::string rows(const Numbers& order, const Clock& stamp) {
  std::string text;
  for (const int i : order) text += fmt::format("{:.6f},{}\n", stamp(i), i);
  return text;
}

Recording stamped(const Numbers& order, const Clock& stamp, const ReadOptions& options = {}) {
  Recording recording = read_text("time,ppg\n" + rows(order, stamp), options);
  const auto fails_to_rise = [](const Frame& a, const Frame& b) { return b.time_s <= a.time_s; };
  EXPECT_EQ(std::ranges::adjacent_find(recording.frames, fails_to_rise), recording.frames.end());
  return recording;
}

/// The largest error among the frames from `first` on.
double worst_error_s(const Recording& recording, const Clock& truth, std::size_t first = 0) {
  double worst = 0;
  for (std::size_t i = first; i < recording.frames.size(); ++i) {
    const Frame& frame = recording.frames[i];
    worst = std::max(worst, std::abs(frame.time_s - truth(static_cast<int>(frame.pulse[0]))));
  }
  return worst;
}

std::ptrdiff_t steps_in(const Recording& recording) {
  return std::ranges::count_if(recording.frames, &Frame::clock_stepped);
}

TEST(Clock, LeavesGoodUnevenTimesAlone) {
  const Clock uneven = [](int i) { return (i + 0.6 * chance(i)) / 30; };
  const Recording recording = stamped(without(numbers(0, 900), 400, 405), uneven);
  EXPECT_LT(worst_error_s(recording, uneven), 1e-6);
  EXPECT_NEAR(recording.info.rate_hz, 30, 0.05);
  for (const Frame& frame : recording.frames) ASSERT_EQ(frame.delay_s, 0);
}

TEST(Clock, SortsLateRowsAndReportsTheWait) {
  Numbers order = numbers(0, 500);
  std::rotate(order.begin() + 100, order.begin() + 101, order.begin() + 151);
  std::rotate(order.begin() + 300, order.begin() + 310, order.begin() + 330);
  std::swap(order[0], order[1]);
  order.insert(order.begin() + 400, {395, 396});
  const Recording recording = stamped(order, at_25_hz);
  ASSERT_EQ(recording.frames.size(), 500);
  EXPECT_LT(worst_error_s(recording, at_25_hz), 1e-6);
  EXPECT_EQ(steps_in(recording), 0);
  EXPECT_NEAR(recording.frames[100].delay_s, 2, 1e-6);
  EXPECT_NEAR(recording.frames[125].delay_s, 1, 1e-6);
  EXPECT_EQ(recording.frames[200].delay_s, 0);
}

TEST(Clock, MarksAStepBackHoweverShortAndNeverInterleaves) {
  for (const double back_s : {0.21, 1.0, 1.97, 30.0, 3600.0}) {
    const Recording recording = stamped(
        numbers(0, 500), [=](int i) { return 5000 + at_25_hz(i) - (i < 250 ? 0 : back_s); });
    ASSERT_EQ(recording.frames.size(), 500) << back_s;
    EXPECT_TRUE(recording.frames[250].clock_stepped);
    EXPECT_EQ(steps_in(recording), 1);
    EXPECT_LT(worst_error_s(recording, [](int i) { return 5000 + at_25_hz(i); }), 1e-5);
  }
}

TEST(Clock, OneWildStampShiftsNoOtherRow) {
  const Clock truth = [](int i) { return 5000 + at_25_hz(i); };
  for (const double wild_s : {0.0, 5009.01, 90'000.0}) {
    const Recording recording =
        stamped(numbers(0, 500), [&](int i) { return i == 250 ? wild_s : truth(i); });
    EXPECT_GE(recording.frames.size(), 499);
    EXPECT_LT(worst_error_s(recording, truth), 1e-5) << wild_s;
  }
}

TEST(Clock, SpreadsAStrayBurst) {
  const Recording recording = stamped(numbers(0, 500), [](int i) {
    if (i < 3) return at_25_hz(3);
    if (i >= 100 && i < 108) return at_25_hz(108);
    return at_25_hz(i > 300 && i < 304 ? 300 : i);
  });
  EXPECT_LT(worst_error_s(recording, at_25_hz), 1e-5);
}

/// A sensor that runs 0.4% slow, and packets of ten that each take 30 to 70 ms to arrive.
double slow_clock(int i) {
  return 100 + i / 49.8;
}

double arrival(int i) {
  return slow_clock(i / 10 * 10 + 9) + 0.03 + 0.04 * chance(i / 10) + i % 10 * 1e-4;
}

double on_arrival(int i) {
  return slow_clock(i) + 0.05;
}

TEST(Clock, FitsPacketsToWithin20Ms) {
  const Recording recording = stamped(numbers(0, 15'000), arrival);
  EXPECT_LT(worst_error_s(recording, on_arrival, 100), 0.02);
  EXPECT_NEAR(recording.info.rate_hz, 49.8, 0.03);
  EXPECT_LT(std::ranges::max(recording.frames, {}, &Frame::delay_s).delay_s, 0.5);
}

/// A logger that finds `count` rows waiting, and stamps those within moments of each other.
Clock after_backlog(int count, const Clock& stamp) {
  return [=](int i) { return stamp(std::max(i, count)) - 1e-5 * std::max(0, count - i); };
}

void expect_to_start_after(int backlog, const Recording& recording, const Clock& truth) {
  EXPECT_GE(recording.frames.front().pulse[0], backlog - 1);
  EXPECT_LE(recording.frames.front().pulse[0], backlog + 20);
  EXPECT_EQ(steps_in(recording), 0);
  EXPECT_LT(worst_error_s(recording, truth, 100), 0.025);
  EXPECT_LT(std::ranges::max(recording.frames, {}, &Frame::delay_s).delay_s, 0.5);
}

TEST(Clock, LeavesOutAnOpeningBacklog) {
  for (const int count : {40, 700, 3000, 4090, 9000}) {
    SCOPED_TRACE(count);
    const Numbers order = numbers(0, count + 1000);
    expect_to_start_after(count, stamped(order, after_backlog(count, at_25_hz)), at_25_hz);
    expect_to_start_after(count, stamped(order, after_backlog(count, arrival)), on_arrival);
  }
}

TEST(Clock, KeepsABacklogInMidStreamAndReportsTheWait) {
  const Recording recording =
      stamped(numbers(0, 3000), [](int i) { return at_25_hz(i >= 50 && i < 200 ? 200 : i); });
  ASSERT_EQ(recording.frames.size(), 3000);
  EXPECT_NEAR(recording.frames[50].delay_s, 6, 0.05);
}

TEST(Clock, KeepsAHoleBetweenPacketsAndRecoversFromALostOne) {
  const Recording holed = stamped(without(numbers(0, 3000), 1500, 1540), arrival);
  EXPECT_GT(holed.frames[1500].time_s - holed.frames[1499].time_s, 0.75);
  EXPECT_LT(worst_error_s(holed, on_arrival, 100), 0.025);
  const Recording lossy = stamped(without(numbers(0, 3000), 1500, 1510), arrival);
  EXPECT_LT(worst_error_s(lossy, on_arrival, 1520), 0.025);
}

TEST(Clock, SpreadsBatchesTenSecondsApartAndKeepsALostOne) {
  for (const int rate_hz : {25, 64, 100}) {
    SCOPED_TRACE(rate_hz);
    const int batch = 10 * rate_hz;
    const Clock truth = [=](int i) { return 100.3 + static_cast<double>(i) / rate_hz; };
    const Clock batched = [&](int i) {
      return truth((i / batch + 1) * batch - 1) + 0.1 * chance(i / batch);
    };
    const Recording recording =
        stamped(without(numbers(0, 12 * batch), 8 * batch, 9 * batch), batched);
    EXPECT_EQ(recording.frames.size(), 11 * batch);
    EXPECT_EQ(steps_in(recording), 0);
    EXPECT_LT(worst_error_s(recording, truth), 0.2);
  }
}

TEST(Clock, SpreadsTimesThatWereRoundedDown) {
  for (const double rate_hz : {25.0, 62.5, 1000.0}) {
    for (const double quantum_s : {1.0, 0.1}) {
      const Clock truth = [=](int i) { return 1000.7005 + i / rate_hz; };
      const Recording recording = stamped(numbers(0, static_cast<int>(20 * rate_hz)), [&](int i) {
        return std::floor(truth(i) / quantum_s) * quantum_s;
      });
      EXPECT_LT(worst_error_s(recording, truth), std::max(0.01, 1 / rate_hz))
          << rate_hz << " " << quantum_s;
      EXPECT_NEAR(recording.info.rate_hz / rate_hz, 1, 0.003);
    }
  }
  const Clock minutes = [](int i) { return 1.7e9 + 60 * std::floor(i / 1500.0); };
  EXPECT_TRUE(refuses([&] { stamped(numbers(0, 6000), minutes); }, "too seldom"));
}

TEST(Clock, AGivenRateOverrulesTheTimesButKeepsTheirHoles) {
  const Recording recording = stamped(without(numbers(0, 300), 100, 150), at_25_hz, at_rate(50));
  EXPECT_EQ(recording.info.rate_hz, 50);
  EXPECT_NEAR(recording.frames[99].time_s, 1.98, 1e-6);
  EXPECT_NEAR(recording.frames[100].time_s, 4, 1e-6);
}

/// A pipe that the test both writes and reads. A reader that waits for more than it was sent hangs.
class LiveText : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(::pipe2(ends_.data(), O_CLOEXEC), 0);
    ::alarm(60);
  }
  void TearDown() override {
    ::alarm(0);
    for (const int end : ends_) ::close(end);
  }

  void send(const std::string& text) {
    ASSERT_EQ(::write(ends_[1], text.data(), text.size()), std::ssize(text));
  }
  void hang_up() { ::close(std::exchange(ends_[1], -1)); }
  std::unique_ptr<Source> open(const ReadOptions& options = {}) {
    return open_live_text(ends_[0], "standard input", options);
  }

 private:
  std::array<int, 2> ends_{};
};

TEST_F(LiveText, GivesEachFrameAsItsLineArrives) {
  send("# a sensor\ntime,ppg\n" + rows(numbers(0, 10), at_25_hz));
  const auto source = open();
  EXPECT_NEAR(source->info().rate_hz, 25, 0.01);
  for (int i = 0; i < 100; ++i) {
    if (i >= 10) send(rows({i}, at_25_hz));
    const Frame frame = source->next().value();
    ASSERT_EQ(frame.pulse[0], i);
    ASSERT_EQ(frame.delay_s, 0);
  }
  send("4.00,");
  send("100");
  hang_up();
  EXPECT_EQ(source->next().value().pulse[0], 100);
  EXPECT_FALSE(source->next());
}

TEST_F(LiveText, NeedsOnlyAFewBareValues) {
  send("5\r\n6\r\n7\r\n8\r\n7\r\n6\r\n5\r\n4\r\n");
  EXPECT_EQ(open(at_rate(25))->next().value().pulse[0], 5);
}

TEST_F(LiveText, WaitsBrieflyForLateRowsAndLongerOnceItHasSeenThem) {
  Numbers order = numbers(0, 500);
  std::swap(order[50], order[52]);
  std::rotate(order.begin() + 100, order.begin() + 101, order.begin() + 126);
  std::rotate(order.begin() + 300, order.begin() + 301, order.begin() + 326);
  send("time,ppg\n" + rows(order, at_25_hz));
  hang_up();
  const Recording recording = read_all(*open());
  EXPECT_EQ(recording.frames.size(), 499);
  EXPECT_LT(worst_error_s(recording, at_25_hz), 1e-6);
  EXPECT_NEAR(recording.frames[100].delay_s, 0.36, 1e-6);
  EXPECT_NEAR(recording.frames[299].delay_s, 1, 1e-6);
  EXPECT_EQ(recording.frames[400].delay_s, 0);
}

TEST_F(LiveText, GivesAWholeBatchWithoutWaitingForTheNext) {
  send("time,ppg\n" + rows(numbers(0, 250), at_25_hz));
  const auto source = open();
  for (int i = 0; i < 750; ++i) {
    if (i == 250) send(rows(numbers(250, 500), at_25_hz));
    if (i == 500) send(rows(numbers(750, 1000), at_25_hz));
    const Frame frame = source->next().value();
    ASSERT_NEAR(frame.time_s, at_25_hz(i < 500 ? i : i + 250), 1e-6);
    ASSERT_FALSE(frame.clock_stepped);
  }
}

TEST_F(LiveText, MayStartInAPauseWithItsSlowChannelsYetToCome) {
  std::string text = "time,ir,eda,temp\n";
  for (int i = 0; i < 20; ++i) text += fmt::format("{},,{},\n", at_25_hz(i), 1 + i / 4);
  send(text);
  const auto source = open();
  send("0.8,512,2,33\n");
  hang_up();
  const Recording recording = read_all(*source);
  EXPECT_EQ(recording.info.channels, Names{"ir"});
  EXPECT_TRUE(std::isnan(recording.frames.front().pulse[0]));
  EXPECT_EQ(recording.frames.back().pulse[0], 512);
  EXPECT_EQ(recording.frames.back().contact.temperature, 33);
}

TEST_F(LiveText, FitsPackets) {
  send("time,ppg\n" + rows(numbers(0, 2000), arrival));
  hang_up();
  const Recording recording = read_all(*open());
  EXPECT_NEAR(recording.info.rate_hz, 49.8, 3);
  EXPECT_LT(worst_error_s(recording, on_arrival, 250), 0.02);
}

TEST_F(LiveText, StartsSoonAfterAnOpeningBacklog) {
  const Clock stamp = after_backlog(700, at_25_hz);
  send("time,ppg\n" + rows(numbers(0, 900), stamp));
  const auto source = open();
  EXPECT_NEAR(source->info().rate_hz, 25, 0.01);
  hang_up();
  expect_to_start_after(700, read_all(*source), at_25_hz);
}

TEST(RowSorter, SortsABatchAsItSortsRowByRow) {
  std::vector<Frame> rows;
  double shift_s = 0;
  for (int i = 0; i < 20'000; ++i) {
    const double luck = chance(i);
    if (luck < 0.001) shift_s += luck < 0.0005 ? 4 : -4;
    const double off_s = luck > 0.999 ? 1e4 : luck > 0.99 ? -100 * (luck - 0.99) : 0;
    if (luck < 0.5 || luck > 0.51) rows.push_back({at_25_hz(i) + shift_s + off_s, {luck}});
  }
  const auto sorted = [&](std::size_t batch) {
    Stamping stamping;
    stamping.period_s = stamping.packet_s = at_25_hz(1);
    RowSorter sorter(stamping, Arrival::stored);
    FrameQueue out;
    for (std::size_t i = 0; i < rows.size(); i += batch)
      sorter.push(std::span(rows).subspan(i, std::min(batch, rows.size() - i)), out);
    sorter.finish(out);
    std::vector<std::tuple<double, double, double, bool>> frames;
    for (const Frame& frame : out)
      frames.emplace_back(frame.time_s, frame.pulse[0], frame.delay_s, frame.clock_stepped);
    return frames;
  };
  EXPECT_GT(sorted(1).size(), 19'000U);
  EXPECT_TRUE(sorted(64) == sorted(1));
}

}  // namespace
}  // namespace samepulse::io
