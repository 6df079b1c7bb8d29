#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <map>

#include "cli/json_lines.hpp"
#include "support/files.hpp"

namespace samepulse::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;
using Row = std::map<std::string, std::string>;

Words cells_of(const std::string& line) {
  Words cells;
  std::istringstream text(line + ",");
  for (std::string cell; std::getline(text, cell, ',');) cells.push_back(cell);
  return cells;
}

std::vector<Row> rows_of(const std::string& path) {
  std::istringstream text(read_file(path));
  std::string line;
  std::getline(text, line);
  const Words names = cells_of(line);
  std::vector<Row> rows;
  while (std::getline(text, line)) {
    const Words cells = cells_of(line);
    EXPECT_EQ(cells.size(), names.size()) << line;
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) row[names[i]] = cells.at(i);
  }
  return rows;
}

/// Of the rows between two times that have one.
double mean(const std::vector<Row>& rows, const std::string& column, double from_s, double to_s) {
  double sum = 0;
  double count = 0;
  for (const Row& row : rows) {
    const double time_s = std::stod(row.at("time_s"));
    if (time_s < from_s || time_s > to_s || row.at(column).empty()) continue;
    sum += std::stod(row.at(column));
    ++count;
  }
  return sum / count;
}

class GuardCommand : public testing::Test {
 protected:
  std::string simulate(const std::string& name, Words flags) {
    flags.insert(flags.begin(), {"simulate", "-o", folder_ / name});
    EXPECT_EQ(samepulse(flags).exit_code, 0);
    return folder_ / name;
  }
  std::string handed_over(const std::string& name = "handed.csv") {
    return simulate(name, {"--duration", "400", "--hand-over", "100"});
  }
  std::string ring(const std::string& seconds) {
    return simulate("ring.csv", {"--duration", seconds});
  }
  std::string finger(const std::string& seconds) {
    return simulate("finger.csv", {"--sensor", "finger", "--duration", seconds});
  }

  Outcome traced(Words words, const std::string& input = "") {
    words.insert(words.begin(), {"guard", "--json", "--trace", trace_, "--plot", plot_});
    return samepulse(words, input);
  }

  TempDir folder_;
  std::string trace_ = folder_ / "trace.csv";
  std::string plot_ = folder_ / "plot.svg";
};

TEST_F(GuardCommand, TheTraceHasEachSecondAndEachEventAndChangesNothing) {
  const std::string path = handed_over("a<b>.csv");
  const Outcome outcome = traced({path});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, samepulse({"guard", "--json", path}).out);

  const auto rows = rows_of(trace_);
  const auto events = json_lines(outcome);
  const double lock_s = events.back()["time_s"];
  EXPECT_NEAR(static_cast<double>(rows.size()), lock_s, 10);
  for (const auto& event : events) {
    EXPECT_TRUE(std::ranges::any_of(rows, [&](const Row& row) {
      return std::stod(row.at("time_s")) == event.value("time_s", -1.0) &&
             row.at("state") == event.value("state", "") &&
             row.at("reason") == event.value("code", "");
    })) << event;
  }
  EXPECT_GT(mean(rows, "quality", 50, 100), 0.5);
  EXPECT_GT(mean(rows, "score", 50, 100), 0);
  EXPECT_LT(mean(rows, "score", 110, lock_s), 0);
  EXPECT_LT(mean(rows, "suspicion", 50, 100), 0.1);
  EXPECT_GT(mean(rows, "suspicion", lock_s - 2, lock_s), 0.5);
  EXPECT_THAT(
      read_file(plot_),
      HasSubstr(fmt::format("a&#60;b&#62;.csv: locked at {:.1f} s, another wearer", lock_s)));
}

