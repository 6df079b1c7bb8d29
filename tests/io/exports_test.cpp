// Text as instruments and their programs lay it out.
#include <fmt/core.h>
#include <sys/socket.h>
#include <zlib.h>

#include <cmath>

#include "io/descriptor.hpp"
#include "io/reading.hpp"

namespace samepulse::io {
namespace {

constexpr int kRows = 200;

double wave(int row) {
  return 500 + std::round(100 * std::sin(row * 0.3));
}

/// At 25 Hz. The fields are n, t (s), ms, v (the pulse), slow (breathing) and tr (a trigger).
std::string rows(const std::string& pattern, int count = kRows) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format(fmt::runtime(pattern), fmt::arg("n", i), fmt::arg("t", i / 25.0),
                        fmt::arg("ms", i * 40), fmt::arg("v", wave(i)),
                        fmt::arg("slow", std::sin(i * 0.06)), fmt::arg("tr", i % 50 == 0 ? 1 : 0));
  }
  return text;
}

void expect_the_wave(const Recording& recording, int count = kRows) {
  ASSERT_EQ(recording.frames.size(), count);
  EXPECT_NEAR(recording.info.rate_hz, 25, 1e-6);
  for (int i = 0; i < count; ++i) {
    const Frame& frame = recording.frames[static_cast<std::size_t>(i)];
    ASSERT_NEAR(frame.time_s - recording.start_s(), i / 25.0, 1e-5);
    ASSERT_EQ(frame.pulse[0], wave(i));
  }
}

void expect_the_wave(const std::string& text, const ReadOptions& options = {}) {
  SCOPED_TRACE(text.substr(0, 90));
  Recording recording;
  ASSERT_NO_THROW(recording = read_text(text, options));
  expect_the_wave(recording);
}

