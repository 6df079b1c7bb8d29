#include <algorithm>
#include <cmath>
#include <cstdint>

#include "io/manifest.hpp"
#include "io/reading.hpp"

namespace samepulse::io {
namespace {

std::filesystem::path data(const std::string& name) {
  return test::shared("data") / name;
}

struct Expected {
  const char* file;
  double rate_hz;
  std::size_t frames;
  Names channels;
  Polarity polarity = Polarity::automatic;
};

TEST(RealFiles, ReadWithNoFlags) {
  REQUIRE_SHARED("data");
  for (const Expected& expected : std::vector<Expected>{
           {"formats/bidmc_01_Signals.csv", 125, 7500, {"PLETH"}},
           {"formats/empatica-e4/BVP.csv", 64, 19200, {"BVP"}, Polarity::up},
           {"formats/polar-sensor-logger.txt",
            54.75,
            9900,
            {"channel 0", "channel 1", "channel 2"},
            Polarity::down},
           {"formats/opensignals.txt", 1000, 27300, {"CH1"}},
           {"formats/millisecond-timer.csv", 117, 15000, {"hr"}},
           {"formats/emotibit_PG.csv", 25, 2778, {"PG"}},
           {"formats/matlab-v5.mat", 125, 15001, {"Data"}},
           {"formats/wrist-walk.edf", 256, 56576, {"wrist_ppg"}},
           {"formats/a103l.hea", 250, 82500, {"PLETH"}},
           {"formats/v102s.hea", 250, 75000, {"PLETH"}},
           {"bad/sensor_covered.hea", 64, 38400, {"PLETH"}},
           {"bidmc/bidmc01.hea", 125, 60001, {"PLETH"}},
           {"capnobase/0009_8min.mat", 300, 144001, {"signal/pleth/y"}},
           {"fingercam/1-left.csv", 30, 18000, {"R", "G", "B"}, Polarity::down},
           {"cogwear/02/rest/samsung_bvp.csv", 25, 4533, {"PPG GREEN"}, Polarity::down},
       }) {
    SCOPED_TRACE(expected.file);
    const Recording recording = read(data(expected.file));
    EXPECT_NEAR(recording.info.rate_hz, expected.rate_hz, 0.05);
    EXPECT_EQ(recording.frames.size(), expected.frames);
    EXPECT_NEAR(recording.duration_s() * expected.rate_hz / static_cast<double>(expected.frames), 1,
                0.002);
    EXPECT_EQ(recording.info.channels, expected.channels);
    EXPECT_EQ(recording.info.polarity, expected.polarity);
  }
}

TEST(RealFiles, WithNoRateAskForOne) {
  REQUIRE_SHARED("data");
  for (const auto& [file, frames] : {std::pair{"formats/no-header-100hz.csv", 2483},
                                     {"formats/one-line-125hz.txt", 15001},
                                     {"formats/ring-missing-values-32hz.csv", 91987}}) {
    EXPECT_TRUE(refuses_file(data(file), "--rate"));
    EXPECT_EQ(read(data(file), at_rate(100)).frames.size(), frames);
  }
  const Recording ring = read(data("formats/ring-missing-values-32hz.csv"), at_rate(32));
  EXPECT_EQ(std::ranges::count_if(ring.frames, [](auto& f) { return std::isnan(f.pulse[0]); }),
            3465);
}

TEST(RealFiles, ThatAreBadAreRefused) {
  REQUIRE_SHARED("data");
  EXPECT_TRUE(refuses_file(data("bad/heart-rate-only.txt"), "this is a heart rate"));
  EXPECT_TRUE(refuses_file(data("bad/ecg-only.edf"), "no PPG channel, only ECG"));
  EXPECT_TRUE(refuses_file(data("bad/malformed.edf"), "not a valid EDF file"));
}

TEST(RealFiles, InWfdbAddUpToTheirHeadersChecksums) {
  REQUIRE_SHARED("data");
  const auto checksum = [](const char* file, double gain, double missing) {
    std::int64_t sum = 0;
    for (const Frame& frame : read(data(file)).frames) {
      sum += std::llround(std::isnan(frame.pulse[0]) ? missing : frame.pulse[0] * gain);
    }
    return static_cast<std::int16_t>(sum);
  };
  EXPECT_EQ(checksum("formats/a103l.hea", 12530, -32768), -17391);
  EXPECT_EQ(checksum("formats/v102s.hea", 1250, -2048), -11021);
}

TEST(RealFiles, CarryTheirCalendarTimes) {
  REQUIRE_SHARED("data");
  for (const auto& [file, start_s] : {std::pair{"formats/empatica-e4/BVP.csv", 1644829925.0},
                                      {"formats/polar-sensor-logger.txt", 1650886776.029},
                                      {"formats/opensignals.txt", 1484645635.606},
                                      {"cogwear/00/rest/samsung_bvp.csv", 1767084708.834}}) {
    const Recording recording = read(data(file));
    EXPECT_NEAR(recording.start_s() + recording.info.calendar_offset_s.value(), start_s, 0.005);
  }
}

TEST(RealFiles, FromASerialLoggerStartAfterItsBacklog) {
  REQUIRE_SHARED("data");
  for (const auto& row : read_guard_manifest(data("finger-young/guard.csv"))) {
    SCOPED_TRACE(row.file.path);
    const Recording recording = read(row.file.path);
    EXPECT_TRUE(std::ranges::none_of(recording.frames, &Frame::clock_stepped));
    EXPECT_LT(std::ranges::max(recording.frames, {}, &Frame::delay_s).delay_s, kMaxBridgedGapS);
  }
}

TEST(RealFiles, FromTheGalaxyWatchAreSortedWithNoRowLostAndNoStep) {
  REQUIRE_SHARED("data");
  for (const char* manifest : {"cogwear/match-rest.csv", "cogwear/match-task.csv"}) {
    for (const MatchRow& row : read_match_manifest(data(manifest))) {
      const Recording recording = read(row.wearable.path, row.wearable.options);
      EXPECT_EQ(recording.frames.size() + 1,
                std::ranges::count(test::read_file(row.wearable.path), '\n'));
      EXPECT_TRUE(std::ranges::is_sorted(recording.frames, {}, &Frame::time_s));
      EXPECT_TRUE(std::ranges::none_of(recording.frames, &Frame::clock_stepped));
    }
  }
}

}  // namespace
}  // namespace samepulse::io
