#include <edflib.h>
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
  EXPECT_TRUE(refuses_file(record("r 1\nr.dat 16\n", "abcd"), "--rate"));
  EXPECT_TRUE(refuses_file(record("r 2 100\nr.dat 16\n", "abcd"), "1 of its 2 signals"));
  EXPECT_TRUE(refuses_file(record("r 99999 100\n", ""), "past the limit"));
  EXPECT_TRUE(refuses_file(record("r 1 fast\n", ""), "line 1: not a valid WFDB header: 'fast'"));
  EXPECT_TRUE(refuses_file(record("r/2 1 100\n", ""), "segments"));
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