std::string gzipped(const std::string& text) {
  const test::TempDir folder;
  gzFile file = gzopen((folder / "a").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return test::read_file(folder / "a");
}

TEST(Exports, TicksHaveNoKnownLength) {
  for (const std::string& text : {"Kind = PULS\n\nACQ_TIME_TICS  CHANNEL  VALUE  SIGNAL\n" +
                                      rows("   1440{ms:04}  PULS  {v}\n"),
                                  "ticks,ppg\n" + rows("{ms},{v}\n")}) {
    EXPECT_TRUE(refuses_text(text, "ticks of unknown length"));
    expect_the_wave(text, at_rate(25));
  }
  expect_the_wave("tick_ms,ppg\n" + rows("{ms},{v}\n"));
}

TEST(Exports, ATriggerIsNeitherClockNorPulse) {
  for (const std::string& text :
       {rows("{v}\t{tr}\n"), rows("{tr},{v}\n"), "value,trigger\n" + rows("{v},{tr}\n")}) {
    expect_the_wave(text, at_rate(25));
    EXPECT_TRUE(refuses_text(text, "--rate"));
  }
  // A sensor that is saturated at first may still be the pulse.
  EXPECT_TRUE(refuses_text(rows("1023,{slow}\n"), "--channel", at_rate(25)));
}

TEST(Exports, ASampleAfterAStartIsNoRate) {
  for (const std::string start : {"1711360800\n", "1711360800,\n", "1711360800000\n"}) {
    EXPECT_TRUE(refuses_text(start + rows("{v}\n"), "--rate"));
    expect_the_wave(start + rows("{v}\n"), at_rate(25));
    EXPECT_EQ(read_text(start + rows("{v}\n"), at_rate(25)).info.calendar_offset_s, 1711360800);
  }
  EXPECT_TRUE(refuses_text("1711360800\n64\n65\n67\n66\n63\n", "--rate"));
  // Empatica's file, once a spreadsheet has saved it.
  EXPECT_EQ(read_text("1711360800\n64\n0\n0\n-0.01\n0.02\n").info.rate_hz, 64);
}

TEST(Exports, OtherSensorsRowsAreFoldedIntoThePulses) {
  for (const int after_ms : {0, 1, 13}) {
    std::string text = "time [ms],acc_x,acc_y,acc_z,ppg\n";
    for (int i = 0; i < kRows; ++i) {
      text += fmt::format("{},,,,{}\n", 40 * i, wave(i));
      if (i % 3 == 0) text += fmt::format("{},0,0,{},\n", 40 * i + after_ms, i);
    }
    expect_the_wave(text);
    expect_the_wave(text, at_rate(25));
    EXPECT_EQ(read_text(text).frames[31].motion[2], 30);

    for (int i = 0; i < 50; ++i) text += fmt::format("{},0,0,1,\n", 40 * kRows + 120 * i);
    const Recording paused = read_text(text);
    EXPECT_GT(paused.frames.size(), kRows + 45);
    EXPECT_LT(paused.frames[kRows].time_s - paused.frames[kRows - 1].time_s, kMaxBridgedGapS);
  }
}

TEST(Exports, RowsThatTakeTurnsAreAllSeen) {
  const std::string names = "time [ms],acc_x,acc_y,acc_z,ppg\n";
  for (const int count : {50, 150, 200, 250})
    expect_the_wave(read_text(names + rows("{ms},,,,{v}\n{ms}.5,0,0,1,\n", count)), count);
}

TEST(Exports, RowsTaggedByKindAreNotMixed) {
  EXPECT_TRUE(refuses_text("time,kind,value\n" + rows("{ms},PPG,{v}\n{ms},EDA,2\n"),
                           "rows of several kinds (EDA, PPG)"));
  EXPECT_TRUE(
      refuses_text(rows("{ms},{n},2,PG,1,100,{v},{v}\n{ms},{n},1,AX,1,100,0\n"), "EmotiBit"));
  expect_the_wave("time,kind,value\n" + rows("{ms},PPG,{v}\n"));
}

TEST(Exports, AHeaderIsFoundPastUnitsAndFiller) {
  const std::string body = rows("{ms}\t1\t2.5\t{v}\t\n");
  for (const std::string between : {"ms\tno_units\tuS\tmV\t\n", "ms\tbananas\tuS\tmV\n",
                                    "CAL\tCAL\tCAL\tCAL\nms\tno_units\tuS\tmV\n"}) {
    std::string text = "Timestamp\tGSR_Range\tGSR_Conductance\tPPG_A13\n";
    expect_the_wave(text.append(between).append(body));
    EXPECT_TRUE(read_text(text).info.others.conductance);
  }
  ReadOptions first = at_rate(25);
  first.channel = "1";
  expect_the_wave("1,2,3,4,5\n" + rows("{v},7,{slow},,\n"), first);
  expect_the_wave("0,1,2\n" + rows("{v},7,{slow}\n"), first);
}

TEST(Exports, AHeaderWithAContactChannelIsReadOrRefused) {
  for (const std::string& text :
       {"time,ppg,on_skin,\n" + rows("{t},{v},0,x\n"), "ppg,on_skin,who,\n" + rows("{v},0,x,{t}\n"),
        "n,ppg,on_skin,,\n" + rows("{n},{v},0,x,y\n"),
        "time,ppg,on_skin\n" + rows("{n},{t},{v},0\n"), "ppg,on_skin,\n" + rows("{n},{v},0,\n"),
        "# ir,on_skin\n" + rows("{v},0\n")}) {
    expect_the_wave(text, at_rate(25));
    EXPECT_EQ(read_text(text, at_rate(25)).frames.back().contact.on_skin, 0) << text.substr(0, 40);
  }
  for (const std::string& text : {"time,ppg,on_skin\n" + rows("{t},{v},0,x\n"),
                                  "time raw ppg on_skin\n" + rows("{t} {v} 0\n")})
    EXPECT_TRUE(refuses_text(text, "line 1: names motion or contact, but doesn't fit"));
  EXPECT_TRUE(refuses_text("time,ECG,\n" + rows("{t},{v},x\n"), "no PPG channel"));
  EXPECT_TRUE(
      read_text("time,ppg,worn\nZahl,Welle,Haut\n" + rows("{t},{v},0\n")).info.others.any());
  EXPECT_TRUE(read_text("who,t,ppg,worn\n\"a\nsecond line\",x,,0\n" + rows("a,{t},{v},0\n"))
                  .info.others.any());
  expect_the_wave("Contact: Jane Doe\n# room temperature 21\n" + rows("{t} {v}\n"));
  expect_the_wave("PPG export,Ring 2,\n" + rows("{t},{v},x\n"));
}

TEST(Exports, ChannelsAndTheIntervalMayBeListedAbove) {
  const std::string list = "a.acq\n40 msec/sample\n2 channels\nPPG100C\nVolts\nRSP100C\nVolts\n";
  for (const std::string& text :
       {list + "sec\tCH1\tCH2\n\t2000\t2000\n" + rows("{t}\t{v}\t{slow}\n"),
        list + "CH1,CH2,\n200 samples,200 samples,\n" + rows("{v},{slow},\n"),
        list + "CH2,CH1,sec\n" + rows("{slow},{v},{t}\n"),
        list + "CH1\tCH2\n2000\t2000\n" + rows("{v}\t{slow}\n")}) {
    expect_the_wave(text);
    expect_the_wave(text, of_channel("ch1"));
    EXPECT_EQ(read_text(text).info.channels, Names{"PPG100C"});
  }
  for (const std::string line :
       {"Interval=\t0.04 s\n", "# sample period: 40 ms\n", "25 samples/sec\n"})
    expect_the_wave(line + "ppg\n" + rows("{v}\n"));
  EXPECT_TRUE(refuses_text("Stimulus interval: 40 ms\nppg\n" + rows("{v}\n"), "--rate"));
}

TEST(Exports, EachSeriesMayHaveARow) {
  for (const int count : {kRows, 9000}) {
    expect_the_wave(read_text(rows("  {v:e}", count) + "\n" + rows("  77", count) + "\n" +
                              rows("  {t:e}", count) + "\n"),
                    count);
  }
  const std::string labelled = "Trial 1\ntime" + rows(",{t}") + "\nppg" + rows(",{v}") + "\n";
  expect_the_wave(labelled);
  EXPECT_TRUE(refuses_text(labelled + "resp,1,2\n", "line 4: has 3 values, and line 2 has 201"));
  const std::string endless = rows("{v},", 600'000) + "\n";
  EXPECT_TRUE(refuses_text(endless + endless, "line 2: has more samples", at_rate(25)));
}

TEST(Exports, AFooterIsNoTable) {
  EXPECT_TRUE(refuses_text("1 2 40 280 " + rows("{v} ") + "5003\n" + rows("Min Max: 0 {v}\n", 12),
                           "markers among its samples", at_rate(25)));
}

TEST(Exports, ColourMeansAreLight) {
  for (const std::string names : {"Mean_R,Mean_G,Mean_B\n", "avgRed,avgGreen,avgBlue\n"}) {
    const SourceInfo info = read_text(names + rows("{v},{v},{v}\n"), at_rate(25)).info;
    EXPECT_EQ(info.channels.size(), 3);
    EXPECT_EQ(info.polarity, Polarity::down);
  }
}

TEST(Exports, OtherFormatsAreNamed) {
  const test::TempDir folder;
  for (const auto& [name, start, format] : {std::tuple{"a.npy", "\x93NUMPY", "NumPy"},
                                            {"a.csv", "\x93NUMPY", "NumPy"},
                                            {"a.NPZ", "PK\3\4", "NumPy"},
                                            {"a.pkl", "(dp0", "pickle"},
                                            {"a.bin", "\x89HDF", "HDF5"},
                                            {"a.txt", "<?xml ", "XML"},
                                            {"a.txt", "{\n \"ppg\": [\n1,\n2,\n3]}", "JSON"},
                                            {"a.json", "[1, 2, 3, 4, 5]", "JSON"},
                                            {"a.jsonl", "{\"t\":1}\n{\"t\":2}\n", "JSON"}}) {
    EXPECT_TRUE(refuses_file(folder.write(name, start), format)) << start;
    EXPECT_TRUE(refuses_file(folder / name, "samepulse.Recording(values, rate_hz=...)"));
  }
  EXPECT_TRUE(refuses_file(folder.write("a.xlsx", "PK\3\4"), "save the sheet as CSV"));
  expect_the_wave("{\"device\": \"ring\"}\ntime,ppg\n" + rows("{t},{v}\n"));
}

TEST(Exports, ALogThatComesInPiecesIsNoJson) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);
  const Descriptor from(ends[0]);
  const std::string log = rows("[{ms}] {v}\n");
  {
    const Descriptor to(ends[1]);
    ASSERT_TRUE(write_all(to, log.substr(0, 2)) && write_all(to, log.substr(2)));
  }
  expect_the_wave(read_all(*open_live_text(from, "log")));
}

