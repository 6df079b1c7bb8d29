#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/reading.hpp"
#include "io/text/dates.hpp"

namespace samepulse::io {
namespace {

constexpr int kRows = 100;

double wave(int row) {
  return 1000 + std::round(400 * std::sin(row * 0.3)) / 4;
}

/// Rows at 25 Hz. The pattern's fields are t (s), ms, clock (SS.mmm), n and v. In the result, each
/// point becomes `decimal`.
std::string rows(const std::string& pattern, char decimal = '.', int first = 0, int end = kRows) {
  std::string text;
  for (int i = first; i < end; ++i) {
    text += fmt::format(fmt::runtime(pattern), fmt::arg("t", i / 25.0), fmt::arg("ms", i * 40),
                        fmt::arg("clock", fmt::format("{:06.3f}", i / 25.0)), fmt::arg("n", i),
                        fmt::arg("v", wave(i)));
  }
  std::ranges::replace(text, '.', decimal);
  return text;
}

void expect_the_wave(const std::string& text, const ReadOptions& options = {}) {
  SCOPED_TRACE(text.substr(0, 90));
  Recording recording;
  ASSERT_NO_THROW(recording = read_text(text, options));
  ASSERT_EQ(recording.frames.size(), kRows);
  EXPECT_DOUBLE_EQ(recording.info.rate_hz, 25);
  for (int i = 0; i < kRows; ++i) {
    const Frame& frame = recording.frames[static_cast<std::size_t>(i)];
    ASSERT_NEAR(frame.time_s - recording.start_s(), i / 25.0, 1e-5);
    ASSERT_EQ(frame.pulse[0], wave(i));
    ASSERT_FALSE(frame.clock_stepped);
  }
}

TEST(Text, ReadsTheSameWithAnyDelimiterAndDecimalMark) {
  for (const std::string d : {",", ";", "\t", " ", "   ", "|", ", ", " ; ", ",\t"}) {
    expect_the_wave("time" + d + "ppg\n" + rows("{t}" + d + "{v}\n"));
    expect_the_wave(rows("{t}" + d + "{v}\n"));
    expect_the_wave(rows(fmt::format("{{v}}{0}{{t}}{0}\n", d)));
    if (d[0] != ',') expect_the_wave("time" + d + "ppg\n" + rows("{t}" + d + "{v}\n", ','));
  }
  expect_the_wave("\"time\",\"ppg\"\n" + rows("\"{t}\",\"{v}\"\n", ','));
  expect_the_wave(rows("{v}\n", ','), at_rate(25));
  expect_the_wave("ppg\n" + rows("{v:.2f}\n", ','), at_rate(25));
}

TEST(Text, ReadsTheSameWithAnyLineEndsAndTrimmings) {
  const std::string body = rows("{t},{v}\n");
  expect_the_wave("\xEF\xBB\xBFtime,ppg\r\n" + rows("{t},{v}\r\n"));
  expect_the_wave("time,ppg\r" + rows("{t},{v}\r"));
  expect_the_wave("Ring trial 2, 3 March\nSubject,12\n,\n\nTIME,PPG\n" + body);
  expect_the_wave("sep=,\n# a comment\ntime,ppg\ns,a.u.\n" + body + "\n,\nTotal,123\nEnd of data");
  expect_the_wave("# time,ppg\n" + rows("{t},{v}\n\n# mark\n"));
  expect_the_wave(",time,ppg\n" + rows("{n},{t},{v}\n"));
  expect_the_wave("\"time\",\"ppg\"\n" + rows("\"{n}\",{t},{v}\n"));
  expect_the_wave("Time [s] PPG [mV]\n" + rows("{t} {v}\n"));
  expect_the_wave("t,s\n" + body);
  expect_the_wave("time,ppg,note\n" + rows("{t},{v},\"a, b\"\n"));
  expect_the_wave("My export\n\"\"\n" + rows("{v}\n"), at_rate(25));
}

TEST(Text, FindsTheUnitOfTime) {
  for (const char* time : {"{ms}", "{ms}000", "{ms}000000", "1700000{ms:06}",
                           "1700000{ms:06}000000", "17000000{clock}"}) {
    expect_the_wave("time,ppg\n" + rows(time + std::string(",{v}\n")));
  }
  for (const char* name : {"timeMs", "time [mS]", "t_msec"}) {
    EXPECT_EQ(read_text(name + (",ppg\n" + rows("{n},{v}\n"))).info.rate_hz, 1000) << name;
  }
  expect_the_wave("Time (µs),ppg\n" + rows("{ms}000,{v}\n"));
  EXPECT_EQ(read_text("time,ppg\n" + rows("1700000{ms:06},{v}\n")).info.calendar_offset_s, 0);
  EXPECT_FALSE(read_text("time,ppg\n" + rows("{ms},{v}\n")).info.calendar_offset_s);

  const std::string counted = rows("{n},{v}\n");
  EXPECT_TRUE(refuses_text("time,ppg\n" + counted, "--time-unit, or the rate with --rate"));
  EXPECT_EQ(read_text("time,ppg\nms,\n" + counted).info.rate_hz, 1000);
  ReadOptions options;
  options.time_unit = TimeUnit::milliseconds;
  EXPECT_EQ(read_text("time,ppg\n" + counted, options).info.rate_hz, 1000);
  expect_the_wave("time,ppg\n" + counted, at_rate(25));
}

TEST(Text, ReadsDatesAndTheTimesOfSerialLoggers) {
  for (const char* row : {"2024-03-25T10:00:{clock}Z,{v}\n", "2024-03-25 12:00:{clock}+02:00;{v}\n",
                          "{v}\t25/03/2024 10:00:{clock}\n", "3/25/2024 10:00:{clock} AM,{v}\n",
                          "25.03.2024,10:00:{clock},{v}\n", "\"Mar 25, 2024 10:00:{clock}\",{v}\n",
                          "2024-03-25 10:00:{clock} {v}\n", "[2024-03-25 10:00:{clock}] {v}\n"}) {
    expect_the_wave(rows(row));
    const Recording recording = read_text(rows(row));
    EXPECT_EQ(recording.start_s() + recording.info.calendar_offset_s.value_or(0), 1711360800)
        << row;
  }
  for (const char* row :
       {"[{ms}] {v}\n", "[{ms} ms] {v}\n", "{t}s,{v}\n", "[{t:9.3f}]{v}\n", "{v} [{t}]\n",
        "({t}) {v}\n", "10:00:{clock} -> {v}\n", "t={ms},acc=3,ir={v}\n", "[{ms}] PPG:{v}\n",
        "[{ms}] PPG: {v}\n", "01/02/2024 10:00:{clock},{v}\n"}) {
    expect_the_wave(rows(row));
    EXPECT_FALSE(read_text(rows(row)).info.calendar_offset_s) << row;
  }
  EXPECT_FALSE(parse_date("2023-02-29 10:00:00"));
  EXPECT_EQ(parse_date("12:30:00 AM").value_or(Date{}).clock_s, 1800);
}

TEST(Text, RunsOnPastMidnight) {
  std::string text;
  for (int i = 0; i < kRows; ++i) {
    text += fmt::format("{}{:06.3f},{}\n",
                        i < 50 ? "23:59:" : "00:00:", std::fmod(58 + i / 25.0, 60), wave(i));
  }
  expect_the_wave(text);
}

TEST(Text, HasNoDefaultRate) {
  EXPECT_TRUE(refuses_text(rows("{v}\n"), "--rate"));
  EXPECT_TRUE(refuses_text("sample,ppg\n" + rows("{n},{v}\n"), "--rate"));
  EXPECT_TRUE(refuses_text("time,ppg\n" + rows("1.7E+09,{v}\n"), "--rate"));
  ReadOptions options;
  options.setting_prefix = "token_";
  EXPECT_TRUE(refuses_text(rows("{v}\n"), "'token_rate' column", options));
  expect_the_wave("Sampling rate (Hz): 25\n" + rows("{v}\n"));
  expect_the_wave("# subject 7, fs=25\nppg\n" + rows("{v}\n"));
}

TEST(Text, ReadsAllSamplesFromOneLineOfAnyLength) {
  for (const std::string d : {",", ";", "\t", " "}) {
    expect_the_wave(rows("{v}" + d) + "\n\n", at_rate(25));
    const Recording recording = read_text(rows("{v}" + d, '.', 0, 30'000), at_rate(25));
    ASSERT_EQ(recording.frames.size(), 30'000);
    EXPECT_EQ(recording.frames.back().pulse[0], wave(29'999));
  }
}

TEST(Text, TakesNoRowsOutOfOneLineOfSamples) {
  std::string like_a_backlog;
  for (int i = 0; i < kRows; ++i) like_a_backlog += fmt::format("{},", 40 * std::max(i, 30));
  for (const std::string& line : {like_a_backlog, rows("{ms},{v},")})
    EXPECT_TRUE(refuses_text("time,ppg\n" + line, "line 2: holds all the values", at_rate(25)));

  const Recording listed = read_text("1 channels\nPPG\nVolts\n3000 " + rows("{v} "), at_rate(25));
  ASSERT_EQ(listed.frames.size(), kRows + 1);
  EXPECT_EQ(listed.frames.back().pulse[0], wave(kRows - 1));
}

TEST(Text, ReadsEmpaticaAndOpenSignals) {
  for (const char* head : {"1711360800.00\n64.000000\n", "2024-03-25 10:00:00\n64.0\n"}) {
    const Recording e4 = read_text(head + rows("{v}\n"));
    EXPECT_EQ(e4.info.rate_hz, 64);
    EXPECT_EQ(e4.info.calendar_offset_s, 1711360800);
    EXPECT_EQ(e4.info.polarity, Polarity::up);
    EXPECT_EQ(e4.frames.size(), kRows);
  }
  expect_the_wave(R"(# {"a": {"sampling rate": 25, "column": ["nSeq", "DI", "CH1", "CH2"],)"
                  R"( "sensor": ["ECG", "BVP"]}})"
                  "\n" +
                  rows("{n}\t0\t5\t{v}\t\n"));
}

TEST(Text, OffersThePulseChannelsOnly) {
  const std::string body = rows("{t},{v},{v},{v},{v}\n");
  const auto info = [&](const std::string& names, const ReadOptions& options = {}) {
    return read_text("time," + names + "\n" + body, options).info;
  };
  EXPECT_EQ(info("II,Pleth,Pulse rate,RESP").channels, Names{"Pleth"});
  EXPECT_EQ(info("red,IR,acc_x [g],SpO2").channels, (Names{"red", "IR"}));
  EXPECT_EQ(info("R,G,B,faces").polarity, Polarity::down);
  EXPECT_EQ(info("channel 0,channel 1,channel 2,ambient").channels.size(), 3);
  EXPECT_EQ(info("a,b2 [mV],c,d", of_channel("B2")).channels, Names{"b2 [mV]"});
  EXPECT_EQ(info("w,x,y,z", of_channel("3")).channels, Names{"x"});
  EXPECT_TRUE(
      refuses([&] { info("w,x,y,z"); }, "(w, x, y, z) is the pulse: name it with --channel"));
  EXPECT_TRUE(refuses([&] { info("w,x,y,z", of_channel("q")); }, "no channel 'q'"));
  EXPECT_TRUE(refuses([&] { info("ECG,RESP,II,flow"); }, "no PPG channel"));
}

TEST(Text, RefusesAHeartRate) {
  EXPECT_TRUE(refuses_text("time,HR [bpm]\n" + rows("{n},70\n"), "heart rate"));
  EXPECT_TRUE(refuses_text("time,hr\n" + rows("{n}000,70\n"), "heart rate"));
  EXPECT_TRUE(refuses_text("time [s],pulse\n" + rows("{n},70\n"), "heart rate"));
  expect_the_wave("timer,hr\n" + rows("{ms},{v}\n"));
}

TEST(Text, KeepsThePlaceOfMissingValues) {
  for (const std::string missing : {"", "\"\"", "NaN", "n/a", "NULL", "inf", "#DIV/0!"}) {
    const Recording timed = read_text(rows("{t},{v}\n", '.', 0, 50) + "2," + missing + "\n" +
                                      rows("{t},{v}\n", '.', 51));
    ASSERT_EQ(timed.frames.size(), kRows);
    EXPECT_TRUE(std::isnan(timed.frames[50].pulse[0])) << missing;
    if (missing.empty()) continue;
    const Recording bare = read_text(missing + "\n" + rows("{v}\n"), at_rate(25));
    ASSERT_EQ(bare.frames.size(), kRows + 1) << missing;
    EXPECT_TRUE(std::isnan(bare.frames[0].pulse[0]));
  }
  const Recording galaxy = read_text("PPG GREEN,time\n2000100,0\n0,0.04\n-1,0.08\n2000000,0.12\n");
  EXPECT_TRUE(std::isnan(galaxy.frames[1].pulse[0]) && std::isnan(galaxy.frames[2].pulse[0]));
}

TEST(Text, TellsThousandsFromDecimals) {
  const auto last = [](const std::string& text) { return read_text(text).frames.back().pulse[0]; };
  EXPECT_EQ(last("time;ppg\n0;998\n40;999\n80;1,002\n"), 1002);
  EXPECT_EQ(last("time;ppg\n0;1.998\n0,04;1.999\n0,08;2.002\n"), 2002);
  EXPECT_EQ(last("time;ppg\n0;1,998\n0,04;1,999\n0,08;2,002\n"), 2.002);
  EXPECT_EQ(last("time;ppg\n0;1 998,5\n0,04;1 999\n0,08;−2 002,5\n"), -2002.5);
}

TEST(Text, NeverJoinsAcrossSkippedCountsOrARepeatedHeader) {
  const std::string head = "sample,ppg\n";
  const Recording skipped =
      read_text(head + rows("{n},{v}\n", '.', 0, 50) + rows("{n},{v}\n", '.', 75), at_rate(25));
  EXPECT_EQ(skipped.frames[50].time_s, 3);
  const std::string file = "ppg\n" + rows("{v}\n");
  EXPECT_TRUE(read_text(file + file, at_rate(25)).frames[kRows].clock_stepped);
}

TEST(Text, ACounterOfAnyStrideShowsEachLostSample) {
  for (const auto& [name, stride] :
       {std::pair{"", 1.0}, {"sample", 1}, {"index", 2}, {"index", 15.625}}) {
    std::string text = name + std::string(",ppg\n");
    std::vector<double> times_s;
    for (int i = 0; i < 400; ++i) {
      if (i % 4 == 3 || i / 100 == 2) continue;
      text += fmt::format("{},{}\n", std::round(i * stride), wave(i));
      times_s.push_back(i / 64.0);
    }
    // Rounded counts may make a long gap one sample longer or shorter.
    const double slack_s = stride == std::round(stride) ? 0 : 1 / 64.0;
    const auto near = [slack_s](double a, double b) { return std::abs(a - b) <= slack_s; };
    const Recording recording = read_text(text, at_rate(64));
    EXPECT_TRUE(std::ranges::equal(recording.frames, times_s, near, &Frame::time_s)) << stride;
    EXPECT_TRUE(refuses_text(text, "--rate"));
  }
  const std::string lost = "n,ppg\n" + rows("{n},{v}\n", '.', 0, 50) + ",1\n,2\n";
  EXPECT_EQ(read_text(lost + rows("{n},{v}\n", '.', 75), at_rate(25)).frames[52].time_s, 3);
}

TEST(Text, RowNumbersDontHideWhatACounterShows) {
  std::string text = ",sample,ppg\n";
  for (int i = 0; i < kRows; ++i) text += fmt::format("{},{},{}\n", i, i + i / 50 * 25, wave(i));
  EXPECT_EQ(read_text(text, at_rate(25)).frames[50].time_s, 3);
}

TEST(Text, ACounterThatStartsAgainIsAStepUnlessItWrapsRound) {
  for (const auto& [first, round, steps] :
       {std::tuple{0, 16, 0}, {0, 100, 0}, {0, 256, 0}, {65'000, 65'536, 0}, {0, 250, 3}}) {
    std::string text = "sample,ppg\n";
    for (int i = 0; i < 1000; ++i) text += fmt::format("{},{}\n", (first + i) % round, wave(i));
    const Recording recording = read_text(text, at_rate(25));
    EXPECT_EQ(std::ranges::count(recording.frames, true, &Frame::clock_stepped), steps) << round;
    EXPECT_EQ(recording.end_s(), 999 / 25.0);
  }
}

TEST(Text, AGivenRateNeverShortensAHole) {
  const std::string text = rows("{n}0,{v}\n", '.', 1, 50) + rows("{n}0,{v}\n", '.', 75);
  EXPECT_NEAR(read_text(text, at_rate(25)).duration_s(), 98 / 25.0, 1e-9);
}

TEST(Text, EmptyRowsAreMissingSamplesWhereNothingElseTimesThem) {
  const auto around = [](const std::string& row, const std::string& empty, int count) {
    std::string gap;
    for (int i = 0; i < count; ++i) gap += empty;
    return gap + rows(row, '.', 0, 50) + gap + rows(row, '.', 50) + gap;
  };
  for (const auto& [names, row, empty] : {std::tuple{"ir,on_skin\n", "{v},1\n", ",\n"},
                                          {"ir\ton_skin\n", "{v}\t1\n", "\t\n"},
                                          {"ir;on_skin\n", "{v};1\n", "\"\";\"\"\n"},
                                          {"ir,on_skin\n", "{v},1\n", "\n"}}) {
    const Recording recording = read_text(names + around(row, empty, 25), at_rate(25));
    ASSERT_EQ(recording.frames.size(), kRows);
    EXPECT_EQ(recording.frames[50].time_s, 3);
    EXPECT_TRUE(recording.info.others.on_skin);
  }
  EXPECT_EQ(read_text("ppg\n" + around("{v}\n", "\n", 25), at_rate(25)).frames[50].time_s, 3);
  expect_the_wave("ppg\n" + around("{v}\n", "\n", 3), at_rate(25));
  expect_the_wave("time,ppg\n" + around("{t},{v}\n", ",\n", 25));
  expect_the_wave("sample,ppg\n" + around("{n},{v}\n", ",\n", 25), at_rate(25));
  EXPECT_TRUE(refuses_text("red,ir\n" + rows("{v},{v}\n,\n"),
                           "line 3: an empty row follows each sample", at_rate(25)));
}

TEST(Text, ReadsPandasDurations) {
  expect_the_wave(",ppg\n" + rows("0 days 00:00:{clock},{v}\n"));
  expect_the_wave("time,ppg\n" + rows("\"1 day, 0:00:{clock}\",{v}\n"));
  EXPECT_EQ(parse_date("-1 days +23:59:59.5").value_or(Date{}).clock_s, -0.5);
}

TEST(Text, NamesThePlaceAndCauseOfDamage) {
  const std::string head = "time,ppg\n" + rows("{t},{v}\n", '.', 0, 50);
  const std::string tail = rows("{t},{v}\n", '.', 51);
  EXPECT_TRUE(refuses_text(head + "2,1x\n" + tail, "in.csv: line 52: '1x' in column 2"));
  EXPECT_TRUE(refuses_text(head + "soon,1\n" + tail, "line 52: 'soon' in column 1 is not a time"));
  EXPECT_TRUE(refuses_text(head + "2,1,5\n" + tail, "line 52: has 3 values"));
  EXPECT_TRUE(refuses_text(head + "1e200,1\n" + tail, "line 52"));
  EXPECT_TRUE(refuses_text(head + "2,\x1b[2J\n" + tail, "'?[2J'"));
  EXPECT_TRUE(refuses_text("time,ppg\n0,oops\n" + tail, "line 2: 'oops'"));
  EXPECT_TRUE(
      refuses_text(head + std::string(70'000, '7') + "\n" + tail, "line 52: is past the limit"));
  EXPECT_TRUE(refuses_text(std::string(70'000, 'x'), "line 1: is past the limit"));
  EXPECT_TRUE(refuses_text("", "is empty"));
  EXPECT_TRUE(refuses_text("time,channel 0\n", "has no samples"));
  EXPECT_TRUE(refuses_text(std::string("\xFF\xFEt\0i\0", 6), "UTF-16"));
  EXPECT_TRUE(refuses_file("/no/such.csv", "/no/such.csv: can't be read"));
  EXPECT_TRUE(refuses_file(test::TempDir().path(), "directory"));
}

TEST(Text, ReadsBareRowsExactlyAsQuotedOnes) {
  const Names cells{"512",
                    "-0.116741",
                    "0.1",
                    "123456789012345",
                    "1234567890123456789",
                    "1.5e3",
                    "2E-2",
                    "7.",
                    ".5",
                    "+3",
                    "nan",
                    "inf",
                    "-0.0",
                    "0.30000000000000004",
                    ""};
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    std::string bare = "time,ppg" + line_end;
    std::string quoted = bare;
    // Enough rows to cross the ends of the reader's buffer.
    for (std::size_t i = 0; i < 9000; ++i) {
      const std::string time = std::to_string(static_cast<double>(i) / 125);
      bare.append(time).append(",").append(cells[i % cells.size()]).append(line_end);
      quoted.append(time).append(",\"").append(cells[i % cells.size()]).append("\"" + line_end);
    }
    const auto quick = read_text(bare).frames;
    const auto slow = read_text(quoted).frames;
    ASSERT_EQ(quick.size(), 9000U);
    EXPECT_TRUE(std::ranges::equal(quick, slow, [](const Frame& a, const Frame& b) {
      const bool missing = std::isnan(a.pulse[0]) && std::isnan(b.pulse[0]);
      return a.time_s == b.time_s && (missing || a.pulse == b.pulse);
    }));
    EXPECT_TRUE(refuses_text(bare.append("72,x").append(line_end).append("72.1,1" + line_end),
                             "line 9002"));
  }
}

}  // namespace
}  // namespace samepulse::io
