#include <FLAC/stream_encoder.h>
#include <edflib.h>
#include <fmt/core.h>
#include <matio.h>

#include <array>
#include <cmath>

#include "io/reading.hpp"

namespace samepulse::io {
namespace {

using namespace std::string_literals;
namespace fs = std::filesystem;

/// The first channel, with -999 for a missing sample.
std::vector<double> samples(const Recording& recording) {
  std::vector<double> values;
  values.reserve(recording.frames.size());
  for (const Frame& frame : recording.frames) {
    values.push_back(std::isnan(frame.pulse[0]) ? -999 : frame.pulse[0]);
  }
  return values;
}

class Wfdb : public testing::Test {
 protected:
  fs::path record(const std::string& header, const std::string& bytes) {
    folder_.write("r.dat", bytes);
    return folder_.write("r.hea", header);
  }

  test::TempDir folder_;
};

TEST_F(Wfdb, ReadsFormat16WithAnOffsetABaselineAndAStart) {
  const Recording recording =
      read(record("# note\nr 2 125 3 10:00:00 02/03/2024\nr.dat 16+3 200 16 0 0 0 0 II\n"
                  "r.dat 16+3 2(10)/NU 16 0 0 0 0 PLETH\n",
                  "abc"s + "\1\0\x0E\1"s + "\1\0\0\x80"s + "\1\0\xFE\xFF"s));
  EXPECT_EQ(samples(recording), (std::vector<double>{130, -999, -6}));
  EXPECT_EQ(recording.info.channels, Names{"PLETH"});
  EXPECT_EQ(recording.info.calendar_offset_s, 1709373600);
  EXPECT_EQ(recording.frames[2].time_s, 0.016);
  EXPECT_EQ(read(folder_ / "r").frames.size(), 3);
  EXPECT_EQ(read(folder_ / "r.dat").frames.size(), 3);
}

TEST_F(Wfdb, ReadsFormats212And80) {
  EXPECT_EQ(samples(read(record("r 1 100 5\nr.dat 212 1\n", "\x23\xF1\xFF\0\x78\xFF\5\0"s))),
            (std::vector<double>{0x123, -1, -999, 2047, 5}));
  EXPECT_EQ(samples(read(record("r 1 100\nr.dat 80 1\n", "\x80\xFF\1\0"s))),
            (std::vector<double>{0, 127, -127, -999}));
}

TEST_F(Wfdb, FollowsOneOfAnOddNumberOfSignalsThroughManyBlocks) {
  std::string bytes;
  for (int i = 0; i < 60'000; i += 2) {
    bytes += {static_cast<char>(i % 251), '\0', static_cast<char>((i + 1) % 251)};
  }
  const std::string line = "r.dat 212 1 12 0 0 0 0 ";
  const auto values =
      samples(read(record("r 3 100\n" + line + "II\n" + line + "PPG\n" + line + "V\n", bytes)));
  ASSERT_EQ(values.size(), 20'000);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], (3 * i + 1) % 251);
}

TEST_F(Wfdb, ReadsSeveralSamplesAFrameAndSkew) {
  const Recording recording =
      read(record("r 2 50 2\nr.dat 80 1 8 0 0 0 0 II\nr.dat 80x2:1 1 8 0 0 0 0 PLETH\n",
                  "\x80\x81\x82\x80\x83\x84"));
  EXPECT_EQ(recording.info.rate_hz, 100);
  EXPECT_EQ(samples(recording), (std::vector<double>{3, 4, -999, -999}));
}

TEST_F(Wfdb, NamesWhatIsWrong) {
  EXPECT_TRUE(
      refuses_file(record("r 1 100 999999999\nr.dat 16\n", "abcd"), "holds 2 of 999999999"));
  EXPECT_TRUE(refuses_file(record("r 1 100\nx.dat 16\n", ""), "line 2: signal file x.dat: can't"));
  EXPECT_TRUE(refuses_file(record("r 1 100\nr.dat 310\n", "abcd"), "line 2: WFDB format 310"));
  EXPECT_TRUE(refuses_file(record("r 2 100\nr.dat 16\n", "abcd"), "1 of its 2 signals"));
  EXPECT_TRUE(refuses_file(record("r 99999 100\n", ""), "past the limit"));
  EXPECT_TRUE(refuses_file(record("r 1 fast\n", ""), "line 1: not a valid WFDB header: 'fast'"));
  EXPECT_TRUE(refuses_file(record("r/2 1 100\n", ""), "0 of its 2 segments"));
}

TEST_F(Wfdb, Has250HzUnlessItSays) {
  EXPECT_EQ(read(record("r 1\nr.dat 16\n", "abcd")).info.rate_hz, 250);
}

/// Two channels, whose samples take turns in `values`.
std::string flac(unsigned bits, const std::vector<std::int32_t>& values) {
  const test::TempDir folder;
  FLAC__StreamEncoder* const encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_bits_per_sample(encoder, bits);
  FLAC__stream_encoder_init_file(encoder, (folder / "a").c_str(), nullptr, nullptr);
  FLAC__stream_encoder_process_interleaved(encoder, values.data(),
                                           static_cast<unsigned>(values.size() / 2));
  FLAC__stream_encoder_finish(encoder);
  FLAC__stream_encoder_delete(encoder);
  return test::read_file(folder / "a");
}

TEST_F(Wfdb, ReadsFlac) {
  for (const unsigned bits : {8, 16, 24}) {
    std::vector<std::int32_t> stored;
    std::vector<double> expected;
    for (int i = 0; i < 30'000; ++i) {
      stored.insert(stored.end(), {7, i == 9 ? -(1 << (bits - 1)) : i % 201 - 100});
      expected.push_back(i == 9 ? -999 : (i % 201 - 110) / 2.0);
    }
    const std::string bytes = flac(bits, stored);
    const auto header = [bits](const char* length) {
      return fmt::format(
          "r 2 62.5/999{1}\nr.dat {0}x2 1 8 0 0 0 0 ABP\n"
          "r.dat {0}x2 2(10)/NU 8 0 0 0 0 Pleth\n",
          500 + bits, length);
    };
    const Recording recording = read(record(header(" 15000"), bytes));
    EXPECT_EQ(recording.info.rate_hz, 125);
    EXPECT_EQ(samples(recording), expected);
    EXPECT_EQ(samples(read(record(header(""), bytes))), expected);

    EXPECT_TRUE(refuses_file(record(header(" 15001"), bytes), "holds 15000 of 15001"));
    EXPECT_TRUE(refuses_file(record(header(""), bytes.substr(0, bytes.size() / 2)), "cut short"));
    std::string damaged = bytes;
    damaged[damaged.size() / 2] ^= 1;
    EXPECT_TRUE(refuses_file(record(header(""), damaged), "damaged"));
    EXPECT_TRUE(refuses_file(record(header(""), "abcdefgh"), "is no FLAC file"));
    EXPECT_TRUE(refuses_file(record("r 1 100\nr.dat 516\n", bytes), "of 1 signals"));
  }
}

TEST_F(Wfdb, JoinsSegmentsAndKeepsTheirGaps) {
  folder_.write("layout.hea",
                "layout 3 100 0\n~ 0 1 8 0 0 0 0 II\n~ 0 1 8 0 0 0 0 PLETH\n"
                "~ 0 1 8 0 0 0 0 EDA\n");
  folder_.write("a.hea", "a 1 100 4\nr.dat 80 1 8 0 0 0 0 PLETH\n");
  folder_.write("b.hea", "b 1 100 4\nr.dat 80 1 8 0 0 0 0 II\n");
  folder_.write("c.hea", "c 2 100 2\nr.dat 80 1 8 0 0 0 0 EDA\nr.dat 80 2 8 0 0 0 0 PLETH\n");
  const std::string bytes = "\x81\x82\x83\x84";
  const Recording varied = read(record("r/5 3 100 110\nlayout 0\na 4\n~ 100\nb 4\nc 2\n", bytes));
  EXPECT_EQ(samples(varied), (std::vector<double>{1, 2, 3, 4, 1, 2}));
  EXPECT_EQ(varied.frames[4].time_s, 1.08);
  EXPECT_TRUE(std::isnan(varied.frames[0].contact.conductance));
  EXPECT_EQ(varied.frames[5].contact.conductance, 3);

  const Recording fixed = read(record("r/2 1 100 8\na 4\na 4\n", bytes));
  EXPECT_EQ(samples(fixed), (std::vector<double>{1, 2, 3, 4, 1, 2, 3, 4}));
  EXPECT_EQ(fixed.end_s(), 0.07);

  EXPECT_TRUE(refuses_file(record("r/2 3 100\nlayout 0\nb 4\n", bytes), "none of its segments"));
  EXPECT_TRUE(refuses_file(record("r/2 1 100\na 4\nx 4\n", bytes), "line 3: segment x: can't"));
  EXPECT_TRUE(refuses_file(record("r/1 1 100\nr 4\n", bytes), "segments of its own"));
  EXPECT_TRUE(refuses_file(record("r/1 1 50\na 4\n", bytes), "another rate"));
}

TEST_F(Wfdb, KeepsAGapAtTheEndAndContactWithNoPulse) {
  folder_.write("layout.hea", "layout 2 100 0\n~ 0 1 8 0 0 0 0 PLETH\n~ 0 1 8 0 0 0 0 on_skin\n");
  folder_.write("a.hea", "a 1 100 2\nr.dat 80 1 8 0 0 0 0 PLETH\n");
  folder_.write("b.hea", "b 1 100 2\nr.dat 80 1 8 0 0 0 0 II\n");
  folder_.write("c.hea", "c 1 100 2\nr.dat 80 1/mV 8 0 0 0 0 on_skin\n");
  for (const std::string end : {"~ 97\nb 2\n", "b 2\n~ 97\n"}) {
    const Recording recording = read(record("r/4 2 100\nlayout 0\na 2\n" + end, "\x81\x80"));
    EXPECT_EQ(samples(recording), (std::vector<double>{1, 0, -999}));
    EXPECT_EQ(recording.end_s(), 1);
  }
  const Recording off = read(record("r/4 2 100\nlayout 0\na 2\nc 2\na 2\n", "\x81\x80"));
  ASSERT_EQ(samples(off), (std::vector<double>{1, 0, -999, -999, 1, 0}));
  EXPECT_EQ(off.frames[3].contact.on_skin, 0);
  EXPECT_TRUE(refuses_file(record("r/2 2 100\nlayout 0\nc 2\n", "ab"), "none of its segments"));
}

struct EdfSignal {
  const char* label;
  int rate_hz;
};

/// Two seconds of EDF+, in which each sample is its number in the second.
fs::path write_edf(const fs::path& path, const std::vector<EdfSignal>& signals) {
  const int count = static_cast<int>(signals.size());
  const int file = edfopen_file_writeonly(path.c_str(), EDFLIB_FILETYPE_EDFPLUS, count);
  edf_set_startdatetime(file, 2024, 3, 25, 10, 0, 0);
  for (int i = 0; i < count; ++i) {
    edf_set_label(file, i, signals[static_cast<std::size_t>(i)].label);
    edf_set_samplefrequency(file, i, signals[static_cast<std::size_t>(i)].rate_hz);
    edf_set_digital_minimum(file, i, -1000);
    edf_set_digital_maximum(file, i, 1000);
    edf_set_physical_minimum(file, i, -500);
    edf_set_physical_maximum(file, i, 500);
  }
  std::array<double, 256> ramp{};
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp.at(i) = static_cast<double>(i);
  for (int i = 0; i < 2 * count; ++i) edfwrite_physical_samples(file, ramp.data());
  edfclose_file(file);
  return path;
}

TEST(Edf, ReadsThePulseWaveAtItsOwnRateAndTwiceAtOnce) {
  const test::TempDir folder;
  const auto path = write_edf(folder / "a.EDF", {{"ECG", 256}, {"Pulse", 1}, {"Pleth", 64}});
  const auto other = open_recording(path);
  const Recording recording = read(path);
  EXPECT_EQ(recording.info.channels, Names{"Pleth"});
  EXPECT_EQ(recording.info.rate_hz, 64);
  EXPECT_EQ(recording.info.calendar_offset_s, 1711360800);
  ASSERT_EQ(recording.frames.size(), 128);
  EXPECT_EQ(recording.frames[70].pulse[0], 6);
  EXPECT_EQ(read_all(*other).frames.size(), 128);
}

TEST(Edf, AFlagNeedNotScaleToExactly0Or1) {
  const test::TempDir folder;
  std::string bytes = test::read_file(write_edf(folder / "a.edf", {{"Pleth", 64}, {"on_skin", 2}}));
  // Its physical minimum, in a header of three signals. Its samples become 0.05 and 1.05.
  bytes.replace(256 + 3 * 104 + 8, 6, "-499.9");
  const Recording recording = read(folder.write("b.edf", bytes));
  EXPECT_EQ(recording.frames[0].contact.on_skin, 0);
  EXPECT_EQ(recording.frames[32].contact.on_skin, 1);
}

TEST(Edf, NamesWhatIsWrong) {
  const test::TempDir folder;
  const auto path = write_edf(folder / "a.edf", {{"ECG", 256}, {"Resp", 32}});
  EXPECT_TRUE(refuses_file(path, "no PPG channel, only ECG, Resp"));
  std::string bytes = test::read_file(path);
  EXPECT_TRUE(
      refuses_file(folder.write("cut.edf", bytes.substr(0, bytes.size() - 9)), "not a valid EDF"));
  bytes.replace(bytes.find("EDF+C"), 5, "EDF+D");
  EXPECT_TRUE(refuses_file(folder.write("d.edf", bytes), "discontinuous"));
}

TEST(Edf, NamesTheFieldThatIsRefused) {
  const test::TempDir folder;
  const std::string sound = test::read_file(write_edf(folder / "a.edf", {{"Pleth", 64}}));
  // It has two signals, with that of its annotations.
  for (const auto& [at, text, words] :
       {std::tuple{0, "1", "'version' is '1'"},
        {8, "M\xFCller", "'patient' is 'M?ller"},
        {8, "John Smith", "'patient' must be like"},
        {88, "Recording", "'recording' must be like"},
        {168, "25/03/24", "'start date' is '25/03/24', and must be dd.mm.yy"},
        {176, "10:00:00", "'start time'"},
        {184, "512", "'bytes in the header'"},
        {236, "-1", "'number of data records' is '-1'"},
        {236, "9", "'number of data records' is 9, and the file holds 2"},
        {244, "1,0", "'duration of a data record'"},
        {256 + 2 * 96, "\xB5V", "'physical dimension' of signal 1"},
        {256 + 2 * 112, "-500", "'physical maximum' of signal 1"},
        {256 + 2 * 128, "65535", "'digital maximum' of signal 1 is '65535'"},
        {256 + 2 * 216, "0 ", "'samples in a data record' of signal 1"}}) {
    const std::string_view patch = text;
    const std::string bytes =
        std::string(sound).replace(static_cast<std::size_t>(at), patch.size(), patch);
    EXPECT_TRUE(refuses_file(folder.write("b.edf", bytes), words)) << words;
  }
  EXPECT_TRUE(refuses_file(folder.write("b.edf", sound.substr(0, 300)), "ends within its header"));
}

matvar_t* matrix(const char* name, std::vector<double> values, std::size_t columns = 1) {
  std::array<std::size_t, 2> size{values.size() / columns, columns};
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, size.data(), values.data(), 0);
}

matvar_t* structure(const char* name, const std::vector<matvar_t*>& fields) {
  std::array<std::size_t, 2> size{1, 1};
  std::vector<matvar_t*> ended = fields;
  ended.push_back(nullptr);
  return Mat_VarCreate(name, MAT_C_STRUCT, MAT_T_STRUCT, 2, size.data(),
                       static_cast<void*>(ended.data()), 0);
}

fs::path write_matlab(const fs::path& path, mat_ft version,
                      const std::vector<matvar_t*>& variables) {
  mat_t* const file = Mat_CreateVer(path.c_str(), nullptr, version);
  for (matvar_t* variable : variables) {
    Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return path;
}

const std::vector<double> kWave{1, 5, 3, 2, 1, 5, 3, 2};

TEST(Matlab, ACounterShowsWhereSamplesAreMissing) {
  const test::TempDir folder;
  const auto path =
      write_matlab(folder / "a.mat", MAT_FT_MAT5,
                   {matrix("ppg", kWave), matrix("sample", {1, 2, 3, 4, 101, 102, 103, 104}),
                    matrix("fs", {50})});
  EXPECT_EQ(read(path).frames[4].time_s, 2);
}

TEST(Matlab, FindsThePulseAndItsRateInsideStructs) {
  const test::TempDir folder;
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const Recording recording = read(write_matlab(
        folder / "a.mat", version,
        {structure("signal", {matrix("ecg", std::vector<double>(32)), matrix("pleth", kWave)}),
         structure("fs", {matrix("ecg", {400}), matrix("pleth", {100})}),
         matrix("pleth_peaks", {2, 6})}));
    EXPECT_EQ(recording.info.channels, Names{"signal/pleth"});
    EXPECT_EQ(recording.info.rate_hz, 100);
    EXPECT_EQ(samples(recording), kWave);
  }
}

TEST(Matlab, TakesTimesFromAVectorOrAColumn) {
  const test::TempDir folder;
  std::vector<double> times{0, 20, 40, 60, 80, 100, 120, 140};
  const auto apart =
      write_matlab(folder / "a.mat", MAT_FT_MAT5, {matrix("t", times), matrix("s", kWave)});
  times.insert(times.end(), kWave.begin(), kWave.end());
  const auto together = write_matlab(folder / "b.mat", MAT_FT_MAT5, {matrix("data", times, 2)});
  for (const fs::path& path : {apart, together}) {
    EXPECT_EQ(read(path).info.rate_hz, 50);
    EXPECT_EQ(samples(read(path)), kWave);
  }
}

TEST(Matlab, ReadsMotionAndContactThatAreAsLongAsThePulse) {
  const test::TempDir folder;
  std::vector<double> axes(16, 0);
  axes.resize(24, 1);
  const Recording recording = read(write_matlab(
      folder / "a.mat", MAT_FT_MAT5,
      {matrix("fs", {50}), matrix("ppg", kWave), matrix("acc", axes, 3), matrix("eda", {1, 2}),
       structure("skin", {matrix("temp", {30, 31, 32, 33, 34, 35, 36, 37})})}));
  EXPECT_EQ(recording.info.others, (OtherChannels{.motion = true, .temperature = true}));
  EXPECT_EQ(recording.frames[2].motion, (std::array{0.F, 0.F, 1.F}));
  EXPECT_EQ(recording.frames[2].contact.temperature, 32);
}

TEST(Matlab, NamesWhatIsWrong) {
  const test::TempDir folder;
  const auto path =
      write_matlab(folder / "a.mat", MAT_FT_MAT5, {matrix("x", kWave), matrix("y", kWave)});
  EXPECT_TRUE(refuses_file(path, "(x, y) is the pulse"));
  EXPECT_TRUE(refuses_file(path, "--rate", of_channel("y")));
  EXPECT_TRUE(refuses_file(folder.write("text.mat", "1,2,3\n"), "not a valid MATLAB file"));
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const std::string whole = test::read_file(
        write_matlab(folder / "b.mat", version, {matrix("fs", {50}), matrix("ppg", kWave)}));
    const auto cut = folder.write("cut.mat", whole.substr(0, whole.size() - 20));
    EXPECT_TRUE(refuses_file(cut, "not a valid MATLAB file"));
  }
}

}  // namespace
}  // namespace samepulse::io