TEST(Exports, GzippedTextReadsWholeOrNotAtAll) {
  const test::TempDir folder;
  const std::string packed = gzipped("time,ppg\n" + rows("{t},{v}\n", 20'000));
  expect_the_wave(read(folder.write("a.csv.gz", packed)), 20'000);
  for (const std::size_t kept : {packed.size() / 2, packed.size() - 3})
    EXPECT_TRUE(refuses_file(folder.write("cut.csv.gz", packed.substr(0, kept)), "cut short"));
  EXPECT_TRUE(refuses_file(folder.write("a.csv", packed), "end its name in .gz"));
  EXPECT_TRUE(refuses_file(folder.write("a.edf.gz", packed), "unpack it first"));

  const std::string blanks = gzipped(std::string(60'000, ' ') + "\n");
  std::string bomb = packed;
  for (int i = 0; i < 1000; ++i) bomb += blanks;
  EXPECT_TRUE(refuses_file(folder.write("bomb.gz", bomb), "limit of 200 times"));
}

TEST(Exports, BidsTakesItsRateAndNamesFromASidecar) {
  const test::TempDir folder;
  std::filesystem::create_directories(folder / "sub-01/func");
  const std::string stem = "sub-01/func/sub-01_task-rest_physio";
  const auto table = folder.write(stem + ".tsv.gz", gzipped(rows("{slow}\t{v}\t{tr}\n")));
  folder.write("dataset_description.json", "{}");
  folder.write("task-other_physio.json",
               R"({"SamplingFrequency": 50, "Columns": ["a", "b", "c"]})");
  EXPECT_TRUE(refuses_file(table, "--rate"));

  const auto inherited = folder.write(
      "task-rest_physio.json",
      R"({"SamplingFrequency": 25, "Columns": ["respiratory", "cardiac", "trigger"]})");
  expect_the_wave(read(table));
  EXPECT_EQ(read(table).info.channels, Names{"cardiac"});
  EXPECT_TRUE(refuses_file(inherited, "JSON, not a recording: give the .tsv.gz"));

  folder.write(stem + ".json", R"({"SamplingFrequency": 100})");
  EXPECT_EQ(read(table).info.rate_hz, 100);
  folder.write(stem + ".json", R"({"Columns": ["cardiac"]})");
  EXPECT_TRUE(refuses_file(table, "has 3 columns, and its sidecar names 1"));
  folder.write(stem + ".json", R"({"Columns": )");
  EXPECT_TRUE(refuses_file(table, "physio.json: is no JSON object"));
}

TEST(Exports, BidsKeepsItsTablesOwnTimes) {
  const test::TempDir folder;
  folder.write("a_physio.json", R"({"SamplingFrequency": 25, "Columns": ["time", "cardiac"]})");
  const Recording recording =
      read(folder.write("a_physio.tsv", rows("{t}\t{v}\n") + "100\t500\n100.04\t501\n"));
  EXPECT_EQ(recording.info.rate_hz, 25);
  EXPECT_EQ(recording.frames[kRows].time_s, 100);
}

}  // namespace
}  // namespace samepulse::io
