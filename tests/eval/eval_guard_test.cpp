// `samepulse eval guard` as it is used: picking trials, listing them, and writing them out.
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sim/data_set.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;
using Row = std::map<std::string, std::string>;

Words split(const std::string& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

class EvalGuardTrials : public testing::Test {
 protected:
  void simulate() {
    sim::SensorSpec band = sim::band();
    band.others = {.motion = true, .conductance = true, .temperature = true};
    sim::write_data_set(folder_ / "set",
                        {.people = 4, .duration_s = 400, .token = sim::ring(), .wearable = band},
                        [](std::size_t, std::size_t) {});
    data_ = {folder_ / "set/guard.csv"};
  }

  /// Two wrists, and the take-offs.
  void use_real_data() {
    std::string manifest = "person,session,file,polarity\n";
    for (const std::string person : {"S01", "S02"})
      manifest += person + ",1," + (test::shared("data/wrist-train") / person).string() + ",up\n";
    data_ = {folder_.write("guard.csv", manifest), "--take-offs",
             test::shared("data/take-offs/events.csv")};
  }

  [[nodiscard]] test::Outcome evaluate(Words words) const {
    words.insert(words.begin(), data_.begin(), data_.end());
    words.insert(words.begin(), {"eval", "guard", "--method", "default", "--strangers", "2"});
    return test::samepulse(words);
  }

  [[nodiscard]] json figures(Words words) const {
    words.emplace_back("--json");
    const auto outcome = evaluate(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return json::parse(outcome.out).at("methods").at("default");
  }

  /// By id. Only the last cell may hold a comma.
  [[nodiscard]] std::map<std::string, Row> list(const std::string& trials) const {
    const auto outcome = evaluate({"--trials", trials, "--list", folder_ / "list.csv"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    const Words lines = split(test::read_file(folder_ / "list.csv"), '\n');
    const Words header = split(lines.front(), ',');
    std::map<std::string, Row> rows;
    for (const std::string& line : std::span(lines).subspan(1)) {
      const Words cells = split(line + ",", ',');
      for (std::size_t i = 0; i < header.size(); ++i) rows[cells.at(0)][header[i]] = cells.at(i);
    }
    return rows;
  }

  /// Writes the trial out, and runs the command that `eval` gives for it.
  void expect_the_same_locks_on_replay(const Row& row) const {
    SCOPED_TRACE(row.at("id"));
    const auto written = evaluate({"--write-trial", row.at("id"), "-o", folder_ / "trial.csv"});
    ASSERT_EQ(written.exit_code, 0) << written.err;
    Words command = split(split(written.out, '\n').at(1) + " --json", ' ');
    command.erase(command.begin());
    const auto replayed = test::samepulse(command);
    ASSERT_NE(replayed.exit_code, 2) << replayed.err;
    std::istringstream listed(row.at("locks"));
    json event;
    for (const std::string& line : split(replayed.out, '\n')) {
      event = json::parse(line);
      if (event.at("state") != "locked") continue;
      double time_s = 0;
      std::string reason;
      listed >> time_s >> reason;
      listed.ignore(2);
      EXPECT_NEAR(event.at("time_s").get<double>(), time_s, 1);
      EXPECT_EQ(event.at("code"), reason);
    }
    double more_s = 0;
    EXPECT_FALSE(listed >> more_s) << "no lock at " << more_s;
    if (row.at("locks").empty() && row.at("outcome") != "left_out") {
      EXPECT_EQ(event.at("state"), row.at("outcome"));
    }
  }

  test::TempDir folder_;
  Words data_;
};

TEST_F(EvalGuardTrials, RunsOnlyThoseAskedForAndTheListAddsUpToTheFigures) {
  simulate();
  const json some = figures({"--trials", "Swap, loop"});
  EXPECT_FALSE(some.contains("false_locks_per_hour"));
  EXPECT_EQ(some.at("noisy_loop_trials"), 12);
  double caught = 0;
  for (const auto& [id, row] : list("swap")) {
    EXPECT_EQ(row.at("stranger").empty(), row.at("kind") == "swap-control");
    EXPECT_NE(row.at("stranger"), row.at("person"));
    if (row.at("kind") == "swap" && row.at("outcome") == "locked")
      caught += std::stod(row.at("after_s")) <= 60 ? 1 : 0;
  }
  EXPECT_GT(caught, 0);
  EXPECT_EQ(some.at("swaps_caught_60s"), caught / some.at("swap_trials").get<double>());
}

TEST_F(EvalGuardTrials, ASimulatedTrialReplaysToTheSameOutcomeAndStaysLabelled) {
  simulate();
  const auto rows = list("swap,hole,loop,intruder");
  for (const char* id : {"swap-3", "swap-control-1", "hole-2", "loop-1", "intruder-2"})
    expect_the_same_locks_on_replay(rows.at(id));
  EXPECT_THAT(
      test::read_file(folder_ / "trial.csv").substr(0, 200),
      testing::AllOf(HasSubstr("Simulated"), HasSubstr("ppg,acc_x,acc_y,acc_z,eda,temp\n")));
}

TEST_F(EvalGuardTrials, ADutyCycleDarkensOnlyThePulseAndOnlyOnceEnrolled) {
  simulate();
  expect_the_same_locks_on_replay(list("duty-10-20").at("duty-10-20-owner-1"));
  const Words lines = split(test::read_file(folder_ / "trial.csv"), '\n');
  std::vector<double> changes_s;
  bool was_dark = false;
  for (const std::string& line : std::span(lines).subspan(2)) {
    const Words cells = split(line, ',');
    if (std::exchange(was_dark, cells.at(1).empty()) != cells.at(1).empty())
      changes_s.push_back(std::stod(cells.at(0)));
    ASSERT_FALSE(cells.at(2).empty() || cells.at(5).empty()) << line;
  }
  ASSERT_GE(changes_s.size(), 3);
  EXPECT_GT(changes_s[0], 25);
  EXPECT_NEAR(changes_s[1] - changes_s[0], 20, 0.1);
  EXPECT_NEAR(changes_s[2] - changes_s[1], 10, 0.1);
}

TEST_F(EvalGuardTrials, EachOfTwoDevicesIsSwappedInTurnBesideTheOther) {
  simulate();
  data_ = {"--second", folder_ / "set/match.csv"};
  const json paired = figures({});
  EXPECT_EQ(paired.at("second_swap_trials"), 4 * 2 * 2);
  EXPECT_EQ(paired.at("second_false_locks"), 0);
  EXPECT_GT(paired.at("second_swaps_caught_180s"), 0.9);
  expect_the_same_locks_on_replay(list("second").at("second-swap-3"));
}

TEST_F(EvalGuardTrials, BreaksItsFiguresDownAndKeepsStrangersOnTheOwnersDevice) {
  simulate();
  data_ = {folder_.write("set/labelled.csv",
                         "person,session,file,device,condition\n"
                         "=1+1,1,sim1-1-wearable.csv,a,rest\nb,1,sim2-1-wearable.csv,a,work\n"
                         "c,1,sim3-1-wearable.csv,b,rest\nd,1,sim4-1-wearable.csv,b,rest\n")};
  const json all = figures({"--trials", "swap"});
  ASSERT_EQ(all.at("devices").size(), 2);
  EXPECT_EQ(all.at("conditions").at(1).at("condition"), "work");
  EXPECT_EQ(all.at("conditions").at(1).at("swaps_caught_30s"),
            all.at("people").at(1).at("swaps_caught_30s"));
  const auto rows = list("swap");
  for (const char* id : {"swap-3", "swap-4"}) EXPECT_EQ(rows.at(id).at("stranger"), "'=1+1");
}

TEST_F(EvalGuardTrials, ACalibrationShowsWhatItCostsOnOtherPeople) {
  simulate();
  const json fitted = figures(
      {"--calibrate", folder_ / "mine.safetensors", "--false-locks", "100", "--trials", "swap"});
  const json shipped = figures({"--trials", "owner,swap"});
  for (const std::string key : {"false_locks_per_hour", "swaps_caught_60s", "swaps_caught_180s"}) {
    EXPECT_EQ(fitted.at("calibration_before_" + key), shipped.at(key));
    EXPECT_GE(fitted.at("calibration_after_" + key), shipped.at(key));
  }
  EXPECT_TRUE(fitted.at("calibration_after_strangers_regain").is_number());

  // With two people, every swap holds both, and nobody is left to fit its thresholds to.
  data_ = {folder_.write(
      "set/two.csv", "person,session,file\na,1,sim1-1-wearable.csv\nb,1,sim2-1-wearable.csv\n")};
  const Words flags{"--calibrate", folder_ / "mine.safetensors", "--trials", "owner"};
  EXPECT_TRUE(figures(flags).at("calibration_after_swaps_caught_60s").is_null());
  EXPECT_THAT(evaluate(flags).out, HasSubstr("could not be measured"));
}

TEST_F(EvalGuardTrials, SaysWhatIsMissing) {
  EXPECT_THAT(evaluate({}).err, HasSubstr("give a MANIFEST"));
  simulate();
  const std::string out = folder_ / "out.csv";
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--trials", "swaps"}, "'swaps' is none of owner, swap"},
      {{"--trials", "hand-over"}, "needs --take-offs"},
      {{"--trials", "second"}, "needs --second"},
      {{"--write-trial", "swap-1"}, "-o FILE"},
      {{"--write-trial", "swap", "-o", out}, "no trial's id"},
      {{"--write-trial", "swap-9", "-o", out}, "this data has 8"},
      {{"--write-trial", "hand-over-1", "-o", out}, "needs --take-offs"},
      {{"--list", data_.front()}, "guard.csv"},
      {{"--take-offs", folder_.write("set/off.csv", "person,file,off_s\na,sim1-1-token.csv,999\n")},
       "past its end"}};
  for (const auto& [words, message] : cases) {
    const auto outcome = evaluate(words);
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(EvalGuardTrials, RealTakeOffsNeedNoManifestAndGetARowEach) {
  REQUIRE_SHARED("data/take-offs");
  data_ = {"--take-offs", test::shared("data/take-offs/events.csv")};
  const json all = figures({"--trials", "take-off"});
  ASSERT_EQ(all.at("take_offs").size(), 9);
  EXPECT_EQ(all.at("take_offs_staying_off"), 6);
  double worst_s = 0;
  for (const json& clip : all.at("take_offs")) {
    EXPECT_TRUE(clip.at("state") == "trusted" || clip.at("untrusted_s").is_null());
    if (clip.at("off_for_s") >= 40) worst_s = std::max(worst_s, clip.at("locked_s").get<double>());
  }
  EXPECT_EQ(all.at("take_off_worst_locked_s"), worst_s);
}

TEST_F(EvalGuardTrials, RealTrialsReplayToTheSameOutcome) {
  REQUIRE_SHARED("data/take-offs");
  REQUIRE_SHARED("data/wrist-train");
  use_real_data();
  const auto rows = list("swap,hand-over,take-off,dropouts,duty-15-15");
  for (const char* id : {"swap-1", "hand-over-1", "hand-over-control-1", "take-off-1", "dropouts-1",
                         "duty-15-15-swap-1"})
    expect_the_same_locks_on_replay(rows.at(id));

  EXPECT_THAT(
      evaluate({"--pulse-only", "--write-trial", "hand-over-1", "-o", folder_ / "a b.csv"}).out,
      HasSubstr("/a b.csv' "));
  EXPECT_THAT(test::read_file(folder_ / "a b.csv").substr(0, 100), HasSubstr("\ntime,ppg\n"));
}

}  // namespace
}  // namespace samepulse