TEST_F(GuardCommand, ThePlotOfTwelveHoursIsSmall) {
  const Outcome outcome = traced({simulate("day.csv", {"--duration", "43300", "--rate", "25"})});
  EXPECT_EQ(json_lines(outcome).back()["code"], "too_old");
  EXPECT_GT(rows_of(trace_).size(), 43'000U);
  EXPECT_THAT(read_file(plot_), HasSubstr("Close-up of that lock"));
  EXPECT_LT(read_file(plot_).size(), 150'000U);
}

TEST_F(GuardCommand, BothAreWrittenAfterAnErrorAndAfterASignal) {
  EXPECT_EQ(traced({"-"}, read_file(ring("100")) + "Sensor ready\n100.1,5\n").exit_code, 2);
  EXPECT_EQ(rows_of(trace_).back().at("reason"), "failed");
  EXPECT_THAT(read_file(plot_), HasSubstr("stopped on an error"));

  // The trace grows as the guard runs.
  const std::string script = R"(
      rm "$2"; "$0" simulate --live | "$0" guard - --trace "$2" --plot "$1" &
      for i in $(seq 600); do grep -qs enrolling "$2" && break; sleep 0.1; done
      kill $!; wait $!)";
  EXPECT_EQ(run({"sh", "-c", script, program("samepulse"), plot_, trace_}).exit_code,
            128 + SIGTERM);
  EXPECT_EQ(rows_of(trace_).back().at("reason"), "stopped");
  EXPECT_THAT(read_file(plot_), HasSubstr("samepulse stopped</text>"));
}

TEST_F(GuardCommand, AFullDiskIsToldAndPreventsNoLock) {
  for (const char* flag : {"--trace", "--plot"}) {
    const Outcome locked = samepulse({"guard", handed_over(), flag, "/dev/full"});
    EXPECT_EQ(locked.exit_code, 1);
    EXPECT_THAT(locked.out, HasSubstr("another wearer"));
    EXPECT_THAT(locked.err, HasSubstr("/dev/full: can't be written"));
    EXPECT_EQ(samepulse({"guard", ring("60"), flag, "/dev/full"}).exit_code, 2);
  }
}

TEST_F(GuardCommand, AStricterLevelLocksSooner) {
  std::vector<double> locks_s;
  const std::string path = handed_over();
  for (const char* level : {"strict", "standard", "convenient"}) {
    locks_s.push_back(
        json_lines(samepulse({"guard", path, "--json", "--security", level})).back()["time_s"]);
  }
  EXPECT_LT(locks_s[0], locks_s[1]);
  EXPECT_LT(locks_s[1], locks_s[2]);
}

TEST_F(GuardCommand, MotionAndContactSeeATakeOffUnlessTheyAreLeftOut) {
  const std::string path =
      simulate("band.csv", {"--sensor", "band", "--with-motion", "--with-conductance", "--duration",
                            "200", "--hand-over", "100", "--handled", "60"});
  const auto says = [this](const char* witness, const char* wear) {
    return std::ranges::any_of(rows_of(trace_),
                               [=](const Row& row) { return row.at(witness) == wear; });
  };
  EXPECT_EQ(json_lines(traced({path})).back()["code"], "off_skin");
  EXPECT_TRUE(says("contact", "on_skin") && says("contact", "off_skin"));
  traced({path, "--pulse-only"});
  for (const char* witness : {"motion", "contact"})
    EXPECT_FALSE(says(witness, "on_skin") || says(witness, "off_skin"));
}

TEST_F(GuardCommand, APauseIsAHoleUnlessItIsDeclaredAndWitnessed) {
  const std::string path =
      simulate("band.csv", {"--sensor", "band", "--with-motion", "--with-conductance", "--duration",
                            "280", "--pause", "15", "--first-pause", "75"});
  EXPECT_EQ(samepulse({"guard", path, "--pauses", "15"}).exit_code, 0);
  EXPECT_EQ(samepulse({"guard", path}).exit_code, 1);
  EXPECT_NE(samepulse({"guard", path, "--pauses", "15", "--pulse-only"}).exit_code, 0);
}

TEST_F(GuardCommand, ASecondPulseAgreesUntilItsRecordingEnds) {
  const Outcome outcome = traced({ring("200"), "--second", finger("120")});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("finger.csv: the second device's recording ended at 120.0 s"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("never compared")));
  const auto rows = rows_of(trace_);
  EXPECT_GT(mean(rows, "second_score", 0, 120), 3);
  EXPECT_EQ(rows.at(100).at("second_state"), "trusted");
  EXPECT_EQ(rows.back().at("second_state"), "locked");
  EXPECT_THAT(read_file(plot_), HasSubstr("Second pulse"));

  EXPECT_THAT(traced({ring("200"), "--second", finger("20")}).err, HasSubstr("never compared"));
}

