#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cli/json_lines.hpp"
#include "support/files.hpp"
#include "support/signals.hpp"

namespace samepulse::test {
namespace {

using Words = std::vector<std::string>;

testing::AssertionResult says(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << "no '" << part << "' in: " << text;
}

class Commands : public testing::Test {
 protected:
  std::string simulate(const std::string& name, Words flags) {
    flags.insert(flags.begin(),
                 {"simulate", flags.front() == "--people" ? "--data-set" : "-o", folder_ / name});
    EXPECT_EQ(samepulse(flags).exit_code, 0);
    return folder_ / name;
  }

  std::string write(const std::string& name, const io::Recording& recording) {
    std::string text = "time,ppg\n";
    for (const Frame& frame : recording.frames)
      text += fmt::format("{},{}\n", frame.time_s, frame.pulse[0]);
    return folder_.write(name, text);
  }

  std::string token() {
    return simulate("token.csv", {"--seed", "1", "--sensor", "finger", "--duration", "60"});
  }
  std::string ring(const std::string& seed) {
    return simulate("ring" + seed + ".csv", {"--seed", seed, "--duration", "60"});
  }
  std::string handed_over() {
    return simulate("handed.csv", {"--seed", "1", "--duration", "260", "--hand-over", "100"});
  }

  TempDir folder_;
};

TEST_F(Commands, TheDemoTellsItsStoryAndSaysThatItIsSimulated) {
  const Outcome demo = samepulse({"demo"});
  EXPECT_EQ(demo.exit_code, 0) << demo.out;
  for (const char* part : {"simulated", "unlocks", "stays locked", "trusted", "another wearer"})
    EXPECT_TRUE(says(demo.out, part));
}

TEST_F(Commands, ADashPointsToStandardInputsName) {
  const Outcome dash = samepulse({"inspect", "-"});
  EXPECT_EQ(dash.exit_code, 2);
  EXPECT_TRUE(says(dash.err, "/dev/stdin"));
}

TEST_F(Commands, MatchGivesALineForEachWearableAndTheWorstExitCode) {
  const std::string flat = write("flat.csv", sampled(50, 60, [](double) { return 1.0; }));
  const Outcome all = samepulse({"match", token(), ring("1"), flat, ring("2"), "--json"});
  EXPECT_EQ(all.exit_code, 1);
  const auto lines = json_lines(all);
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(lines[0]["wearable"], ring("1"));
  EXPECT_EQ(lines[0]["decision"], "accept");
  EXPECT_EQ(lines[1]["decision"], "retry");
  EXPECT_EQ(lines[2]["decision"], "reject");
  for (const auto& line : lines)
    EXPECT_TRUE(line["reason"].is_string() && line["after_s"].is_number() &&
                line["score"].is_number());
  EXPECT_EQ(
      samepulse({"match", token(), ring("1"), "--start", "20", "--security", "strict"}).exit_code,
      0);
  EXPECT_EQ(samepulse({"match", token(), ring("1"), flat}).exit_code, 3);
}

TEST_F(Commands, MatchAlignsByCalendarsAndByTheOffset) {
  const auto as_wristband = [&](const std::string& name, const std::string& path, int skipped_s) {
    std::istringstream rows(read_file(path));
    std::string text = fmt::format("{}.00\n64.000000\n", 1'700'000'000 + skipped_s);
    for (std::string row; std::getline(rows, row);) {
      if (std::isdigit(row.front()) != 0 && std::stod(row) >= skipped_s)
        text += row.substr(row.find(',') + 1) + "\n";
    }
    return folder_.write(name, text).string();
  };
  const auto first = as_wristband(
      "a.csv", simulate("x.csv", {"--sensor", "finger", "--rate", "64", "--duration", "80"}), 0);
  const auto later = as_wristband("b.csv",
                                  simulate("y.csv", {"--sensor", "glasses", "--polarity", "up",
                                                     "--rate", "64", "--duration", "80"}),
                                  37);
  EXPECT_EQ(samepulse({"match", first, later}).exit_code, 0);
  EXPECT_EQ(samepulse({"match", token(), later}).exit_code, 1);
  EXPECT_EQ(samepulse({"match", token(), later, "--offset", "37"}).exit_code, 0);
  const Outcome apart = samepulse({"match", token(), ring("1"), "--offset", "-500"});
  EXPECT_EQ(apart.exit_code, 3);
  EXPECT_TRUE(says(apart.out, "no overlap"));
}

TEST_F(Commands, ADamagedWearableGetsNoVerdict) {
  const auto damaged = folder_.write("damaged.csv", read_file(ring("1")) + "60.0,oops\n60.1,5\n");
  const Outcome outcome = samepulse({"match", token(), damaged});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(says(outcome.err, "damaged.csv"));
}

TEST_F(Commands, GuardLocksOnAHandOverAndCanKeepGoing) {
  const Outcome once = samepulse({"guard", handed_over(), "--json"});
  EXPECT_EQ(once.exit_code, 1);
  const auto lines = json_lines(once);
  EXPECT_EQ(lines.at(0)["state"], "enrolling");
  EXPECT_EQ(lines.at(0)["time_s"], 0);
  EXPECT_EQ(lines.at(1)["state"], "trusted");
  EXPECT_EQ(lines.back()["state"], "locked");
  EXPECT_GT(lines.back()["time_s"], 100);

  const Outcome again = samepulse({"guard", handed_over(), "--json", "--keep-going"});
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_EQ(json_lines(again).at(lines.size())["state"], "enrolling");
  EXPECT_EQ(json_lines(again).at(lines.size() + 1)["state"], "trusted");
}

TEST_F(Commands, ARecordingThatEndsInDoubtIsUndecided) {
  const Outcome outcome = samepulse(
      {"guard",
       simulate("cut.csv", {"--seed", "1", "--duration", "70", "--hand-over", "60", "--hole", "3"}),
       "--json"});
  EXPECT_EQ(json_lines(outcome).back()["state"], "doubt");
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_TRUE(says(outcome.err, "ended in doubt"));
}

TEST_F(Commands, GuardFollowsStandardInputAsItDoesAFile) {
  for (const std::string& path : {handed_over(), simulate("kept.csv", {"--duration", "100"})}) {
    const Outcome from_file = samepulse({"guard", path, "--json", "--method", "paper"});
    const Outcome piped = samepulse({"guard", "-", "--json", "--method", "paper"}, read_file(path));
    EXPECT_EQ(piped.exit_code, from_file.exit_code);
    ASSERT_EQ(json_lines(piped).size(), json_lines(from_file).size());
    EXPECT_NEAR(json_lines(piped).back()["time_s"].get<double>(),
                json_lines(from_file).back()["time_s"].get<double>(), 1);
  }
}

TEST_F(Commands, GuardLocksWhenALiveStreamFallsSilent) {
  // The pipe stays open and silent until the guard has ended.
  const std::string script =
      R"(mkfifo "$2"; exec 3<>"$2"; cat "$1" >&3 & exec timeout 60 "$0" guard - --json <"$2")";
  const Outcome outcome = run({"sh", "-c", script, program("samepulse"),
                               simulate("kept.csv", {"--duration", "100"}), folder_ / "pipe"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(json_lines(outcome).back()["state"], "locked");
  EXPECT_LE(json_lines(outcome).back()["time_s"], 112);
}

TEST_F(Commands, GuardLocksWhenALiveStreamClosesOrTurnsUnreadable) {
  const std::string kept = simulate("kept.csv", {"--duration", "100"});
  const Outcome closed =
      run({"sh", "-c", R"((cat "$1"; sleep 4) | "$0" guard - --json)", program("samepulse"), kept});
  EXPECT_EQ(closed.exit_code, 1);
  EXPECT_EQ(json_lines(closed).back()["state"], "locked");
  const Outcome garbled =
      samepulse({"guard", "-", "--json"}, read_file(kept) + "Sensor ready\n100.1,5\n");
  EXPECT_EQ(garbled.exit_code, 2);
  EXPECT_EQ(json_lines(garbled).back()["state"], "locked");
}

TEST_F(Commands, NoPulseMeansExitThreeWithAReason) {
  for (const std::string& path :
       {write("flat.csv", sampled(50, 200, [](double) { return 1.0; })),
        write("noise.csv", noise(1, 200)), simulate("short.csv", {"--duration", "4"})}) {
    for (const char* method : {"default", "paper"}) {
      const Outcome guard = samepulse({"guard", path, "--method", method, "--keep-going"});
      EXPECT_EQ(guard.exit_code, 3) << path;
      EXPECT_TRUE(says(guard.err, "never enrolled: "));
      EXPECT_EQ(samepulse({"match", path, path, "--method", method}).exit_code, 3) << path;
    }
  }
}

TEST_F(Commands, InspectDescribesAndPlots) {
  const std::string path = simulate(
      "a<b>.csv", {"--heart-rate", "80", "--rate", "50", "--polarity", "down", "--duration", "60"});
  const auto seen =
      json_lines(samepulse({"inspect", path, "--json", "--plot", folder_ / "plot.svg"})).at(0);
  EXPECT_EQ(seen["rate_hz"], 50);
  EXPECT_NEAR(seen["duration_s"].get<double>(), 60, 0.03);
  EXPECT_EQ(seen["channel"], "ppg");
  EXPECT_EQ(seen["inverted"], true);
  EXPECT_NEAR(seen["heart_rate_bpm"].get<double>(), 80, 5);
  EXPECT_GT(seen["usable_fraction"], 0.9);
  EXPECT_NEAR(static_cast<double>(seen["beats_s"].size()), 80, 6);
  EXPECT_TRUE(says(read_file(folder_ / "plot.svg"), "a&#60;b&#62;.csv"));
}

TEST_F(Commands, BadUsageIsExitTwoWithItsCause) {
  const std::string file = ring("1");
  const std::string before = read_file(file);
  const std::vector<std::pair<Words, std::string>> cases{
      {{"guard", folder_ / "none.csv"}, "none.csv"},
      {{"guard", file, "--model", file}, "not a usable model"},
      {{"guard", file, "--model", source_tree("models/match-paper.json")}, "match-paper model"},
      {{"guard", file, "--method", "paper", "--buffer", "4000"}, "template"},
      {{"match", file}, "WEARABLE"},
      {{"match", file, file, "--start", "nan"}, "--start"},
      {{"match", file, file, "--method", "paper", "--security", "strict"}, "--security"},
      {{"inspect", file, "--plot", file}, "replace an input"},
      {{"inspect", file, "--plot", folder_ / "none" / "plot.svg"}, "can't be written"},
      {{"eval", "match", file}, "ring1.csv"}};
  for (const auto& [words, cause] : cases) {
    const Outcome outcome = samepulse(words);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_TRUE(says(outcome.err, cause));
  }
  EXPECT_EQ(read_file(file), before);
}

TEST_F(Commands, EvalMatchMeasuresBothMethodsAndCalibrates) {
  const std::string manifest =
      simulate("set", {"--people", "5", "--duration", "60", "--token", "finger"}) + "/match.csv";
  const std::string model = folder_ / "own.safetensors";
  const Words both{"eval", "match",  manifest,   "--strangers",
                   "60",   "--json", "--report", folder_ / "report.html"};
  const Outcome outcome = samepulse(both);
  const auto methods = json_lines(outcome).at(0)["methods"];
  EXPECT_GT(methods["default"]["owners_in"], 0.8);
  EXPECT_LT(methods["default"]["strangers_in"], 0.05);
  EXPECT_GT(methods["paper"]["balanced_accuracy"], 0.7);
  EXPECT_EQ(methods["paper"]["people"].size(), 5U);
  EXPECT_TRUE(says(read_file(folder_ / "report.html"), "Time to decide"));
  EXPECT_TRUE(says(read_file(folder_ / "report.html"), "This data is simulated"));
  EXPECT_EQ(samepulse(both).out, outcome.out);

  EXPECT_EQ(samepulse({"eval", "match", manifest, "--strangers", "60", "--method", "default",
                       "--calibrate", model})
                .exit_code,
            2);
  EXPECT_EQ(samepulse({"eval", "match", manifest, "--strangers", "1100", "--method", "default",
                       "--calibrate", model})
                .exit_code,
            0);
  EXPECT_EQ(samepulse({"match", token(), ring("1"), "--model", model}).exit_code, 0);
  EXPECT_TRUE(says(samepulse({"eval", "match", manifest, "--strangers", "0", "--model", model}).out,
                   "too good"));
}

}  // namespace
}  // namespace samepulse::test
