#include <algorithm>
#include <cmath>
#include <cstdint>

#include "eval/survey.hpp"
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

TEST(RealFiles, LaidOutByInstrumentsGiveTheirRateAndHeartRate) {
  REQUIRE_SHARED("data/cases");
  ReadOptions first = at_rate(25);
  first.channel = "1";
  for (const auto& [file, options, rate_hz, channel] :
       std::vector<std::tuple<std::string, ReadOptions, double, std::string>>{
           {"mri-tics-PULS.log", at_rate(200), 200, "VALUE"},
           {"bids-every-tr.tsv", at_rate(200), 200, "column 1"},
           {"start-stamp-then-samples.csv", at_rate(50), 50, "column 1"},
           {"watch-interleaved-rows.csv", {}, 25, "PPG_r"},
           {"shimmer-gsr-ppg.csv", {}, 51.2, "Dev_PPG_A13_CAL"},
           {"biopac-two-channels.txt", {}, 100, "PPG100C"},
           {"biopac-no-time-column.txt", {}, 100, "PPG100C"},
           {"three-rows-ground_truth.txt", {}, 30, "column 1"},
           {"numbered-header-empty-columns.csv", first, 25, "column 1"},
           {"mean-rgb.csv", at_rate(25), 25, "Mean_R"}}) {
    SCOPED_TRACE(file);
    const eval::Track track(*open_recording(data("cases/" + file), options));
    const eval::Survey seen = eval::survey(track);
    EXPECT_NEAR(track.info().rate_hz, rate_hz, 0.001);
    EXPECT_EQ(track.info().channels.front(), channel);
    EXPECT_NEAR(seen.heart_rate_bpm(seen.whole).value_or(0), 77.5, 1.5);
    EXPECT_TRUE(seen.holes.empty());
  }
}

TEST(RealFiles, ThatCantBeReadForSureSayWhy) {
  REQUIRE_SHARED("data/cases");
  for (const auto& [file, words] : {std::pair{"mri-tics-PULS.log", "--rate"},
                                    {"start-stamp-then-samples.csv", "--rate"},
                                    {"bids-trigger_physio.json", "JSON, not a recording"},
                                    {"mri-one-line-tagged.puls", "markers among its samples"},
                                    {"samples.npy", "is a NumPy file"},
                                    {"pure-like.json", "is JSON"},
                                    {"emotibit-raw-packets.csv", "EmotiBit's raw packets"}}) {
    EXPECT_TRUE(refuses_file(data("cases") / file, words)) << file;
  }
}

TEST(RealFiles, WithNoPulseHaveNoHeartRate) {
  REQUIRE_SHARED("data/cases");
  for (const auto& [file, rate_hz] : {std::pair{"flicker-120hz-at-128hz.csv", 128},
                                      {"flicker-60hz-at-64hz.csv", 64},
                                      {"four-levels-no-pulse.csv", 55}}) {
    const eval::Survey seen =
        eval::survey(eval::Track(*open_recording(data("cases") / file, at_rate(rate_hz))));
    EXPECT_EQ(seen.usable_s(), 0) << file;
    EXPECT_FALSE(seen.heart_rate_bpm(seen.whole)) << file;
  }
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