TEST_F(GuardCommand, TheEventsAreTheFirstDevicesAndTheSecondsLockIsAMessage) {
  const Outcome outcome = traced({finger("400"), "--second", handed_over()});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
  EXPECT_THAT(outcome.err, HasSubstr("handed.csv: the second device locked at 1"));
}

TEST_F(GuardCommand, TheOffsetIsAddedToTheSecondsTimes) {
  std::istringstream lines(read_file(finger("300")));
  std::string text = "time,ppg\n";
  for (std::string line; std::getline(lines, line);) {
    if (std::isdigit(line.front()) != 0)
      text += fmt::format("{:.3f}{}\n", std::stod(line) + 37, line.substr(line.find(',')));
  }
  const Words both{ring("300"), "--second", folder_.write("late.csv", text), "--polarity", "down"};
  Words aligned = both;
  aligned.insert(aligned.end(), {"--second-polarity", "up", "--offset", "-37"});
  EXPECT_EQ(traced(aligned).exit_code, 0);
  EXPECT_GT(mean(rows_of(trace_), "second_score", 0, 300), 3);

  aligned.back() = "0";
  const Outcome apart = traced(aligned);
  EXPECT_EQ(apart.exit_code, 1);
  EXPECT_THAT(apart.out, HasSubstr("second_differs"));
}

TEST_F(GuardCommand, WhatCantWorkIsRefusedWithItsCause) {
  const std::string file = ring("60");
  const std::string other = finger("60");
  const std::string before = read_file(file) + read_file(other);
  const std::string pipe = folder_ / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  const std::vector<std::pair<Words, std::string>> cases{
      {{file, "--second", other, "--offset", "100"}, "no overlap: it begins 40.0 s after"},
      {{file, "--second", other, "--offset", "-100"}, "no overlap: it ends 40.0 s before"},
      {{file, "--second", file}, "names the first recording again"},
      {{file, "--second", pipe}, "pipe is a live stream"},
      {{"-", "--second", other}, "standard input is a live stream"},
      {{file, "--second", other, "--second-channel", "green"}, "green"},
      {{file, "--offset", "3"}, "need --second"},
      {{file, "--method", "paper", "--security", "strict"}, "--security"},
      {{file, "--trace", file}, "replace an input"},
      {{file, "--second", other, "--plot", other}, "replace an input"},
      {{file, "--trace", trace_, "--plot", trace_}, "the same file"},
      {{file, "--trace", pipe}, "nobody reads it"},
      {{file, "--plot", folder_ / "none" / "plot.svg"}, "can't be written"}};
  for (auto [words, cause] : cases) {
    words.insert(words.begin(), "guard");
    const Outcome outcome = samepulse(words);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_EQ(outcome.out, "") << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read_file(file) + read_file(other), before);
}

TEST_F(GuardCommand, ADriversOtherWristAgreesOnlyAtItsOffset) {
  REQUIRE_SHARED("data/drivers");
  const auto mean_score = [this](const char* offset_s) {
    traced({shared("data/drivers/d1_1left.hea"), "--second", shared("data/drivers/d1_1right.hea"),
            "--offset", offset_s, "--polarity", "up", "--keep-going"});
    return mean(rows_of(trace_), "second_score", 0, HUGE_VAL);
  };
  EXPECT_GT(mean_score("18.216"), 0);
  EXPECT_LT(mean_score("-18.216"), 0);
}

}  // namespace
}  // namespace samepulse::test
